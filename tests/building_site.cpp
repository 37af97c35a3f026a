#include "building_site.hpp"

#include "heightmap/read.hpp"

namespace terrabake::tests {

std::vector<Double3> along_path(const Manifest::Path& path, double right_m) {
    std::vector<Double3> places_m;
    bool is_on_bridge = false;
    for (std::size_t i = 0; i + 1 < path.points_m.size(); ++i) {
        const Double3& from_m = path.points_m[i];
        const Double3& to_m = path.points_m[i + 1];
        for (const Manifest::Bridge& bridge : path.bridges) {
            is_on_bridge = bridge.from_m == from_m || (is_on_bridge && bridge.to_m != from_m);
        }
        const double length_m = std::hypot(to_m[0] - from_m[0], to_m[2] - from_m[2]);
        const int steps = is_on_bridge ? 0 : 1 + static_cast<int>(length_m / 0.43);
        for (int step = 0; step < steps; ++step) {
            const auto at_m = [&](int axis) { return std::lerp(from_m[axis], to_m[axis], (step + 0.5) / steps); };
            places_m.push_back({at_m(0) - right_m * (to_m[2] - from_m[2]) / length_m, at_m(1),
                                at_m(2) + right_m * (to_m[0] - from_m[0]) / length_m});
        }
    }
    return places_m;
}

double away_from_path_m(const Manifest::Path& path, Double2 at_m) {
    double least_m = HUGE_VAL;
    for (std::size_t i = 0; i + 1 < path.points_m.size(); ++i) {
        const Double2 run_m{path.points_m[i + 1][0] - path.points_m[i][0],
                            path.points_m[i + 1][2] - path.points_m[i][2]};
        const Double2 way_m{at_m[0] - path.points_m[i][0], at_m[1] - path.points_m[i][2]};
        const double fraction = std::clamp(
            (way_m[0] * run_m[0] + way_m[1] * run_m[1]) / (run_m[0] * run_m[0] + run_m[1] * run_m[1]), 0.0, 1.0);
        least_m = std::min(least_m, std::hypot(way_m[0] - fraction * run_m[0], way_m[1] - fraction * run_m[1]));
    }
    return least_m;
}

BuildingSite::BuildingSite(double spacing_m, const std::function<double(double, double)>& height_m)
    : field(make_field(1 + static_cast<int>(240 / spacing_m), 1 + static_cast<int>(180 / spacing_m), 240, 180, 100,
                       [&](int column, int row) {
                           const Double2 at_m{column * spacing_m, row * spacing_m};
                           return height_m ? height_m(at_m[0], at_m[1]) / 100
                                           : 0.3 + 0.15 * fractal(at_m[0] / 90, at_m[1] / 90, 7, 4);
                       })),
      settings(settings_for(field, path)) {
    settings.chunk_size_m = 60;
    settings.max_error_m = 0.2;
}

std::vector<Manifest::Path> BuildingSite::built() const {
    build(settings);
    return read_manifest(settings.output_dir).paths;
}

std::vector<GroundSample> BuildingSite::under(std::span<const Double3> places_m) const {
    std::vector<Double2> plan_m(places_m.size());
    std::ranges::transform(places_m, plan_m.begin(), [](const Double3& at_m) { return Double2{at_m[0], at_m[2]}; });
    return sample_output(settings.output_dir, plan_m).samples;
}

double BuildingSite::most_off_m(std::span<const Double3> places_m) const {
    REQUIRE_FALSE(places_m.empty());
    double most_m = 0;
    for (std::size_t i = 0; const GroundSample& sample : under(places_m)) {
        most_m = std::max(most_m, std::abs(sample.height_m - places_m[i++][1]));
    }
    return most_m;
}

double BuildingSite::most_off_m(const Manifest::Path& road) const {
    std::vector<Double3> places_m;
    for (const double right : {-0.49, -0.2, 0.0, 0.3, 0.49}) {
        std::ranges::copy(along_path(road, right * road.width_m), std::back_inserter(places_m));
    }
    return most_off_m(places_m);
}

Heightfield BuildingSite::shaped_field() const {
    const Manifest::Heights heights = read_manifest(settings.output_dir).heights.value();
    HeightmapSettings map;
    map.file = settings.output_dir / heights.file;
    map.size_x_m = field.size_x_m;
    map.size_z_m = field.size_z_m;
    map.height_m = heights.height_m;
    map.height_offset_m = heights.height_offset_m;
    return read_heightmap(map);
}

} // namespace terrabake::tests
