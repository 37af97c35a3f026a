#pragma once

// The one step from version 1 of the manifest to today's. Nothing else knows what version 1 held.

#include "manifest/manifest.hpp"

namespace terrabake {

/// `manifest` has been read from `stored` by today's keys. Throws as that reading does.
void upgrade_version_1(const nlohmann::json& stored, Manifest& manifest);

/// Before version 4, a model had three meshes at fixed fractions of its distance, and no impostor.
void upgrade_scatter(Manifest& manifest);

} // namespace terrabake
