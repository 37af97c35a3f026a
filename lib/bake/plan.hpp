#pragma once

#include "bake/chunk.hpp"
#include "bake/inputs.hpp"
#include "bake/maps.hpp"
#include "bake/models.hpp"
#include "bake/regions.hpp"
#include "scatter/scatter.hpp"
#include "scatter/spots.hpp"
#include "settings/engines.hpp"
#include "shader/shader.hpp"

namespace terrabake {

/// All that is settled before any region is baked. A whole build, a shard and a merge start from the same.
struct BuildPlan {
    BuildSettings settings; ///< resolved
    Inputs inputs;          ///< with the material complete
    ChunkGrid grid{};
    std::vector<TileLevel> tile_levels{}; ///< none without --hlod
    Regions regions{};
    MapPlan maps{};
    std::optional<GrassField> grass{};
    std::vector<Species> species{};
    Footprints footprints{};
    std::vector<PlannedModel> models{}; ///< for each of those
    std::vector<Look> liquids{};
    std::vector<ChunkGrid> liquid_grids{}; ///< for each of those, without --hlod
    std::vector<Shader> shaders{};
    OwnUvs uvs{};                     ///< of the terrain's shader
    std::vector<UvPath> side_paths{}; ///< the lookups that the cliffs' shader adds
    Meshing meshing{};
    Digest key{}; ///< of all this, but for the sources' contents and what differs from chunk to chunk
};

[[nodiscard]] BuildPlan make_plan(const BuildSettings& asked, Inputs inputs);

/// It holds no samples.
[[nodiscard]] inline const Heightfield& terrain_of(const BuildPlan& plan) {
    return plan.inputs.sources.heights.shape;
}

/// What the mesher reads for some chunks. A map that it does not go by is empty.
struct MeshWindows {
    Heightfield field;
    Image8 detail_mask{};
    std::array<Image8, 2> paints{}; ///< the weights and the shade, for vertex colours
};

/// Of the maps that vertex colours hold, enough for these samples.
[[nodiscard]] std::array<Image8, 2> read_paints(const BuildPlan& plan, const MapSource& weights, const MapSource& shade,
                                                const SampleWindow& samples);

[[nodiscard]] MeshWindows read_mesh_windows(const BuildPlan& plan, const Sources& sources, const TerrainMaps& maps,
                                            const SampleWindow& chunk_ids);

/// What is asked of a chunk's finest mesh. It refers to the plan and the windows.
[[nodiscard]] Reference reference_of(const BuildPlan& plan, const MeshWindows& windows);

/// How far under the shore a flood runs on, so that it still meets the coarsest level of detail.
[[nodiscard]] double shore_margin_m(const BuildSettings& settings);

/// Godot pads a texture to whole blocks before it compresses it, and leaves the UVs as they were.
[[nodiscard]] bool needs_whole_blocks(const BuildSettings& settings);

} // namespace terrabake
