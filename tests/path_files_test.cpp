// The ways in which a road, a river or a pad gets its points.

#include "building_site.hpp"
#include "gis_files.hpp"

namespace terrabake::tests {
namespace {

/// Of three points, as Blender exports a curve's loose edges. Its node has moved it by 100 m.
void write_curve_gltf(const fs::path& path) {
    const std::vector<Float3> ends{{20, 31, 100}, {120, 35, 90}, {-80, 28, 90}, {20, 31, 100}};
    write_file(fs::path(path).replace_extension(".bin"), bytes_of(ends));
    write_text(path, R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [100, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}], "buffers": [{"uri": "curve.bin", "byteLength": 48}]})");
}

/// Its points are columns and rows of a `GisMap`.
std::string gis_feature(const std::string& type, std::initializer_list<Double2> points) {
    const Projection to_degrees = projection("EPSG:32632", "EPSG:4326");
    std::vector<std::string> texts(points.size());
    std::ranges::transform(points, texts.begin(),
                           [&](Double2 at) { return fmt::format("{}", to_degrees(centre_of({}, at[0], at[1]))); });
    return fmt::format(
        R"({{"type": "Feature", "properties": {{}}, "geometry": {{"type": "{}", "coordinates": {}}}}})", type,
        type == "Polygon" ? fmt::format("[[{}]]", fmt::join(texts, ",")) : fmt::format("[{}]", fmt::join(texts, ",")));
}

} // namespace

TEST_CASE("a CSV gives the curve that its points do, and an OBJ or a glTF keeps its straight legs") {
    BuildingSite site(6);
    const std::vector<PathPoint> points{{20, 90, 28}, {120, 100, 31}, {220, 90, 35}};
    site.landscape.roads.push_back({.points = points});
    const std::vector<Double3> right_m = site.built().at(0).points_m;
    write_text(site.path / "clean.csv", "x,z,height\n20,90,28\n120,100,31\n220,90,35\n");
    write_text(site.path / "saved.csv", "\xEF\xBB\xBFY;X;Z\r\n28;20,0;90\r\n31;120;100\r\n31;120;100\r\n35;220;90\r\n");
    write_text(site.path / "curve.obj", "# Blender\no Curve\nv 20 28 90\nv 120 31 100\nv 220 35 90\nl 1 2\nl 3 2\n");
    write_curve_gltf(site.path / "curve.gltf");
    const auto road_in = [&](const char* name) {
        site.landscape.roads[0] = {.file = site.path / name};
        return site.built().at(0);
    };
    CHECK(road_in("clean.csv").points_m == right_m);
    CHECK(road_in("saved.csv").points_m == right_m);
    const Manifest::Path straight = road_in("curve.obj");
    CHECK(straight.points_m.front() == right_m.front());
    CHECK(straight.points_m.back() == right_m.back());
    CHECK(away_from_path_m(straight, {70, 95}) < 0.03);
    CHECK(road_in("curve.gltf").points_m == straight.points_m);

    // A curve that was drawn from above lies at 0, far under these hills.
    write_text(site.path / "curve.obj", "v 20 0 90\nv 120 0 100\nv 220 0 90\nl 1 2 3\n");
    CHECK(road_in("curve.obj").points_m.at(0)[1] > 15);
}

TEST_CASE("the lines and outlines of a GIS file go where their coordinates say, and end at the rim") {
    BuildingSite site(6);
    write_gis(site.path / "land.tif", "GTiff", {.value = [](int x, int z) { return 100 + 0.3 * x + 0.2 * z; }});
    site.settings.heightmap = {};
    site.settings.heightmap.file = site.path / "land.tif";
    write_text(site.path / "map.geojson",
               fmt::format(R"({{"type": "FeatureCollection", "features": [{}, {}, {}, {}, {}]}})",
                           gis_feature("LineString", {{-5, 4}, {8, 4}}), gis_feature("LineString", {{15, 4}, {8, 4}}),
                           gis_feature("LineString", {{12, 1}, {12, 14}}),
                           gis_feature("LineString", {{40, 1}, {50, 9}}),
                           gis_feature("Polygon", {{2, 10}, {6, 10}, {6, 14}, {2, 10}})));
    convert_features(site.path / "map.geojson", site.path / "map.gpkg", "GPKG", "EPSG:3857");
    for (const char* name : {"map.geojson", "map.gpkg"}) {
        CAPTURE(name);
        site.landscape.roads = site.landscape.pads = {{.file = site.path / name}};
        CHECK(warns(build(site.settings), "features that are no lines are left out (1)"));
        const std::vector<Manifest::Path> paths = site.built();
        REQUIRE(paths.size() == 3);
        for (const auto& [index, x_m, z_m] : {std::tuple{0, 0.0, 40.0}, {0, 150, 40}, {1, 120, 140}, {2, 60, 100}}) {
            CHECK(away_from_path_m(paths[index], {x_m, z_m}) < 0.02);
        }
        CHECK(site.most_off_m(paths[1]) < 0.03);
    }
}

TEST_CASE("a path that cannot be built is refused with its table and its place") {
    const BuildingSite site(6);
    write_text(site.path / "bad.csv", "x,z\n10,10\n20,far\n");
    write_text(site.path / "off.csv", "x,z\n10,10\n20,-3\n");
    write_text(site.path / "mistyped.csv", "x,z,heigth\n10,10,5\n50,10,5\n");
    write_text(site.path / "faces.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    write_png(site.path / "land.png", site.field);
    const std::string sound = "[[road]]\npoints = [[10, 10], [90, 20]]\n";
    for (const auto& [tables, phrases] : std::vector<std::pair<std::string, std::vector<std::string>>>{
             {sound + "[[road]]\npoints = [[10, 10], [250, 20]]", {"[[road]] 2", "point 2, at x = 250, z = 20"}},
             {"[[river]]\npoints = [[10, 12], [10, 12]]", {"[[river]] 1", "only 1 point, at x = 10, z = 12"}},
             {"[[road]]\npoints = [[10, 10, 20], [90, 20, 60]]", {"[[road]] 1", "max-slope", "x = 90, z = 20"}},
             {"[[pad]]\npoints = [[10, 10], [20, 20], [30, 30]]", {"[[pad]] 1", "lie on one line"}},
             {"[[pad]]\npoints = [[10, 10, 1], [20, 20, 2], [10, 30, 1]]", {"[[pad]] 1", "different heights"}},
             {"[[pad]]\npoints = [[10, 10], [30, 10], [10, 30], [30, 30]]", {"x = 30, z = 10", "cross"}},
             {"[[road]]\nfile = \"off.csv\"", {"did you mean \"path\"?"}},
             {"[[road]]\npath = \"mistyped.csv\"", {"mistyped.csv:1", "heigth"}},
             {"[heightmap]\nsurround = 100", {"site.toml:6", "add your keys to the first"}},
             {"[[road]]\npoints = [[10, 10], [20]]", {"points"}},
             {"[[road]]\nwidth = 4", {"[[road]] 1 has no points"}},
             {sound + "path = \"off.csv\"", {"both points and a path"}},
             {sound + "layer = 1", {"[[road]] 1: its layer is 1"}},
             {sound + "width = 0", {"width"}},
             {"[[road]]\npoints = [[10, 10, 900], [90, 20, 900]]", {"by over 256 m"}},
             {"[[road]]\npath = \"bad.csv\"", {"bad.csv:3: z is \"far\""}},
             {"[[road]]\npath = \"off.csv\"", {"[[road]] 1 (off.csv): point 2"}},
             {"[[road]]\npath = \"faces.obj\"", {"faces.obj: it has no lines"}},
             {"[[road]]\npath = \"none.csv\"", {"none.csv"}}}) {
        write_text(site.path / "site.toml",
                   "version = 1\n[heightmap]\nfile = \"land.png\"\nsize = 240\nheight = 100\n" + tables);
        check_refusal(run(site.path, "build site.toml"), 2, phrases);
    }
}

TEST_CASE("a column of zeros gives no heights, and a road far from the ground or under water draws a warning") {
    const BuildingSite site(6, [](double, double z_m) { return z_m < 150 ? 40 : 5; });
    write_png(site.path / "land.png", site.field);
    const auto warnings = [&](int height_m) {
        write_text(site.path / "road.csv", fmt::format("x,y,z\n20,{0},30\n200,{0},40\n", height_m));
        const Outcome outcome = run(site.path, "build land.png -o out --size 240 --height 100 --road road.csv "
                                               "--water-level 12");
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        return outcome.err;
    };
    CHECK(warnings(0).find("[[road]]") == std::string::npos);
    CHECK(std::abs(read_manifest(site.path / "out").paths.at(0).points_m[0][1] - 40) < 0.1);
    CHECK(warnings(25).find("[[road]]") == std::string::npos);
    CHECK(warnings(70).find("[[road]] 1 lies 30 m over the ground") != std::string::npos);
    CHECK(warnings(10).find("[[road]] 1 is under water at x = 20, z = 30") != std::string::npos);
}

TEST_CASE("init keeps paths, and a file of points is an input whose numbers count and whose form does not") {
    const BuildingSite site(6);
    write_png(site.path / "land.png", site.field);
    write_text(site.path / "road.csv", "x,z\n20,30\n200,40\n");
    REQUIRE(run(site.path, "init land.png -o site.toml --size 240 --height 100 --road road.csv --road-width 4 "
                           "--river auto --river-points 10,100;90,120.5 --pad auto --pad-points 150,90;170,90;170,120")
                .status == 0);
    CHECK(read_text(site.path / "site.toml").find("points = [[10, 100], [90, 120.5]]") != std::string::npos);
    REQUIRE(run(site.path, "build site.toml --depfile site.d").status == 0);
    CHECK(read_text(site.path / "site.d").find("road.csv") != std::string::npos);
    const Json paths = Json::parse(read_text(site.path / "site/paths.json"));
    CHECK(paths.at("version") == 1);
    CHECK(paths.at("paths").size() == 3);
    CHECK(paths.at("paths").at(0).at("width_m") == 4);
    write_text(site.path / "road.csv", "Z;X\r\n30;20,0\r\n40;200\r\n");
    CHECK(run(site.path, "check site.toml").status == 0);
    write_text(site.path / "road.csv", "x,z\n21,30\n200,40\n");
    CHECK(run(site.path, "check site.toml").err.find("road.csv has changed") != std::string::npos);
}

} // namespace terrabake::tests
