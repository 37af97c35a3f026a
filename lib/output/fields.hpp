#pragma once

// The fields of each struct that is hashed or kept. A field that is added to a struct and not here stops the compiler,
// so nothing can be left out of a key.

#include "gltf/encode.hpp"
#include "precision/measure.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them
#define TERRABAKE_FIELDS(Type, ...)                                                                                    \
    template <typename Archive>                                                                                        \
    void serialize(Archive& archive, Type& whole) {                                                                    \
        auto& [__VA_ARGS__] = whole;                                                                                   \
        archive(__VA_ARGS__);                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

namespace terrabake {

[[nodiscard]] std::string serialized(const auto&... values) {
    std::ostringstream stream;
    stream.exceptions(std::ios::badbit);
    cereal::BinaryOutputArchive{stream}(values...);
    return std::move(stream).str();
}

void deserialize(std::string bytes, auto&... values) {
    std::istringstream stream(std::move(bytes));
    cereal::BinaryInputArchive{stream}(values...);
}

TERRABAKE_FIELDS(HeightmapInfo, format, type, byte_order, tiles, columns, rows, size, values, heights, bits, step,
                 voids, holes, smoothed, warnings, crs, crs_name, origin, whole_samples, world_origin)
TERRABAKE_FIELDS(Box, min, max)
TERRABAKE_FIELDS(Interval, low, high)
TERRABAKE_FIELDS(SampleSpan, first, last)
TERRABAKE_FIELDS(SampleWindow, columns, rows)
TERRABAKE_FIELDS(Inset, left, top, right, bottom)
TERRABAKE_FIELDS(Image8, width, height, channels, values, inset)
TERRABAKE_FIELDS(Stream, name, component, width, count, offset, size, filter)
TERRABAKE_FIELDS(GroundCounts, vertices, triangles)
TERRABAKE_FIELDS(EncodedChunk, name, origin, bounds, attributes, instances, indices, encoding, bytes, ground)
TERRABAKE_FIELDS(VerticalError, max, under_mask, squares, samples, over_bound)
TERRABAKE_FIELDS(StorageReport, error, position, seam, splat, detail)
TERRABAKE_FIELDS(TileFigures, checksum, steep)
TERRABAKE_FIELDS(Rim, origin, sides)
TERRABAKE_FIELDS(ChunkFigures, triangles, vertices, float32, checksum, bounds, error, storage, unorm16, paints, rim,
                 tile)

TERRABAKE_FIELDS(MissedChunk, name, error)
TERRABAKE_FIELDS(PaintReport, bound, error)
TERRABAKE_FIELDS(LevelReport, bound, triangles, vertices, float32_vertices, rms, mask, weights, shade, float32, nearest,
                 truncated, missed)
TERRABAKE_FIELDS(MaterialReport, fetches, texture_bytes, shader_bytes, cliff_fetches, far_fetches, dropped, dropped_at)
TERRABAKE_FIELDS(CompressionReport, file, bytes, rms, most)
TERRABAKE_FIELDS(TileLevelReport, size, bound, error, tiles, triangles, float32_vertices, bytes)
TERRABAKE_FIELDS(FrameCost, draw_calls, triangles, gpu, download, fetched, shadow_calls, shadow_triangles)
TERRABAKE_FIELDS(FramePart, name, cost)
TERRABAKE_FIELDS(FrameCamera, eye, ahead)
TERRABAKE_FIELDS(EngineFrames, engine, costs, parts)
TERRABAKE_FIELDS(FrameReport, camera_height, view_distance, pixel_error, cameras, engines, shadow_distance, cascades)
TERRABAKE_FIELDS(ModelLevelReport, name, triangles, from, side_cover, top_cover, colour_error)
TERRABAKE_FIELDS(ScatterReport, name, instances, levels, distance)
TERRABAKE_FIELDS(WorkReport, meshed, written)
TERRABAKE_FIELDS(Report, chunks, splat_texels, detail_texels, levels, warnings, heightmap, material, work, liquids,
                 grass, compressed, tiles, frames, scatter)

} // namespace terrabake
