#include "base/digest.hpp"

#include <meshoptimizer.h>
#include <xxhash.h>
#include <zlib.h>

#include <fstream>

namespace terrabake {

/// From cmake/HashSources.cmake.
extern const char* const source_hash;

Hasher::Hasher() : state_(XXH3_createState(), XXH3_freeState) {
    if (XXH3_128bits_reset(state_.get()) != XXH_OK) {
        throw std::bad_alloc();
    }
}

void Hasher::add(ByteView bytes) {
    XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
}

Digest Hasher::digest() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return {hash.low64, hash.high64};
}

std::streamsize Hasher::xsputn(const char* data, std::streamsize size) {
    add(bytes_of(std::span(data, size)));
    return size;
}

Digest digest_of(const Content& content) {
    Hasher hasher;
    content([&](ByteView part) { hasher.add(part); });
    return hasher.digest();
}

Digest digest_of(std::span<const ByteView> parts) {
    return digest_of(content_of(parts));
}

std::optional<Digest> digest_of_file(const std::filesystem::path& path) {
    if (!is_plain_file(path)) {
        return std::nullopt;
    }
    std::ifstream file(path, std::ios::binary);
    std::vector<char> block(1 << 16);
    Hasher hasher;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
        hasher.sputn(block.data(), file.gcount());
    }
    return file.eof() ? std::optional(hasher.digest()) : std::nullopt;
}

std::uint32_t crc_of(ByteView bytes) {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

Digest program_digest() {
    // meshoptimizer decides the order of the vertices.
    return digest_of(bytes_of(source_hash + std::to_string(MESHOPTIMIZER_VERSION)));
}

} // namespace terrabake
