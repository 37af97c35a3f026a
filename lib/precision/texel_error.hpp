#pragma once

// How far from the right texel a pixel can sample: the stored attribute, the varying, and the shader's arithmetic.

#include "mesh/uv_limit.hpp"
#include "precision/device.hpp"

namespace terrabake {

/// The UV set that the vertex shader works out from the position, and that no engine therefore stores.
constexpr int computed_set = 2;

/// One texture, looked up at `uv * scale + offset` in the fragment shader.
struct UvPath {
    bool is_layer = false; ///< or else the splat map
    int set = 0;
    std::array<int, 2> texels{};
    Double2 scale{1, 1};
    Double2 offset{};
};

/// The size that errors are stated for where there is no texture.
constexpr std::array nominal_texels{512, 512};

/// Those of terrabake's own shader.
[[nodiscard]] inline std::vector<UvPath> own_uv_paths(Uv2 uv2, std::array<int, 2> splat_texels,
                                                      std::array<int, 2> layer_texels) {
    return {{false, 0, splat_texels}, {true, uv2 == Uv2::detail ? 1 : computed_set, layer_texels}};
}

struct VertexPeak {
    double value = 0;
    std::uint32_t vertex = 0;
};

/// An upper bound along either axis, for the splat map and for the layers. A path whose set is empty counts for
/// nothing.
[[nodiscard]] std::array<VertexPeak, 2> texel_errors(std::array<std::span<const Float2>, 3> sets,
                                                     std::span<const std::uint32_t> indices,
                                                     std::span<const UvPath> paths, const Device& device);

/// How large UV2 may get on this target, for an error of that share of the texture.
[[nodiscard]] UvReach uv_reach(Target target, double error_repeats);

/// Whether a splat UV from 0 to 1 could be further off than this share of the texture, and a centred one does better.
[[nodiscard]] bool splat_needs_centring(Target target, double error_share);

} // namespace terrabake
