#pragma once

// Whether an output folder is whole, and still what its project asks for. The meshes are for the judge.

#include "heightmap/read.hpp"
#include "manifest/manifest.hpp"
#include "terrabake/check.hpp"

namespace terrabake {

/// `subject` is a file, or the terrain.
void add_stale(CheckReport& report, const std::string& subject, const std::string& cause,
               const std::string& advice = "build again");

/// Adds a failure for each listed file that is not as the build wrote it. A shader or script that may be edited gets a
/// warning instead.
void check_files(const std::filesystem::path& folder, const Manifest& manifest, bool allow_edited, CheckReport& report);

/// Adds a failure if the heightmap or its sidecars now state another place, or another size where the build took
/// theirs.
void check_georeferencing(const Heightmap& now, const Manifest& manifest, CheckReport& report);

/// The project's settings under the flags that the build had over it.
[[nodiscard]] BuildSettings settings_as_built(const std::filesystem::path& project, const Provenance& provenance);

/// Adds a failure for each of those settings that the build had otherwise, and for each input that has changed or gone.
void check_provenance(const BuildSettings& settings, const Heightmap& heightmap, const Provenance& provenance,
                      CheckReport& report);

} // namespace terrabake
