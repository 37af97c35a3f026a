#pragma once

#include "gltf/model.hpp"
#include "manifest/provenance.hpp"
#include "material/material.hpp"
#include "scatter/own_tuft.hpp"
#include "terrabake/info.hpp"

#include <map>
#include <optional>

namespace terrabake {

struct ScatterInputs {
    std::string name;
    Model model;
    std::optional<Image8> mask;
};

/// Everything that a build reads.
struct Inputs {
    Heightfield field;
    HeightmapInfo info;
    Material material;
    std::optional<Image8> detail_mask;
    std::map<std::string, Image8> liquid_masks; ///< by the liquid's name, like the next
    std::map<std::string, Image8> liquid_patterns;
    Provenance provenance;
    std::optional<TuftShape> tuft_shape; ///< if the artist gave a mesh or a texture
    std::optional<Image8> grass_texture;
    std::vector<ScatterInputs> scatter;
    std::optional<Heightfield> unsmoothed{}; ///< if the field is smoothed, and until the beds are planned
};

[[nodiscard]] std::vector<std::filesystem::path> input_files(const BuildSettings& settings);

[[nodiscard]] Inputs read_inputs(const BuildSettings& settings, const Flags& overrides);

} // namespace terrabake
