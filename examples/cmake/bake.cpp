// bake HEIGHTMAP FOLDER

#include <terrabake/terrabake.hpp>

#include <iostream>

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "usage: bake HEIGHTMAP FOLDER\n";
        return 2;
    }
    terrabake::BuildSettings settings;
    settings.heightmap.file = argv[1];
    settings.heightmap.size_x_m = 600;
    settings.heightmap.height_m = 100;
    settings.output_dir = argv[2];
    try {
        std::cout << terrabake::build(settings).levels[0].triangles << " triangles\n";
    } catch (const terrabake::Error& error) {
        std::cerr << error.what() << '\n';
        return static_cast<int>(error.kind());
    }
}
