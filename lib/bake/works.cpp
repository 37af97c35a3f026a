#include "bake/works.hpp"

#include "base/fail.hpp"
#include "base/small_png.hpp"
#include "manifest/layout.hpp"
#include "paths/path_file.hpp"
#include "settings/features.hpp"
#include "settings/options.hpp"
#include "shaping/earthworks.hpp"
#include "shaping/rivers.hpp"
#include "shaping/roads.hpp"

namespace terrabake {
namespace {

/// Of all lines together. It bounds the memory that the wrong file can take.
constexpr double most_path_km = 5000;

/// A road that cuts or fills more draws a warning.
constexpr double usual_earthworks_m = 20;

/// A game's paths are this close to what is built.
constexpr Leeway game_leeway{0.03, 0.003};

double length_of_m(const PathLine& line) {
    double length_m = 0;
    for (std::size_t i = 1; i < line.points.size(); ++i) {
        length_m +=
            plan_distance({line.points[i - 1].x_m, line.points[i - 1].z_m}, {line.points[i].x_m, line.points[i].z_m});
    }
    return length_m;
}

void require_sound(const Alignment& alignment, const PathLine& line, Double2 terrain_m) {
    const Course& course = alignment.course;
    if (course.kind == PathKind::pad && make_works({course}, terrain_m).facets.empty()) {
        bad_input("{}: its corners, from {} on, lie on one line; give an outline that has an area", line.name,
                  world_place_text({line.points[0].x_m, line.points[0].z_m}, alignment.origin_m));
    }
    if (course.kind == PathKind::road && course.bank_grade < alignment.most_grade) {
        bad_input("{}: its bank-slope is below its max-slope, so its own banks would bury it; raise bank-slope",
                  line.name);
    }
}

/// Corners that were typed in the wrong order make a bow tie, of which half would not be level.
void require_simple_outline(const PathLine& pad, Double2 origin_m) {
    const auto corner = [&](std::size_t i) {
        const PathPoint& point = pad.points[i % pad.points.size()];
        return Double2{point.x_m, point.z_m};
    };
    const auto parts = [&](std::size_t side, std::size_t other) {
        const auto leftness = [&](std::size_t i) {
            return plan_cross(step_between(corner(side), corner(side + 1)), step_between(corner(side), corner(i)));
        };
        return leftness(other) * leftness(other + 1) < 0;
    };
    for (std::size_t side = 0; side < pad.points.size(); ++side) {
        for (std::size_t other = side + 2; other < pad.points.size(); ++other) {
            if (parts(side, other) && parts(other, side)) {
                bad_input("{}: its sides from {} and from {} cross; give its corners in order around it", pad.name,
                          world_place_text(corner(side), origin_m), world_place_text(corner(other), origin_m));
            }
        }
    }
}

/// Of the deepest cutting or highest bank, and of the first place under water. Either may come of a slip.
void warn_of_roads(const Works& works, GroundProbe& probe, std::vector<std::string>& warnings) {
    double most_m = usual_earthworks_m;
    std::string deepest;
    std::string flooded;
    for (const Course& course : works.courses) {
        for (const Station& station :
             course.kind == PathKind::road ? std::span(course.stations) : std::span<const Station>()) {
            const Sounding here = sound(probe, plan_of(station.at_m));
            const auto place = [&] { return world_place_text(plan_of(station.at_m), works.origin_m); };
            if (const double over_m = station.at_m[1] - here.ground_m; !station.is_gap && std::abs(over_m) > most_m) {
                most_m = std::abs(over_m);
                deepest =
                    fmt::format("[[road]] {} lies {:.0f} m {} the ground at {}; to move less ground, give it more "
                                "bends or max-slope",
                                course.table + 1, most_m, over_m > 0 ? "over" : "under", place());
            }
            if (flooded.empty() && station.at_m[1] < here.level_m - 0.1) {
                flooded = fmt::format("[[road]] {} is under water at {}; raise its heights, or leave them out",
                                      course.table + 1, place());
            }
        }
    }
    std::ranges::copy_if(std::array{deepest, flooded}, std::back_inserter(warnings),
                         [](const std::string& text) { return !text.empty(); });
}

/// The one height that all its points give, if they do.
std::optional<double> pad_height_m(const PathLine& pad) {
    const std::optional<double> height_m = pad.points[0].height_m;
    if (std::ranges::count(pad.points, height_m, &PathPoint::height_m) != std::ssize(pad.points)) {
        bad_input("{}: its corners have different heights, and a pad is level; leave them out, or give it one height",
                  pad.name);
    }
    return height_m;
}

/// The heightmap's own if that holds the shaped ground finely enough, and else the least in whole metres.
Manifest::Heights heights_scale(const BuildPlan& plan) {
    const Heightfield& own = terrain_of(plan);
    const auto [low_m, high_m] = plan.inputs.material.heights_m;
    if (own.unit_m <= std::min(0.02, max_error_m(plan.settings) / 5) && low_m >= own.offset_m &&
        high_m <= own.offset_m + 65535 * own.unit_m) {
        return {heights_file, 65535 * own.unit_m, own.offset_m};
    }
    return {heights_file, std::floor(high_m) + 1 - std::floor(low_m), std::floor(low_m)};
}

void write_heights(Bake& bake) {
    const HeightSource& heights = bake.plan.inputs.sources.heights;
    const Manifest::Heights& scale = bake.manifest.heights.emplace(heights_scale(bake.plan));
    Heightfield band;
    const auto row_at = [&](int row, std::span<std::uint16_t> values) {
        if (row % band_rows == 0) {
            band = heights.read(
                {{0, heights.shape.columns - 1}, {row, std::min(row + band_rows, heights.shape.rows) - 1}});
        }
        for (int column = 0; column < band.columns; ++column) {
            const double fraction = (height_m(band, column, row) - scale.height_offset_m) / scale.height_m;
            values[column] = static_cast<std::uint16_t>(std::lround(65535 * std::clamp(fraction, 0.0, 1.0)));
        }
    };
    put_file(bake.draft, heights_file, bytes_of(encode_gray_png(sides_of(heights.shape), row_at)));
}

std::vector<Manifest::Path> describe_paths(const Works& works) {
    const auto rounded = [](const Double3& at_m) {
        const auto tenths_of_mm = [&](int axis) { return std::round(1e4 * at_m[axis]) / 1e4 + 0.0; };
        return Double3{tenths_of_mm(0), tenths_of_mm(1), tenths_of_mm(2)};
    };
    std::vector<Manifest::Path> paths;
    for (const PathKind kind : path_kinds) {
        for (int number = 0; const Course& course : works.courses) {
            if (course.kind != kind) {
                continue;
            }
            Manifest::Path& path = paths.emplace_back(
                Manifest::Path{fmt::format("{}{}", name_of(kind), ++number), kind, course.table + 1, course.width_m});
            bool is_over_river = false;
            for (const int index :
                 simplified_stations(course, 0, static_cast<int>(course.stations.size()), game_leeway)) {
                const Station& station = course.stations[index];
                path.points_m.push_back(rounded(station.at_m));
                if (kind == PathKind::road && std::exchange(is_over_river, station.is_gap) != station.is_gap) {
                    (is_over_river ? path.bridges.emplace_back().from_m : path.bridges.back().to_m) =
                        path.points_m.back();
                }
            }
        }
    }
    return paths;
}

} // namespace

Works plan_works(const BuildSettings& settings, const TerrainPlace& terrain, const HeightSource& ground,
                 const RasterSource<float>& levels_m, Inputs& inputs) {
    const LandscapeSettings landscape = resolved(settings).landscape;
    const Double2 terrain_m = size_m(ground.shape);
    GroundProbe probe{ground, levels_m};
    double length_m = 0;
    const auto add_alignments = [&](PathKind kind, std::vector<Alignment>& alignments) {
        for (int table = 0; table < std::ssize(paths_in(landscape, kind)); ++table) {
            const PathSettings& given = paths_in(landscape, kind)[table];
            const std::string name = fmt::format("[[{}]] {}", name_of(kind), table + 1);
            for (PathLine& line : lines_on(name, kind, given, terrain, terrain_m, inputs.info.warnings)) {
                length_m += length_of_m(line);
                if (length_m > 1000 * most_path_km) {
                    bad_input("{}: the paths are over {} km long in all, which is the limit; give fewer", line.name,
                              most_path_km);
                }
                PathSettings own = given;
                if (!own.texture.empty()) {
                    const Image8& image = inputs.road_textures.at(road_material(table));
                    own.tile_size_m = own.tile_size_m.value_or(own.width_m.value() * image.height / image.width);
                }
                if (kind == PathKind::river) {
                    turn_downstream(line, probe);
                }
                if (kind == PathKind::pad && !line.has_straight_legs) {
                    require_simple_outline(line, terrain.origin_m);
                }
                own.height_m = kind == PathKind::pad && !own.height_m ? pad_height_m(line) : own.height_m;
                alignments.emplace_back(lay_out(line, kind, table, own)).origin_m = terrain.origin_m;
                require_sound(alignments.back(), line, terrain_m);
            }
        }
    };
    std::vector<Alignment> rivers;
    std::vector<Alignment> levelled;
    // Of two facets that disagree, the first has the say.
    add_alignments(PathKind::pad, levelled);
    add_alignments(PathKind::road, levelled);
    add_alignments(PathKind::river, rivers);
    const Works waters = make_works(settle_rivers(std::move(rivers), probe), terrain_m);
    std::vector<Course> courses = settle_roads(std::move(levelled), waters, probe);
    courses.insert(courses.end(), waters.courses.begin(), waters.courses.end());
    Works works = make_works(std::move(courses), terrain_m);
    works.origin_m = terrain.origin_m;
    release_overruled_facets(works);
    warn_of_roads(works, probe, inputs.info.warnings);
    return works;
}

double heights_rounding_m(const BuildPlan& plan) {
    return plan.settings.shading.maps.contains(BakedMap::heights)
               ? std::min(heights_scale(plan).height_m / 65535, mask_error_m(plan.settings)) / 2
               : 0;
}

void write_works(Bake& bake) {
    bake.manifest.paths = describe_paths(bake.plan.inputs.works);
    if (!bake.manifest.paths.empty()) {
        put_file(bake.draft, paths_file, bytes_of(paths_text(bake.manifest.paths)));
    }
    if (bake.plan.settings.shading.maps.contains(BakedMap::heights)) {
        write_heights(bake);
    }
}

} // namespace terrabake
