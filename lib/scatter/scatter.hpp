#pragma once

#include "mesh/ground.hpp"
#include "scatter/habitat.hpp"
#include "scatter/tuft.hpp"

namespace terrabake {

/// What all chunks of grass have in common.
struct GrassField {
    GrassSettings grass;
    Rule rule;                  ///< with its fades
    std::optional<Double3> sun; ///< without one, a tuft holds the ground's slope in the place of its light
    Double3 box_m;              ///< what a root's three numbers span
    std::vector<Float2> places; ///< from 0 to 1. They tile, and any prefix covers the square evenly
};

/// One chunk that grass may grow on.
struct GrassChunk {
    int index = 0; ///< in the grid, which seeds its tufts
    Double3 origin_m{};
    const Ground& ground;   ///< its finest mesh
    const Habitat& habitat; ///< over `grass_area`
    Image8 shade;           ///< over the same; empty unless the light is baked
};

/// All that the grass of the chunk with this origin looks at.
[[nodiscard]] Area grass_area(const GrassField& field, const Double3& origin_m, const Heightfield& terrain);

/// What a tuft needs beside a placed model, so that its blades do not come through a wall.
[[nodiscard]] inline Clearance tuft_clearance(const GrassSettings& grass) {
    return {grass.height_m.value() / 4, grass.height_m.value(), true};
}

/// The fraction of the full density, and the light, over a whole chunk. Neighbours agree along their border. It has a
/// step for each sample, within those bounds.
[[nodiscard]] Raster<float> cover_and_light(const GrassField& grass_field, const GrassChunk& chunk, Interval steps);

/// A chunk wide, and tall enough for ground that is up to `reach_m` from its chunk's origin. Small edits leave it as
/// it is.
[[nodiscard]] Double3 grass_box_m(double chunk_size_m, double reach_m);

/// Over the whole terrain, from a few thousand places on it.
[[nodiscard]] double expected_tufts(const GrassField& grass_field, const Heightfield& terrain,
                                    const HabitatReader& read_habitat);

[[nodiscard]] std::vector<Float2> even_places(std::size_t count);

/// On the chunk's finest mesh, in an order of which any prefix is an even cover.
[[nodiscard]] std::vector<Tuft> scatter(const GrassField& grass_field, const GrassChunk& chunk);

} // namespace terrabake
