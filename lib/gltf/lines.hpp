#pragma once

#include "formats/obj.hpp"

namespace terrabake {

/// The pieces of all its lines, as its scene places them. Throws a bad-input error that names the cause.
[[nodiscard]] std::vector<Segment> read_gltf_segments(const std::filesystem::path& path);

} // namespace terrabake
