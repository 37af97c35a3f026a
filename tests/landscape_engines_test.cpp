// The two examples in each engine: what must move between two frames, and what must not.

#include "film.hpp"

#include <numeric>

namespace terrabake::tests {
namespace {

Shot later(Shot shot, double time_s) {
    shot.time_s = time_s;
    return shot;
}

/// The mean over the brightest tenth of the values at such places, which in a meadow are those of the blades.
double highlights(const Shot& shot, const Image8& picture, const PlaceFilter& counts) {
    std::vector<int> values;
    for (int i = 0; i < picture.width * picture.height; ++i) {
        if (const auto [x, z] = place_of(shot, picture, i); counts(x, z)) {
            values.push_back(texel_at(picture, i % picture.width, i / picture.width)[1]);
        }
    }
    REQUIRE(values.size() > 100);
    std::ranges::sort(values, std::greater());
    values.resize(values.size() / 10);
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The ground shows through the water and between the blades, so that a change alone would prove nothing.
void film_night(Film& film, const Heightfield& field, std::size_t day) {
    Shot shot = film.shots[day];
    shot.palette = "night";
    const std::size_t night = film.take(shot);
    for (const PlaceFilter& where : {heights(field, -1, 7.5), heights(field, 11.5, 99)}) {
        film.claims.emplace_back([=](const std::vector<Sight>& sights) {
            CHECK(highlights(shot, sights[night].picture, where) < 0.65 * highlights(shot, sights[day].picture, where));
        });
    }
}

void film_island(Film& film) {
    // Godot 3's GLES2 makes a draw call for each tuft.
    const Heightfield field =
        film.bake_example("shore", "island",
                          "--grass-placement baked --grass-density 3 --grass-height 1.2 --grass-blades 12 "
                          "--grass-distance 60 --chunk-size 50 "
                          "--cloud-shadows 0 --max-error 0.2 --grass-gltf --palette night=203040,202838,283040");
    Shot shot{"shore", 22, true, "", {372, 532}, 21};
    const std::size_t first = film.take(shot);
    const std::size_t second = film.take(later(shot, 1.3));
    const PlaceFilter anywhere = heights(field, -1, 99);
    film.compare("water", first, second, heights(field, -1, 7.5), 0.6);
    film.compare("sand", first, second, heights(field, 8.3, 9), 0);
    film.compare("an hour on", first, film.take(later(shot, 3600)), anywhere, 0);
    film_night(film, field, first);
    if (film.renderer == Renderer::hlsl) {
        return;
    }
    film.compare("grass", first, second, heights(field, 11.5, 99), 0.1);

    constexpr Double2 walker{362, 525};
    constexpr Double2 swimmer{382, 539};
    REQUIRE(surface_m(field, walker[0], walker[1]) > 11.5);
    REQUIRE(surface_m(field, swimmer[0], swimmer[1]) < 7.5);
    shot.actors = {{walker[0], walker[1], walker[0], walker[1]}, {swimmer[0], swimmer[1], swimmer[0], swimmer[1]}};
    const std::size_t trodden = film.take(shot);
    const auto within = [](const Double2& actor, double reach_m) {
        return [=](double x, double z) { return std::hypot(x - actor[0], z - actor[1]) < reach_m; };
    };
    film.compare("grass at an actor", first, trodden, within(walker, 1), 0.2);
    film.compare("water at an actor", first, trodden, within(swimmer, 2), 0.7);
    // A tuft within the radius reaches further, with its blades.
    film.compare(
        "away from the actors", first, trodden,
        [=](double x, double z) { return !within(walker, 2.4)(x, z) && !within(swimmer, 4.1)(x, z); }, 0);
    shot.actors[0][2] += 3;
    film.compare("along a trail", trodden, film.take(shot), within({walker[0] + 2.5, walker[1]}, 0.9), 0.1);
}

void film_lava(Film& film) {
    const Heightfield field = film.bake_example("lava", "lava", "--fog-noise 0 --max-error 0.2");
    const Shot shot{"lava", 100, true, "", {165, 305}, 45};
    const std::size_t first = film.take(shot);
    const std::size_t second = film.take(later(shot, 4));
    film.compare("lava", first, second, heights(field, -1, 9), 0.15);
    film.compare("rock", first, second, heights(field, 10.5, 99), 0);
}

void film_weather_and_props(Film& film) {
    const PlaceFilter anywhere = [](double, double) { return true; };
    const std::string engine = fmt::format("{} --engine {}", layer_flags(3), engine_of(film.renderer));
    film.bake("shadows",
              engine +
                  " --cloud-shadows 0.5 --cloud-size 90 --vertex-weights --props terrain,flame,clouds --specular 0.5");
    film.bake("mist", engine + " --fog 150 --fog-noise 1 --cloud-size 90");
    for (const char* terrain : {"shadows", "mist"}) {
        const Shot shot{terrain, 120, true};
        film.compare(terrain, film.take(shot), film.take(later(shot, 5)), anywhere, 0.3);
    }
    for (const std::string material : {"prop", "flame", "clouds"}) {
        Shot shot{"shadows"};
        shot.material = material;
        // Godot 3's GLES3 blends in linear light.
        const bool linear = film.renderer == Renderer::godot3_gles3 || film.renderer == Renderer::godot36_gles3;
        const double steps = material != "prop" && linear ? 10 : 1.5;
        film.compare("a prop", film.take(shot, steps), film.take(later(shot, 7.3), steps), anywhere, 0.1);
    }
}

void try_landscape(Renderer renderer) {
    if (!is_installed(renderer)) {
        return;
    }
    Film film(renderer);
    film_island(film);
    if (renderer != Renderer::godot4_mobile && renderer != Renderer::godot4_forward) {
        film_lava(film);
        film_weather_and_props(film);
    }
    film_light(film);
    film_paths(film);
    if (std::string_view(engine_of(renderer)) != "godot3") {
        film_many_layers(film);
    }
    const std::vector<Sight> sights = film.shoot(renderer, film.shots);
    for (const auto& claim : film.claims) {
        claim(sights);
    }
}

} // namespace

TEST_CASE("gles draws the landscape") {
    try_landscape(Renderer::gles3);
}

TEST_CASE("hlsl draws the landscape") {
    try_landscape(Renderer::hlsl);
}

TEST_CASE("godot3_gles2 draws the landscape") {
    try_landscape(Renderer::godot3_gles2);
}

TEST_CASE("godot3_gles3 draws the landscape") {
    try_landscape(Renderer::godot3_gles3);
}

TEST_CASE("godot36 draws the landscape") {
    try_landscape(Renderer::godot36_gles3);
}

TEST_CASE("godot4 draws the landscape") {
    try_landscape(Renderer::godot4);
}

TEST_CASE("godot4_mobile draws the landscape") {
    try_landscape(Renderer::godot4_mobile);
}

TEST_CASE("godot4_forward draws the landscape") {
    try_landscape(Renderer::godot4_forward);
}

TEST_CASE("three draws the landscape") {
    try_landscape(Renderer::three);
}

} // namespace terrabake::tests
