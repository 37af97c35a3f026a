#include "fir.hpp"
#include "landscape.hpp"
#include "layers.hpp"
#include "models.hpp"

#include "support/terrain_files.hpp"

int main(int argc, char** argv) try {
    using namespace terrabake::example;
    using terrabake::support::write_png;
    if (argc != 2 || argv[1][0] == '-') {
        std::fputs(
            "usage: make_example DIR\nWrites the images and models of the examples into DIR/island and DIR/lava.\n",
            stderr);
        return 2;
    }
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / "island";
    const std::filesystem::path lava = folder.parent_path() / "lava";
    std::filesystem::create_directories(lava);
    write_png(lava / "heightmap.png", make_lava_field());
    std::filesystem::create_directories(folder);
    const terrabake::Heightfield island = make_island();
    write_png(folder / "heightmap.png", island);
    write_png(folder / "splat.png", paint_splat(island));
    write_png(folder / "grass.png", make_grass());
    write_png(folder / "rock.png", make_rock());
    write_png(folder / "sand.png", make_sand());
    write_png(folder / "road.png", make_road());
    write_model(folder / "cottage.glb", make_cottage());
    terrabake::write_file(folder / "tree.glb", terrabake::bytes_of(make_fir()));
    write_model(folder / "boulder.glb", make_boulder());
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "make_example: %s\n", error.what());
    return 1;
}
