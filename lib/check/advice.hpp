#pragma once

#include "manifest/manifest.hpp"
#include "precision/inspect.hpp"

namespace terrabake {

/// The setting that would bring a chunk's figure within its budget. `manifest` is null for anybody's glTF.
/// `liquid` is the material of a sheet of water or lava, and empty for the ground.
[[nodiscard]] std::string advice_for(Figure figure, const Inspection& chunk, Target target, double budget,
                                     const Manifest* manifest, const std::string& liquid);

/// Three digits, rounded up, so that the figure can be given as a budget.
[[nodiscard]] std::string rounded_up(double value);

} // namespace terrabake
