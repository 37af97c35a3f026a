#pragma once

// What a build has made, by the digest of what it was made from. The bytes themselves stay in the output, so a cache
// costs little room, and cannot disagree with the output unnoticed.

#include "base/digest.hpp"
#include "base/spool.hpp"
#include "gltf/encode.hpp"
#include "manifest/checksums.hpp"
#include "precision/measure.hpp"

#include <map>
#include <variant>

namespace terrabake {

/// Bytes within a file.
struct Piece {
    std::string file; ///< relative to the ledger when stored, and whole once read
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Digest digest{};
};

struct KeptChunk {
    EncodedChunk encoded; ///< without its bytes
    ChunkFigures figures; ///< without its rim, which its bytes give
    Piece piece{};
};

/// Of one chunk of water or lava.
using KeptSheets = std::vector<KeptChunk>;

/// Of one chunk of run-time grass.
struct KeptCover {
    std::vector<Double3> cells;
    Piece piece{}; ///< empty where none grows
};

/// There is one for each chunk, so records stay on the disk until they are asked for.
using Record = std::variant<KeptChunk, KeptSheets, KeptCover>;

struct RecordPlace {
    Digest key{};
    Extent extent;        ///< in a spool, while the ledger is being written
    std::size_t file = 0; ///< once it is read
};

struct RecordFile {
    std::filesystem::path path;
    std::uint64_t end = 0; ///< of the records. In a share, the pieces count from there
};

struct Ledger {
    Digest build{}; ///< of all the inputs and settings
    Report report{};
    std::map<std::string, Digest> files{};
    std::map<Digest, Piece> textures{};
    std::map<Digest, int> uncapped_triangles{};
    std::map<Digest, CompressionReport> compressions{};
    std::vector<RecordPlace> records{}; ///< by key, once read
    std::vector<RecordFile> record_files{};
};

[[nodiscard]] Bytes record_bytes(const Record& record);
[[nodiscard]] Record record_of(const Bytes& bytes);

/// From a ledger that was read.
[[nodiscard]] std::optional<Record> recall(const Ledger& ledger, const Digest& key);

/// Adds the records, the textures and the trials of another that was read. They are recalled before its own.
void take_over(Ledger& ledger, Ledger other);

/// Unset if the bytes are gone or changed.
[[nodiscard]] std::optional<Bytes> fetch(const Piece& piece);

/// The spool has its records, and must outlive the result.
[[nodiscard]] Content ledger_content(Ledger ledger, Spool& spool);

/// Empty if the file is missing, damaged, or another program's.
[[nodiscard]] Ledger read_ledger(const std::filesystem::path& path);

[[nodiscard]] Checksums checksums_in(const Ledger& ledger);

/// Some of a terrain's chunks. Their bytes follow it in its file.
struct Share {
    int number = 0; ///< from 1
    int count = 0;
    Ledger ledger{};
    /// Packed, and only in the first, so that a merge needs nothing but the shares.
    std::string inputs{};
};

[[nodiscard]] Bytes share_bytes(Share share, Spool& spool);

/// Throws a bad-input error that names the cause.
[[nodiscard]] Share read_share(const std::filesystem::path& path);

} // namespace terrabake
