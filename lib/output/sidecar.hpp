#pragma once

// Godot's .import files. An import rewrites each with the asset's uid, the files that it made, and every setting that
// the build left out, so they are compared setting by setting.

#include <string>

namespace terrabake {

/// Whether `found` still imports its asset as `written` says, and has no other setting that would change the data.
[[nodiscard]] bool imports_as_written(const std::string& found, const std::string& written);

[[nodiscard]] bool has_been_imported(const std::string& sidecar);

/// `written`, with the uid of `found`, by which scenes name the asset, and those of its settings that do no harm and
/// that `earlier` did not set. What the import made is left out, so that Godot imports the asset again.
[[nodiscard]] std::string renewed_sidecar(const std::string& found, const std::string& earlier,
                                          const std::string& written);

} // namespace terrabake
