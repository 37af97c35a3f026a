#pragma once

// The commands that bake: build, on any number of terrains, and merge.

#include "bake/observer.hpp"
#include "settings/flags.hpp"

#include <span>

namespace terrabake {

/// Of one terrain.
struct BuildResult {
    std::filesystem::path input{};
    std::filesystem::path output{};
    int status = 0;
    std::string error{};
    Report report{};          ///< without levels if it failed before it was measured, or is a shard
    BuildSettings settings{}; ///< as far as they could be read; the defaults for a merge
};

/// Builds each input whatever becomes of the others, with an observer of its own. `take` gets each result as it comes.
std::vector<BuildResult> build_all(const std::vector<std::filesystem::path>& inputs, const Flags& flags,
                                   const std::function<Observer()>& observe,
                                   const std::function<void(const BuildResult&)>& take);

[[nodiscard]] BuildResult merge_all(const std::vector<std::filesystem::path>& shards, const Flags& flags,
                                    const Observer& observer);

/// All that those builds would read. What cannot be worked out now, as from a half-edited project file, is left out.
[[nodiscard]] std::vector<std::filesystem::path> watched_files(const std::vector<std::filesystem::path>& inputs,
                                                               const Flags& flags);

/// docs/commands.md describes it.
[[nodiscard]] std::string results_json(std::span<const BuildResult> results);

} // namespace terrabake
