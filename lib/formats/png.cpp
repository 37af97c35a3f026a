#include "base/fail.hpp"
#include "formats/embedded.hpp"
#include "formats/stored.hpp"

#include <png.h>

#include <bit>
#include <csetjmp>
#include <string>

namespace terrabake {
namespace {

// Deflate shrinks nothing further than this, so a header that promises more is a lie: no memory is spent on it.
constexpr double deflate_limit = 1032;

struct Decoder {
    std::string failure;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &failure, on_error, on_warning);
    png_infop info = png_create_info_struct(png);

    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() {
        png_destroy_read_struct(&png, &info, nullptr);
    }

    static void on_error(png_structp png, png_const_charp message) {
        *static_cast<std::string*>(png_get_error_ptr(png)) = message;
        png_longjmp(png, 1);
    }
    static void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}
};

/// libpng reports errors by longjmp, so `step` must hold nothing that needs a destructor.
template <typename Step>
bool attempt(Decoder& decoder, const Step& step) {
    if (setjmp(png_jmpbuf(decoder.png)) != 0) {
        return false;
    }
    step();
    return true;
}

/// Returns the number of passes over the rows.
int start_reading(Decoder& decoder) {
    png_set_expand_16(decoder.png);
    if constexpr (std::endian::native == std::endian::little) {
        png_set_swap(decoder.png);
    }
    const int passes = png_set_interlace_handling(decoder.png);
    png_read_update_info(decoder.png, decoder.info);
    return passes;
}

/// Reads those rows of the file, and keeps what lies in the box. `row` is a buffer that outlives a longjmp.
void read_rows(Decoder& decoder, SampleSpan rows, int passes, const PixelBox& box, std::vector<std::uint16_t>& row,
               Image16& image) {
    const std::size_t stride = static_cast<std::size_t>(box.width) * image.channels;
    std::uint16_t* part = &row[static_cast<std::size_t>(box.left) * image.channels];
    for (int pass = 0; pass < passes; ++pass) {
        for (int y = rows.first - box.top; y <= rows.last - box.top; ++y) {
            const bool wanted = y >= 0 && y < box.height;
            // Each pass of an interlaced image adds to the row as it was.
            if (wanted && pass > 0) {
                std::copy_n(&image.values[stride * y], stride, part);
            }
            png_read_row(decoder.png, reinterpret_cast<png_bytep>(row.data()), nullptr);
            if (wanted) {
                std::copy_n(part, stride, &image.values[stride * y]);
            }
        }
    }
}

/// Its source is a span of the bytes that are left.
void read_from_memory(png_structp png, png_bytep to, std::size_t size) {
    auto& left = *static_cast<std::span<const unsigned char>*>(png_get_io_ptr(png));
    if (size > left.size()) {
        png_error(png, "truncated");
    }
    std::copy_n(left.begin(), size, to);
    left = left.subspan(size);
}

} // namespace

void decode_png(const std::filesystem::path& path, const ChoosePart& choose, const TakeRows& take) {
    const File file = open_input(path);
    Decoder decoder;
    if (decoder.info == nullptr) {
        throw std::bad_alloc();
    }
    const auto fail = [&](bool truncated) {
        bad_input("{}: {}; export or copy it again", path.string(),
                  truncated ? "the PNG is truncated" : fmt::format("corrupt PNG ({})", decoder.failure));
    };
    const auto require = [&](const auto& step) {
        if (!attempt(decoder, step)) {
            fail(std::feof(file.get()) != 0);
        }
    };
    png_init_io(decoder.png, file.get());
    require([&] { png_read_info(decoder.png, decoder.info); });
    const png_uint_32 width = png_get_image_width(decoder.png, decoder.info);
    const auto height = static_cast<int>(png_get_image_height(decoder.png, decoder.info));
    const PixelBox box = choose(width, height);
    if (static_cast<double>(png_get_rowbytes(decoder.png, decoder.info)) * height >
        deflate_limit * static_cast<double>(std::filesystem::file_size(path))) {
        fail(true);
    }
    const bool palette = png_get_color_type(decoder.png, decoder.info) == PNG_COLOR_TYPE_PALETTE;
    const int bits = palette ? 8 : png_get_bit_depth(decoder.png, decoder.info);
    int passes = 1;
    require([&] { passes = start_reading(decoder); });
    if (passes > 1) {
        check_whole_image_limits(path, box.width, box.height);
    }
    const int channels = png_get_channels(decoder.png, decoder.info);
    std::vector<std::uint16_t> row(std::size_t{width} * channels);
    const SampleWindow all = window_of(box);
    for (const SampleWindow& band : cut_up(all, box.width, passes > 1 ? box.height : band_rows)) {
        // Rows outside the box are read too, for the checksums.
        const SampleSpan rows{band.rows.first == all.rows.first ? 0 : band.rows.first,
                              band.rows.last == all.rows.last ? height - 1 : band.rows.last};
        StoredImage image = blank_image(box_of(band), channels, bits);
        image.values.resize(count(band) * channels);
        require([&] { read_rows(decoder, rows, passes, box_of(band), row, image); });
        take(std::move(image));
    }
    require([&] { png_read_end(decoder.png, nullptr); });
}

Image8 decode_embedded_png(const Bytes& bytes) {
    Decoder decoder;
    if (decoder.info == nullptr) {
        throw std::bad_alloc();
    }
    const auto require = [&](const auto& step) { require_valid(attempt(decoder, step), embedded_is_damaged); };
    std::span left(bytes);
    png_set_read_fn(decoder.png, &left, read_from_memory);
    require([&] { png_read_info(decoder.png, decoder.info); });
    const png_uint_32 height = png_get_image_height(decoder.png, decoder.info);
    require_valid(static_cast<double>(png_get_rowbytes(decoder.png, decoder.info)) * height <=
                      deflate_limit * static_cast<double>(bytes.size()),
                  embedded_is_damaged);
    Image8 image = blank_embedded(png_get_image_width(decoder.png, decoder.info), height);
    std::vector<png_bytep> rows(height);
    for (int y = 0; y < image.height; ++y) {
        rows[y] = texel_of(image, 0, y).data();
    }
    require([&] {
        png_set_expand(decoder.png);
        png_set_scale_16(decoder.png);
        png_set_gray_to_rgb(decoder.png);
        png_set_add_alpha(decoder.png, 255, PNG_FILLER_AFTER);
        png_read_image(decoder.png, rows.data());
        png_read_end(decoder.png, nullptr);
    });
    return image;
}

} // namespace terrabake
