#pragma once

// The borders, and then the chunks of each level. It meshes only what an earlier run has not.

#include "bake/observer.hpp"
#include "bake/plan.hpp"
#include "output/ledger.hpp"

namespace terrabake {

struct FinishedChunk {
    Digest key{};
    KeptChunk kept; ///< its piece has no file or offset yet
    Bytes bytes;
    bool meshed = false;
};

/// Unset if its bytes are gone.
[[nodiscard]] std::optional<FinishedChunk> as_kept(const Digest& key, KeptChunk kept);

[[nodiscard]] FinishedChunk finished(const Digest& key, BakedChunk baked, const Meshing& meshing);

struct MeshingJob {
    std::function<bool(const ChunkGrid&, ChunkId)> wanted;
    /// Called from any thread. Under --hlod, the level is the tree's, and the index is into that level's grid.
    std::function<void(int level, int index, FinishedChunk)> take_chunk;
    std::function<void(int level, const Reference&)> end_level; ///< not for the tiles above the chunks
};

/// Under a cap, planning the borders takes a trial mesh of each chunk, whose size is noted in `later`.
void mesh_levels(const BuildPlan& plan, const MeshingJob& job, const Ledger& earlier, Ledger& later,
                 const Observer& observer);

} // namespace terrabake
