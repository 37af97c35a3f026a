#pragma once

// The data folder of a Terrain3D terrain, as a heightmap, a splat map and a colour map. Each covers the rectangle
// around all its regions. All throw a bad-input error that names the region at fault.

#include "base/digest.hpp"
#include "formats/terrain3d/regions.hpp"
#include "heightmap/samples.hpp"

namespace terrabake {

/// Where a region is missing, they have no height and are not covered.
[[nodiscard]] Samples read_terrain3d_samples(const HeightmapSettings& settings);

/// With a channel for each layer, which is the texture of that id. Automatic ground is weighed as its material says.
[[nodiscard]] Windowed<Image8> read_terrain3d_weights(const std::filesystem::path& folder, const TerrainPlace& terrain,
                                                      int layers, std::vector<std::string>& warnings);

/// RGB.
[[nodiscard]] Windowed<Image8> read_terrain3d_colours(const std::filesystem::path& folder, const TerrainPlace& terrain);

/// Those of all meshes. Their places are in the world.
[[nodiscard]] std::vector<Terrain3dInstance> read_terrain3d_instances(const std::filesystem::path& folder);

/// Its regions, the files that set it up, and the folder itself, whose date changes when a region is added.
[[nodiscard]] std::vector<std::filesystem::path> terrain3d_files(const std::filesystem::path& folder);

/// Of its regions, and of those settings of its scene and material that a bake goes by.
[[nodiscard]] Digest terrain3d_digest(const std::filesystem::path& folder);

} // namespace terrabake
