// JPEG, TGA and BMP, and the rarer formats that stb_image knows.

#include "base/fail.hpp"
#include "formats/embedded.hpp"
#include "formats/stored.hpp"

#include <stb_image.h>

namespace terrabake {
namespace {

/// stb_image fills in what a file lacks and reports success, so its reads are watched for one that comes too late.
struct Source {
    std::FILE* file;
    const char* read_ahead = nullptr; ///< stb's own buffer, which the last read rightly leaves part empty
    bool truncated = false;
};

constexpr stbi_io_callbacks watched_reads{
    [](void* context, char* data, int size) {
        Source& source = *static_cast<Source*>(context);
        source.read_ahead = source.read_ahead != nullptr ? source.read_ahead : data;
        const auto got = static_cast<int>(std::fread(data, 1, size, source.file));
        source.truncated = source.truncated || got < (data == source.read_ahead ? 1 : size);
        return got;
    },
    [](void* context, int bytes) { std::fseek(static_cast<Source*>(context)->file, bytes, SEEK_CUR); },
    [](void* context) { return std::feof(static_cast<Source*>(context)->file); }};

/// The best that each format can pack. A header that promises more is a lie, and no memory is spent on it.
double most_pixels_a_byte(std::string_view format) {
    return format == "bmp" ? 8 : format == "tga" ? 64 : format == "jpeg" ? 512 : 4096;
}

} // namespace

void decode_with_stb(const std::filesystem::path& path, const ChoosePart& choose, const TakeRows& take) {
    const FileFormat* known = format_of(path);
    const FileFormat format = known != nullptr ? *known : FileFormat{"tga", "image"};
    const File file = open_input(path);
    const auto truncated = [&] {
        bad_input("{}: the {} is truncated; export or copy it again", path.string(), format.title);
    };
    const auto undecodable = [&] {
        if (known == nullptr) {
            bad_input("{}: it is no PNG, TIFF, EXR, JPEG, TGA, BMP, PSD or WebP image; save it as one", path.string());
        }
        bad_input("{}: the {} is truncated, damaged or of a rare kind ({}); save it as PNG", path.string(),
                  format.title, stbi_failure_reason());
    };
    int width = 0;
    int height = 0;
    if (stbi_info_from_file(file.get(), &width, &height, nullptr) == 0) {
        undecodable();
    }
    // Some versions of stb_image swap its bytes.
    if (stbi_is_16_bit_from_file(file.get()) != 0) {
        bad_input("{}: a {} of 16 bits is not read; save it as PNG", path.string(), format.title);
    }
    // A BMP that starts with its top row has a negative height.
    const std::int64_t rows = std::abs(std::int64_t{height});
    const PixelBox box = choose(width, rows);
    check_whole_image_limits(path, width, rows);
    if (static_cast<double>(width * rows) >
        most_pixels_a_byte(format.id) * static_cast<double>(std::filesystem::file_size(path))) {
        truncated();
    }
    StoredImage image = blank_image(box, 0, 8);
    Source source{file.get()};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&watched_reads, &source, &width, &height, &image.channels, 0), &stbi_image_free);
    if (source.truncated) {
        truncated();
    }
    if (!pixels && stbi_failure_reason() == std::string_view("outofmem")) {
        throw std::bad_alloc();
    }
    if (!pixels || box.left + box.width > width || box.top + box.height > height) {
        undecodable();
    }
    image.lossy = format.id == "jpeg";
    append_box(pixels.get(), width, image.channels, box, image.values, 257);
    take(std::move(image));
}

Image8 decode_embedded_jpeg(const Bytes& bytes) {
    const auto length = static_cast<int>(std::min<std::size_t>(bytes.size(), INT32_MAX));
    int width = 0;
    int height = 0;
    // The marker that ends the image must follow that of its last scan, or stb_image would fill in the rest.
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    require_valid(text.find("\xFF\xD9", text.rfind("\xFF\xDA")) != std::string_view::npos &&
                      stbi_info_from_memory(bytes.data(), length, &width, &height, nullptr) != 0 &&
                      1.0 * width * height <= most_pixels_a_byte("jpeg") * length,
                  embedded_is_damaged);
    Image8 image = blank_embedded(width, height);
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(bytes.data(), length, &width, &height, nullptr, 4), &stbi_image_free);
    require_valid(pixels && width == image.width && height == image.height, embedded_is_damaged);
    std::copy_n(pixels.get(), image.values.size(), image.values.begin());
    return image;
}

} // namespace terrabake
