#include "landscape.hpp"
#include "layers.hpp"

#include "support/terrain_files.hpp"

int main(int argc, char** argv) try {
    using namespace terrabake::example;
    using terrabake::support::write_png;
    if (argc != 2 || argv[1][0] == '-') {
        std::fputs("usage: make_example DIR\nWrites the example island's heightmap, layers and splat map.\n", stderr);
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    std::filesystem::create_directories(folder);
    const terrabake::Heightfield island = make_island();
    write_png(folder / "heightmap.png", island);
    write_png(folder / "splat.png", paint_splat(island));
    write_png(folder / "grass.png", make_grass());
    write_png(folder / "rock.png", make_rock());
    write_png(folder / "sand.png", make_sand());
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "make_example: %s\n", error.what());
    return 1;
}
