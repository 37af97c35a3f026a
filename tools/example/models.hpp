#pragma once

#include "mesh/attributes.hpp"

#include <filesystem>

namespace terrabake::example {

/// A boulder, 2 m wide.
[[nodiscard]] ChunkMesh make_boulder();

/// A cottage, 9 m long, with its door towards +z.
[[nodiscard]] ChunkMesh make_cottage();

/// With its vertex colours on a white material.
void write_model(const std::filesystem::path& path, const ChunkMesh& mesh);

} // namespace terrabake::example
