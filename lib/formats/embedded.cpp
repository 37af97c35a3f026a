#include "formats/embedded.hpp"

#include "base/fail.hpp"

namespace terrabake {

Image8 decode_embedded(const Bytes& bytes) {
    const std::string_view start(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (start.starts_with("\x89PNG")) {
        return decode_embedded_png(bytes);
    }
    if (start.starts_with("\xFF\xD8")) {
        return decode_embedded_jpeg(bytes);
    }
    require_valid(start.starts_with("RIFF"), "is damaged, or is no PNG, JPEG or WebP; export it with one of those");
    return decode_embedded_webp(bytes);
}

Image8 blank_embedded(std::int64_t width, std::int64_t height) {
    require_valid(width > 0 && height > 0, embedded_is_damaged);
    if (std::max(width, height) > max_texture_side) {
        throw std::invalid_argument(fmt::format("has {} x {} pixels, and the limit is {} a side; scale it down", width,
                                                height, max_texture_side));
    }
    return make_raster<std::uint8_t>(static_cast<int>(width), static_cast<int>(height), 4);
}

} // namespace terrabake
