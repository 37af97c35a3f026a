#include "formats/texture.hpp"

#include "base/fail.hpp"
#include "formats/gis/zipped_files.hpp"
#include "formats/raw_guess.hpp"
#include "formats/stored.hpp"

#include <cmath>

namespace terrabake {
namespace {

StoredImage decode_raw_mask(const std::filesystem::path& path, const ChoosePart& choose) {
    const File exists = open_input(path);
    HeightmapSettings settings;
    settings.file = path;
    std::optional<RawGuess> guess;
    try {
        guess = guess_raw_layout(settings);
    } catch (const Error&) {
        // The reader's own advice is about flags that only a heightmap has.
    }
    if (std::error_code absent;
        !guess || !(guess->doubt.empty() || std::filesystem::exists(sidecar_of(path), absent))) {
        bad_input("{}: the size and type of this RAW image are unclear, or it is truncated; save one channel of a "
                  "square as .r8, .r16 or .r32, put a .json with its width, height and bbp beside it, or save a PNG",
                  path.string());
    }
    RawLayout layout = guess->layout;
    layout.type = layout.type == RawType::i16 ? RawType::u16 : layout.type;
    return decode_raw(path, layout, choose);
}

void widen_to_16_bits(const std::filesystem::path& path, StoredImage& image) {
    const double full_scale = full_scale_of(image.type);
    // A few highlights may lie above white.
    if (10 * std::ranges::count_if(image.floats, [&](float value) { return value > 1.5 * full_scale; }) >
        std::ssize(image.floats)) {
        bad_input("{}: many of its values lie above 1, which is white; scale them to run from 0 to 1", path.string());
    }
    const double white = image.type[0] == 'i' ? std::floor(full_scale / 2) : full_scale;
    image.values.resize(image.floats.size());
    std::ranges::transform(image.floats, image.values.begin(), [&](float value) {
        return static_cast<std::uint16_t>(std::lround(65535 * (value > 0 ? std::min(value / white, 1.0) : 0)));
    });
}

} // namespace

Image16 read_texture_part(const std::filesystem::path& path, const ChoosePart& choose) {
    StoredImage image = has_raw_extension(path) ? decode_raw_mask(path, choose) : decode_image(path, choose);
    if (!image.floats.empty()) {
        widen_to_16_bits(path, image);
    }
    return std::move(static_cast<Image16&>(image));
}

Image16 read_texture(const std::filesystem::path& path) {
    if (file_on_disk(path) != path) {
        Image16 image;
        with_unzipped(path, [&](const std::filesystem::path& copy) { image = read_texture(copy); });
        return image;
    }
    return read_texture_part(path, [&](std::int64_t width, std::int64_t height) {
        check_image_limits(path, width, height, max_texture_side);
        return PixelBox{0, 0, static_cast<int>(width), static_cast<int>(height)};
    });
}

std::vector<std::filesystem::path> texture_sidecars(const std::filesystem::path& path) {
    if (std::error_code absent; has_raw_extension(path) && std::filesystem::is_regular_file(sidecar_of(path), absent)) {
        return {sidecar_of(path)};
    }
    return {};
}

} // namespace terrabake
