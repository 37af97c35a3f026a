#pragma once

// Binary STL as hmm writes it: x counts columns, y counts rows from the last, and z is the height in metres.

#include "mesh/attributes.hpp"

#include <filesystem>

namespace terrabake::bench {

/// Three corners for each triangle.
void write_stl(const std::filesystem::path& path, const std::vector<Float3>& corners);

/// With x in columns and z in rows, which float32 holds exactly.
[[nodiscard]] ChunkMesh read_stl(const std::filesystem::path& path, int rows);

} // namespace terrabake::bench
