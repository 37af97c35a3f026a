#include "fixtures.hpp"

#include "manifest/manifest.hpp"
#include "material/shrink.hpp"

#include "base/small_png.hpp"

namespace terrabake::tests {
namespace {

/// Nine chunks in a row, under a splat map of 2300 pixels.
struct Paged : ScratchFolder {
    Heightfield field = make_field(86, 11, 850, 100, 30, hills);
    BuildSettings settings = settings_for(field, path);

    /// The second layer's weight. Its waves are some forty pixels long.
    static double painted(double x_m, double z_m) {
        return 127.5 + 120 * std::sin(x_m / 2.3) * std::cos(z_m / 20);
    }

    Paged() {
        settings.hlod = true;
        settings.max_error_m = 0.5;
        // Else the larger tiles would have no pages of the weights.
        settings.material.far_ground = FarGround::layers;
        for (const char* name : {"1.png", "2.png"}) {
            write_png(settings.material.layers.emplace_back().file = path / name,
                      make_image(8, 8, [](int x, int y) { return Texel{100 + x + y}; }));
        }
        paint(2300);
    }

    void paint(int width, int blot_x = -1) {
        settings.material.splats = {path / "splat.png"};
        write_png(path / "splat.png", make_image(width, 64, [&](int x, int y) {
                      const int second =
                          x == blot_x ? 0
                                      : static_cast<int>(std::lround(painted(850.0 * x / (width - 1), 100.0 * y / 63)));
                      return Texel{255 - second, second, 0};
                  }));
    }

    /// As a GPU reads that mipmap of a tile's map there.
    [[nodiscard]] double drawn(const Manifest::Tile& tile, const std::string& map, double x_m, double z_m,
                               int mipmap = 0) const {
        const fs::path& out = settings.output_dir;
        Image8 image = read_image(out / (tile.maps.empty() ? "textures/" + map + ".png" : tile.maps.at("u_" + map)));
        CHECK(image.width == tile.map_pixels.value_or(std::array{256, 256})[0]);
        for (int level = 0; level < mipmap; ++level) {
            image = next_mipmap(image);
        }
        const ChunkMesh mesh = read_chunks(out / tile.file).at(0);
        std::size_t first = 0;
        while (!weights_in(mesh, first, x_m, z_m)) {
            REQUIRE((first += 3) < mesh.indices.size());
        }
        const auto texel = [&](int axis) {
            double uv = 0;
            for (int corner = 0; corner < 3; ++corner) {
                uv += weights_in(mesh, first, x_m, z_m).value()[corner] *
                      mesh.splat_uvs[mesh.indices[first + corner]][axis];
            }
            return uv * image.width - 0.5;
        };
        return texel_between(image, texel(0), texel(1), std::min(1, image.channels - 1));
    }

    [[nodiscard]] Manifest::Tile tile(int level, int x) const {
        const std::vector<Manifest::Tile> tiles = read_manifest(settings.output_dir).tiles;
        return *std::ranges::find(tiles, fmt::format("tile_{}_{}_0", level, x), &Manifest::Tile::name);
    }
};

} // namespace

TEST_CASE_FIXTURE(Paged, "a map of over 2048 pixels is cut into pages that keep its detail and agree at the cuts") {
    settings.splat_uv = SplatUv::centred;
    settings.shading.lighting = Lighting::baked_map;
    build(settings);
    const Manifest manifest = read_manifest(settings.output_dir);
    for (const Manifest::Texture& texture : manifest.materials[0].textures) {
        CHECK(std::ranges::max(texture.size) <= 256);
    }
    for (const double x_m : {0.0, 133.3, 417.0, 850.0}) {
        CHECK(std::abs(drawn(tile(0, static_cast<int>(x_m / 100)), "splat", x_m, 37) - painted(x_m, 37)) < 2.5);
    }
    // Coarser pages blur the waves, and do not move them.
    CHECK(std::abs(drawn(tile(1, 2), "splat", 417, 5) - painted(417, 5)) < 6);
    CHECK(std::abs(drawn(tile(2, 1), "splat", 417, 5) - painted(417, 5)) < 15);
    CHECK(std::abs(drawn(tile(4, 0), "shade", 417, 50) - drawn(tile(0, 4), "shade", 417, 50)) < 12);
    for (const int level : {0, 1, 2}) {
        const int right = 4 >> level;
        for (const int mipmap : {0, 3}) {
            for (const char* map : {"splat", "shade"}) {
                CHECK(std::abs(drawn(tile(level, right - 1), map, 400, 21, mipmap) -
                               drawn(tile(level, right), map, 400, 21, mipmap)) < 0.05);
            }
        }
    }
    CHECK(run(path, "check out --max-texel-error 0.6").status == 0);
    write_png(settings.output_dir / tile(1, 1).maps.at("u_splat"), make_image(4, 4, [](int, int) { return Texel{0}; }));
    CHECK(run(path, "check out").status == 1);
}

TEST_CASE_FIXTURE(Paged, "new paint rewrites only the pages under it, and a map of 2048 pixels stays whole") {
    build(settings);
    const Snapshot before = snapshot(settings.output_dir);
    paint(2300, 950);
    CHECK(build(settings).work.meshed_chunks == 0);
    std::vector<std::string> changed;
    for (const auto& [name, bytes] : snapshot(settings.output_dir)) {
        changed.insert(changed.end(), name.ends_with(".png") && before.at(name) != bytes ? 1 : 0, name);
    }
    CHECK(fmt::to_string(fmt::join(changed, " ")) ==
          "textures/splat.png tiles/splat_0_3_0.png tiles/splat_1_1_0.png tiles/splat_2_0_0.png tiles/splat_3_0_0.png");
    paint(2048);
    build(settings);
    CHECK(tile(0, 3).maps.empty());
    CHECK(read_image(settings.output_dir / "textures/splat.png").width == 2048);
    CHECK_FALSE(fs::exists(settings.output_dir / "tiles/splat_0_3_0.png"));
}

TEST_CASE_FIXTURE(Paged, "a page grows past 2048 pixels to keep what was painted, and a limit on it is said") {
    field = make_field(16, 3, 150, 10, 30, hills);
    const MaterialSettings material = settings.material;
    settings = settings_for(field, path);
    settings.hlod = true;
    settings.material = material;
    // Stripes of three pixels, 2.9 cm each.
    write_png(path / "splat.png", make_image(5201, 2, [](int x, int) {
                  return Texel{255 - x / 3 % 2 * 255, x / 3 % 2 * 255, 0};
              }));
    CHECK_FALSE(warns(build(settings), "page"));
    REQUIRE(tile(0, 0).map_pixels == std::array{4096, 4096});
    CHECK(drawn(tile(0, 0), "splat", 1201 * 150.0 / 5200, 4) < 20);
    CHECK(drawn(tile(0, 0), "splat", 1204 * 150.0 / 5200, 4) > 235);
    settings.textures.max_side = 4000;
    CHECK(warns(build(settings), "lower --chunk-size to keep all their detail"));
}

TEST_CASE_FIXTURE(Paged, "weights from rules keep their detail on a long map, and chunks share a page") {
    const std::vector<LayerSettings> layers = settings.material.layers;
    field = make_field(4201, 3, 3500, 2, 30, [](int x, int) { return x / 16 % 2; });
    settings = settings_for(field, path);
    settings.hlod = true;
    settings.material.layers = layers;
    settings.material.layers[1].rule = Rule{.height_m = {15}};
    build(settings);
    const double spacing_m = 3500.0 / 4200;
    CHECK(tile(0, 20).maps == tile(0, 21).maps);
    CHECK(drawn(tile(0, 20), "splat", (156 * 16 + 8) * spacing_m, 1) < 5);
    CHECK(drawn(tile(0, 20), "splat", (157 * 16 + 8) * spacing_m, 1) > 250);
}

TEST_CASE("a page's PNG keeps every pixel, and takes under half the bytes for two weights") {
    const ScratchFolder scratch;
    const auto kept_bytes = [&](const Image8& image) {
        const Bytes file = encode_small_png(image);
        write_file(scratch.path / "page.png", bytes_of(file));
        CHECK((read_image(scratch.path / "page.png") == image));
        write_file(scratch.path / "texture.png", bytes_of(encode_texture_png(image)));
        CHECK((read_image(scratch.path / "texture.png") == image));
        return file.size();
    };
    const auto weight = [](int x, int y) {
        return static_cast<int>(255 * std::clamp(0.5 + noise(x / 5.0, y / 5.0, 1), 0.0, 1.0));
    };
    const Image8 two = make_image(128, 96, [&](int x, int y) { return Texel{weight(x, y), 255 - weight(x, y), 0}; });
    CHECK(2 * kept_bytes(two) < encode_png(two).size());
    for (const int channels : {1, 3, 4}) {
        kept_bytes(make_image(33, 20, [&](int x, int y) {
            Texel texel{weight(x, y), x, y, 0};
            texel.resize(channels);
            return texel;
        }));
    }
}

} // namespace terrabake::tests
