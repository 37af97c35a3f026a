#include "heightmap/read.hpp"

#include "io/fail.hpp"
#include "io/image.hpp"

#include <bit>
#include <cmath>

namespace terrabake {
namespace {

constexpr int max_side = 65537;

std::array<int, 2> raw_size(const HeightmapSettings& settings, std::uintmax_t bytes) {
    const std::string name = settings.file.string();
    if (settings.raw_size) {
        const auto [columns, rows] = *settings.raw_size;
        const std::uintmax_t needed = std::uintmax_t{2} * columns * rows;
        if (needed != bytes) {
            bad_input("{}: --raw-size {}x{} needs {} bytes of 16-bit samples, but the file has {}; check the size, "
                      "and that the file is not truncated",
                      name, columns, rows, needed, bytes);
        }
        return {columns, rows};
    }
    const auto side = static_cast<std::uintmax_t>(std::llround(std::sqrt(static_cast<double>(bytes) / 2)));
    if (2 * side * side != bytes) {
        bad_input("{}: its length of {} bytes fits no square of 16-bit samples; give --raw-size WxH, or check that it "
                  "is 16-bit and not truncated",
                  name, bytes);
    }
    return {static_cast<int>(side), static_cast<int>(side)};
}

Image16 read_raw(const HeightmapSettings& settings) {
    const File file = open_input(settings.file);
    const auto [columns, rows] = raw_size(settings, std::filesystem::file_size(settings.file));
    if (std::max(columns, rows) > max_side) {
        bad_input("{}: {} x {} is over the limit of {} a side; cut it up", settings.file.string(), columns, rows,
                  max_side);
    }
    Image16 image{make_raster<std::uint16_t>(columns, rows, 1)};
    if (std::fread(image.values.data(), 2, image.values.size(), file.get()) != image.values.size()) {
        bad_input("cannot read {} to its end; copy it again", settings.file.string());
    }
    if ((settings.byte_order == ByteOrder::big) != (std::endian::native == std::endian::big)) {
        for (std::uint16_t& value : image.values) {
            value = static_cast<std::uint16_t>(value << 8 | value >> 8);
        }
    }
    return image;
}

/// Leaves one channel. Editors that save gray as RGB may put the channels a step or two apart.
void keep_gray(Image16& image, const std::filesystem::path& file) {
    if (image.channels == 1) {
        return;
    }
    const int allowed = 2 * 65535 / ((1 << image.source_bits) - 1);
    for (std::size_t i = 0; i < texel_count(image); ++i) {
        const std::uint16_t* texel = &image.values[i * image.channels];
        std::uint16_t gray = texel[0];
        if (image.channels >= 3) {
            const auto [low, high] = std::minmax({texel[0], texel[1], texel[2]});
            if (high - low > allowed) {
                bad_input("{}: it is a colour image (see column {}, row {}); export the heights as 16-bit grayscale",
                          file.string(), i % image.width, i / image.width);
            }
            gray = static_cast<std::uint16_t>(texel[0] + texel[1] + texel[2] - low - high);
        }
        image.values[i] = gray;
    }
    image.values.resize(texel_count(image));
    image.values.shrink_to_fit();
    image.channels = 1;
}

Image16 read_samples(const HeightmapSettings& settings) {
    const std::string extension = extension_of(settings.file);
    if (extension == ".png") {
        if (settings.raw_size || settings.byte_order) {
            bad_input("{}: --raw-size and --byte-order are for RAW files, and a PNG states both; leave them out",
                      settings.file.string());
        }
        Image16 image = read_png(settings.file, max_side);
        keep_gray(image, settings.file);
        return image;
    }
    // Any bytes can be read as RAW, so another format would give a terrain of noise and no error.
    if (extension != ".raw" && extension != ".r16" && !settings.raw_size) {
        const File exists = open_input(settings.file);
        bad_input("{}: heightmaps are read from .png, .raw and .r16 files; convert it, or give --raw-size WxH if it "
                  "holds bare unsigned 16-bit samples",
                  settings.file.string());
    }
    return read_raw(settings);
}

void flip_rows(Image16& image) {
    const auto row = [&](int index) { return image.values.begin() + std::ptrdiff_t{index} * image.width; };
    for (int top = 0; top < image.height / 2; ++top) {
        std::swap_ranges(row(top), row(top + 1), row(image.height - 1 - top));
    }
}

} // namespace

Heightfield read_heightmap(const HeightmapSettings& settings) {
    Image16 image = read_samples(settings);
    if (image.width < 2 || image.height < 2) {
        bad_input("{}: it has {} x {} samples, and a terrain needs at least 2 x 2", settings.file.string(), image.width,
                  image.height);
    }
    if (settings.flip_rows) {
        flip_rows(image);
    }
    Heightfield field;
    field.columns = image.width;
    field.rows = image.height;
    field.values = std::move(image.values);
    field.size_x_m = settings.size_x_m.value();
    field.size_z_m = settings.size_z_m.value_or(field.size_x_m * (field.rows - 1) / (field.columns - 1));
    field.unit_m = settings.height_m.value() / 65535;
    field.offset_m = settings.height_offset_m;
    field.source_step_m = settings.height_m.value() / ((1 << image.source_bits) - 1);
    return field;
}

} // namespace terrabake
