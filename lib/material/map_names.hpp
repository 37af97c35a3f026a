#pragma once

// What the name of a file in a texture set says that it holds.

#include "terrabake/look.hpp"

namespace terrabake {

enum class SetImage { colour, normal, roughness, height };

/// Of a file as that kind of map: the surer its name, the lower. Unset if it is none.
[[nodiscard]] std::optional<int> rank_by_name(const std::filesystem::path& file, SetImage kind);

/// `automatic` if the name does not say.
[[nodiscard]] NormalConvention convention_by_name(const std::filesystem::path& file);

/// Whether it holds occlusion, roughness and metalness in R, G and B.
[[nodiscard]] bool has_roughness_in_green(const std::filesystem::path& file);

/// Whether it holds the opposite of roughness.
[[nodiscard]] bool is_gloss_map(const std::filesystem::path& file);

} // namespace terrabake
