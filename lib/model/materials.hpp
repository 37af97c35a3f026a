#pragma once

#include "model/gltf_material.hpp"

namespace terrabake {

struct NamedMaterial {
    std::string name;
    GltfMaterial stated;
};

/// Gives a model its materials and textures. Its parts name one of `stated` before, and one of the model's own after:
/// equal ones are joined, and the parts of one that cannot show are dropped. Throws a bad-input error for an image that
/// is missing or broken.
void add_materials(ModelSource& model, std::span<const NamedMaterial> stated, const GltfFile& file,
                   const std::filesystem::path& path, int longest_side);

} // namespace terrabake
