#include "fixtures.hpp"

#include "heightmap/read.hpp"

namespace terrabake::tests {
namespace {

struct Tiles {
    ScratchFolder scratch;
    HeightmapSettings settings;
    /// One tile is flat, which says nothing about edges or byte order.
    Shape ground = [](int x, int z) { return x <= 17 && z <= 17 ? 0.25 : hills(x, z); };

    Tiles() {
        settings.size_x_m = 150;
        settings.height_m = 40;
    }

    /// Three by two tiles, numbered from 9 across, so that the names do not sort. Returns the whole map.
    Heightfield save(const char* names, int side, int overlap, bool upwards = false) {
        const int stride = side - overlap;
        for (int i = 0; i < 6; ++i) {
            Heightfield tile = make_field(side, side, 1, 1, 1,
                                          [&](int x, int z) { return ground(x + i % 3 * stride, z + i / 3 * stride); });
            const fs::path path =
                scratch.path / fmt::format(fmt::runtime(names), 9 + i % 3, upwards ? 1 - i / 3 : i / 3);
            fs::create_directories(path.parent_path());
            if (path.extension() == ".png") {
                write_png(path, tile);
                continue;
            }
            for (std::uint16_t& value : tile.values) {
                value = static_cast<std::uint16_t>(value << 8U | value >> 8U);
            }
            write_file(path, bytes_of(tile.values));
        }
        return make_field(3 * stride + overlap, 2 * stride + overlap, 150, 100, 40, ground);
    }
};

} // namespace

TEST_CASE_FIXTURE(Tiles, "tiles give the samples of the joined map") {
    for (const int side : {17, 16, 18, 19}) {
        const int overlap = side == 17 || side == 18 ? 1 : 0;
        CAPTURE(side);
        for (const auto& [names, pattern] : {std::pair{"Île_x{}_y{}.png", "Île_x{x}_y{y}.png"},
                                             {"t_Y{1:02}_X{0:03}.raw", "t_y{z}_x{x}.raw"},
                                             {"13/{}/{}.png", "13/{x}/{y}.png"}}) {
            settings.flip_tiles = side == 18;
            const Heightfield whole = save(names, side, overlap, settings.flip_tiles);
            settings.file = scratch.path / pattern;
            CHECK(read_heightmap(settings).values == whole.values);
            CHECK(info(settings).tiles == 6);
        }
    }
}

TEST_CASE_FIXTURE(Tiles, "and the same terrain.glb") {
    write_png(scratch.path / "whole.png", save("t_{}_{}.png", 17, 1));
    CHECK(run(scratch.path, "build whole.png -o a --size 150 --height 40").status == 0);
    CHECK(run(scratch.path, "build t_{x}_{y}.png -o b --size 150 --height 40").err.empty());
    CHECK((read_text(scratch.path / "a/terrain.glb") == read_text(scratch.path / "b/terrain.glb")));
    CHECK(run(scratch.path, "check b --heightmap t_{x}_{y}.png").status == 0);
}

TEST_CASE_FIXTURE(Tiles, "a tile that is missing, doubled or does not fit is named") {
    save("t_{}_{}.png", 17, 1);
    const auto refused = [&](const std::vector<std::string>& phrases) {
        check_refusal(run(scratch.path, "info t_{x}_{y}.png"), 2, phrases);
    };
    check_refusal(run(scratch.path, "info u_{x}.png"), 2, {"0 files match"});
    fs::copy(scratch.path / "t_10_1.png", scratch.path / "t_010_1.png");
    refused({"t_010_1.png", "same tile"});
    fs::remove(scratch.path / "t_010_1.png");
    fs::remove(scratch.path / "t_10_1.png");
    refused({"t_10_1.png is missing"});
    write_png(scratch.path / "t_10_1.png", make_field(17, 9, 1, 1, 1, hills));
    refused({"t_10_1.png", "do not fit"});
    write_png(scratch.path / "t_10_1.png", make_field(17, 17, 1, 1, 1, [&](int x, int z) {
                  return ground(x + 16, z + 16) + (x == 0 && z == 5 ? 0.01 : 0);
              }));
    refused({"t_9_1.png and t_10_1.png disagree at row 5"});
    CHECK(run(scratch.path, "info t_{x}_{y}.png --tile-edges unshared").out.find("51 x 34") != std::string::npos);
}

TEST_CASE_FIXTURE(Tiles, "unshared tiles in the wrong order get a warning") {
    ground = [](int x, int z) { return 0.002 * x + 0.02 * z; };
    save("t_{}_{}.png", 16, 0, true);
    CHECK(run(scratch.path, "info t_{x}_{y}.png").err.find("--flip-tiles") != std::string::npos);
    CHECK(run(scratch.path, "info t_{x}_{y}.png --flip-tiles").err.empty());
}

} // namespace terrabake::tests
