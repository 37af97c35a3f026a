#include "paths/path_file.hpp"

#include "base/fail.hpp"
#include "formats/table.hpp"
#include "gltf/lines.hpp"
#include "gltf/linked_files.hpp"

#include <map>

namespace terrabake {
namespace {

constexpr std::size_t most_pad_corners = 2000;

bool is_gltf(const std::filesystem::path& path) {
    return extension_of(path) == ".glb" || extension_of(path) == ".gltf";
}

/// Joins lines wherever just two of them end at one place, as the pieces of a curve and the ways of a map do.
std::vector<PathLine> chained(std::vector<PathLine> lines) {
    const auto end_of = [&](std::size_t end) {
        const PathPoint& point = end % 2 == 0 ? lines[end / 2].points.front() : lines[end / 2].points.back();
        return Double2{point.x_m, point.z_m};
    };
    std::map<Double2, std::vector<std::size_t>> ends;
    for (std::size_t end = 0; end < 2 * lines.size(); ++end) {
        ends[end_of(end)].push_back(end);
    }
    std::vector<bool> is_used(lines.size());
    const auto follow = [&](std::size_t end, std::vector<PathPoint>& points) {
        for (const std::vector<std::size_t>* met = &ends[end_of(end)]; met->size() == 2; met = &ends[end_of(end)]) {
            const std::size_t start = met->front() + met->back() - end;
            if (is_used[start / 2]) {
                return;
            }
            is_used[start / 2] = true;
            const std::vector<PathPoint>& more = lines[start / 2].points;
            start % 2 == 0 ? points.insert(points.end(), more.begin() + 1, more.end())
                           : points.insert(points.end(), more.rbegin() + 1, more.rend());
            end = start ^ 1U;
        }
    };
    std::vector<PathLine> chains;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (!is_used[i]) {
            is_used[i] = true;
            std::vector<PathPoint>& points = chains.emplace_back(lines[i]).points;
            follow(2 * i + 1, points);
            std::ranges::reverse(points);
            follow(2 * i, points);
            std::ranges::reverse(points);
        }
    }
    return chains;
}

double in_millimetres(double metres) {
    return std::round(1000 * metres) / 1000 + 0.0;
}

std::vector<PathLine> read_curves(const std::filesystem::path& path) {
    const std::vector<Segment> segments = is_gltf(path) ? read_gltf_segments(path) : read_obj_segments(path);
    if (segments.empty()) {
        bad_input("{}: it has no lines; export a curve that has no bevel or faces{}", path.string(),
                  is_gltf(path) ? ", with Loose Edges ticked under Data, Mesh" : ", and not as NURBS");
    }
    std::vector<PathLine> pieces;
    for (const Segment& segment : segments) {
        PathLine& piece = pieces.emplace_back(PathLine{path.filename().string(), {}, true});
        for (const auto& [x_m, y_m, z_m] : segment) {
            piece.points.push_back({in_millimetres(x_m), in_millimetres(z_m), in_millimetres(y_m)});
        }
    }
    std::vector<PathLine> lines = chained(std::move(pieces));
    for (int number = 0; PathLine & line : lines) {
        line.name += lines.size() > 1 ? fmt::format(", curve {}", ++number) : "";
        // A curve that was drawn from above says nothing of heights.
        if (std::ranges::count(line.points, line.points[0].height_m, &PathPoint::height_m) == std::ssize(line.points)) {
            std::ranges::for_each(line.points, [](PathPoint& point) { point.height_m.reset(); });
        }
    }
    return lines;
}

PathLine read_point_table(const std::filesystem::path& path) {
    PathLine line{path.filename().string(), {}};
    for (const NumberRow& row : read_number_table(path, std::array<std::string, 4>{"x", "z", "y", "height"}, 2).rows) {
        line.points.push_back(
            {row.numbers[0].value(), row.numbers[1].value(), row.numbers[3] ? row.numbers[3] : row.numbers[2]});
    }
    // A tool that draws from above writes zeros.
    if (std::ranges::all_of(line.points, [](const PathPoint& point) { return point.height_m == 0; })) {
        std::ranges::for_each(line.points, [](PathPoint& point) { point.height_m.reset(); });
    }
    return line;
}

/// The part of a straight piece that is on the terrain, as fractions of it. The first is the larger if there is none.
Interval part_on_terrain(Double2 from_m, Double2 to_m, Double2 terrain_m) {
    Interval part{0, 1};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double run_m = to_m[axis] - from_m[axis];
        if (!std::isfinite(run_m) || (run_m == 0 && (from_m[axis] < 0 || from_m[axis] > terrain_m[axis]))) {
            return {1, 0};
        }
        if (run_m != 0) {
            const auto [enters, leaves] =
                std::minmax({-from_m[axis] / run_m, (terrain_m[axis] - from_m[axis]) / run_m});
            part = {std::max(part.low, enters), std::min(part.high, leaves)};
        }
    }
    return part;
}

void add_parts_on_terrain(const std::string& name, std::span<const Double2> points_m, Double2 terrain_m,
                          std::vector<PathLine>& lines) {
    bool goes_on = false;
    for (std::size_t i = 0; i + 1 < points_m.size(); ++i) {
        const auto point_at = [&](double fraction) {
            const auto along_m = [&](int axis) {
                return std::clamp(in_millimetres(mix(points_m[i][axis], points_m[i + 1][axis], fraction)), 0.0,
                                  terrain_m[axis]);
            };
            return PathPoint{along_m(0), along_m(1)};
        };
        const Interval part = part_on_terrain(points_m[i], points_m[i + 1], terrain_m);
        if (part.low < part.high && (goes_on || point_at(part.low) != point_at(part.high))) {
            if (!goes_on) {
                lines.push_back({name, {point_at(part.low)}, true});
            }
            lines.back().points.push_back(point_at(part.high));
            goes_on = true;
        }
        goes_on = goes_on && part.low < part.high && part.high == 1;
    }
}

/// An outline that leaves the terrain goes straight on to where it comes back.
void add_outline_on_terrain(const std::string& name, std::span<const Double2> points_m, Double2 terrain_m,
                            std::vector<PathLine>& lines) {
    std::vector<PathLine> parts;
    add_parts_on_terrain(name, points_m, terrain_m, parts);
    PathLine outline{name, {}};
    std::vector<Double2> corners_m;
    for (const PathLine& part : parts) {
        for (const PathPoint& point : part.points) {
            outline.points.push_back(point);
            corners_m.push_back({point.x_m, point.z_m});
        }
    }
    if (std::abs(signed_area(corners_m)) > 0.01) {
        lines.push_back(std::move(outline));
    }
}

std::vector<PathLine> read_gis_lines(const std::filesystem::path& path, PathKind kind, const TerrainPlace& terrain,
                                     Double2 terrain_m, std::vector<std::string>& warnings) {
    const bool is_pad = kind == PathKind::pad;
    const std::vector<FeatureLayer> layers =
        read_features(path, is_pad ? FeatureKind::outlines : FeatureKind::lines, {});
    if (!terrain.grid) {
        bad_input(
            "{}: it is placed by its coordinates, and the heightmap has none; give a georeferenced heightmap, or a "
            "CSV of x and z in metres",
            path.string());
    }
    std::vector<PathLine> lines;
    std::size_t features = 0;
    int others = 0;
    for (const FeatureLayer& layer : layers) {
        std::vector<Double2> points_m;
        for (const GisFeature& feature : layer.features) {
            points_m.insert(points_m.end(), feature.points.begin(), feature.points.end());
        }
        to_terrain_m(points_m, layer.crs, *terrain.grid, terrain_m);
        for (std::span<const Double2> left_m = points_m; const GisFeature& feature : layer.features) {
            (is_pad ? add_outline_on_terrain
                    : add_parts_on_terrain)(fmt::format("{}, feature {}", path.filename().string(), feature.number),
                                            left_m.first(feature.points.size()), terrain_m, lines);
            left_m = left_m.subspan(feature.points.size());
        }
        features += layer.features.size();
        others += layer.others;
    }
    if (lines.empty()) {
        bad_input(
            "{}: none of its {} {} is on the terrain; give some of this land, and see that both files state their "
            "coordinate systems",
            path.string(), features, is_pad ? "outlines" : "lines");
    }
    if (others > 0) {
        warnings.push_back(fmt::format("{}: features that are no {} are left out ({})", path.filename().string(),
                                       is_pad ? "outlines" : "lines", others));
    }
    return is_pad ? lines : chained(std::move(lines));
}

void require_on_terrain(const PathLine& line, const TerrainPlace& terrain, Double2 terrain_m) {
    for (int number = 1; const auto& [x_m, z_m, height_m] : line.points) {
        if (const Double2 at_m = from_world_m(terrain, {x_m, z_m});
            !(at_m[0] >= 0 && at_m[1] >= 0 && at_m[0] <= terrain_m[0] && at_m[1] <= terrain_m[1])) {
            bad_input("{}: point {}, at x = {}, z = {}, is off the terrain; give {}", line.name, number, x_m, z_m,
                      extent_text(terrain, terrain_m));
        }
        if (!(std::abs(height_m.value_or(0)) <= 1e6)) {
            bad_input("{}: point {} has the height {}; give one in metres", line.name, number, height_m.value_or(0));
        }
        ++number;
    }
}

/// A point that was given twice, as by a double click, counts once.
void require_enough_points(PathLine& line, PathKind kind) {
    std::vector<PathPoint>& points = line.points;
    const auto is_same = [](const PathPoint& a, const PathPoint& b) {
        return plan_distance({a.x_m, a.z_m}, {b.x_m, b.z_m}) < 0.01;
    };
    points.erase(std::unique(points.begin(), points.end(), is_same), points.end());
    const bool is_pad = kind == PathKind::pad;
    if (is_pad && points.size() > 1 && is_same(points.front(), points.back())) {
        points.pop_back();
    }
    if (points.size() < (is_pad ? 3U : 2U)) {
        bad_input("{}: it has only {} point{}{}; a {} needs {} or more", line.name, points.size(),
                  points.size() == 1 ? "" : "s",
                  points.empty() ? "" : fmt::format(", at x = {}, z = {}", points[0].x_m, points[0].z_m), name_of(kind),
                  is_pad ? 3 : 2);
    }
    if (is_pad && points.size() > most_pad_corners) {
        bad_input("{}: it has {} corners, over the limit of {}; simplify it", line.name, points.size(),
                  most_pad_corners);
    }
}

} // namespace

PathFile read_path_file(const std::filesystem::path& path) {
    if (is_feature_file(path)) {
        return {{}, read_features(path, FeatureKind::outlines, {})};
    }
    return {is_gltf(path) || extension_of(path) == ".obj" ? read_curves(path) : std::vector{read_point_table(path)},
            {}};
}

Digest paths_digest(const PathFile& file) {
    Hasher hasher;
    for (const PathLine& line : file.lines) {
        for (const auto& [x_m, z_m, height_m] : line.points) {
            hasher.add(bytes_of(std::array{x_m, z_m, height_m.value_or(HUGE_VAL)}));
        }
        hasher.add(bytes_of(std::array{HUGE_VAL}));
    }
    for (const FeatureLayer& layer : file.layers) {
        hasher.add(bytes_of(crs_terms(layer.crs) + ';'));
        for (const GisFeature& feature : layer.features) {
            hasher.add(bytes_of(feature.points));
            hasher.add(bytes_of(std::array{HUGE_VAL}));
        }
    }
    return hasher.digest();
}

std::vector<std::filesystem::path> path_file_parts(const std::filesystem::path& path) {
    return is_gltf(path) ? gltf_files(path) : feature_files(path);
}

std::vector<PathLine> lines_on(const std::string& table, PathKind kind, const PathSettings& settings,
                               const TerrainPlace& terrain, Double2 terrain_m, std::vector<std::string>& warnings) {
    const bool is_gis = is_feature_file(settings.file);
    std::vector<PathLine> lines = settings.file.empty() ? std::vector(1, PathLine{"", settings.points})
                                  : is_gis ? read_gis_lines(settings.file, kind, terrain, terrain_m, warnings)
                                           : read_path_file(settings.file).lines;
    // The rim may leave a speck of a map's line.
    std::erase_if(lines, [&](const PathLine& line) {
        return is_gis && std::ranges::all_of(line.points, [&](const PathPoint& point) {
                   return plan_distance({point.x_m, point.z_m}, {line.points[0].x_m, line.points[0].z_m}) < 0.1;
               });
    });
    for (PathLine& line : lines) {
        line.name = line.name.empty() ? table : fmt::format("{} ({})", table, line.name);
        // A GIS file's lines are on the terrain already, and in its own metres.
        require_on_terrain(line, is_gis ? TerrainPlace() : terrain, terrain_m);
        require_enough_points(line, kind);
        for (PathPoint& point : is_gis ? std::span<PathPoint>() : std::span(line.points)) {
            const auto [x_m, z_m] = from_world_m(terrain, {point.x_m, point.z_m});
            point = {x_m, z_m, point.height_m};
        }
    }
    return lines;
}

} // namespace terrabake
