#include "stage.hpp"

#include "base/json.hpp"
#include "manifest/manifest.hpp"
#include "material/layer_sets.hpp"
#include "material/splat.hpp"

namespace terrabake::tests {
namespace {

/// Soft patches of about `patch_texels`, in which any layers may meet.
Image8 random_paint(int layers, double patch_texels, std::uint32_t seed) {
    Image8 paint = make_raster<std::uint8_t>(50, 45, layers);
    for (int i = 0; i < paint.width * paint.height; ++i) {
        const auto [y, x] = std::div(i, paint.width);
        Weights weights{};
        for (int layer = 0; layer < layers; ++layer) {
            weights[layer] = std::exp(
                20 * noise(x / patch_texels + 0.37 * layer, y / patch_texels + 0.61 * layer, 100 * seed + layer));
        }
        set_weights(texel_of(paint, x, y), weights);
    }
    return paint;
}

/// By layer, as a shader weighs them from above at that texel of the encoded map.
std::map<int, int> weights_drawn(const LayerSets& sets, int x, int y) {
    const Texel stored = texel_at(sets.weights, x, y);
    const Texel layers = texel_at(sets.layers, x / 4, y / 4);
    std::map<int, int> drawn;
    for (int slot = 0; slot < 4; ++slot) {
        if (const int weight = slot < 3 ? stored[slot] : 255 - stored[0] - stored[1] - stored[2]; weight != 0) {
            drawn[layers[slot]] += weight;
        }
    }
    return drawn;
}

std::string patch_layers(int count) {
    std::string flags;
    for (int layer = 0; layer < count; ++layer) {
        flags += fmt::format(" --layer patch{}.png", layer % patch_count);
    }
    return flags;
}

Json material_report(const Stage& stage, const std::string& terrain) {
    return Json::parse(read_text(stage.folder_of(terrain) / "report.json")).at("material");
}

} // namespace

TEST_CASE("on the border of two blocks, both weigh the same layers alike") {
    for (const auto& [layers, patch_texels] : {std::pair{5, 6.0}, {12, 12.0}, {32, 25.0}}) {
        const Image8 paint = random_paint(layers, patch_texels, layers);
        const LayerSets sets = encode_sets(paint);
        int changes = 0;
        for (int y = 0; y + 1 < sets.weights.height; ++y) {
            for (int x = 0; x + 1 < sets.weights.width; ++x) {
                const std::map<int, int> here = weights_drawn(sets, x, y);
                REQUIRE(std::ranges::all_of(here, [](const auto& layer) { return layer.second > 0; }));
                REQUIRE((x % 4 < 3 || here == weights_drawn(sets, x + 1, y)));
                REQUIRE((y % 4 < 3 || here == weights_drawn(sets, x, y + 1)));
                changes += texel_at(sets.layers, x / 4, y / 4) != texel_at(sets.layers, (x + 1) / 4, y / 4) ? 1 : 0;
            }
        }
        CHECK(changes > 300);
    }
}

TEST_CASE("four layers lose no weight from above, and two none from the side") {
    for (const int layers : {2, 4}) {
        const Image8 paint = random_paint(layers, 4, 1);
        const LayerSets sets = encode_sets(paint);
        for (int i = 0; i < paint.width * paint.height; ++i) {
            const auto [above, side] = dropped_weight(paint, sets, i % paint.width, i / paint.width);
            REQUIRE(above == 0);
            REQUIRE((layers > 2 || side == 0));
        }
    }
}

TEST_CASE("twenty painted layers are drawn as their weights say, with no line between the blocks") {
    const Stage stage;
    const std::string flags = paint_patches(stage) + " --layer-mode colour --blend linear --lighting unlit";
    stage.bake("patches", patch_layers(patch_count) + flags);
    std::vector<Image8> paints;
    for (int first = 0; first < patch_count; first += 4) {
        paints.push_back(read_image(stage.scratch.path / fmt::format("paint{}.png", first)));
    }
    const Image8 expected = make_image(240, 180, [&](int x, int y) {
        Double3 colour{};
        double total = 0;
        for (int layer = 0; layer < patch_count; ++layer) {
            const double weight = texel_between(paints[layer / 4], (x + 0.5) / 2, (y + 0.5) / 2, layer % 4);
            const Texel own = patch_colour(layer);
            colour = {colour[0] + weight * own[0], colour[1] + weight * own[1], colour[2] + weight * own[2]};
            total += weight;
        }
        const auto step = [&](int channel) { return static_cast<int>(std::lround(colour[channel] / total)); };
        return Texel{step(0), step(1), step(2)};
    });
    const Difference found = difference(stage.shoot_gles({"patches"}), expected);
    CHECK(found.mean < 0.6);
    CHECK(found.most <= 6);
    CHECK(material_report(stage, "patches").at("texture_fetches") == 6);
    CHECK(material_report(stage, "patches").at("dropped_weight").at("fraction") < 0.1);
    CHECK_FALSE(fs::exists(stage.folder_of("patches") / "shaders/gles/terrain.frag"));
}

TEST_CASE("the build says where it drops the most weight, and 32 layers take the fetches of 9") {
    const Stage stage;
    static_cast<void>(paint_patches(stage));
    // Six layers lie evenly on one spot, and the first alone everywhere else.
    for (int map = 0; map < 2; ++map) {
        write_png(stage.scratch.path / fmt::format("spot{}.png", map), make_image(121, 91, [&](int x, int z) {
                      const bool is_on = std::hypot(x - 80, z - 30) < 5;
                      return is_on ? Texel{60 - 40 * map, 50 - 30 * map, 40 - 40 * map, 35 - 35 * map}
                                   : Texel{255 - 255 * map, 0, 0, 0};
                  }));
    }
    for (const int layers : {9, 32}) {
        std::string flags = patch_layers(6);
        for (int layer = 6; layer < layers; ++layer) {
            flags += " --layer patch7.png --rule height=900..";
        }
        const Outcome outcome =
            stage.try_bake("spot", flags + " --splat spot0.png --splat spot1.png --triplanar --height 3");
        CHECK(outcome.out.find("18% of their weight is dropped") != std::string::npos);
        const Json material = material_report(stage, "spot");
        const Double2 at_m = material.at("dropped_weight").at("at_m");
        CHECK(std::hypot(at_m[0] - 80, at_m[1] - 30) < 6);
        CHECK(material.at("texture_fetches") == 6);
        CHECK(material.at("cliff_fetches") == 10);
    }
}

TEST_CASE("up to eight layers take sets only where every engine has texture arrays, and they save fetches") {
    const Stage stage;
    for (const auto& [flags, fetches] : {std::pair{"--layer-mode colour --engine godot4,three", 6},
                                         {"--layer-mode colour --engine godot4,gles", 10},
                                         {"--engine godot4", 4}}) {
        stage.bake("eight", layer_flags(8) + " --splat a.png --splat b.png " + flags);
        CHECK(material_report(stage, "eight").at("texture_fetches") == fetches);
    }
}

TEST_CASE("--max-fetches fails a build and a check, and names the material") {
    const Stage stage;
    const std::string flags = layer_flags(3) + " --layer-mode colour --triplanar --max-fetches ";
    check_refusal(stage.try_bake("dear", flags + "9"), 1, {"cliff takes 10 texture fetches", "--triplanar"});
    stage.bake("dear", flags + "10");
    CHECK(check_of(stage.folder_of("dear")).failures.empty());
    const CheckReport report =
        check_of(stage.folder_of("dear"), [](CheckSettings& ask) { ask.budgets.max_fetches = 4; });
    CHECK(report.failures.at(0).figure == "fetches");
}

TEST_CASE("pages of layer sets agree where they meet, and far tiles have none") {
    const Stage stage;
    const auto band = [](int layer) {
        return make_image(2100, 8, [&](int x, int) { return Texel{(x + 7 * layer) % 63 < 14 ? 255 : 0}; });
    };
    static_cast<void>(paint_patches(stage));
    std::string flags = "--layer patch0.png";
    for (int layer = 1; layer < 9; ++layer) {
        write_png(stage.scratch.path / fmt::format("band{}.png", layer), band(layer));
        flags += fmt::format(" --layer patch{0}.png --weight-map band{0}.png", layer);
    }
    stage.bake("paged", flags + " --hlod --pixel-error 1");
    const fs::path tiles = stage.folder_of("paged") / "tiles";
    const auto page = [&](int x) {
        return LayerSets{read_image(tiles / fmt::format("splat_0_{}_0.png", x)),
                         read_image(tiles / fmt::format("splat_layers_0_{}_0.png", x))};
    };
    const LayerSets west = page(0);
    const LayerSets east = page(1);
    REQUIRE(west.layers.width == set_blocks(1024));
    // A page has 960 texels of its own, after 32 of its neighbour's.
    for (int texel = 12; texel < 56; ++texel) {
        const int x = texel / 3 * 4 + texel % 3;
        CHECK(weights_drawn(west, 1280 + x, 100) == weights_drawn(east, x, 100));
    }
    for (const Manifest::Tile& tile : read_manifest(stage.folder_of("paged")).tiles) {
        CHECK(tile.maps.contains("u_splat") == (tile.material != "far_ground"));
    }
}

} // namespace terrabake::tests
