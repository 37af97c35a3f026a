#pragma once

#include "manifest/provenance.hpp"
#include "material/material.hpp"
#include "model/source.hpp"
#include "scatter/footprints.hpp"
#include "scatter/own_tuft.hpp"
#include "shaping/works.hpp"
#include "terrabake/info.hpp"

#include <map>
#include <optional>

namespace terrabake {

struct ScatterInputs {
    std::string name;
    ModelSource model;
    std::vector<Place> places{};
};

/// All that spans the terrain. A source that was not given has no `read`. Maps have sizes of their own, and their outer
/// texel centres lie on the terrain's rim.
struct Sources {
    HeightSource heights;             ///< with the holes cut, and the beds and the works shaped
    Windowed<Image8> painted_weights; ///< a channel for each layer, adding up to 255; before any rule
    Windowed<Image8> detail_mask;
    Windowed<Image8> colour_map;                          ///< RGB, or RGBA with the colour times the alpha
    std::vector<Windowed<Image8>> scatter_masks;          ///< one for each of `Inputs::scatter`
    std::vector<Windowed<Raster<float>>> liquid_levels_m; ///< one for each liquid of `looks_of`, over each sample
    Windowed<Raster<float>> shore_m;                      ///< from each sample to water, if a rule asks
    Windowed<Image8> grass_mask;
};

/// Everything that a build reads. All but the sources is small.
struct Inputs {
    Sources sources;
    HeightmapInfo info;
    Material material; ///< its layers, their textures, its hook and `heights_m`, which is the shaped ground's
    bool has_holes = false;
    Bytes beds;                                    ///< the content of `beds_file`, or empty if the ground is not shaped
    std::map<std::string, Image8> liquid_patterns; ///< by the liquid's name
    Provenance provenance;
    std::optional<TuftShape> tuft_shape; ///< if the artist gave a mesh or a texture
    std::optional<Image8> grass_texture;
    std::vector<ScatterInputs> scatter;
    std::map<std::string, Image8> road_textures; ///< by their material's name
    Works works;
    Heightfield surround; ///< see edge/land.hpp; empty if there is none
};

/// In pixels. Many phones take no more than 4096.
[[nodiscard]] inline int longest_model_texture(const BuildSettings& settings) {
    return std::min(settings.textures.max_side.value_or(4096), 4096);
}

[[nodiscard]] std::vector<std::filesystem::path> input_files(const BuildSettings& settings);

[[nodiscard]] Inputs read_inputs(const BuildSettings& settings, const Flags& overrides);

} // namespace terrabake
