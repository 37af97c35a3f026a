// --max-texture-size and --compress-textures. js/textures.test.js holds the compressed files against a GPU's decoder.

#include "fixtures.hpp"

#include <nlohmann/json.hpp>

#include <numeric>

namespace terrabake::tests {
namespace {

/// Two layers, painted by a splat map in which the second rises evenly from west to east.
BuildSettings painted_terrain(const fs::path& folder, int layer_width, int splat_side) {
    BuildSettings settings = settings_for(make_field(301, 9, 300, 8, 3, hills), folder);
    for (const int layer : {0, 1}) {
        const fs::path file = folder / fmt::format("layer{}.png", layer);
        write_png(file, make_image(layer_width, 32, [&](int x, int y) {
                      return Texel{static_cast<int>(128 + 100 * noise(x / 5.0, y / 5.0, layer))};
                  }));
        settings.material.layers.push_back({file});
    }
    write_png(folder / "splat.png", make_image(splat_side, 3, [&](int x, int /*y*/) {
                  const int weight = (255 * x + splat_side / 2) / (splat_side - 1);
                  return Texel{255 - weight, weight, 0};
              }));
    settings.material.splats = {folder / "splat.png"};
    return settings;
}

nlohmann::json ground_of(const BuildSettings& settings) {
    return nlohmann::json::parse(read_text(settings.output_dir / "manifest.json")).at("materials").at(0);
}

} // namespace

TEST_CASE("--max-texture-size scales down only what is larger, and the weights stay where they were painted") {
    const ScratchFolder scratch;
    BuildSettings settings = painted_terrain(scratch.path, 600, 1025);
    settings.shading.maps = {BakedMap::normals};
    settings.textures.max_side = 256;
    for (const SplatUv range : {SplatUv::unit, SplatUv::centred}) {
        settings.splat_uv = range;
        build(settings);
        const nlohmann::json ground = ground_of(settings);
        for (const auto& [name, height] : {std::pair{"layers", 32}, {"splat", 3}, {"normals", 9}}) {
            const Image8 image = read_image(settings.output_dir / fmt::format("textures/{}.png", name));
            CHECK(std::array{image.width, image.height} == std::array{256, height});
        }
        const Image8 splat = read_image(settings.output_dir / "textures/splat.png");
        for (const double x_m : {0.0, 77.0, 150.0, 231.0, 300.0}) {
            const double u =
                x_m * ground["splat_uv"]["per_m"][0].get<double>() + ground["splat_uv"]["offset"][0].get<double>();
            const Texel texel = texel_at(splat, static_cast<int>(256 * (u - std::floor(u))), 0);
            CHECK(std::abs(texel[1] - 255 * x_m / 300) <= 1.5);
            CHECK(std::accumulate(texel.begin(), texel.begin() + 3, 0) == 255);
        }
        CHECK(check_of(settings.output_dir).failures.empty());
    }
}

TEST_CASE("Godot gets whole blocks to compress, since it would pad a texture and so shift it") {
    const ScratchFolder scratch;
    BuildSettings settings = painted_terrain(scratch.path, 70, 129);
    settings.shading.maps = {BakedMap::normals};
    settings.textures.compress = true;
    settings.engines = {Engine::godot4};
    build(settings);
    const nlohmann::json ground = ground_of(settings);
    std::map<std::string, std::array<int, 3>> found;
    for (const nlohmann::json& texture : ground.at("textures")) {
        const Image8 image = read_image(settings.output_dir / texture.at("file").get<std::string>());
        found[texture.at("file")] = {image.width, image.height, texture.contains("compressed") ? 1 : 0};
    }
    CHECK(found["textures/layers.png"] == std::array{68, 32, 1});
    CHECK(found["textures/normals.png"] == std::array{300, 8, 1});
    CHECK(found["textures/splat.png"] == std::array{128, 3, 0});
    // The last texel's centre is still on the rim.
    CHECK(300 * ground["splat_uv"]["per_m"][0].get<double>() + ground["splat_uv"]["offset"][0].get<double>() ==
          doctest::Approx(127.5 / 128));
}

TEST_CASE("--compress-textures takes a byte a texel, says what that does to each channel, and keeps the PNGs") {
    const ScratchFolder scratch;
    BuildSettings settings = painted_terrain(scratch.path, 64, 61);
    build(settings);
    const Snapshot plain = snapshot(settings.output_dir / "textures");
    settings.textures.compress = true;
    settings.threads = 1;
    const Report report = build(settings);
    REQUIRE(report.compressed_textures.size() == 2);
    const CompressionReport& layers = report.compressed_textures[0];
    CHECK(layers.file == "textures/layers.png");
    CHECK(layers.bytes == 16 * (128 + 32 + 8 + 2 + 1 + 1 + 1));
    REQUIRE(layers.rms_error_steps.size() == 3);
    CHECK((layers.rms_error_steps[0] > 0 && layers.rms_error_steps[0] < 8));
    CHECK(layers.max_error_steps[0] > layers.rms_error_steps[0]);
    Snapshot compressed = snapshot(settings.output_dir / "textures");
    CHECK(std::ranges::includes(compressed, plain));
    CHECK(ground_of(settings)["textures"][0]["astc_file"] == "textures/layers.ktx2");

    SUBCASE("with the same bytes on more threads") {
        settings.output_dir = scratch.path / "again";
        settings.threads = 5;
        build(settings);
        CHECK(snapshot(settings.output_dir / "textures") == compressed);
    }
    SUBCASE("a damaged file is stale, and a rebuild mends it") {
        write_text(settings.output_dir / "textures/splat.ktx2", "not a texture");
        const CheckReport checked = check_of(settings.output_dir);
        REQUIRE(checked.failures.size() == 1);
        CHECK(checked.failures[0].chunk == "textures/splat.ktx2");
        CHECK(build(settings).compressed_textures[0].rms_error_steps == layers.rms_error_steps);
        CHECK(snapshot(settings.output_dir / "textures") == compressed);
    }
    SUBCASE("an engine that compresses by itself gets no second copy") {
        settings.engines = {Engine::godot4};
        CHECK(build(settings).compressed_textures.empty());
        // Three rows make no whole block, so the splat map stays as it is.
        CHECK(std::ranges::count_if(ground_of(settings)["textures"],
                                    [](const auto& texture) { return texture.contains("compressed"); }) == 1);
        CHECK_FALSE(fs::exists(settings.output_dir / "textures/layers.ktx2"));
    }
}

} // namespace terrabake::tests
