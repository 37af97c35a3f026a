#include "bake/record.hpp"

#include "base/deflate.hpp"
#include "output/fields.hpp"

namespace terrabake {

TERRABAKE_FIELDS(ChunkId, x, z)
TERRABAKE_FIELDS(Instance, x, z, y, scale, turn, up_x, up_z, last, widens_from, slope_x, slope_z)
TERRABAKE_FIELDS(Manifest::Mesh, file, triangles, vertices, errors, checksum, switch_distance)
TERRABAKE_FIELDS(Manifest::Tufts, file, offset, count, crc, cells)

// By hand, since clang 14 takes an optional of a nested struct for one that cannot be made in place.
template <typename Archive>
void serialize(Archive& archive, Manifest::Chunk& chunk) {
    auto& [name, id, origin, bounds, levels, grass, material] = chunk;
    bool has_grass = grass.has_value();
    Manifest::Tufts tufts = grass.value_or(Manifest::Tufts());
    archive(name, id, origin, bounds, levels, has_grass, tufts, material);
    if (has_grass && !grass) {
        grass = std::move(tufts);
    }
}

TERRABAKE_FIELDS(Manifest::TileSheet, material, triangles, vertices, bounds)
TERRABAKE_FIELDS(Manifest::Tile, name, level, id, file, bytes, bounds, triangles, vertices, float32, error, geometric,
                 checksum, material, maps, map_pixels, children, sheets)
TERRABAKE_FIELDS(Manifest::Sheet, name, material, file, origin, bounds, triangles, checksum)
TERRABAKE_FIELDS(EncodedSheet, material, mesh)
TERRABAKE_FIELDS(EncodedTile, ground, sheets)
TERRABAKE_FIELDS(LevelFigures, report, squares, samples)
TERRABAKE_FIELDS(Failure, figure, chunk, level, at, value, budget, message, advice)
TERRABAKE_FIELDS(MeshRim, name, liquid, lod, origin, width, positions, edges)
TERRABAKE_FIELDS(RegionCheck, failures, rims)
TERRABAKE_FIELDS(CachedMesh, key, figures, encoded, blob)
TERRABAKE_FIELDS(CachedSheet, encoded, blob)
TERRABAKE_FIELDS(PendingTile, meshes, entry, pages)
TERRABAKE_FIELDS(BlockInstance, block, instance)
TERRABAKE_FIELDS(ChunkDigests, heights, liquid_levels)
TERRABAKE_FIELDS(Area, x, z)
TERRABAKE_FIELDS(DroppedWeight, fraction, at)
TERRABAKE_FIELDS(RegionRecord, key, reads, reads_digest, habitat, files, blobs, meshes, uncapped, lods, rims, check,
                 chunks, tiles, own_tile, sheet_entries, sheets, tufts, instances, map_parts, shown_layers, dropped,
                 chunk_digests)
TERRABAKE_FIELDS(UpperRecord, ground, sheets_key, pages_key, tile, children_key, files, children_bytes)

namespace {

/// Of a record that goes into the cache: its size, and then its zlib stream.
Bytes stored_record(const auto& record) {
    const std::string plain = serialized(record);
    const std::string stored = serialized(std::uint64_t{plain.size()}, deflated(bytes_of(plain), 1));
    return {stored.begin(), stored.end()};
}

void read_stored_record(const Bytes& bytes, auto& record) {
    std::uint64_t size = 0;
    Bytes stream;
    deserialize({bytes.begin(), bytes.end()}, size, stream);
    const Bytes plain = inflated(bytes_of(stream), size).value();
    deserialize({plain.begin(), plain.end()}, record);
}

Bytes plain_record(const auto& record) {
    const std::string plain = serialized(record);
    return {plain.begin(), plain.end()};
}

} // namespace

Bytes record_bytes(const RegionRecord& record) {
    return stored_record(record);
}

Bytes record_bytes(const UpperRecord& record) {
    return stored_record(record);
}

Bytes record_bytes(const PendingTile& tile) {
    return plain_record(tile);
}

Bytes record_bytes(const CachedMesh& mesh) {
    return plain_record(mesh);
}

void read_record(const Bytes& bytes, RegionRecord& record) {
    read_stored_record(bytes, record);
}

void read_record(const Bytes& bytes, UpperRecord& record) {
    read_stored_record(bytes, record);
}

void read_record(const Bytes& bytes, PendingTile& tile) {
    deserialize({bytes.begin(), bytes.end()}, tile);
}

void read_record(const Bytes& bytes, CachedMesh& mesh) {
    deserialize({bytes.begin(), bytes.end()}, mesh);
}

std::optional<ArchiveFiles> earlier_files(const Reusable& reusable, const std::map<std::string, Digest>& files) {
    ArchiveFiles found;
    for (const auto& [name, digest] : files) {
        std::optional<Bytes> bytes = read_blob(reusable, digest);
        if (!bytes) {
            return std::nullopt;
        }
        found[name] = std::move(*bytes);
    }
    return found;
}

std::map<std::string, Digest> digests_of(const ArchiveFiles& files) {
    std::map<std::string, Digest> digests;
    for (const auto& [name, bytes] : files) {
        digests[name] = digest_of(bytes_of(bytes));
    }
    return digests;
}

} // namespace terrabake
