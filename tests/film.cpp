#include "film.hpp"

#include "heightmap/read.hpp"
#include "settings/project.hpp"

namespace terrabake::tests {
namespace {

/// Of the pixels at such places, the share that differ.
double changed(const Shot& shot, const Image8& a, const Image8& b, const PlaceFilter& counts) {
    int pixels = 0;
    int differing = 0;
    for (int i = 0; i < a.width * a.height; ++i) {
        const int row = i / a.width;
        if (const auto [x, z] = place_of(shot, a, i); counts(x, z)) {
            ++pixels;
            differing += same_texel(a, b, i % a.width, row) ? 0 : 1;
        }
    }
    REQUIRE(pixels > 100);
    return 1.0 * differing / pixels;
}

} // namespace

PlaceFilter heights(const Heightfield& field, double low_m, double high_m) {
    return [=](double x, double z) { return surface_m(field, x, z) > low_m && surface_m(field, x, z) < high_m; };
}

Double2 place_of(const Shot& shot, const Image8& picture, int pixel) {
    const int row = pixel / picture.width;
    const double metres = shot.depth_m / picture.height;
    return {shot.centre_m[0] + (pixel % picture.width + 0.5 - picture.width / 2.0) * metres,
            shot.centre_m[1] + (row + 0.5 - picture.height / 2.0) * metres};
}

Heightfield Film::bake_example(const std::string& terrain, const std::string& example, const std::string& flags) {
    const std::string project = fmt::format(SOURCE_DIR "/examples/{0}/{0}.toml", example);
    Launch launch = command(scratch.path, fmt::format("build -o project/art/{} --engine {} --anisotropy 1 {}", terrain,
                                                      engine_of(renderer), flags));
    launch.arguments.push_back(project);
    REQUIRE(run_process(launch).status == 0);
    return read_heightmap(read_project(project).heightmap);
}

std::size_t Film::add(const Shot& shot) {
    shots.push_back(shot);
    return shots.size() - 1;
}

std::size_t Film::take(const Shot& shot, double steps) {
    const Image8 expected = as_shown_by(renderer, shoot_gles(shot));
    claims.emplace_back([=, index = shots.size()](const std::vector<Sight>& sights) {
        CHECK_MESSAGE(difference(sights[index].picture, expected).mean <= steps, "shot ", index);
    });
    return add(shot);
}

void Film::compare(const char* what, std::size_t a, std::size_t b, const PlaceFilter& where, double least) {
    claims.emplace_back([=, shot = shots[a]](const std::vector<Sight>& sights) {
        const double share = changed(shot, sights[a].picture, sights[b].picture, where);
        CHECK_MESSAGE((least > 0 ? share > least : share == 0), std::string(what), ": ", share);
    });
}

} // namespace terrabake::tests
