#pragma once

#include "section.hpp"
#include "terrabake/settings.hpp"

namespace terrabake::cli {

/// The options for layers, weights, shading and engines.
void add_look_options(CLI::App& build, BuildSettings& settings);

/// Once the arguments are parsed, each --layer with the options that belong to it.
[[nodiscard]] std::vector<LayerSettings> parsed_layers(const CLI::App& build);

} // namespace terrabake::cli
