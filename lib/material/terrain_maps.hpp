#pragma once

// The maps that are worked out from the terrain and span it, with their outer texel centres on its rim. Each is a
// source that computes the window that it is asked for, from the windows of other sources.

#include "base/raster_source.hpp"
#include "heightmap/area.hpp"
#include "material/base_colour.hpp"
#include "material/shrink.hpp"
#include "shaping/works.hpp"

namespace terrabake {

/// A texture that spans the terrain.
struct TerrainTexture {
    std::string name;
    MapSource map;
};

/// What the maps are made from. A source that was not given is empty.
struct MapInputs {
    const MaterialSettings& settings;
    const ShadingSettings& shading;
    const Material& material; ///< with its layers, its gradient and its range of heights
    HeightSource heights;
    MapSource painted_weights;
    MapSource colour_map;
    SideLimit limit;
    bool may_page = false;
    RasterSource<float> shore_m{};
    const Works* works = nullptr; ///< which must outlive the maps
};

/// A channel for each layer, adding up to 255: what was painted, with the rules and then the works over it. Empty
/// without layers.
[[nodiscard]] MapSource weights_map(const MapInputs& inputs);

/// Empty unless the light is baked.
[[nodiscard]] MapSource shade_map(const MapInputs& inputs);

/// The weights four to a texture, but for a fifth layer, which takes what the others leave.
[[nodiscard]] std::vector<TerrainTexture> splat_maps(const MapSource& weights);

/// With a texel for each sample.
[[nodiscard]] MapSource normals_map(const HeightSource& heights);

/// Those of --bake that follow from the heights alone.
[[nodiscard]] std::vector<TerrainTexture> relief_maps(const MapInputs& inputs);

/// The ground's colour before any light, with this many texels. The recipe must outlive it.
[[nodiscard]] MapSource base_colour_map(const MapInputs& inputs, const MapSource& weights, const ColourRecipe& recipe,
                                        std::array<int, 2> sides);

} // namespace terrabake
