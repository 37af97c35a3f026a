// A road's texture, a river, and the sea and land beyond the rim, in the engines.

#include "film.hpp"

namespace terrabake::tests {

void film_paths(Film& film) {
    // Red to the left of the way that it runs, and blue to the right.
    write_png(film.scratch.path / "road.png", make_image(16, 16, [](int x, int /*y*/) {
                  return x < 8 ? Texel{230, 20, 20} : Texel{20, 20, 230};
              }));
    const std::string built =
        fmt::format("{} --engine {} --road auto --road-points 10,70;110,70 --road-texture road.png "
                    "--river auto --river-points 10,20,26;60,30,19;110,20,12 ",
                    layer_flags(2), engine_of(film.renderer));
    film.bake("paths", built + "--lighting unlit");
    const Shot near{"paths", 120, true, "", {60, 70}, 18};
    film.claims.emplace_back([near, shot = film.take(near)](const std::vector<Sight>& sights) {
        const Image8& picture = sights[shot].picture;
        int wrong = 0;
        for (int i = 0; i < picture.width * picture.height; ++i) {
            const double right_m = place_of(near, picture, i)[1] - 70;
            const Texel found = texel_at(picture, i % picture.width, i / picture.width);
            const bool is_road = found[1] < 30 && found[right_m < 0 ? 0 : 2] > 200;
            wrong += std::abs(right_m) > 0.3 && std::abs(right_m) < 2.9 && !is_road ? 1 : 0;
            wrong += std::abs(right_m) > 3.1 && is_road ? 1 : 0;
        }
        CHECK(wrong == 0);
    });
    Shot whole{"paths"};
    const std::size_t first = film.take(whole);
    whole.time_s = 0.7;
    const std::size_t second = film.take(whole);
    film.compare(
        "a river", first, second, [](double x, double z) { return std::hypot(x - 60, z - 30) < 4; }, 0.5);
    film.compare(
        "beside a river", first, second, [](double /*x*/, double z) { return z > 40; }, 0);

    film.bake("edge", built + "--water-level 11 --water-horizon --surround 100");
    film.take({"edge", 120, false, "", {60, 45}, 400}, 2.5);
}

} // namespace terrabake::tests
