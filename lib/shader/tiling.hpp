#pragma once

// How the layers' textures lie on the ground: from above, in shifted copies, and on cliffs from the side.

#include "shader/shader.hpp"

namespace terrabake {

/// How the ground's meshes come by their UVs.
struct UvLayout {
    UvMapping mapping;
    Uv2 uv2 = Uv2::detail;
    bool islands = false;
    bool paged = false;             ///< every map is a page, which the splat UV runs over
    bool computes_splat_uv = false; ///< from the position, since the stored one is coarse
};

/// The vertex stage's code for a chunk's splat UV.
[[nodiscard]] std::string splat_uv_code(Shader& shader, const UvLayout& layout);

/// Where a shader of the ground is drawn. A tile tree's `near` ground fades into the look of its `far` ground, in which
/// each layer is even.
enum class GroundRange { all, near, far };

/// What one shader has declared so far, so that layers of one texture and one tile size share their fetches.
struct Tiling {
    UvLayout layout;
    bool stochastic = false;
    bool sides = false;
    GroundRange range = GroundRange::all;
    bool has_origin = false;
    std::map<double, std::string> suffixes{};                          ///< of the varyings, by tile size
    std::map<std::pair<const Texture*, double>, std::string> texels{}; ///< the variables, by texture and tile size
};

/// Declares the layers' UVs, and works out what all their fetches need.
[[nodiscard]] Tiling start_tiling(Shader& shader, std::span<const Layer> layers, const MaterialSettings& settings,
                                  const UvLayout& layout, GroundRange range);

/// The code for the UV of one projection from the side, `axis` or `diagonal`, at a place that is in repeats.
[[nodiscard]] std::string side_uv_code(const std::string& place, const char* side);

/// Of a fetch from above, with any stochastic shift.
[[nodiscard]] UvPath top_path(const Tiling& tiling, double tile_size_m, bool shifted);

/// The variable that holds the texel. On a cliff it is a blend of three, whose names end in `_top`, `_axis` and
/// `_diagonal`.
std::string add_texel(Shader& shader, Tiling& tiling, const Texture& texture, double tile_size_m);

/// A part of ground.glsl.
[[nodiscard]] std::string ground_part(std::string_view name, const Entry& texts = {});

} // namespace terrabake
