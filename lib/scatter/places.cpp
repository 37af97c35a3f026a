#include "scatter/places.hpp"

#include "base/fail.hpp"
#include "formats/table.hpp"
#include "mesh/holes.hpp"

namespace terrabake {
namespace {

/// The order of a feature's numbers. A GIS file gives no y, since a field of that name is most often a northing.
enum PlaceNumber : std::uint8_t { place_turn, place_scale, place_y };

FeatureLayer read_place_table(const std::filesystem::path& path) {
    NumberTable table = read_number_table(path, std::array<std::string, 5>{"x", "z", "turn", "scale", "y"}, 2);
    FeatureLayer layer{path.string(), {}, std::move(table.columns)};
    for (const auto& [line, numbers] : table.rows) {
        layer.features.push_back(
            {line, {{numbers[0].value(), numbers[1].value()}}, {numbers.begin() + 2, numbers.end()}});
    }
    return layer;
}

std::string row_name(const PlaceFile& file, const FeatureLayer& layer, const GisFeature& feature) {
    return fmt::format("{}{}{}", layer.name, is_feature_file(file.path) ? ", feature " : ":", feature.number);
}

Place place_of_row(const PlaceFile& file, const FeatureLayer& layer, const GisFeature& feature, Double2 at_m) {
    const auto number = [&](const char* name, PlaceNumber which, double least, double most) {
        const std::optional<double> value = which < feature.numbers.size() ? feature.numbers[which] : std::nullopt;
        if (value && !(*value >= least && *value <= most)) {
            bad_input("{}: {} is {}; give a number from {} to {}", row_name(file, layer, feature), name, *value, least,
                      most);
        }
        return value;
    };
    return {at_m, number("y", place_y, -1e6, 1e6), number("turn", place_turn, -1e6, 1e6).value_or(0),
            number("scale", place_scale, 0.001, 1000).value_or(1)};
}

/// In the terrain's metres.
std::vector<Double2> points_of_layer(const PlaceFile& file, const FeatureLayer& layer, const TerrainPlace& terrain,
                                     Double2 terrain_m) {
    std::vector<Double2> points(layer.features.size());
    std::ranges::transform(layer.features, points.begin(), [](const GisFeature& one) { return one.points[0]; });
    if (is_feature_file(file.path)) {
        if (!terrain.grid) {
            bad_input(
                "{}: it is placed by its coordinates, and the heightmap has none; give a georeferenced heightmap, "
                "or a CSV of x and z in metres",
                file.path.string());
        }
        to_terrain_m(points, layer.crs, *terrain.grid, terrain_m);
    } else {
        std::ranges::transform(points, points.begin(), [&](Double2 at_m) { return from_world_m(terrain, at_m); });
    }
    return points;
}

Place place_of_instance(const Terrain3dInstance& instance, const TerrainPlace& terrain) {
    const auto& [across, own_up, ahead] = instance.axes;
    const double height = distance_m(own_up, {});
    // One that hangs downwards lies level.
    const double length = std::max(distance_m({own_up[0], std::max(own_up[1], 0.0), own_up[2]}, {}), 1e-9);
    const Double3 up{own_up[0] / length, std::max(own_up[1], 0.0) / length, own_up[2] / length};
    // The shortest turn from its up to y takes its x axis to the level direction that it is turned to.
    const double back = across[1] / (1 + up[1]);
    const double turn = std::atan2(up[2] * back - across[2], across[0] - up[0] * back);
    return {from_world_m(terrain, {instance.at_m[0], instance.at_m[2]}), instance.at_m[1],
            std::round(1000 * turn * degrees_per_radian) / 1000,
            std::clamp((distance_m(across, {}) + height + distance_m(ahead, {})) / 3, 0.001, 1000.0),
            Double2{up[0], up[2]}};
}

/// A field that is passed over would leave every model facing one way, or of one size, without a word.
void warn_of_unread_fields(const PlaceFile& file, const FeatureLayer& layer, std::vector<std::string>& warnings) {
    const auto other = std::ranges::find_first_of(layer.fields, std::array{"rotation", "angle", "yaw", "heading"});
    if (other != layer.fields.end() && std::ranges::count(layer.fields, "turn") == 0) {
        warnings.push_back(fmt::format("{}: its {} is not read; name it turn, in degrees anticlockwise from above",
                                       file.path.filename().string(), *other));
    }
    if (std::ranges::count(layer.fields, "size") > 0 && std::ranges::count(layer.fields, "scale") == 0) {
        warnings.push_back(fmt::format("{}: its size is not read; name it scale, where 1 is the model's own size",
                                       file.path.filename().string()));
    }
}

} // namespace

PlaceFile read_place_file(const std::filesystem::path& path) {
    if (!is_feature_file(path)) {
        return {path, {read_place_table(path)}};
    }
    return {path, read_features(path, FeatureKind::points, std::array<std::string, 2>{"turn", "scale"})};
}

Digest places_digest(const PlaceFile& file) {
    Hasher hasher;
    for (const FeatureLayer& layer : file.layers) {
        hasher.add(bytes_of(crs_terms(layer.crs) + ';'));
        for (const GisFeature& feature : layer.features) {
            hasher.add(bytes_of(feature.points));
            for (const std::optional<double>& number : feature.numbers) {
                hasher.add(bytes_of(std::array{number.value_or(HUGE_VAL)}));
            }
        }
    }
    return hasher.digest();
}

std::vector<Place> places_on(const PlaceFile& file, const TerrainPlace& terrain, const HeightSource& heights,
                             std::vector<std::string>& warnings) {
    const Double2 terrain_m = size_m(heights.shape);
    const bool has_holes = !heights.read({}).holes.empty();
    std::vector<Place> places;
    int off_ground = 0;
    int others = 0;
    for (const FeatureLayer& layer : file.layers) {
        warn_of_unread_fields(file, layer, warnings);
        others += layer.others;
        const std::vector<Double2> points_m = points_of_layer(file, layer, terrain, terrain_m);
        for (std::size_t i = 0; i < points_m.size(); ++i) {
            const GisFeature& feature = layer.features[i];
            const Place place = place_of_row(file, layer, feature, points_m[i]);
            const bool is_on_map = contains({{0, terrain_m[0]}, {0, terrain_m[1]}}, point_at(place.at_m));
            if (is_on_map && (place.y_m || !has_holes ||
                              !is_near_hole(read_over(heights, point_at(place.at_m), terrain_m), place.at_m, 0))) {
                places.push_back(place);
            } else if (is_feature_file(file.path)) {
                ++off_ground;
            } else if (is_on_map) {
                bad_input("{}: x = {}, z = {} is over a hole; move it, or give it a y", row_name(file, layer, feature),
                          feature.points[0][0], feature.points[0][1]);
            } else {
                bad_input("{}: x = {}, z = {} is off the terrain; give {}", row_name(file, layer, feature),
                          feature.points[0][0], feature.points[0][1], extent_text(terrain, terrain_m));
            }
        }
    }
    if (places.empty() && off_ground > 0) {
        bad_input(
            "{}: none of its {} points is on the terrain; give points of this land, and see that both files state "
            "their coordinate systems",
            file.path.string(), off_ground);
    }
    if (places.empty() && others > 0) {
        bad_input("{}: none of its {} features is a point; save their centroids, as QGIS can", file.path.string(),
                  others);
    }
    for (const auto& [count, cause] :
         {std::pair{off_ground, "off the terrain or over a hole"}, {others, "no points"}}) {
        if (count > 0) {
            warnings.push_back(
                fmt::format("{}: features that are {} are left out ({})", file.path.filename().string(), cause, count));
        }
    }
    return places;
}

std::vector<Place> places_of_instances(std::span<const Terrain3dInstance> instances, int mesh,
                                       const TerrainPlace& terrain, Double2 terrain_m,
                                       std::vector<std::string>& warnings) {
    std::vector<Place> places;
    for (const Terrain3dInstance& instance : instances) {
        if (instance.mesh == mesh) {
            places.push_back(place_of_instance(instance, terrain));
        }
    }
    const auto is_off = [&](const Place& place) {
        return !contains({{0, terrain_m[0]}, {0, terrain_m[1]}}, point_at(place.at_m));
    };
    if (const std::size_t off = std::erase_if(places, is_off); off > 0) {
        warnings.push_back(
            fmt::format("instances of Terrain3D's mesh {} that are beyond the rim are left out ({})", mesh, off));
    }
    return places;
}

} // namespace terrabake
