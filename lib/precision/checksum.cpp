#include "precision/checksum.hpp"

#include <zlib.h>

namespace terrabake {

std::uint32_t crc_of(ByteView bytes) {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

} // namespace terrabake
