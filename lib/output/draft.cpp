#include "output/draft.hpp"

#include "base/parallel.hpp"
#include "base/small_png.hpp"
#include "manifest/layout.hpp"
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
    const auto cached = draft.reusable.textures.find(key);
    return cached != draft.reusable.textures.end() ? read_blob(draft.reusable, cached->second) : std::nullopt;
}

void put_encoded(Draft& draft, const Digest& key, const std::string& name, const Bytes& bytes) {
    put_file(draft, name, bytes_of(bytes));
    const std::scoped_lock lock(draft.mutex);
    draft.cache.textures[key] = draft.cache.files.at(name);
}

void list_file(Draft& draft, const std::string& name, const Digest& digest, bool kept) {
    const std::scoped_lock lock(draft.mutex);
    draft.cache.files[name] = digest;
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

void put_glb(Draft& draft, const std::string& name, std::span<const EncodedChunk> chunks, const ViewerColour& colour) {
    make_glb(name, chunks, colour, [&](const Content& glb) { put_file(draft, name, glb); });
}

void put_glb_of_blobs(Draft& draft, const std::string& name, std::size_t count, const SpooledChunkAt& chunk_at,
                      const ViewerColour& colour) {
    std::vector<Digest> digests(count);
    const GlbChunks chunks{count,
                           [&](std::size_t i) {
                               auto [chunk, digest] = chunk_at(i);
                               digests[i] = digest;
                               return std::pair(std::move(chunk), blob_size(draft.blobs, digest));
                           },
                           [&](const Sink& sink) {
                               for (const Digest& digest : digests) {
                                   sink(bytes_of(blob_of(draft.blobs, digest)));
                               }
                           }};
    std::uint64_t offset =
        make_glb(name, chunks, colour, draft.blobs.spool, [&](const Content& glb) { put_file(draft, name, glb); });
    for (const Digest& digest : digests) {
        const std::uint64_t size = blob_size(draft.blobs, digest);
        note_blob(draft, digest, name, {std::exchange(offset, offset + size), size});
    }
}

void note_blob(Draft& draft, const Digest& digest, const std::string& file, Extent extent) {
    const std::scoped_lock lock(draft.mutex);
    // Of two places with the same bytes, the cache must name the same one whichever comes first.
    if (const auto [noted, is_new] = draft.cache.blobs.try_emplace(digest, FileRange{file, extent});
        !is_new && file < noted->second.file) {
        noted->second = {file, extent};
    }
}

void put_record(Draft& draft, const std::string& tile, const std::string& group, ByteView record) {
    const Digest digest = add_blob(draft.blobs, record);
    const std::scoped_lock lock(draft.mutex);
    draft.cache.records[tile] = digest;
    draft.record_groups[group].insert(tile);
}

void put_record_files(Draft& draft) {
    constexpr std::uint64_t most_bytes_together = 2'000'000;
    std::uint64_t bytes = 0;
    for (const auto& [tile, digest] : draft.cache.records) {
        bytes += blob_size(draft.blobs, digest);
    }
    if (bytes <= most_bytes_together) {
        return;
    }
    put_file(draft, std::string(cache_folder) + ".gitignore", bytes_of(std::string_view("*\n")));
    for (const auto& [group, tiles] : draft.record_groups) {
        Bytes file;
        for (const std::string& tile : tiles) {
            const Digest& digest = draft.cache.records.at(tile);
            const Bytes record = blob_of(draft.blobs, digest);
            note_blob(draft, digest, cache_folder + group, {file.size(), record.size()});
            file.insert(file.end(), record.begin(), record.end());
        }
        put_file(draft, cache_folder + group, bytes_of(file));
    }
}

void put_cache(Draft& draft) {
    Cache cache = std::exchange(draft.cache, {});
    const Content blobs = trailing_blobs(draft.blobs, cache);
    put_file(draft, cache_file, cache_content(CacheKind::output, cache, "", blobs));
}

void put_png(Draft& draft, const std::string& name, const Image8& image) {
    const Digest key = texture_key(image, "png");
    const std::optional<Bytes> png = earlier_texture(draft, key);
    put_encoded(draft, key, name, png ? *png : encode_texture_png(image));
}

CompressionReport put_compressed(Draft& draft, const Texture& texture) {
    const Digest key = texture_key(texture.image, "astc");
    const auto measured = draft.reusable.compressions.find(key);
    std::optional<Bytes> ktx2 = earlier_texture(draft, key);
    AstcTexture astc = ktx2 && measured != draft.reusable.compressions.end()
                           ? AstcTexture{std::move(*ktx2), measured->second}
                           : compress_texture(texture.image, texture.slices);
    put_encoded(draft, key, astc_file_of(texture), astc.ktx2);
    const std::scoped_lock lock(draft.mutex);
    draft.cache.compressions[key] = astc.report;
    astc.report.file = file_of(texture);
    return astc.report;
}

bool is_intact(const OutputFolder& output, const Cache& cache) {
    const std::vector<std::pair<std::string, Digest>> files(cache.files.begin(), cache.files.end());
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
