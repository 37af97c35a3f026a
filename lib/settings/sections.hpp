#pragma once

// The settings of each subject, which options.cpp puts in order.

#include "settings/option.hpp"
#include "settings/paths.hpp"
#include "settings/validate.hpp"

namespace terrabake {

void add_heightmap_options(const Section& add, HeightmapSettings& map);
void add_layer_options(const Section& add, LayerSettings& layer);
void add_material_options(const Section& add, BuildSettings& settings);
void add_shading_options(const Section& add, ShadingSettings& shading);
/// `if_empty` is the text of an empty list.
Option& add_layer_list(const Section& add, const About& about, std::vector<int>& layers, const char* if_empty);
void add_path_options(const Section& section, PathKind kind, PathSettings& path);
void add_scatter_options(const Section& add, ScatterSettings& scatter);
void add_landscape_options(std::vector<Option>& options, BuildSettings& all);

} // namespace terrabake
