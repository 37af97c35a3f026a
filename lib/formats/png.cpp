#include "base/fail.hpp"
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

/// `row` is a buffer that outlives a longjmp. Rows outside the box are read too, for the checksums.
void read_pixels(Decoder& decoder, const PixelBox& box, std::vector<std::uint16_t>& row, Image16& image) {
    png_set_expand_16(decoder.png);
    if constexpr (std::endian::native == std::endian::little) {
        png_set_swap(decoder.png);
    }
    const int passes = png_set_interlace_handling(decoder.png);
    png_read_update_info(decoder.png, decoder.info);
    image.channels = png_get_channels(decoder.png, decoder.info);
    const std::size_t stride = static_cast<std::size_t>(box.width) * image.channels;
    image.values.resize(stride * box.height);
    row.resize(std::size_t{png_get_image_width(decoder.png, decoder.info)} * image.channels);
    std::uint16_t* part = &row[static_cast<std::size_t>(box.left) * image.channels];
    for (int pass = 0; pass < passes; ++pass) {
        for (int y = -box.top; y < static_cast<int>(png_get_image_height(decoder.png, decoder.info)) - box.top; ++y) {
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
    png_read_end(decoder.png, nullptr);
}

} // namespace

StoredImage decode_png(const std::filesystem::path& path, const ChoosePart& choose) {
    const File file = open_input(path);
    Decoder decoder;
    if (decoder.info == nullptr) {
        throw std::bad_alloc();
    }
    const auto fail = [&](bool truncated) {
        bad_input("{}: {}; export or copy it again", path.string(),
                  truncated ? "the PNG is truncated" : fmt::format("corrupt PNG ({})", decoder.failure));
    };
    png_init_io(decoder.png, file.get());
    if (!attempt(decoder, [&] { png_read_info(decoder.png, decoder.info); })) {
        fail(std::feof(file.get()) != 0);
    }
    const png_uint_32 height = png_get_image_height(decoder.png, decoder.info);
    const PixelBox box = choose(png_get_image_width(decoder.png, decoder.info), height);
    if (static_cast<double>(png_get_rowbytes(decoder.png, decoder.info)) * height >
        deflate_limit * static_cast<double>(std::filesystem::file_size(path))) {
        fail(true);
    }
    const bool palette = png_get_color_type(decoder.png, decoder.info) == PNG_COLOR_TYPE_PALETTE;
    StoredImage image = blank_image(box, 0, palette ? 8 : png_get_bit_depth(decoder.png, decoder.info));
    std::vector<std::uint16_t> row;
    if (!attempt(decoder, [&] { read_pixels(decoder, box, row, image); })) {
        fail(std::feof(file.get()) != 0);
    }
    return image;
}

} // namespace terrabake
