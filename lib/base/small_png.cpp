#include "base/small_png.hpp"

#include <png.h>
#include <zlib.h>

#include <array>
#include <map>

namespace terrabake {
namespace {

struct PngEncoder {
    // With sound arguments, it can fail only for the lack of memory.
    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, png_const_charp) { throw std::bad_alloc(); }, nullptr);
    png_infop info = png_create_info_struct(png);

    PngEncoder() = default;
    PngEncoder(const PngEncoder&) = delete;
    PngEncoder& operator=(const PngEncoder&) = delete;
    ~PngEncoder() {
        png_destroy_write_struct(&png, &info);
    }
};

void write_into(const PngEncoder& encoder, Bytes& file) {
    png_set_write_fn(
        encoder.png, &file,
        [](png_structp png, png_bytep bytes, std::size_t size) {
            Bytes& all = *static_cast<Bytes*>(png_get_io_ptr(png));
            all.insert(all.end(), bytes, bytes + size);
        },
        [](png_structp) {});
    png_set_filter(encoder.png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_PAETH);
    // Ground seldom repeats itself exactly, so runs alone come out as small as a full search, in a sixth of the time.
    png_set_compression_strategy(encoder.png, Z_RLE);
}

struct Indexed {
    std::vector<png_color> palette; ///< in order, so that near colours have near indices; empty if they are too many
    std::vector<std::uint8_t> indices;
};

Indexed with_palette(const Image8& image) {
    const auto colour_at = [&](std::size_t i) {
        return std::array{image.values[i], image.values[i + 1], image.values[i + 2]};
    };
    std::map<std::array<std::uint8_t, 3>, std::uint8_t> places;
    for (std::size_t i = 0; image.channels == 3 && i < image.values.size(); i += 3) {
        if (places.try_emplace(colour_at(i)); places.size() > PNG_MAX_PALETTE_LENGTH) {
            return {};
        }
    }
    Indexed result;
    for (auto& [colour, place] : places) {
        place = static_cast<std::uint8_t>(result.palette.size());
        result.palette.push_back({colour[0], colour[1], colour[2]});
    }
    for (std::size_t i = 0; !places.empty() && i < image.values.size(); i += 3) {
        result.indices.push_back(places.at(colour_at(i)));
    }
    return result;
}

/// With a palette, `indexed` has its pixels.
Bytes png_of(const Image8& image, const Indexed& indexed) {
    constexpr std::array by_channels{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                     PNG_COLOR_TYPE_RGBA};
    const auto& [palette, indices] = indexed;
    const PngEncoder encoder;
    Bytes file;
    write_into(encoder, file);
    png_set_IHDR(encoder.png, encoder.info, image.width, image.height, 8,
                 palette.empty() ? by_channels.at(image.channels - 1) : PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (!palette.empty()) {
        png_set_PLTE(encoder.png, encoder.info, palette.data(), static_cast<int>(palette.size()));
    }
    png_write_info(encoder.png, encoder.info);
    const std::vector<std::uint8_t>& rows = palette.empty() ? image.values : indices;
    for (std::size_t at = 0; at < rows.size(); at += rows.size() / image.height) {
        png_write_row(encoder.png, &rows[at]);
    }
    png_write_end(encoder.png, nullptr);
    return file;
}

} // namespace

Bytes encode_small_png(const Image8& image) {
    return png_of(image, with_palette(image));
}

Bytes encode_gray_png(std::array<int, 2> sides, const std::function<void(int, std::span<std::uint16_t>)>& fill_row) {
    const PngEncoder encoder;
    Bytes file;
    write_into(encoder, file);
    png_set_IHDR(encoder.png, encoder.info, sides[0], sides[1], 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(encoder.png, encoder.info);
    png_set_swap(encoder.png);
    std::vector<std::uint16_t> values(sides[0]);
    for (int row = 0; row < sides[1]; ++row) {
        fill_row(row, values);
        png_write_row(encoder.png, reinterpret_cast<png_const_bytep>(values.data()));
    }
    png_write_end(encoder.png, nullptr);
    return file;
}

Bytes encode_texture_png(const Image8& image) {
    return png_of(image, {});
}

} // namespace terrabake
