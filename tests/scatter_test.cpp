#include "scattered.hpp"

#include "gltf/buffers.hpp"
#include "gltf/scene.hpp"
#include "manifest/manifest.hpp"
#include "sample/sample.hpp"
#include "settings/options.hpp"

namespace terrabake::tests {
namespace {

struct Wood : ScratchFolder {
    Heightfield field = make_field(151, 101, 300, 200, 30, hills);
    BuildSettings settings = settings_for(field, path);
    std::vector<ScatterSettings>& all = settings.landscape.scatter;

    Wood() {
        settings.max_error_m = 0.5;
        all.push_back({.model = tree_file, .density = 0.02, .spacing_m = 4, .rule = Rule{}});
    }

    [[nodiscard]] std::vector<Standing> grow() const {
        build(settings);
        return standing_in(settings.output_dir);
    }

    /// A .gltf of two cards with a material each, one of them textured, under a node that doubles them.
    void write_cards(const std::string& image = "leaf%20one.png") const {
        const std::vector<float> numbers{-1, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 1};
        write_file(path / "cards.bin", bytes_of(numbers));
        write_png(path / "leaf one.png", make_image(4, 4, [](int x, int) { return Texel{0, 200, 0, 60 * x}; }));
        write_text(path / "cards.gltf",
                   R"({"asset": {"version": "2.0", "copyright": "theirs"}, "scene": 0, "scenes": [{"nodes": [0]}],
            "nodes": [{"scale": [2, 2, 2], "children": [1, 2]}, {"mesh": 0}, {"mesh": 0, "rotation": [0, 0.7071068, 0, 0.7071068]}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 1}, {"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"name": "bark"}, {"name": "leaf", "alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}], "images": [{"uri": ")" +
                       image + R"("}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                          {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}],
            "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri": "cards.bin", "byteLength": 60}]})");
    }

    [[nodiscard]] Outcome with_project(const std::string& tables,
                                       const std::string& arguments = "build wood.toml") const {
        write_text(
            path / "wood.toml",
            fmt::format("[heightmap]\nfile = '{}'\nraw-size = [151, 101]\nraw-type = 'u16'\nbyte-order = 'little'\n"
                        "size = 300\nheight = 30\n[mesh]\nmax-error = 1\n{}",
                        settings.heightmap.file.filename().string(), tables));
        return run(path, arguments);
    }
};

double closest_m(const std::vector<Standing>& some, const std::vector<Standing>& others) {
    double least = HUGE_VAL;
    for (const Standing& a : some) {
        for (const Standing& b : others) {
            least = &a == &b ? least : std::min(least, std::hypot(a.at_m[0] - b.at_m[0], a.at_m[2] - b.at_m[2]));
        }
    }
    return least;
}

} // namespace

TEST_CASE_FIXTURE(Wood, "models stand on the mesh at their density, apart, and out of water and holes") {
    CHECK(static_cast<double>(grow().size()) == doctest::Approx(0.02 * 300 * 200).epsilon(0.04));
    write_png(settings.holes = path / "hole.png",
              make_image(6, 4, [](int x, int y) { return Texel{x == 2 && y == 1 ? 255 : 0}; }));
    settings.landscape.water.level_m = 13;
    all.push_back({.model = boulder_file, .density = 0.01, .spacing_m = 2, .distance_m = 20});
    const std::vector<Standing> trees = grow();
    const std::vector<Standing> rocks = standing_in(settings.output_dir, 1);
    CHECK(trees.size() > 300);
    CHECK(rocks.size() > 100);
    CHECK(closest_m(trees, trees) >= 4);
    CHECK(closest_m(rocks, rocks) >= 2);
    CHECK(closest_m(trees, rocks) >= 3);
    for (const std::vector<Standing>& some : {trees, rocks}) {
        std::vector<Double2> places(some.size());
        std::ranges::transform(some, places.begin(), [](const Standing& each) {
            return Double2{each.at_m[0], each.at_m[2]};
        });
        int wrong = 0;
        for (std::size_t i = 0; const GroundSample& under : sample_output(settings.output_dir, places).samples) {
            const bool is_off = std::abs(some[i++].at_m[1] - under.height_m) > 1e-4;
            wrong += under.found != Found::ground || under.water_depth_m > 0 || is_off ? 1 : 0;
        }
        CHECK(wrong == 0);
    }
    const Snapshot whole = snapshot(settings.output_dir);
    fs::remove_all(settings.output_dir);
    settings.threads = 1;
    build(settings);
    CHECK((snapshot(settings.output_dir) == whole));
}

TEST_CASE_FIXTURE(Wood, "a layer, a rule and a mask each choose the ground") {
    write_png(path / "gray.png", make_image(4, 4, [](int, int) { return Texel{128}; }));
    write_png(path / "east.png", make_image(300, 2, [](int x, int) { return Texel{x >= 150 ? 255 : 0}; }));
    write_png(path / "south.png", make_image(2, 200, [](int, int y) { return Texel{y >= 100 ? 255 : 0}; }));
    settings.material.layers = {{path / "gray.png"}, {.file = path / "gray.png", .weight_map = path / "east.png"}};
    all[0].layers = {2};
    all[0].mask = path / "south.png";
    all[0].rule->height_m = {.from = 15, .fade = 0};
    const std::vector<Standing> trees = grow();
    CHECK(trees.size() > 30);
    CHECK(std::ranges::all_of(trees, [&](const Standing& tree) {
        return tree.at_m[0] > 149 && tree.at_m[2] > 99 && surface_m(field, tree.at_m[0], tree.at_m[2]) >= 15;
    }));
}

TEST_CASE_FIXTURE(Wood,
                  "scale, turn and tilt fill their ranges, a rock follows the slope, and a seed gives other places") {
    all[0].scale = {0.5, 2};
    all[0].turn_degrees = {30, 60};
    all[0].tilt_degrees = {5, 20};
    const std::vector<Standing> trees = grow();
    const auto spans = [&](const auto& value_of, double least, double most, double slack) {
        const auto [low, high] = std::ranges::minmax(trees, {}, value_of);
        return std::abs(value_of(low) - least) < slack && std::abs(value_of(high) - most) < slack;
    };
    CHECK(spans([](const Standing& tree) { return tree.scale; }, 0.5, 2, 0.02));
    CHECK(spans([](const Standing& tree) { return tree.turn_degrees; }, 30, 60, 1));
    CHECK(spans([](const Standing& tree) { return std::acos(tree.up[1]) * degrees_per_radian; }, 5, 20, 0.5));
    all[0].tilt_degrees.reset();
    all[0].align = 1;
    all[0].seed = 9;
    const std::vector<Standing> others = grow();
    CHECK(others[0].at_m != trees[0].at_m);
    CHECK(std::ranges::all_of(others, [&](const Standing& rock) {
        const auto [x, y, z] = normal_at(field, rock.at_m[0], rock.at_m[2]);
        return distance_m(rock.up, {x, y, z}) < 0.02;
    }));
}

TEST_CASE_FIXTURE(Wood, "several layers count as one, with no gap where they blend") {
    write_png(path / "gray.png", make_image(4, 4, [](int, int) { return Texel{128}; }));
    write_png(path / "splat.png", make_image(300, 2, [](int x, int) {
                  return x < 100 ? Texel{0, 255, 0} : Texel{128, 0, 127};
              }));
    settings.material.layers = {{path / "gray.png"}, {path / "gray.png"}, {path / "gray.png"}};
    settings.material.splats = {path / "splat.png"};
    set_option(settings, "--scatter-layer", {"1, 3"});
    const std::vector<Standing> trees = grow();
    CHECK(static_cast<double>(trees.size()) == doctest::Approx(0.02 * 200 * 200).epsilon(0.05));
    CHECK(std::ranges::min(trees, {}, &Standing::at_m).at_m[0] > 99);
}

TEST_CASE_FIXTURE(Wood, "groves hold as many as an even spread, with clearings and thin edges") {
    all[0] = {.model = boulder_file, .density = 0.1, .spacing_m = 0.5, .rule = Rule{}, .cluster_m = 15};
    const std::vector<Standing> rocks = grow();
    CHECK(static_cast<double>(rocks.size()) == doctest::Approx(0.1 * 300 * 200).epsilon(0.1));
    // An even spread has 2.5 in each of these squares, and the middle of a grove 7.
    std::vector<int> counts(60 * 40);
    for (const Standing& rock : rocks) {
        ++counts.at(std::min(static_cast<int>(rock.at_m[2] / 5), 39) * 60 +
                    std::min(static_cast<int>(rock.at_m[0] / 5), 59));
    }
    CHECK(std::ranges::count(counts, 0) > 600);
    CHECK(std::ranges::count(counts, 1) + std::ranges::count(counts, 2) > 300);
    CHECK(std::ranges::count_if(counts, [](int count) { return count > 5; }) > 300);
}

TEST_CASE_FIXTURE(Wood, "an edit moves no model that is far from it") {
    all[0].density = 0.03;
    all[0].rule.reset();
    const auto far_from_edit = [](std::vector<Standing> trees) {
        std::erase_if(trees, [](const Standing& tree) { return tree.at_m[0] < 101; });
        return trees;
    };
    const std::vector<Standing> before = grow();
    const Heightfield edited = make_field(
        151, 101, 300, 200, 30, [](int x, int z) { return x < 15 && z < 40 ? 0.3 + 0.4 * (x % 2) : hills(x, z); });
    settings.heightmap = settings_for(edited, path).heightmap;
    const std::vector<Standing> after = grow();
    CHECK(after.size() < before.size());
    CHECK((far_from_edit(after) == far_from_edit(before)));
}

TEST_CASE_FIXTURE(Wood, "a model keeps its materials, images and credit, and its files count as inputs") {
    write_cards();
    const std::string table = "[[scatter]]\nmodel = 'cards.gltf'\nscale = [1, 1.5]\nturn = 90\n";
    REQUIRE(with_project(table, "build wood.toml --depfile wood.d").status == 0);
    const fs::path model = path / "wood/scatter/model1.glb";
    const GltfFile file = open_gltf(model);
    CHECK(file.json.at("asset").at("copyright") == "theirs");
    CHECK(file.json.at("images").at(0).at("uri") == "../textures/model1_image1.png");
    CHECK(fs::exists(path / "wood/textures/model1_image1.png"));
    const std::vector<Part> parts = read_scene(model, Shading::read);
    REQUIRE(parts.size() >= 4);
    CHECK(file.json.at("materials").at(*parts[0].material).at("alphaMode") == "MASK");
    CHECK(parts[0].indices.size() == 6);
    CHECK(bounds_of(parts[0].positions).max[1] == 4);
    CHECK(parts[0].normals[3][0] == doctest::Approx(1));
    CHECK(standing_in(path / "wood")[0].turn_degrees == 90);
    CHECK(read_text(path / "wood.d").find("cards.bin") != std::string::npos);
    CHECK(run(path, "check wood.toml").status == 0);
    CHECK(run(path, "preview wood.toml").status == 0);

    write_png(path / "leaf one.png", make_image(4, 4, [](int, int) { return Texel{9, 9, 9}; }));
    CHECK(run(path, "check wood.toml").err.find("cards.gltf has changed") != std::string::npos);
    REQUIRE(run(path, "build wood.toml").status == 0);
    fs::resize_file(path / "wood/scatter/model1_0_0.bytes", 20);
    CHECK(run(path, "check wood.toml").status == 1);
}

TEST_CASE_FIXTURE(Wood, "flags belong to the model before them, and init writes them as tables") {
    const std::string flags =
        fmt::format("{} --raw-size 151x101 --raw-type u16 --byte-order little --size 300 --height 30 --max-error 1 "
                    "--scatter {} --scatter {} --scatter-scale 2,3 --scatter-rule slope=..20",
                    settings.heightmap.file.string(), tree_file, boulder_file);
    REQUIRE(run(path, "build -o direct " + flags).status == 0);
    REQUIRE(run(path, "init -o saved.toml " + flags).status == 0);
    REQUIRE(run(path, "build saved.toml").status == 0);
    const Manifest manifest = read_manifest(path / "saved");
    CHECK(manifest.scatter[0].scale == Double2{0.8, 1.2});
    CHECK(manifest.scatter[1].scale == Double2{2, 3});
    CHECK((snapshot(path / "saved/scatter") == snapshot(path / "direct/scatter")));
}

TEST_CASE_FIXTURE(Wood, "a model or a setting that cannot be used is refused with the cause") {
    const auto refused = [&](const std::string& keys, const std::vector<std::string>& phrases) {
        check_refusal(with_project("[[scatter]]\n" + keys), 2, phrases);
        CHECK_FALSE(fs::exists(path / "wood"));
    };
    refused("model = 'gone.glb'", {"gone.glb"});
    refused("density = 1", {"has no model"});
    write_text(path / "cut.glb", read_text(tree_file).substr(0, 3000));
    refused("model = 'cut.glb'", {"cut.glb", "truncated"});
    write_cards("lost.png");
    refused("model = 'cards.gltf'", {"lost.png"});
    write_cards("cards.bin");
    refused("model = 'cards.gltf'", {"cards.gltf", "image 1"});
    fs::create_directory(path / "heavy");
    BuildSettings heavy =
        settings_for(make_field(200, 200, 100, 100, 30, [](int x, int z) { return hashed(x, z, 1); }), path / "heavy");
    heavy.effort = Effort::fast;
    build(heavy);
    refused("model = 'heavy/out/terrain.glb'", {"triangles", "50000"});
    const std::string tree = fmt::format("model = '{}'\n", tree_file);
    refused(tree + "scale = [2, 1]", {"[[scatter]] scale", "least first"});
    refused(tree + "layer = 3", {"[[scatter]] layer"});
    refused(tree + "collision = 'ball'", {"[[scatter]] collision", "hull"});
    refused(tree + "collision = 0.3", {"[output] collision"});
    refused(tree + "density = 1000\nspacing = 0", {"million"});
    refused(tree + "[output]\nengine = ['godot3']", {"Godot 3"});
    check_refusal(with_project("[scatter]\n" + tree), 2, {"[[scatter]]"});
    CHECK(with_project("[[scatter]]\n" + tree + "density = 1").err.find("leaves room for") != std::string::npos);
    CHECK(with_project("[[scatter]]\n" + tree + "rule = 'height=500..'").err.find("no tree is placed") !=
          std::string::npos);
}

} // namespace terrabake::tests
