#pragma once

// Which generated files have changed. Those are copied before a build replaces or removes them.

#include "manifest/manifest.hpp"

#include <set>

namespace terrabake {

/// `as_written` allows for line ends, and for what Godot's import adds. `unknown` is for a manifest that does not say.
enum class FileState { as_written, changed, unknown };

/// Of one of the files that the manifest lists. Its listing is enough.
[[nodiscard]] FileState state_of(const std::filesystem::path& folder, const std::string& name, const Manifest& listing);

/// What the build wrote into one of Godot's .import files. Empty if the manifest does not say.
[[nodiscard]] std::string written_sidecar(const std::string& name, const Manifest& listing);

/// Copies each of the folder's `owned` files that is neither as the listing says nor as it is in the draft, and
/// returns the warnings that name the copies.
[[nodiscard]] std::vector<std::string> keep_edits(const std::filesystem::path& folder,
                                                  const std::filesystem::path& draft,
                                                  const std::set<std::filesystem::path>& owned,
                                                  const Manifest& listing);

/// Refuses a depfile or a check's result that would take the place of an input, or of a file of the output.
void refuse_replacing(const char* flag, const std::filesystem::path& file,
                      const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output);

} // namespace terrabake
