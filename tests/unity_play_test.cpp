// What Unity's scripts load and draw, from each form of an output and on each platform, against the bake's answers.

#include "scattered.hpp"
#include "unity/project.hpp"
#include "unity/stand_in.hpp"

#include "gltf/tile_file.hpp"
#include "sample/answers.hpp"
#include "sample/sample.hpp"
#include "scatter/tuft.hpp"

#include <numbers>

namespace terrabake::tests {
namespace {

void check_roots(const fs::path& folder, const std::vector<std::string>& lines) {
    CHECK(lines.size() > 100);
    std::vector<Double2> places(lines.size());
    std::ranges::transform(lines, places.begin(), [](const std::string& line) {
        return Double2{numbers_in(line)[0], numbers_in(line)[2]};
    });
    int wrong = 0;
    for (std::size_t i = 0; const GroundSample& under : sample_output(folder, places).samples) {
        wrong += std::abs(numbers_in(lines[i++])[1] - under.height_m) > 0.02 || under.water_depth_m > 0 ? 1 : 0;
    }
    CHECK(wrong == 0);
}

/// The meshes in the tiles of an open output, by name.
std::map<std::string, ChunkMesh> meshes_in_tiles(const fs::path& folder) {
    std::map<std::string, ChunkMesh> meshes;
    for (const Manifest::Tile& tile : read_manifest(folder).tiles) {
        const EncodedTile file = read_tile_file(bytes_of(read_file(folder / tile.file)));
        meshes[tile.name] = decode_chunk(file.ground);
        for (const EncodedSheet& sheet : file.sheets) {
            meshes[sheet.mesh.name] = decode_chunk(sheet.mesh);
        }
    }
    return meshes;
}

/// Each line has a mesh's name, its material, whether it casts shadows, and its page. Returns the number of sheets.
std::size_t check_tile_draws(const std::vector<std::string>& lines, const Manifest& manifest,
                             const nlohmann::json& names) {
    std::multiset<std::string> expected;
    for (const std::string name : names) {
        const Manifest::Tile& tile = *std::ranges::find(manifest.tiles, name, &Manifest::Tile::name);
        expected.insert(fmt::format("{} {} True {}", name, tile.material.value_or("terrain"),
                                    tile.maps.empty() ? "" : tile.maps.at("u_splat")));
        for (const auto& sheet : tile.sheets) {
            expected.insert(sheet.material + " False ");
        }
    }
    std::multiset<std::string> drawn;
    for (const std::string& line : lines) {
        drawn.insert(line.starts_with("tile_") ? line : line.substr(line.find(' ') + 1));
    }
    CHECK((drawn == expected));
    return expected.size() - names.size();
}

/// Each line has a mesh's name, its mean normal and first UV, and the area that faces up.
void check_mesh_means(const std::vector<std::string>& lines, const std::map<std::string, ChunkMesh>& meshes) {
    for (const std::string& line : lines) {
        const ChunkMesh& mesh = meshes.at(line.substr(0, line.find(' ')));
        const std::vector<double> means = numbers_in(line.substr(line.find(' ')));
        for (std::size_t part = 0; part < 5; ++part) {
            double sum = 0;
            for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
                sum += part < 3 ? mesh.normals[i][part] : mesh.splat_uvs[i][part - 3];
            }
            CHECK_MESSAGE(std::abs(means[part] - sum / mesh.positions.size()) < 0.01, line);
        }
        CHECK(means[5] > 0);
    }
}

/// Each line has a vertex of one of the root's children as the shader would leave it, and how far it rose. A
/// compressed rise falls short by up to 1/32.
void check_on_root(const std::vector<std::string>& vertices, const Manifest& manifest,
                   const std::map<std::string, ChunkMesh>& meshes) {
    ChunkMesh root = meshes.at(manifest.tiles[0].name);
    root.indices.resize(3 * root.ground.value().triangles);
    std::size_t ground_vertices = 0;
    for (const int child : manifest.tiles[0].children) {
        ground_vertices += meshes.at(manifest.tiles[child].name).ground.value().vertices;
    }
    std::size_t on_root = 0;
    double most_rise_m = 0;
    for (const std::string& line : vertices) {
        const std::vector<double> at = numbers_in(line);
        const double off_m = at[1] - mesh_height_m(std::span(&root, 1), at[0], at[2]).value();
        const bool is_on = std::abs(off_m) <
                           1e-3 + (manifest.settings.compress || manifest.settings.archive ? std::abs(at[3]) / 30 : 0);
        CHECK((is_on || at[3] == 0));
        on_root += is_on ? 1 : 0;
        most_rise_m = std::max(most_rise_m, std::abs(at[3]));
    }
    CHECK(on_root >= ground_vertices);
    CHECK(vertices.size() > on_root);
    CHECK(most_rise_m > 0.1);
}

/// The blocks are of a run of Tiles.cs.
void check_loading(std::vector<Printed>& blocks, const std::string& platform, const fs::path& folder) {
    std::multiset<std::string> asked;
    std::size_t warnings = 0;
    for (Printed& block : blocks) {
        for (const std::string& line : block["request"]) {
            asked.insert(line.substr(0, line.find(' ')));
        }
        for (const std::string& line : block["warning"]) {
            CHECK_MESSAGE(line.find("/archives/root.") != std::string::npos, line);
            ++warnings;
        }
    }
    // The stubs' web server fails once.
    CHECK(warnings == (platform == "web" ? 1 : 0));
    CHECK(asked.empty() == (platform == "editor" || platform == "desktop"));
    CHECK((std::set(asked.begin(), asked.end()).size() < asked.size()) == (platform == "web"));
    // Only a web server keeps the first frame waiting, and after that a game loads a little in each.
    CHECK((blocks[1]["waited"].at(0) != "0") == (platform == "web" || platform == "rangeless"));
    CHECK((blocks[2]["waited"].at(0) != "0") == (platform != "editor"));
    const std::vector<std::string>& memory_mb = blocks.back()["memory"];
    CHECK(std::stod(memory_mb[1]) < std::stod(memory_mb[0]) / 2);
    CHECK(std::stod(memory_mb[1]) > 0);
    CHECK(std::abs(std::stod(memory_mb[2])) < 1e-6);
    if (platform != "editor") {
        const bool is_archived = read_manifest(folder).settings.archive;
        for (const auto& shipped : snapshot(folder / "../../StreamingAssets")) {
            const std::string& file = shipped.first;
            CHECK_MESSAGE((file.ends_with('/') || (file.find("/archives/") != std::string::npos) == is_archived), file);
            CHECK_FALSE(file.ends_with(".jpg"));
        }
    }
}

/// Each line has a height, a normal, a layer and the frames that those took to come.
void check_place_answers(const std::vector<std::string>& lines, const nlohmann::json& places, bool waits) {
    REQUIRE(lines.size() == places.size());
    double waited = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::vector<double> answer = numbers_in(lines[i]);
        const bool is_ground = !places[i].at("height").is_null();
        CHECK((is_ground ? std::abs(answer[0] - places[i].at("height").get<double>()) < 0.001 : std::isnan(answer[0])));
        CHECK(distance_m({answer[1], answer[2], answer[3]},
                         is_ground ? places[i].at("normal").get<Double3>() : Double3()) < 0.002);
        CHECK(answer[4] == (is_ground ? places[i].at("layer").get<int>() : 0));
        waited += answer[5];
    }
    CHECK((waited > 0) == waits);
}

Double3 answered_root_m(const Manifest& manifest, const nlohmann::json& cell, const nlohmann::json& tuft) {
    const std::array<int, 2> id = cell.at("chunk");
    const auto [x_m, y_m, z_m] = manifest.chunks.at(id[1] * manifest.grid[0] + id[0]).origin_m;
    const Double3 at_m = root_m({{tuft.at(0), tuft.at(1), tuft.at(2)}}, manifest.grass.value().box_m);
    return {x_m + at_m[0], y_m + at_m[1], z_m + at_m[2]};
}

/// Each line has a root and the six bytes after it. A cell's tufts must come in their order.
void check_tuft_answers(const std::vector<std::string>& lines, const Manifest& manifest, const nlohmann::json& cells) {
    std::vector<std::vector<double>> drawn(lines.size());
    std::ranges::transform(lines, drawn.begin(), numbers_in);
    const double step_m = manifest.grass.value().box_m[1] / 65535;
    CHECK(cells.size() > 3);
    for (const nlohmann::json& cell : cells) {
        const auto is_at = [&](const nlohmann::json& tuft, const std::vector<double>& at) {
            const Double3 right_m = answered_root_m(manifest, cell, tuft);
            return std::hypot(at[0] - right_m[0], at[2] - right_m[2]) < 1e-4 &&
                   std::abs(at[1] - right_m[1]) < step_m + 1e-4;
        };
        const auto is_cell = [&](const std::vector<double>& at, const nlohmann::json& tuft) {
            return is_at(tuft, at) && std::equal(at.begin() + 3, at.end() - 1, tuft.begin() + 3) &&
                   std::abs(at[8] - tuft.at(8).get<double>()) <= 1;
        };
        const nlohmann::json& tufts = cell.at("tufts");
        CHECK((std::search(drawn.begin(), drawn.end(), tufts.begin(), tufts.end(), is_cell) != drawn.end()));
    }
}

void check_colliders(Printed& printed, const std::vector<Standing>& trees) {
    REQUIRE(printed["collider"].size() == 1);
    // Its object and its mesh.
    CHECK(printed["destroy"] == ToolArguments(2, printed["collider"][0]));
    CHECK(std::ssize(printed["capsule"]) ==
          std::ranges::count_if(trees, [](const Standing& tree) { return tree.at_m[0] < 50 && tree.at_m[2] < 50; }));
}

/// The line has its width, its start, and the ends of its bridge.
void check_road(const std::string& line, const Manifest::Path& road) {
    const std::vector<double> found = numbers_in(line);
    REQUIRE(found.size() == 10);
    CHECK(found[0] == road.width_m);
    for (std::size_t i = 1; const Double3& at_m : {road.points_m[0], road.bridges.at(0).from_m, road.bridges[0].to_m}) {
        CHECK(distance_m({found[i], found[i + 1], found[i + 2]}, at_m) < 1e-4);
        i += 3;
    }
}

} // namespace

TEST_CASE("Unity loads the tiles that the answers name, draws each with its materials and pages, and morphs them") {
    const Stage stage;
    const fs::path project = stage.scratch.path / "project";
    const fs::path folder = project / "Assets/world";
    write_png(stage.scratch.path / "wide.png", make_image(2100, 8, [](int x, int) { return Texel{x % 256, 99, 0}; }));
    std::map<std::string, ChunkMesh> meshes;
    for (const auto& [form, platforms] : std::vector<std::pair<std::string, ToolArguments>>{
             {"", {"editor", "rangeless"}},
             {" --compress", {"desktop"}},
             {" --archive", {"desktop", "android", "web", "rangeless"}}}) {
        const Outcome outcome =
            run(stage.scratch.path,
                "build map.raw --raw-size 61x46 --raw-type u16 --byte-order little --size 120 --height 60 "
                "--chunk-size 16 --hlod --pixel-error 3 --engine unity --collision --splat wide.png "
                "--triplanar --lighting baked-vertex --water-level 25 -o project/Assets/world" +
                    layer_flags(2) + form);
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        compile_player(project, folder, "Tiles.cs");
        meshes = form.empty() ? meshes_in_tiles(folder) : meshes;
        const Manifest manifest = read_manifest(folder);
        const nlohmann::json cameras = nlohmann::json::parse(answers_text(folder)).at("cameras");
        // The first and the last are a hair nearer than where the root gives way.
        const Manifest::Tile& root = manifest.tiles[0];
        const double switch_m = root.geometric_error_m * 360 * std::numbers::sqrt3 / 3;
        ToolArguments eyes{place_text({60, root.bounds_m.max[1] + 0.99999 * switch_m, 45})};
        for (const nlohmann::json& camera : cameras) {
            eyes.push_back(place_text(camera.at("eye_m")));
        }
        eyes.push_back(eyes.front());
        for (const std::string& platform : platforms) {
            const std::string name = platform + form;
            INFO(name);
            std::vector<Printed> blocks =
                printed_blocks(use_tool(project, {"mono", "Play.exe", "Assets/world", platform}, eyes));
            REQUIRE(blocks.size() == eyes.size() + 2);
            std::size_t sheets = 0;
            std::string all;
            for (std::size_t i = 0; i < cameras.size(); ++i) {
                sheets += check_tile_draws(blocks[i + 2]["draw"], manifest, cameras[i].at("tiles"));
                check_mesh_means(blocks[i + 2]["means"], meshes);
                all += fmt::format("{}", fmt::join(blocks[i + 2]["draw"], " "));
            }
            CHECK(sheets > 0);
            for (const char* part : {"tile_0_", "tile_2_", " cliff ", ".png"}) {
                CHECK_MESSAGE(all.find(part) != std::string::npos, part);
            }
            check_on_root(blocks[1]["vertex"], manifest, meshes);
            check_loading(blocks, platform, folder);
        }
    }
    for (const char* material : {"terrain", "cliff"}) {
        CHECK(unity_shader(folder, material).vertex.find("u_morph") != std::string::npos);
    }
}

TEST_CASE("Unity gives the answers for the ground and the grass, and has colliders around the camera") {
    const Stage stage;
    const fs::path project = stage.scratch.path / "project";
    const fs::path folder = project / "Assets/level";
    write_png(stage.scratch.path / "hole.png",
              make_image(12, 9, [](int x, int y) { return Texel{x >= 9 && y <= 5 ? 255 : 0}; }));
    std::vector<Standing> trees;
    for (const auto& [flags, platform] :
         std::vector<std::array<std::string, 2>>{{"--split --grass-placement baked", "desktop"},
                                                 {"--hlod --grass-placement runtime --lighting engine", "editor"},
                                                 {"--hlod --archive --grass-placement runtime", "web"},
                                                 {"--hlod --archive --grass-placement baked", "android"}}) {
        const std::string name = fmt::format("{} {}", platform, flags);
        INFO(name);
        stage.bake(
            "level",
            fmt::format(
                "{} --splat a.png --holes hole.png --water-level 11 --engine unity --collision --collision-distance 10 "
                "--grass-density 1 --grass-distance 40 --scatter {} --scatter-density 0.02 --scatter-spacing 3 "
                "--scatter-tilt 0,5 --scatter-distance 250 --scatter-collision 0.4 --road auto --road-points "
                "60,80;115,80 "
                "--road-texture a.png --river auto --river-points 90,65;90,88 --river-width 3 {}",
                layer_flags(3), tree_file, flags));
        fs::remove_all(folder);
        fs::create_directories(folder);
        fs::copy(stage.folder_of("level"), folder, fs::copy_options::recursive);
        compile_player(project, folder, "Level.cs");
        const Manifest manifest = read_manifest(folder);
        trees = manifest.settings.archive ? trees : standing_in(folder);
        const nlohmann::json answers = nlohmann::json::parse(answers_text(stage.folder_of("level")));
        ToolArguments steps;
        for (const nlohmann::json& place : answers.at("places")) {
            steps.push_back("ask:" + place_text({place.at("x"), 0, place.at("z")}));
        }
        for (const nlohmann::json& cell : answers.at("cells")) {
            steps.push_back("grass:" + place_text(answered_root_m(manifest, cell, cell.at("tufts").at(0))));
        }
        steps.push_back("stand:" + place_text({30, surface_m(stage.field, 30, 25) + 2, 25}));
        Printed printed = printed_blocks(use_tool(project, {"mono", "Play.exe", "Assets/level", platform}, steps))[0];
        check_place_answers(printed["answer"], answers.at("places"), platform == "web");
        check_tuft_answers(printed["tuft"], manifest, answers.at("cells"));
        check_roots(stage.folder_of("level"), printed["tuft"]);
        check_colliders(printed, trees);
        check_road(printed["road1"].at(0), manifest.paths.at(0));
        CHECK(printed["warning"].empty());
    }
}

} // namespace terrabake::tests
