// Models that an artist places, and the scattered models and the grass that keep clear of them.

#include "gis_files.hpp"
#include "scattered.hpp"

#include "base/zipped_map.hpp"
#include "manifest/manifest.hpp"
#include "sample/sample.hpp"
#include "scatter/places.hpp"
#include "scatter/tuft.hpp"

namespace terrabake::tests {
namespace {

/// A .gltf of four walls around each box.
void write_walls(const fs::path& path, std::initializer_list<Box> boxes) {
    std::vector<Float3> corners;
    for (const auto& [low, high] : boxes) {
        const std::array<Double2, 5> ring{
            {{low[0], low[2]}, {low[0], high[2]}, {high[0], high[2]}, {high[0], low[2]}, {low[0], low[2]}}};
        for (int wall = 0; wall < 4; ++wall) {
            for (const int corner : {0, 1, 3, 0, 3, 2}) {
                const auto [x, z] = ring[wall + corner % 2];
                corners.push_back(to_float3({x, corner < 2 ? low[1] : high[1], z}));
            }
        }
    }
    write_file(fs::path(path).replace_extension(".bin"), bytes_of(corners));
    write_text(path, fmt::format(R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0]}}],
        "nodes": [{{"mesh": 0}}], "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {0}, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {1}}}], "buffers": [{{"uri": "{2}.bin", "byteLength": {1}}}]}})",
                                 corners.size(), 12 * corners.size(), path.stem().string()));
}

/// 120 m by 80 m, and a barn that runs from its origin 10 m along x and 2 m to each side.
struct Farm : ScratchFolder {
    BuildSettings settings = settings_for(make_field(31, 21, 120, 80, 10, hills), path);
    std::vector<ScatterSettings>& all = settings.landscape.scatter;

    Farm() {
        write_walls(path / "barn.gltf", {{{0, 0, -2}, {10, 3, 2}}});
        settings.max_error_m = 0.5;
        settings.chunk_size_m = 40;
        all.push_back({.model = path / "barn.gltf", .places = path / "barns.csv"});
    }

    /// In the order of x.
    [[nodiscard]] std::vector<Standing> place(std::string_view table, int model = 0) const {
        write_text(path / "barns.csv", table);
        build(settings);
        std::vector<Standing> standing = standing_in(settings.output_dir, model);
        std::ranges::sort(standing, {}, &Standing::at_m);
        return standing;
    }

    /// Each row's x, z, y, turn and scale.
    [[nodiscard]] std::string read(std::string_view table) const {
        write_text(path / "barns.csv", table);
        Heightfield field = make_field(2, 2, 2000, 2000, 1, hills);
        std::vector<std::string> texts;
        try {
            for (const Place& one : places_on(read_place_file(path / "barns.csv"), {},
                                              {field, [&](const SampleWindow&) { return field; }}, texts)) {
                texts.push_back(fmt::format("{} {} {} {} {}", one.at_m[0], one.at_m[1], one.y_m.value_or(-1),
                                            one.turn_degrees, one.scale));
            }
        } catch (const Error& error) {
            return error.what();
        }
        return fmt::format("{}", fmt::join(texts, "; "));
    }

    void cut_hole() {
        write_png(settings.holes = path / "hole.png",
                  make_image(31, 21, [](int x, int y) { return Texel{x > 18 && y > 8 ? 255 : 0}; }));
    }

    /// Where each baked tuft stands, or where on a fine grid a game would place any.
    [[nodiscard]] std::vector<Double2> grass() const {
        const Manifest manifest = read_manifest(settings.output_dir);
        const Double3& box_m = manifest.grass.value().box_m;
        std::vector<Double2> found;
        for (const Manifest::Chunk& chunk : manifest.chunks) {
            const fs::path file = settings.output_dir / chunk.grass.value().file;
            const bool is_cover = manifest.grass->runtime.has_value();
            const Image8 cover = is_cover ? read_zipped_map(file) : Image8();
            for (int i = 0; is_cover && i < 100 * 100; ++i) {
                const std::array at{i % 100, i / 100};
                if (texel_between(cover, at[0] / 100.0 * (cover.width - 1), at[1] / 100.0 * (cover.width - 1), 0) > 0) {
                    found.push_back({chunk.origin_m[0] + (at[0] / 100.0 - 0.5) * box_m[0],
                                     chunk.origin_m[2] + (at[1] / 100.0 - 0.5) * box_m[2]});
                }
            }
            std::vector<Tuft> tufts(is_cover ? 0 : chunk.grass->count);
            std::copy_n(read_file(file).begin() + chunk.grass->offset, tufts.size() * sizeof(Tuft),
                        reinterpret_cast<unsigned char*>(tufts.data()));
            for (const Tuft& tuft : tufts) {
                const Double3 at_m = moved_by(chunk.origin_m, root_m(tuft, box_m));
                found.push_back({at_m[0], at_m[2]});
            }
        }
        return found;
    }
};

/// From the barn at x = 35, z = 50, which is turned by 30 degrees and twice as large.
double from_barn_m(Double2 at_m) {
    const double along = (at_m[0] - 35) * std::sqrt(0.75) - (at_m[1] - 50) * 0.5;
    const double across = (at_m[0] - 35) * 0.5 + (at_m[1] - 50) * std::sqrt(0.75);
    return std::hypot(std::max(std::abs(along - 10) - 10, 0.0), std::max(std::abs(across) - 4, 0.0));
}

bool stands_at(const Standing& one, double x_m, double z_m, double turn_degrees, double scale) {
    return std::hypot(one.at_m[0] - x_m, one.at_m[2] - z_m) < 0.01 &&
           std::abs(one.turn_degrees - turn_degrees) < 0.01 && std::abs(one.scale - scale) < 1e-6;
}

} // namespace

TEST_CASE_FIXTURE(Farm, "a table of places is read as spreadsheets and scripts save it") {
    for (const char* table : {
             "x,z,turn,scale\n1318.5,875,,\n20,30,-90,1.25\n",
             "\xEF\xBB\xBFScale,\"Name\", Z (m) ,X,TURN\r\n,\"Mill, "
             "\"\"old\"\"\r\nend\",875,\"1,318.5\"\r\n,,,,\r\n1.25,b,30,20,-90",
             "sep=;\nBarns of the valley\n\nx;z;turn;scale;\n1.318,5;875;0;1;\n20;30;-90;1,250;\n",
             "# x\tz\tturn\tscale\r1.3185e3\t+875\t0\t1\r# a note\r20\t30\t-90\t1.25\r",
         }) {
        CAPTURE(table);
        CHECK(read(table) == "1318.5 875 -1 0 1; 20 30 -1 -90 1.25");
    }
    CHECK(read("z,y,x\n1,2,3\n") == "3 1 2 0 1");
    CHECK(read("x,z,Rotation\n1,2,3\n").starts_with("barns.csv: its rotation is not read"));
}

TEST_CASE_FIXTURE(Farm, "a bad row of places is named with its line") {
    for (const auto& [table, words] : std::initializer_list<std::pair<std::string_view, const char*>>{
             {"x,z,note\n1,2,\"two\nlines\"\n\n3,4 m,\n", "barns.csv:5: z is \"4 m\""},
             {"x,z\n1,2\n3\n", "barns.csv:3: z is missing"},
             {"x,z\n1,nan\n", "barns.csv:2: z is \"nan\""},
             {"x,z\n1,5,2,5\n", "barns.csv:2: it has 4 cells"},
             {"x;z\n1,250;2\n", "barns.csv:2: x is \"1,250\", whose comma"},
             {"x;z\n1,5;2\n1.5;2\n", "barns.csv:3: x is \"1.5\""},
             {"x,z,note\n1,2,5\" pipe\n3,4,6\" pipe\n", "barns.csv:2: a quote"},
             {"x,z,scale\n1,2,0\n", "barns.csv:2: scale is 0"},
             {"x,z\n1,2\n2000.5,2\n", "barns.csv:3: x = 2000.5, z = 2 is off the terrain"},
             {"x,z,X\n1,2,3\n", "barns.csv:1: two columns"},
             {"x,y\n1,2\n", "columns x and z"},
             {"", "barns.csv"},
             {{"\xFF\xFEx\0,\0z\0", 8}, "UTF-8"}}) {
        const std::string message = read(table);
        CHECK_MESSAGE(message.find(words) != std::string::npos, message);
    }
}

TEST_CASE_FIXTURE(Farm, "placed models stand just where they are put, in water, on the rim and over a hole") {
    cut_hole();
    settings.landscape.water.level_m = 20;
    const std::vector<Standing> barns =
        place("x,z,y,turn,scale\n0,80\n12.34,56.78,,-33.3,2.5\n40,40,,400\n105,60,7.5\n120,0\n");
    REQUIRE(barns.size() == 5);
    CHECK(stands_at(barns[0], 0, 80, 0, 1));
    CHECK(stands_at(barns[1], 12.34, 56.78, 326.7, 2.5));
    CHECK(stands_at(barns[2], 40, 40, 40, 1));
    CHECK(barns[3].at_m[1] == 7.5);
    CHECK(stands_at(barns[4], 120, 0, 0, 1));
    CHECK(barns[1].up == Double3{0, 1, 0});
    const std::vector<Double2> under{{barns[1].at_m[0], barns[1].at_m[2]}};
    CHECK(barns[1].at_m[1] == doctest::Approx(sample_output(settings.output_dir, under).samples[0].height_m));
    CHECK(read_manifest(settings.output_dir).scatter[0].scale == Double2{1, 2.5});
    CHECK(check_of(settings.output_dir).failures.empty());
    CHECK_THROWS_WITH(static_cast<void>(place("x,z\n1,1\n105,60\n")),
                      doctest::Contains("barns.csv:3: x = 105, z = 60 is over a hole"));

    all[0].scale = {2, 3};
    all[0].turn_degrees = {10, 20};
    all[0].align = 1;
    const Standing varied = place("x,z,turn,scale\n20,20,90,2\n").at(0);
    CHECK((varied.scale > 4 && varied.scale < 6 && varied.turn_degrees > 100 && varied.turn_degrees < 110));
    CHECK(varied.up[1] < 1);
    all[0].density = 1;
    CHECK_THROWS_WITH(build(settings), doctest::Contains("--scatter-density has nothing to choose"));
}

TEST_CASE_FIXTURE(Farm, "scattered models keep clear of a placed one, even from an earlier table, and of no more") {
    write_walls(path / "post.gltf", {{{-0.3, 0, -0.4}, {0.3, 1, 0.4}}});
    all.insert(all.begin(), {.model = path / "post.gltf", .density = 0.4, .rule = Rule{}, .scale = Double2{1, 1}});
    const auto nearest_m = [&](const char* table) {
        double least_m = HUGE_VAL;
        for (const Standing& post : place(table)) {
            least_m = std::min(least_m, from_barn_m({post.at_m[0], post.at_m[2]}));
        }
        return least_m;
    };
    const double clear_m = nearest_m("x,z,turn,scale\n35,50,30,2\n");
    CHECK((clear_m > 0.499 && clear_m < 0.7));
    CHECK(nearest_m("x,z,turn,scale,y\n35,50,30,2,30\n") == 0);
}

TEST_CASE_FIXTURE(Farm, "grass keeps out of a placed barn and off a trunk, and grows under a crown") {
    write_walls(path / "oak.gltf", {{{-0.5, 0, -0.5}, {0.5, 3, 0.5}}, {{-4, 3, -4}, {4, 8, 4}}});
    write_text(path / "oaks.csv", "x,z\n80,20\n");
    all.push_back({.model = path / "oak.gltf", .places = path / "oaks.csv"});
    settings.landscape.grass.density = 6;
    settings.landscape.grass.rule = Rule{};
    for (const GrassPlacement placement : {GrassPlacement::baked, GrassPlacement::runtime}) {
        settings.landscape.grass.placement = placement;
        REQUIRE(place("x,z,turn,scale\n35,50,30,2\n").size() == 1);
        Double2 nearest_m{HUGE_VAL, HUGE_VAL};
        for (const Double2& at_m : grass()) {
            nearest_m = {std::min(nearest_m[0], from_barn_m(at_m)),
                         std::min(nearest_m[1], std::max(std::abs(at_m[0] - 80), std::abs(at_m[1] - 20)) - 0.5)};
        }
        CHECK(std::ranges::min(nearest_m) > 0.05);
        CHECK(std::ranges::max(nearest_m) < 0.8);
    }
}

TEST_CASE_FIXTURE(Farm, "the points of a GIS file go where their coordinates say, in any format and with a crop") {
    write_gis(path / "land.tif", "GTiff", {});
    const Projection to_degrees = projection("EPSG:32632", "EPSG:4326");
    std::vector<std::string> features;
    for (const auto& [column, row, fields] :
         {std::tuple{6.5, 4.0, R"("TURN": 45, "scale": "2", "y": 5e6)"}, {12, 9.25, ""}, {1, 1, ""}}) {
        features.push_back(fmt::format(
            R"({{"type": "Feature", "properties": {{{}}}, "geometry": {{"type": "Point", "coordinates": [{}]}}}})",
            fields, fmt::join(to_degrees(centre_of({}, column, row)), ",")));
    }
    const auto write_points = [&] {
        write_text(path / "barns.geojson",
                   fmt::format(R"({{"type": "FeatureCollection", "features": [{}]}})", fmt::join(features, ",")));
    };
    write_points();
    convert_features(path / "barns.geojson", path / "barns.gpkg", "GPKG", "EPSG:3857");
    convert_features(path / "barns.geojson", path / "barns.shp", "ESRI Shapefile", "EPSG:32633");
    all[0].places = path / "barns.shp";
    CHECK_THROWS_WITH(build(settings), doctest::Contains("the heightmap has none"));
    settings.heightmap = {};
    settings.heightmap.file = path / "land.tif";
    settings.heightmap.crop_m = {40, 20, 120, 100};
    settings.max_error_m = 5;
    for (const char* name : {"barns.geojson", "barns.gpkg", "barns.shp"}) {
        CAPTURE(name);
        all[0].places = path / name;
        CHECK(warns(build(settings), "off the terrain or over a hole are left out (1)"));
        const std::vector<Standing> barns = place("");
        REQUIRE(barns.size() == 2);
        CHECK(stands_at(barns[0], 25, 20, 45, 2));
        CHECK(stands_at(barns[1], 80, 72.5, 0, 1));
    }
    fs::resize_file(path / "barns.shp", 140);
    CHECK_THROWS_WITH(build(settings), doctest::Contains("barns.shp: it is truncated"));
    all[0].places = path / "barns.geojson";
    features[0].replace(features[0].find(R"("2")"), 3, R"("big")");
    write_points();
    CHECK_THROWS_WITH(build(settings), doctest::Contains("barns.geojson, feature 1: scale is \"big\""));
    features = {features[2]};
    write_points();
    CHECK_THROWS_WITH(build(settings), doctest::Contains("none of its 1 points is on the terrain"));
}

TEST_CASE_FIXTURE(Farm, "a file of places is an input, whose numbers count and whose form does not") {
    write_png(path / "land.png", make_field(31, 21, 120, 80, 10, hills));
    write_text(path / "barns.csv", "x,z\n20,30\n");
    REQUIRE(run(path, "init land.png -o farm.toml --size 120 --height 10 --engine godot4 --collision "
                      "--scatter barn.gltf --scatter-places barns.csv --scatter-collision box")
                .status == 0);
    REQUIRE(run(path, "build farm.toml --depfile farm.d").status == 0);
    CHECK(read_text(path / "farm.d").find("barns.csv") != std::string::npos);
    CHECK(read_manifest(path / "farm").scatter.at(0).colliders.at(0).shape == ColliderShape::box);
    write_text(path / "barns.csv", "Z;X;name\r\n30;20,0;barn\r\n");
    CHECK(run(path, "check farm.toml").status == 0);
    write_text(path / "barns.csv", "x,z\n21,30\n");
    CHECK(run(path, "check farm.toml").err.find("barns.csv has changed") != std::string::npos);
    fs::remove(path / "barns.csv");
    check_refusal(run(path, "build farm.toml"), 2, {"barns.csv"});
}

TEST_CASE("among a hundred thousand placed models, each is found") {
    std::vector<std::vector<Place>> places(1);
    for (int i = 0; i < 100'000; ++i) {
        // Half of them are in a heap.
        const double side_m = i % 2 == 0 ? 5000 : 5;
        places[0].push_back({{side_m * hashed(i, 0, 1), side_m * hashed(i, 1, 1)}});
    }
    const Footprints footprints = make_footprints({{{{-1, -1}, {1, -1}, {0, 1}}}}, places);
    CHECK(std::ranges::all_of(places[0], [&](const Place& one) {
        return is_taken(footprints, {one.at_m[0], 0, one.at_m[1]}, {}) &&
               !is_taken(footprints, {one.at_m[0], 0, -1.5}, {});
    }));
}

} // namespace terrabake::tests
