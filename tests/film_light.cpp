#include "film.hpp"
#include "scattered.hpp"

namespace terrabake::tests {
namespace {

using Sights = std::vector<Sight>;

constexpr Rgb plain_colour{110 / 255.0F, 150 / 255.0F, 80 / 255.0F};

std::string lit_flags(const Film& film) {
    // Mesa's anisotropic filter is very slow.
    return fmt::format(" --lighting engine --anisotropy 1 --engine {}", engine_of(film.renderer));
}

void bake_shape(const Film& film, const std::string& terrain, const Shape& shape, const std::string& flags) {
    const fs::path map = film.scratch.path / "map.raw";
    write_file(map, bytes_of(make_field(61, 46, stage_size_m[0], stage_size_m[1], 30, shape).values));
    film.bake(terrain, flags);
    write_file(map, bytes_of(film.field.values));
}

Shot lit_shot(const std::string& terrain, const Scenery& scenery) {
    return {.terrain = terrain, .moved = true, .scenery = scenery};
}

/// Of each channel.
Double3 mean_at(const Image8& picture, const PlaceFilter& counts) {
    Double3 sum{};
    int pixels = 0;
    for (int i = 0; i < picture.width * picture.height; i += 7) {
        if (const auto [x, z] = place_of({}, picture, i); counts(x, z)) {
            ++pixels;
            for (int channel = 0; channel < 3; ++channel) {
                sum[channel] += picture.values[3 * i + channel];
            }
        }
    }
    REQUIRE(pixels > 15);
    return {sum[0] / pixels, sum[1] / pixels, sum[2] / pixels};
}

/// On average, over the upper half of the values of `expected`. An engine's material may reflect 2% of the ambient
/// light whatever its colour, which lifts those by up to 5 steps, and the dark ones by far more.
double bright_difference(const Image8& picture, const Image8& expected) {
    double sum = 0;
    int values = 0;
    for (std::size_t i = 0; i < expected.values.size(); ++i) {
        if (expected.values[i] >= 128) {
            sum += std::abs(picture.values[i] - expected.values[i]);
            ++values;
        }
    }
    REQUIRE(values > 10000);
    return sum / values;
}

/// Draws the scene twice, the second time with the engine's standard material on the chunks. Returns the first.
std::size_t beside_standard(Film& film, const std::string& what, Shot shot) {
    const std::size_t ours = film.add(shot);
    shot.scenery->standard = plain_colour;
    film.claims.emplace_back([=, standard = film.add(shot)](const Sights& sights) {
        const double steps = difference(sights[ours].picture, sights[standard].picture).mean;
        MESSAGE("steps from the standard material under ", what, ": ", steps);
        CHECK(steps <= 3);
    });
    return ours;
}

double level_ground(int /*column*/, int /*row*/) {
    return 0;
}

bool all_over(double /*x_m*/, double /*z_m*/) {
    return true;
}

void film_flat_ground(Film& film) {
    bake_shape(film, "flat", level_ground, "--layer plain.png" + lit_flags(film));
    Scenery scenery{.sun = 0.6, .ambient = 0.1, .shadows = true};
    std::size_t last = beside_standard(film, "a sun", lit_shot("flat", scenery));
    const auto then = [&](const std::string& what) {
        const std::size_t next = beside_standard(film, what, lit_shot("flat", scenery));
        film.claims.emplace_back([=](const Sights& sights) {
            CHECK_MESSAGE(difference(sights[last].picture, sights[next].picture).mean > 4, what, " must show");
        });
        last = next;
    };
    scenery.lamp_m = {30, 20, 60};
    then("a lamp");
    scenery.slab_m = {60, 20, 25};
    then("a shadow");
    scenery.fog_m = 400;
    then("fog");
    // Godot 3's GLES2 has none.
    if (film.renderer != Renderer::godot3_gles2) {
        scenery.tone_mapping = true;
        then("tone mapping");
    }
}

/// The crest is 21 m above the plain, at x = 20.
double ridge(int column, int row) {
    return 0.2 * hills(column, row) + 0.7 * std::exp(-(column - 10) * (column - 10) / 16.0);
}

void film_ridge(Film& film) {
    write_png(film.scratch.path / "glossy.png", make_image(2, 2, [](int, int) { return Texel{102}; }));
    // The chunks of the crest have the cliffs' material, and the others the plain one.
    bake_shape(film, "ridge", ridge,
               "--layer plain.png --roughness-map glossy.png --triplanar --bake occlusion" + lit_flags(film));
    REQUIRE_FALSE(load_material(film.folder_of("ridge"), "cliff").chunks.empty());
    REQUIRE_FALSE(load_drawing(film.folder_of("ridge")).chunks.empty());
    Scenery scenery{.sun_degrees = {270, 25}, .sun = 1, .roughness = 0.4};
    const std::size_t open = beside_standard(film, "a low sun on glossy slopes", lit_shot("ridge", scenery));
    film.claims.emplace_back([overcast = film.add(lit_shot("ridge", {.ambient = 1}))](const Sights& sights) {
        const Image8& picture = sights[overcast].picture;
        const double plain = mean_at(picture, [](double x, double) { return x > 90; })[1];
        CHECK(plain > 135);
        CHECK(mean_at(picture, [](double x, double) { return x > 26 && x < 36; })[1] < plain - 10);
    });
    scenery.shadows = true;
    film.claims.emplace_back([=, shadowed = film.add(lit_shot("ridge", scenery))](const Sights& sights) {
        const auto left = [&](const PlaceFilter& where) {
            return mean_at(sights[shadowed].picture, where)[1] / mean_at(sights[open].picture, where)[1];
        };
        CHECK(left([](double x, double) { return x > 40 && x < 58; }) < 0.1);
        CHECK(left([](double x, double) { return x > 75; }) > 0.9);
    });
}

/// With no shadow map, the ridge must shade a meadow, a pool and a rock from the sun, and not from a lamp.
void film_horizon(Film& film) {
    bake_shape(film, "shaded", ridge, "--layer plain.png --roughness 0.4 --bake horizon" + lit_flags(film));
    beside_standard(
        film, "a high sun over a horizon map",
        lit_shot("shaded", {.sun_degrees = {180, 60}, .sun = 0.8, .lamp_m = Double3{70, 20, 60}, .roughness = 0.4}));
    write_png(film.scratch.path / "north.png", make_image(61, 46, [](int, int z) { return Texel{z < 12 ? 255 : 0}; }));
    write_text(film.scratch.path / "rock.csv", "x,z,scale\n48,70,6\n");
    bake_shape(film, "valley", ridge,
               fmt::format("--layer plain.png --bake horizon --lighting engine-diffuse --engine {} --water-level 6 "
                           "--water-mask north.png --water-style natural --grass-density 0.3 --grass-height 3 "
                           "--grass-placement baked --grass-distance 900 --scatter {} --scatter-places rock.csv "
                           "--scatter-distance 900",
                           engine_of(film.renderer), boulder_file));
    const std::size_t dawn = film.add(lit_shot("valley", {.sun_degrees = {90, 25}, .sun = 1}));
    const std::size_t dusk = film.add(lit_shot("valley", {.sun_degrees = {270, 25}, .sun = 1}));
    const std::size_t lamp =
        film.add(lit_shot("valley", {.sun_degrees = {270, 25}, .sun = 1, .lamp_m = Double3{48, 20, 45}}));
    film.claims.emplace_back([=](const Sights& sights) {
        const auto green = [&](std::size_t shot, Double2 at_m) {
            return mean_at(sights[shot].picture,
                           [&](double x, double z) { return std::hypot(x - at_m[0], z - at_m[1]) < 4; })[1];
        };
        for (const double z_m : {10, 45, 70}) {
            CAPTURE(z_m);
            CHECK(green(dawn, {48, z_m}) > 30);
            CHECK(green(dusk, {48, z_m}) < 3);
            CHECK(green(dusk, {100, z_m}) > 30);
        }
        CHECK(green(lamp, {48, 45}) > 30);
    });
}

/// The map leans 30 degrees to the east, and so hides level ground from a sun that is lower than that in the west.
void film_normal_map(Film& film) {
    write_png(film.scratch.path / "east.png", make_image(2, 2, [](int, int) { return Texel{191, 128, 238}; }));
    bake_shape(film, "leaning", level_ground,
               "--layer plain.png --normal-map east.png --normal-convention opengl" + lit_flags(film));
    const std::size_t east = film.add(lit_shot("leaning", {.sun_degrees = {90, 25}, .sun = 1}));
    const std::size_t west = film.add(lit_shot("leaning", {.sun_degrees = {270, 25}, .sun = 1}));
    film.claims.emplace_back([=](const Sights& sights) {
        // Without the map, that sun would leave 100 of the green or less.
        CHECK(mean_at(sights[east].picture, all_over)[1] > 115);
        CHECK(mean_at(sights[west].picture, all_over)[1] < 3);
    });
}

/// Water at 13 m ends near z = 39.
double beach(int column, int row) {
    return row / 50.0 + 0.1 * hills(column, row);
}

bool in_meadow(double /*x_m*/, double z_m) {
    return z_m > 50;
}

std::string lit_landscape() {
    return layer_flags(3) + " --water-level 13 --water-rim 0 --grass-density 0.3 --grass-placement baked "
                            "--grass-height 3 --grass-distance 900 "
                            "--cloud-shadows 0.3 --props terrain";
}

void film_lit_landscape(Film& film) {
    // Lava on the left, and water on the right.
    write_png(film.scratch.path / "left.png", make_image(61, 46, [](int x, int) { return Texel{x < 30 ? 255 : 0}; }));
    const std::string flags = lit_landscape() + " --vertex-weights --lava-level 14 --lava-mask left.png";
    bake_shape(film, "lit", beach, flags + lit_flags(film));
    bake_shape(film, "unlit", beach, flags + " --lighting unlit");
    const PlaceFilter lava = [](double x, double z) { return x < 55 && z < 25; };
    const PlaceFilter water = [](double x, double z) { return x > 65 && z < 30; };
    const PlaceFilter meadow = in_meadow;

    for (const std::string material : {"", "prop"}) {
        Shot shot = lit_shot("lit", {.ambient = 1});
        shot.material = material;
        // Props need a terrain that is not turned.
        shot.moved = material.empty();
        const Image8 bare = as_shown_by(film.renderer, film.shoot_gles({.terrain = "unlit", .material = material}));
        film.claims.emplace_back([=, white = film.add(shot)](const Sights& sights) {
            CHECK_MESSAGE(bright_difference(sights[white].picture, bare) <= 5, "white light shows the bare colours");
        });
    }
    const std::size_t dark = film.add(lit_shot("lit", {}));
    const std::size_t fogged = film.add(lit_shot("lit", {.fog_m = 20}));
    const Scenery noon{.sun_degrees = {0, 90}, .sun = 1, .shadows = true};
    const std::size_t sunny = film.add(lit_shot("lit", noon));
    film.claims.emplace_back([=](const Sights& sights) {
        CHECK(std::ranges::max(mean_at(sights[dark].picture, water)) < 2);
        CHECK(std::ranges::max(mean_at(sights[dark].picture, meadow)) < 2);
        CHECK(mean_at(sights[dark].picture, lava)[0] > 40);
        CHECK(mean_at(sights[sunny].picture, water)[2] > 100);
        for (const PlaceFilter& where : {lava, water, meadow}) {
            CHECK(mean_at(sights[fogged].picture, where)[0] < 3);
            CHECK(mean_at(sights[fogged].picture, where)[2] > 240);
        }
    });
    Scenery roofed = noon;
    roofed.slab_m = {95, 45, 40};
    film.claims.emplace_back([=, shaded = film.add(lit_shot("lit", roofed))](const Sights& sights) {
        for (const PlaceFilter& where : {water, meadow}) {
            const PlaceFilter under = [&](double x, double z) {
                return where(x, z) && std::abs(x - 95) < 18 && std::abs(z - 40) < 18;
            };
            CHECK(mean_at(sights[sunny].picture, under)[1] > 50);
            CHECK(mean_at(sights[shaded].picture, under)[1] < 3);
        }
    });
}

/// The water is black, so that all that shows is what it mirrors.
void film_mirror(Film& film) {
    film.bake("mirror", "--water-level 40 --water-style natural --water-colour 000000 --water-crest-colour 000000" +
                            lit_flags(film));
    const std::size_t sky = film.add(lit_shot("mirror", {.red_sky = true}));
    const std::size_t overhead = film.add(lit_shot("mirror", {.sun_degrees = {0, 90}, .sun = 1}));
    const std::size_t low = film.add(lit_shot("mirror", {.sun_degrees = {0, 20}, .sun = 1}));
    film.claims.emplace_back([=](const Sights& sights) {
        const Double3 mirrored = mean_at(sights[sky].picture, all_over);
        CHECK(mirrored[0] > 5);
        CHECK(mirrored[1] < 1);
        CHECK(brightest(sights[overhead].picture, 1) > 200);
        CHECK(brightest(sights[low].picture, 1) < 100);
    });
}

void film_followed_sun(Film& film) {
    const std::string flags =
        fmt::format("{} --follow-sun --fog 900 --engine {}", lit_landscape(), engine_of(film.renderer));
    bake_shape(film, "follower", beach, flags);
    bake_shape(film, "morning", beach, flags + " --sun 100,25");
    const Image8 morning = as_shown_by(film.renderer, film.shoot_gles({"morning"}));
    const std::size_t day = film.add(lit_shot("follower", {.sun_degrees = {100, 25}, .sun = 1}));
    const std::size_t night = film.add(lit_shot("follower", {.sun_degrees = {100, -25}, .sun = 1}));
    film.claims.emplace_back([=](const Sights& sights) {
        CHECK(difference(sights[day].picture, morning).mean <= 1.5);
        for (const PlaceFilter& where :
             {PlaceFilter(in_meadow), PlaceFilter([](double, double z) { return z < 30; })}) {
            CHECK(mean_at(sights[night].picture, where)[1] < 0.35 * mean_at(sights[day].picture, where)[1]);
            CHECK(mean_at(sights[night].picture, where)[1] > 5);
        }
    });
}

} // namespace

void film_light(Film& film) {
    if (film.renderer < Renderer::godot3_gles2) {
        // The stand-in for Unity's light is lambert's, so its surfaces must give the picture of GLES.
        film.bake("lit", lit_landscape() + " --normal-map normal.png --bake occlusion --shader-hook hook.glsl" +
                             lit_flags(film));
        film.take({"lit"});
        film.take({.terrain = "lit", .material = "prop"});
        film.bake("dusk", layer_flags(3) + " --bake horizon --sun 250,8 --engine gles,unity");
        film.take({"dusk"});
        film.bake("lambert", layer_flags(3));
        film.bake("own", layer_flags(3) + lit_flags(film));
        CHECK(difference(film.shoot_gles({"own"}), film.shoot_gles({"lambert"})).mean < 0.5);
        return;
    }
    write_png(film.scratch.path / "plain.png", make_image(2, 2, [](int, int) { return Texel{110, 150, 80}; }));
    film_flat_ground(film);
    film_ridge(film);
    film_lit_landscape(film);
    if (std::string_view(engine_of(film.renderer)) != "godot3") {
        film_horizon(film);
    }
    // These have the same shaders as another renderer, and Mesa's Vulkan takes seconds to compile each.
    if (film.renderer == Renderer::godot4_mobile || film.renderer == Renderer::godot4_forward ||
        film.renderer == Renderer::godot36_gles3) {
        return;
    }
    film_normal_map(film);
    film_mirror(film);
    // A script does this, whatever the renderer.
    if (film.renderer != Renderer::godot3_gles2) {
        film_followed_sun(film);
    }
}

} // namespace terrabake::tests
