#include "base/fail.hpp"
#include "formats/embedded.hpp"
#include "formats/stored.hpp"

#include <webp/decode.h>

namespace terrabake {

void decode_webp(const std::filesystem::path& path, const ChoosePart& choose, const TakeRows& take) {
    const Bytes bytes = read_file(path);
    const auto require = [&](VP8StatusCode status) {
        if (status == VP8_STATUS_OUT_OF_MEMORY) {
            throw std::bad_alloc();
        }
        if (status != VP8_STATUS_OK) {
            bad_input("{}: the WebP is {}; export or copy it again", path.string(),
                      status == VP8_STATUS_UNSUPPORTED_FEATURE ? "animated, and only a still one is read"
                                                               : "truncated or damaged");
        }
    };
    WebPDecoderConfig config;
    require(WebPInitDecoderConfig(&config) != 0 ? WebPGetFeatures(bytes.data(), bytes.size(), &config.input)
                                                : VP8_STATUS_INVALID_PARAM);
    const PixelBox box = choose(config.input.width, config.input.height);
    StoredImage image = blank_image(box, config.input.has_alpha != 0 ? 4 : 3, 8);
    image.lossy = config.input.format == 1;
    config.output.colorspace = image.channels == 4 ? MODE_RGBA : MODE_RGB;
    const std::unique_ptr<WebPDecBuffer, void (*)(WebPDecBuffer*)> pixels(&config.output, WebPFreeDecBuffer);
    require(WebPDecode(bytes.data(), bytes.size(), &config));
    append_box(pixels->u.RGBA.rgba, pixels->width, image.channels, box, image.values, 257);
    take(std::move(image));
}

Image8 decode_embedded_webp(const Bytes& bytes) {
    int width = 0;
    int height = 0;
    require_valid(WebPGetInfo(bytes.data(), bytes.size(), &width, &height) != 0, embedded_is_damaged);
    Image8 image = blank_embedded(width, height);
    require_valid(WebPDecodeRGBAInto(bytes.data(), bytes.size(), image.values.data(), image.values.size(), 4 * width) !=
                      nullptr,
                  embedded_is_damaged);
    return image;
}

} // namespace terrabake
