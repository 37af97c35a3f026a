#pragma once

// Shots that one start of an engine draws, and what must then be true of them.

#include "stage.hpp"

namespace terrabake::tests {

using PlaceFilter = std::function<bool(double x_m, double z_m)>;

[[nodiscard]] PlaceFilter heights(const Heightfield& field, double low_m, double high_m);

[[nodiscard]] Double2 place_of(const Shot& shot, const Image8& picture, int pixel);

struct Film : Stage {
    Renderer renderer;
    std::vector<Shot> shots;
    std::vector<std::function<void(const std::vector<Sight>&)>> claims;

    explicit Film(Renderer chosen) : renderer(chosen) {}

    /// Its heights.
    Heightfield bake_example(const std::string& terrain, const std::string& example, const std::string& flags);

    /// Returns the shot's number, like the next.
    std::size_t add(const Shot& shot);

    /// Each engine must draw what raw GLES does, to within `steps` on average.
    std::size_t take(const Shot& shot, double steps = 1.5);

    /// Over `least` of the pixels there must differ or, if that is 0, none.
    void compare(const char* what, std::size_t a, std::size_t b, const PlaceFilter& where, double least);
};

/// The engine's own light, and a sun that the terrain follows.
void film_light(Film& film);

void film_many_layers(Film& film);

void film_paths(Film& film);

} // namespace terrabake::tests
