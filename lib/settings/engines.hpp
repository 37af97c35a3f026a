#pragma once

// All that differs by engine. Outside lib/engine, code asks this table and never which engine it is.

#include "terrabake/look.hpp"

#include <algorithm>
#include <array>

namespace terrabake {

enum class ShadowCascades {
    fitted,            ///< a box around each slice of the view
    fitted_and_culled, ///< the same, without the casters that cannot shade the view
    spheres,           ///< a square around each slice's sphere
};

/// Where each cascade ends by default, as a fraction of the shadows' distance, for two, three and four cascades.
using CascadeEnds = std::array<std::array<double, 4>, 3>;

/// Godot has no mode with three, and takes four.
inline constexpr CascadeEnds godot_cascade_ends{{{0.1, 1}, {0.1, 0.2, 0.5, 1}, {0.1, 0.2, 0.5, 1}}};

/// What decides the cost of a frame, as the engine and its scripts draw it.
struct FrameTraits {
    int normal_bytes = 12;         ///< of a vertex on the GPU
    int tuft_bytes = 12;           ///< of an instance of grass on the GPU
    int model_instance_bytes = 64; ///< of a scattered model's matrix on the GPU
    int card_bytes = 68;           ///< the same for its impostor, with what thins it
    /// What a tile's vertex takes on the GPU for its parent's surface: without vertex colours, and with them.
    std::array<int, 2> morph_bytes{};
    bool keeps_byte_normals = true;  ///< of a compressed or archived tile
    bool keeps_grey = false;         ///< the others widen every texture to RGBA
    bool has_byte_colours = false;   ///< whatever the file has
    int instances_a_call = 0;        ///< of grass and of a model's meshes; 0 for any number
    bool culls_by_sphere = false;    ///< chunks and sheets that are in no tile
    bool has_grass_cells = true;     ///< whether baked grass is drawn cell by cell
    double grass_fetched_within = 1; ///< times the grass's distance
    ShadowCascades cascades = ShadowCascades::fitted;
    CascadeEnds cascade_ends = godot_cascade_ends;
};

struct EngineTraits {
    // Its scripts.
    bool has_scripts = true; ///< or else only shaders, which are in every output
    bool reads_tiles = true;
    bool reads_archives = true;
    bool places_grass = true; ///< at run time
    bool draws_scatter = true;
    bool has_physics = false;
    bool hands_over_colliders = false; ///< it has no physics, but gives a game the models' radii
    bool has_derivatives = true;       ///< in the fragment shader
    bool has_texture_arrays = true;
    bool runs_on_es2 = false; ///< so it gets no texture arrays where it can do without
    bool draws_horizon = true;

    // What it reads.
    bool reads_meshopt = true;
    bool has_meshopt_decoder = false;   ///< its scripts load one
    bool needs_meshopt_package = false; ///< one more for the user to install
    bool reads_astc = false;            ///< the others compress textures themselves
    bool needs_float_colours = false;
    bool needs_whole_texture_blocks = false;
    bool imports_linked_images = false; ///< that a mesh names, even if it is told to skip them

    // How a game gets the files.
    bool fetches_files = false;        ///< as it needs them; the others pack them all into the game
    bool exports_resources = false;    ///< and no other files, so baked tufts must be resources
    bool needs_data_resources = false; ///< for the layer map, the grass's cover, scatter blocks and the ground

    FrameTraits frames{};
};

/// In the order of `Engine`.
inline constexpr std::array<EngineTraits, 5> engine_traits{{
    // OpenGL ES
    {.has_scripts = false,
     .reads_archives = false,
     .runs_on_es2 = true,
     .reads_astc = true,
     .fetches_files = true,
     .frames = {.has_grass_cells = false}},
    // Godot 3
    {.reads_tiles = false,
     .reads_archives = false,
     .places_grass = false,
     .draws_scatter = false,
     .has_physics = true,
     .has_derivatives = false,
     .has_texture_arrays = false,
     .runs_on_es2 = true,
     .draws_horizon = false,
     .reads_meshopt = false,
     .needs_float_colours = true,
     .needs_whole_texture_blocks = true,
     .exports_resources = true,
     .frames = {.tuft_bytes = 80, .keeps_grey = true, .has_grass_cells = false}},
    // Godot 4
    {.has_physics = true,
     .reads_meshopt = false,
     .needs_whole_texture_blocks = true,
     .imports_linked_images = true,
     .exports_resources = true,
     .needs_data_resources = true,
     .frames = {.normal_bytes = 8,
                .tuft_bytes = 80,
                .model_instance_bytes = 48,
                .card_bytes = 64,
                .morph_bytes = {16, 32},
                .keeps_byte_normals = false,
                .keeps_grey = true,
                .has_byte_colours = true,
                .cascades = ShadowCascades::fitted_and_culled}},
    // Unity
    {.has_physics = true,
     .needs_meshopt_package = true,
     .frames = {.tuft_bytes = 96,
                .card_bytes = 152,
                .morph_bytes = {8, 12},
                .instances_a_call = 500,
                .cascade_ends = {{{1.0 / 3, 1}, {0.1, 0.3, 1}, {0.067, 0.2, 0.467, 1}}}}},
    // three.js, which uploads the tufts once as words and once as bytes
    {.hands_over_colliders = true,
     .has_meshopt_decoder = true,
     .reads_astc = true,
     .fetches_files = true,
     .frames =
         {.tuft_bytes = 24, .culls_by_sphere = true, .grass_fetched_within = 1.5, .cascades = ShadowCascades::spheres}},
}};

[[nodiscard]] inline const EngineTraits& traits_of(Engine engine) {
    return engine_traits.at(static_cast<std::size_t>(engine));
}

[[nodiscard]] bool any_engine(const auto& engines, bool EngineTraits::*trait) {
    return std::ranges::any_of(engines, [&](Engine engine) { return traits_of(engine).*trait; });
}

[[nodiscard]] bool every_engine(const auto& engines, bool EngineTraits::*trait) {
    return std::ranges::all_of(engines, [&](Engine engine) { return traits_of(engine).*trait; });
}

} // namespace terrabake
