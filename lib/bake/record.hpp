#pragma once

// What is kept of a region, or of a tile above the regions: for the stages that follow, and for the next build.

#include "bake/dropped_weight.hpp"
#include "bake/reads.hpp"
#include "check/region.hpp"
#include "gltf/tile_file.hpp"
#include "heightmap/area.hpp"
#include "manifest/archive.hpp"
#include "manifest/manifest.hpp"
#include "output/cache.hpp"
#include "precision/level_figures.hpp"
#include "scatter/instance.hpp"

namespace terrabake {

/// A chunk at one level of detail, or a tile's ground.
struct CachedMesh {
    Digest key{};
    ChunkFigures figures{}; ///< without the rim, which the mesh gives
    EncodedChunk encoded{}; ///< without its bytes. Empty for a tile, whose file has all of it
    Digest blob{};          ///< of those bytes
};

/// Of a plain bake, a sheet of water or lava.
struct CachedSheet {
    EncodedChunk encoded{};
    Digest blob{};
};

/// A tile whose file is not written yet, since that needs its parent.
struct PendingTile {
    EncodedTile meshes{};
    Manifest::Tile entry{}; ///< without its bytes and its children, and with only its own bounds
    ArchiveFiles pages{};
};

struct BlockInstance {
    std::array<int, 2> block{};
    Instance instance{};
};

/// Of the samples in one chunk. The tiles above the regions take their keys from these.
struct ChunkDigests {
    Digest heights{};
    Digest liquid_levels{};
};

struct RegionRecord {
    Digest key{}; ///< of the plan, as far as it bears on the region
    ReadWindows reads{};
    Digest reads_digest{};
    Area habitat{}; ///< around all the ground that its grass and its models went by
    std::map<std::string, Digest> files{};
    std::vector<Digest> blobs{}; ///< that the files of the whole terrain take

    std::vector<CachedMesh> meshes{}; ///< by level, and then row by row
    std::map<Digest, int> uncapped_triangles{};
    std::vector<LevelFigures> lods{};
    std::vector<OuterRims> rims{}; ///< for each level of detail
    RegionCheck check{};           ///< empty without precision budgets

    std::vector<Manifest::Chunk> chunks{}; ///< those that have a mesh, row by row
    std::vector<Manifest::Tile> tiles{};   ///< under its own
    std::optional<PendingTile> own_tile{}; ///< unset without --hlod, or if it is all hole
    std::vector<Manifest::Sheet> sheet_entries{};
    std::vector<CachedSheet> sheets{}; ///< for each of those, without --hlod
    std::vector<Digest> tufts{};       ///< for each chunk the blob of its baked grass, if a file holds all the grass
    std::vector<std::vector<BlockInstance>> instances{}; ///< for each scattered model

    std::vector<Image8> map_parts{}; ///< for each of `TerrainMaps::baked`
    std::uint32_t shown_layers = 0;  ///< a bit for each that has weight here
    DroppedWeight dropped{};
    std::vector<ChunkDigests> chunk_digests{}; ///< row by row, with --hlod
};

struct BakedRegion {
    RegionRecord record{};
    ArchiveFiles files{}; ///< as they are in the output
    std::vector<Bytes> blobs{};
    int meshed = 0; ///< chunks and tiles, in this run
};

/// Of a tile above the regions.
struct UpperRecord {
    CachedMesh ground{};
    Digest sheets_key{};
    Digest pages_key{};
    PendingTile tile{};
    Digest children_key{};
    std::map<std::string, Digest> files{};      ///< that hold its children
    std::vector<std::int64_t> children_bytes{}; ///< of each one's file
};

/// Records are only ever read by the program that wrote them.
[[nodiscard]] Bytes record_bytes(const RegionRecord& record);
[[nodiscard]] Bytes record_bytes(const UpperRecord& record);
[[nodiscard]] Bytes record_bytes(const PendingTile& tile);
[[nodiscard]] Bytes record_bytes(const CachedMesh& mesh);
void read_record(const Bytes& bytes, RegionRecord& record);
void read_record(const Bytes& bytes, UpperRecord& record);
void read_record(const Bytes& bytes, PendingTile& tile);
void read_record(const Bytes& bytes, CachedMesh& mesh);

/// A record of an earlier build.
template <typename Record>
struct Earlier {
    Record record{};
    Bytes bytes{};
    Digest build{};
};

/// Those for the tile of this name that can still be read.
template <typename Record>
[[nodiscard]] std::vector<Earlier<Record>> earlier_records(const Reusable& reusable, const std::string& name) {
    std::vector<Earlier<Record>> found;
    for (auto [entry, end] = reusable.records.equal_range(name); entry != end; ++entry) {
        if (std::optional<Bytes> bytes = read_blob(reusable, entry->second.blob)) {
            found.push_back({{}, std::move(*bytes), entry->second.build});
            read_record(found.back().bytes, found.back().record);
        }
    }
    return found;
}

[[nodiscard]] inline Bytes copy_of(ByteView bytes) {
    return gathered(content_of(std::span(&bytes, 1)));
}

/// Unset if one of them is gone or changed.
[[nodiscard]] std::optional<ArchiveFiles> earlier_files(const Reusable& reusable,
                                                        const std::map<std::string, Digest>& files);

[[nodiscard]] std::map<std::string, Digest> digests_of(const ArchiveFiles& files);

[[nodiscard]] inline std::string region_name(ChunkId id) {
    return fmt::format("region_{}_{}", id.x, id.z);
}

} // namespace terrabake
