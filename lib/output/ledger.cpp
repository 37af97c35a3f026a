#include "output/ledger.hpp"

#include "base/fail.hpp"
#include "output/fields.hpp"

#include <cereal/types/variant.hpp>

#include <fstream>

namespace terrabake {

TERRABAKE_FIELDS(Piece, file, offset, size, digest)
TERRABAKE_FIELDS(KeptChunk, encoded, figures, piece)
TERRABAKE_FIELDS(KeptCover, cells, piece)
TERRABAKE_FIELDS(Share, number, count, ledger, source)

template <typename Archive>
void serialize(Archive& archive, RecordPlace& place) {
    archive(place.key, place.extent.size);
}

template <typename Archive>
void serialize(Archive& archive, Ledger& ledger) {
    auto& [build, report, files, textures, uncapped_triangles, compressions, records, record_files] = ledger;
    archive(build, report, files, textures, uncapped_triangles, compressions, records);
}

namespace {

using Magic = std::array<char, 24>;

constexpr Magic ledger_magic{"terrabake cache 1\n"};
constexpr Magic share_magic{"terrabake share 1\n"};

/// Only the program that wrote the rest can read it. That is a body, and then the records.
struct Header {
    Magic magic{};
    Digest program{};
    std::uint64_t size = 0; ///< of the body, like the digest
    Digest digest{};
};

/// `ledger` is `whole`, or a part of it.
Content sealed(const Magic& magic, const auto& whole, Ledger& ledger, Spool& spool) {
    std::ranges::stable_sort(ledger.records, {}, &RecordPlace::key);
    const Content records = [places = std::make_shared<std::vector<RecordPlace>>(ledger.records),
                             &spool](const Sink& sink) {
        for (const RecordPlace& place : *places) {
            sink(bytes_of(spool.read(place.extent)));
        }
    };
    const auto body = std::make_shared<std::string>(serialized(whole, digest_of(records)));
    const Header header{magic, program_digest(), body->size(), digest_of(bytes_of(*body))};
    return [=](const Sink& sink) {
        sink(bytes_of(std::span(&header, 1)));
        sink(bytes_of(*body));
        records(sink);
    };
}

/// Short of `extent` if the file is.
Bytes read_extent(std::ifstream& file, Extent extent) {
    Bytes bytes(extent.size);
    file.seekg(static_cast<std::streamoff>(extent.offset))
        .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
    bytes.resize(file.gcount());
    return bytes;
}

Header ledger_header(const std::filesystem::path& path) {
    std::array<char, sizeof(Header)> bytes{};
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored)) {
        std::ifstream(path, std::ios::binary).read(bytes.data(), bytes.size());
    }
    return std::bit_cast<Header>(bytes);
}

/// Whether the file is whole. `ledger` is `whole`, or a part of it.
bool unseal(const std::filesystem::path& path, const Header& header, auto& whole, Ledger& ledger) {
    const std::optional<Bytes> body = fetch({path.string(), sizeof(Header), header.size, header.digest});
    if (!body) {
        return false;
    }
    Digest records_digest{};
    deserialize({body->begin(), body->end()}, whole, records_digest);
    const std::uint64_t start = sizeof(Header) + header.size;
    std::uint64_t end = start;
    for (RecordPlace& place : ledger.records) {
        place.extent.offset = std::exchange(end, end + place.extent.size);
    }
    ledger.record_files = {{path, end}};
    std::ifstream file(path, std::ios::binary);
    return records_digest == digest_of([&](const Sink& sink) {
               constexpr std::uint64_t block = 1U << 16U;
               for (std::uint64_t offset = start; offset < end; offset += block) {
                   sink(bytes_of(read_extent(file, {offset, std::min(block, end - offset)})));
               }
           });
}

void locate(Piece& piece, const RecordFile& file) {
    piece.offset += piece.file.empty() ? file.end : 0;
    piece.file = (piece.file.empty() ? file.path : file.path.parent_path() / piece.file).string();
}

} // namespace

std::optional<Bytes> fetch(const Piece& piece) {
    std::error_code error;
    if (const std::uintmax_t size = std::filesystem::file_size(piece.file, error);
        error || piece.offset > size || piece.size > size - piece.offset) {
        return std::nullopt;
    }
    std::ifstream file(piece.file, std::ios::binary);
    Bytes bytes = read_extent(file, {piece.offset, piece.size});
    return digest_of(bytes_of(bytes)) == piece.digest ? std::optional(std::move(bytes)) : std::nullopt;
}

Bytes record_bytes(const Record& record) {
    const std::string text = serialized(record);
    return {text.begin(), text.end()};
}

Record record_of(const Bytes& bytes) {
    Record record;
    deserialize({bytes.begin(), bytes.end()}, record);
    return record;
}

std::optional<Record> recall(const Ledger& ledger, const Digest& key) {
    const auto place = std::ranges::lower_bound(ledger.records, key, {}, &RecordPlace::key);
    if (place == ledger.records.end() || place->key != key) {
        return std::nullopt;
    }
    const RecordFile& source = ledger.record_files[place->file];
    std::ifstream file(source.path, std::ios::binary);
    const Bytes bytes = read_extent(file, place->extent);
    if (bytes.size() != place->extent.size) {
        return std::nullopt;
    }
    Record record = record_of(bytes);
    if (auto* sheets = std::get_if<KeptSheets>(&record)) {
        std::ranges::for_each(*sheets, [&](KeptChunk& sheet) { locate(sheet.piece, source); });
    } else {
        auto* chunk = std::get_if<KeptChunk>(&record);
        locate(chunk != nullptr ? chunk->piece : std::get<KeptCover>(record).piece, source);
    }
    return record;
}

void take_over(Ledger& ledger, Ledger other) {
    for (RecordPlace& place : other.records) {
        place.file += ledger.record_files.size();
    }
    ledger.records.insert(ledger.records.begin(), other.records.begin(), other.records.end());
    std::ranges::inplace_merge(ledger.records, ledger.records.begin() + std::ssize(other.records), {},
                               &RecordPlace::key);
    ledger.record_files.insert(ledger.record_files.end(), other.record_files.begin(), other.record_files.end());
    ledger.uncapped_triangles.merge(other.uncapped_triangles);
    ledger.compressions.merge(other.compressions);
    other.textures.merge(ledger.textures);
    ledger.textures = std::move(other.textures);
}

Content ledger_content(Ledger ledger, Spool& spool) {
    return sealed(ledger_magic, ledger, ledger, spool);
}

Ledger read_ledger(const std::filesystem::path& path) {
    const Header header = ledger_header(path);
    Ledger ledger;
    if (header.magic != ledger_magic || header.program != program_digest() || !unseal(path, header, ledger, ledger)) {
        return {};
    }
    for (auto& [key, piece] : ledger.textures) {
        locate(piece, ledger.record_files[0]);
    }
    return ledger;
}

Checksums checksums_in(const Ledger& ledger) {
    Checksums checksums;
    for (const auto& [name, digest] : ledger.files) {
        checksums[name] = checksum_text(digest);
    }
    return checksums;
}

Bytes share_bytes(Share share, Spool& spool) {
    return gathered(sealed(share_magic, share, share.ledger, spool));
}

Share read_share(const std::filesystem::path& path) {
    std::ignore = open_input(path);
    const Header header = ledger_header(path);
    if (header.magic != share_magic) {
        bad_input("{} is no share; name what build --shard wrote", path.string());
    }
    if (header.program != program_digest()) {
        bad_input("{} is from another version of terrabake; build and merge with one version", path.string());
    }
    Share share;
    if (!unseal(path, header, share, share.ledger)) {
        bad_input("{} is damaged or truncated; build or copy it again", path.string());
    }
    return share;
}

} // namespace terrabake
