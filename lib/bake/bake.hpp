#pragma once

// A build after its regions: what it goes by, and what it fills in.

#include "bake/map_parts.hpp"
#include "bake/observer.hpp"
#include "bake/plan.hpp"
#include "bake/record.hpp"
#include "output/draft.hpp"

namespace terrabake {

/// A tile that waits in the spool for its parent.
struct SpooledTile {
    Extent record;
    Digest digest{};
};

/// By the x and z of their block.

/// What the regions leave to the stages after them, beside their entries in the manifest.
struct Gathered {
    std::vector<std::pair<std::string, MapParts>> maps{}; ///< by name, in the order of `TerrainMaps::baked`
    std::uint32_t shown_layers = 0;
    std::vector<Failure> failures{};

    // With --hlod.
    std::vector<ChunkDigests> chunk_digests{}; ///< for each chunk
    std::map<int, SpooledTile> region_tiles{}; ///< by their index in their level's grid
    std::vector<Manifest::Tile> tiles{};       ///< those that have a file, in no order

    // Without it.
    std::vector<std::vector<Extent>> chunk_meshes{}; ///< for each level of detail and chunk, its spooled `CachedMesh`
    std::vector<CachedSheet> sheets{};               ///< for each of the manifest's

    std::map<int, Digest> tufts{};          ///< by the chunk's index, if a file holds all the baked grass
    std::vector<ScatterBlocks> instances{}; ///< for each model
};

struct Bake {
    const BuildPlan& plan;
    const Observer& observer;
    Draft& draft;
    Manifest manifest;
    Report report;
    Gathered gathered{};
};

/// Makes room in `gathered`, before any region is baked.
void start_gathering(Bake& bake);

/// What the meshes of the tiles above the regions need of one: its chunks' digests, and its parts of the maps. From any
/// thread.
void gather_for_upper_tiles(Bake& bake, ChunkId id, const RegionRecord& record);

/// Reads the rest of the regions' records in order into the manifest, the report and `gathered`, and measures the seams
/// between them. Throws if a bound is missed.
void gather_regions(Bake& bake);

} // namespace terrabake
