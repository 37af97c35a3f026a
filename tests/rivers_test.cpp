// Rivers: their beds, their water, and what they meet.

#include "building_site.hpp"

namespace terrabake::tests {
namespace {

/// It falls to the west, with ridges across the way.
double ridged_slope_m(double x_m, double z_m) {
    return 5 + 0.15 * x_m + 4 * std::sin(x_m / 13) + 3 * std::sin(z_m / 17);
}

const std::vector<PathPoint> westward{{225, 60}, {160, 85}, {100, 70}, {50, 100}, {5, 90}};

/// All of it is wet, its middle is at its path's heights, and it never rises.
void check_river(const BuildingSite& site, const Manifest::Path& river) {
    INFO(river.name);
    CHECK(std::ranges::is_sorted(river.points_m, std::greater(), [](const Double3& at_m) { return at_m[1]; }));
    for (const double right : {-0.35, 0.0, 0.35}) {
        const std::vector<Double3> places_m = along_path(river, right * river.width_m);
        int dry = 0;
        double most_off_m = 0;
        for (std::size_t i = 0; const GroundSample& sample : site.under(places_m)) {
            dry += sample.water_depth_m > 0 ? 0 : 1;
            most_off_m = std::max(most_off_m, std::abs(sample.height_m + sample.water_depth_m - places_m[i++][1]));
        }
        CHECK(dry == 0);
        // Where it joins another, that one slopes across it.
        CHECK((right != 0 || most_off_m < 0.1));
    }
}

/// Where its flat bed ends, at the source and at the mouth.
std::vector<Double3> bed_corners_m(const Manifest::Path& river, double depth_m) {
    std::vector<Double3> corners_m;
    for (const double right : {-0.2, 0.2}) {
        const std::vector<Double3> edge_m = along_path(river, right * river.width_m);
        for (const auto& [x_m, y_m, z_m] : {edge_m.front(), edge_m.back()}) {
            corners_m.push_back({x_m, y_m - depth_m, z_m});
        }
    }
    return corners_m;
}

} // namespace

TEST_CASE("a river descends and is wet all along, whichever way it was drawn and however far apart the samples are") {
    for (const double spacing_m : {1.0, 20.0}) {
        INFO("samples ", spacing_m, " m apart");
        BuildingSite site(spacing_m, ridged_slope_m);
        site.settings.shading.maps = {BakedMap::heights};
        site.landscape.rivers.push_back({.points = westward, .width_m = 8, .depth_m = 2});
        const Manifest::Path river = site.built().at(0);
        check_river(site, river);
        CHECK(river.points_m.front()[0] == 225);
        const std::vector<GroundSample> middle = site.under(along_path(river));
        CHECK(std::ranges::all_of(middle.begin() + 30, middle.end() - 30,
                                  [](const GroundSample& one) { return std::abs(one.water_depth_m - 2) < 0.1; }));
        CHECK(std::ranges::all_of(site.under(along_path(river, 5.5)),
                                  [](const GroundSample& one) { return one.water_depth_m == 0; }));
        if (spacing_m == 1) {
            check_promises(site.shaped_field(), read_chunks(site.settings.output_dir / "terrain.glb"), 0.2,
                           bed_corners_m(river, 2));
        }
        std::ranges::reverse(site.landscape.rivers[0].points);
        CHECK(site.built().at(0).points_m == river.points_m);
    }
}

TEST_CASE("a river comes down to the sea's level, and a tributary to the river's") {
    BuildingSite site(2, ridged_slope_m);
    site.landscape.water.level_m = 12;
    site.landscape.rivers = {{.points = {{200, 170}, {170, 130}, {160, 85}}, .width_m = 5}, {.points = westward}};
    SUBCASE("in chunks") {}
    SUBCASE("in tiles") {
        site.settings.hlod = true;
    }
    const std::vector<Manifest::Path> rivers = site.built();
    REQUIRE(rivers.size() == 2);
    for (const Manifest::Path& river : rivers) {
        check_river(site, river);
        CHECK((river.width_m == 5 || river.points_m.back()[1] == 12));
    }
}

TEST_CASE("a river keeps the heights that it is given, unless they would make it rise") {
    BuildingSite site(2, ridged_slope_m);
    site.landscape.rivers.push_back({.points = {{225, 60, 33}, {100, 70, 21}, {5, 90, 4}}});
    const Manifest::Path river = site.built().at(0);
    CHECK(river.points_m.front()[1] == 33);
    CHECK(river.points_m.back()[1] == 4);
    check_river(site, river);
    site.landscape.rivers[0].points[1].height_m = 35;
    CHECK_THROWS_WITH(build(site.settings),
                      doctest::Contains("[[river]] 1: its water would rise from 33 to 35 m at x = 100, z = 70"));
}

TEST_CASE("a road leaves a gap over a river, and the manifest has both ends for a bridge") {
    BuildingSite site(2, ridged_slope_m);
    site.landscape.rivers.push_back({.points = westward});
    site.landscape.roads.push_back({.points = {{110, 10}, {125, 80}, {120, 170}}});
    const std::vector<Manifest::Path> paths = site.built();
    const Manifest::Path& road = paths.at(0);
    check_river(site, paths.at(1));
    CHECK(site.most_off_m(road) < 0.03);
    REQUIRE(road.bridges.size() == 1);
    const auto [from_m, to_m] = road.bridges[0];
    CHECK(site.most_off_m(std::array{from_m, to_m}) < 0.03);
    CHECK((distance_m(from_m, to_m) > 10 && distance_m(from_m, to_m) < 25));
    const Double3 middle_m{(from_m[0] + to_m[0]) / 2, (from_m[1] + to_m[1]) / 2, (from_m[2] + to_m[2]) / 2};
    const GroundSample water = site.under({&middle_m, 1})[0];
    CHECK(water.water_depth_m > 1);
    CHECK(middle_m[1] > water.height_m + water.water_depth_m + 0.25);
}

} // namespace terrabake::tests
