#include "base/zipped_map.hpp"

#include "base/fail.hpp"

#include <zlib.h>

#include <cstring>
#include <utility>

namespace terrabake {
namespace {

struct MapHeader {
    std::array<char, 4> mark{'T', 'B', 'M', 'P'};
    std::uint32_t version = 1;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t zipped_bytes = 0;
};

} // namespace

Bytes zip_map(const Image8& map) {
    uLongf size = compressBound(map.values.size());
    Bytes file(sizeof(MapHeader) + size);
    if (compress(&file[sizeof(MapHeader)], &size, map.values.data(), map.values.size()) != Z_OK) {
        throw std::bad_alloc();
    }
    const MapHeader header{.width = static_cast<std::uint32_t>(map.width),
                           .height = static_cast<std::uint32_t>(map.height),
                           .zipped_bytes = static_cast<std::uint32_t>(size)};
    std::memcpy(file.data(), &header, sizeof header);
    file.resize(sizeof header + size);
    return file;
}

Image8 read_zipped_map(const std::filesystem::path& path, std::array<int, 2> largest) {
    const Bytes file = read_file(path);
    MapHeader header;
    if (file.size() > sizeof header) {
        std::memcpy(static_cast<void*>(&header), file.data(), sizeof header);
    }
    const bool fits = header.mark == MapHeader().mark && header.version == MapHeader().version &&
                      std::min(header.width, header.height) > 0 && std::cmp_less_equal(header.width, largest[0]) &&
                      std::cmp_less_equal(header.height, largest[1]);
    Image8 map =
        fits ? make_raster<std::uint8_t>(static_cast<int>(header.width), static_cast<int>(header.height), 1) : Image8();
    uLongf size = map.values.size();
    if (!fits || uncompress(map.values.data(), &size, &file[sizeof header], file.size() - sizeof header) != Z_OK ||
        size != map.values.size()) {
        bad_input("{} is damaged; build again", path.string());
    }
    return map;
}

} // namespace terrabake
