#pragma once

// One build, spread over many runs.

#include "bake/observer.hpp"
#include "settings/flags.hpp"

namespace terrabake {

struct Shard {
    int number = 1; ///< from 1 to `count`
    int count = 1;
};

/// Within the settings' output folder.
[[nodiscard]] std::filesystem::path share_file(const BuildSettings& settings, Shard shard);

/// Meshes one chunk in `count`, at all levels, into the share's file. Throws `Error`.
WorkReport build_share(const BuildSettings& settings, Shard shard, const Observer& observer,
                       const Flags& overrides = {});

struct MergeSettings {
    std::vector<std::filesystem::path> shares; ///< files, or folders that hold them
    std::filesystem::path output_dir;
    std::optional<int> threads;
};

/// Writes what one build would have. Throws `Error`.
Report merge(const MergeSettings& merging, const Observer& observer);

} // namespace terrabake
