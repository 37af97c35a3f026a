#pragma once

// Measures finished meshes with none of the library's arithmetic, so that it can vouch for the library.

#include "mesh/attributes.hpp"

#include <span>

namespace terrabake::support {

struct HeightAudit {
    std::vector<double> errors_m; ///< mesh less sample, row by row; not a number where no triangle covers the sample
    std::int64_t uncovered_samples = 0;
    double max_error_m = 0;
    double rms_error_m = 0;
    double overshoot_m = 0; ///< the furthest that a vertex is above or below all four samples of its cell
};

/// Needs only positions and indices, which may wind either way. A vertex at one of `corners_m` has no
/// overshoot: the shaped ground has a corner there, which no sample holds.
[[nodiscard]] HeightAudit audit_heights(const Heightfield& field, std::span<const ChunkMesh> chunks,
                                        std::span<const Double3> corners_m = {});

struct MeshAudit {
    std::int64_t triangles = 0;
    std::int64_t vertices = 0;
    std::int64_t unsound_triangles = 0; ///< facing down, or without area
    std::int64_t unpaired_edges = 0;    ///< inside the terrain, without exactly one triangle on each side
    std::int64_t slivers = 0;
    std::int64_t float32_vertices = 0;
    double area_m2 = 0;
    double normal_step = 0; ///< between copies of one vertex
    double gap_float32_m = 0;
    double gap_nearest_m = 0;
    double gap_truncated_m = 0;
};

[[nodiscard]] MeshAudit audit_mesh(std::span<const ChunkMesh> chunks);

/// To eleven significant bits, ties to even.
[[nodiscard]] float half_nearest(float value);

/// To eleven significant bits, towards zero, with nothing below 2^-14.
[[nodiscard]] float half_truncated(float value);

} // namespace terrabake::support
