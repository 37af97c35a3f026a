#include "base/fail.hpp"
#include "base/platform.hpp"
#include "formats/raw_layout.hpp"

#include <Imath/half.h>

#include <bit>

namespace terrabake {

void read_raw_values(std::FILE* file, const std::filesystem::path& path, const RawLayout& layout, std::int64_t first,
                     std::span<float> values) {
    const int width = bytes_a_sample(layout.type);
    Bytes bytes(width * values.size());
    if (!seek_to(file, layout.header_bytes + first * width) ||
        std::fread(bytes.data(), 1, bytes.size(), file) != bytes.size()) {
        bad_input("cannot read {} to its end; copy it again", path.string());
    }
    const auto decode = [&]<typename Bits>(auto value_of, Bits /*zero*/) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            Bits bits = 0;
            for (std::size_t byte = 0; byte < sizeof bits; ++byte) {
                const std::size_t place = layout.order == ByteOrder::little ? byte : sizeof bits - 1 - byte;
                bits |= static_cast<Bits>(Bits{bytes[i * sizeof bits + byte]} << 8 * place);
            }
            values[i] = value_of(bits);
        }
    };
    switch (layout.type) {
    case RawType::u8:
        return decode(std::identity(), std::uint8_t{});
    case RawType::i8:
        return decode([](auto bits) { return static_cast<std::int8_t>(bits); }, std::uint8_t{});
    case RawType::u16:
        return decode(std::identity(), std::uint16_t{});
    case RawType::i16:
        return decode([](auto bits) { return static_cast<std::int16_t>(bits); }, std::uint16_t{});
    case RawType::f16:
        return decode([](auto bits) { return Imath::half(Imath::half::FromBits, bits); }, std::uint16_t{});
    case RawType::f32:
        return decode([](auto bits) { return std::bit_cast<float>(bits); }, std::uint32_t{});
    }
}

StoredImage decode_raw(const std::filesystem::path& path, const RawLayout& layout, const ChoosePart& choose) {
    const PixelBox box = choose(layout.columns, layout.rows);
    const File file = open_input(path);
    const bool is_unsigned = layout.type == RawType::u8 || layout.type == RawType::u16;
    StoredImage image = blank_image(box, layout.channels, layout.type == RawType::u8 ? 8 : 16);
    image.format = "raw";
    image.type = raw_type_names[static_cast<std::size_t>(layout.type)];
    image.values.reserve(is_unsigned ? texel_count(image) * image.channels : 0);
    image.floats.reserve(is_unsigned ? 0 : texel_count(image) * image.channels);
    std::vector<float> row(static_cast<std::size_t>(box.width) * image.channels);
    for (std::int64_t y = box.top; y < box.top + box.height; ++y) {
        read_raw_values(file.get(), path, layout, (y * layout.columns + box.left) * image.channels, row);
        if (is_unsigned) {
            append_box(row.data(), box.width, image.channels, {0, 0, box.width, 1}, image.values,
                       layout.type == RawType::u8 ? 257 : 1);
        } else {
            image.floats.insert(image.floats.end(), row.begin(), row.end());
        }
    }
    return image;
}

} // namespace terrabake
