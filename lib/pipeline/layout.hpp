#pragma once

// The names in an output folder, relative to it and with forward slashes.

#include "mesh/grid.hpp"
#include "terrabake/settings.hpp"

#include <string>
#include <vector>

namespace terrabake {

constexpr const char* manifest_file = "manifest.json";
constexpr const char* report_file = "report.json";
constexpr const char* layers_file = "textures/layers.png";
constexpr const char* splat_file = "textures/splat.png";
constexpr const char* gles_vertex_file = "shaders/gles/terrain.vert";
constexpr const char* gles_fragment_file = "shaders/gles/terrain.frag";

[[nodiscard]] std::string level_file(int level);
[[nodiscard]] std::string chunk_file(ChunkId id, int level);

/// Every file that a build writes, sorted.
[[nodiscard]] std::vector<std::string> output_files(const BuildSettings& settings, const ChunkGrid& grid);

} // namespace terrabake
