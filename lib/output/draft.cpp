#include "output/draft.hpp"

#include "base/parallel.hpp"
#include "material/astc.hpp"
#include "output/edits.hpp"
#include "output/sidecar.hpp"

#include <atomic>

namespace terrabake {
namespace {

Digest texture_key(const Image8& image, std::string_view format) {
    const std::array shape{image.width, image.height, image.channels};
    return digest_of(std::array{bytes_of(format), bytes_of(shape), bytes_of(image.values)});
}

std::optional<Bytes> earlier_texture(const Draft& draft, const Digest& key) {
    const auto kept = draft.earlier.textures.find(key);
    return kept != draft.earlier.textures.end() ? fetch(kept->second) : std::nullopt;
}

void put_encoded(Draft& draft, const Digest& key, const std::string& name, const Bytes& bytes) {
    const Piece piece{name, 0, bytes.size(), digest_of(bytes_of(bytes))};
    put_file(draft, name, bytes_of(bytes));
    const std::scoped_lock lock(draft.mutex);
    // Of two equal textures, the ledger must name the same one whichever comes first.
    Piece& listed = draft.ledger.textures.try_emplace(key, piece).first->second;
    listed.file = std::min(listed.file, piece.file);
}

void list_file(Draft& draft, const std::string& name, const Digest& digest, bool kept) {
    const std::scoped_lock lock(draft.mutex);
    draft.ledger.files[name] = digest;
    draft.work.written_files += kept ? 0 : 1;
}

} // namespace

void put_file(Draft& draft, const std::string& name, const Content& content) {
    const Digest digest = digest_of(content);
    const bool kept = digest_of_file(draft.output.published(name)) == digest && draft.output.keep(name);
    if (!kept) {
        write_file(draft.output.draft(name), content);
    }
    list_file(draft, name, digest, kept);
}

void put_sidecar(Draft& draft, const std::string& name, const std::string& text) {
    const std::filesystem::path old = draft.output.published(name);
    const std::string found = is_plain_file(old) ? read_text_file(old) : "";
    const std::string earlier = written_sidecar(name, draft.output.earlier());
    // Putting ours back would make Godot import the asset again.
    const bool kept =
        (earlier.empty() || earlier == text) && imports_as_written(found, text) && draft.output.keep(name);
    if (!kept) {
        write_file(draft.output.draft(name), bytes_of(renewed_sidecar(found, earlier, text)));
    }
    list_file(draft, name, digest_of(bytes_of(text)), kept);
}

void put_file(Draft& draft, const std::string& name, ByteView content) {
    put_file(draft, name, content_of(std::span(&content, 1)));
}

std::uint64_t put_glb(Draft& draft, const std::string& name, std::span<const EncodedChunk> chunks,
                      const ViewerColour& colour) {
    return make_glb(name, chunks, colour, [&](const Content& glb) { put_file(draft, name, glb); });
}

void put_record(Draft& draft, const Digest& key, const Record& record) {
    const Extent extent = draft.spool.add(bytes_of(record_bytes(record)));
    const std::scoped_lock lock(draft.mutex);
    draft.ledger.records.push_back({key, extent});
}

void put_png(Draft& draft, const std::string& name, const Image8& image, Bytes (*encode)(const Image8&)) {
    const Digest key = texture_key(image, encode == encode_png ? "png" : "small png");
    const std::optional<Bytes> png = earlier_texture(draft, key);
    put_encoded(draft, key, name, png ? *png : encode(image));
}

CompressionReport put_compressed(Draft& draft, const Texture& texture) {
    const Digest key = texture_key(texture.image, "astc");
    const auto measured = draft.earlier.compressions.find(key);
    std::optional<Bytes> ktx2 = earlier_texture(draft, key);
    AstcTexture astc = ktx2 && measured != draft.earlier.compressions.end()
                           ? AstcTexture{std::move(*ktx2), measured->second}
                           : compress_texture(texture.image);
    put_encoded(draft, key, astc_file_of(texture), astc.ktx2);
    const std::scoped_lock lock(draft.mutex);
    draft.ledger.compressions[key] = astc.report;
    astc.report.file = file_of(texture);
    return astc.report;
}

bool is_intact(const OutputFolder& output, const Ledger& ledger) {
    const std::vector<std::pair<std::string, Digest>> files(ledger.files.begin(), ledger.files.end());
    std::atomic<bool> intact = true;
    parallel_for(static_cast<int>(files.size()), [&](int index) {
        const auto& [name, digest] = files[index];
        if (intact && digest_of_file(output.published(name)) != digest &&
            !(extension_of(name) == ".import" &&
              state_of(output.published(""), name, output.earlier()) == FileState::as_written)) {
            intact = false;
        }
    });
    return intact;
}

} // namespace terrabake
