#include "material/astc.hpp"

#include "base/parallel.hpp"
#include "material/shrink.hpp"

#include <astcenc.h>

#include <cmath>
#include <cstring>
#include <utility>

namespace terrabake {
namespace {

constexpr int block_side = 4;
constexpr std::uint32_t block_bytes = 16;
/// They share the blocks out among themselves, and the result does not depend on how.
constexpr int workers = 16;
constexpr astcenc_swizzle same_channels{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

using Codec = std::unique_ptr<astcenc_context, decltype(&astcenc_context_free)>;

void require_success(astcenc_error status) {
    if (status != ASTCENC_SUCCESS) {
        throw std::runtime_error(astcenc_get_error_string(status));
    }
}

Codec make_codec() {
    astcenc_config config{};
    // Not the sRGB profile, and no channel weighted by alpha: all four are data.
    require_success(astcenc_config_init(ASTCENC_PRF_LDR, block_side, block_side, 1, ASTCENC_PRE_FAST,
                                        ASTCENC_FLG_SELF_DECOMPRESS_ONLY, &config));
    astcenc_context* context = nullptr;
    require_success(astcenc_context_alloc(&config, workers, &context));
    return {context, astcenc_context_free};
}

/// Where a sampler finds that channel of an image, once it is RGBA.
int place_of(int channel, int channels) {
    return channels == 2 && channel == 1 ? 3 : channel;
}

Image8 as_rgba(const Image8& image) {
    Image8 rgba = make_raster<std::uint8_t>(image.width, image.height, 4);
    for (std::size_t i = 0; i < texel_count(image); ++i) {
        const std::uint8_t* texel = &image.values[i * image.channels];
        for (int channel = 0; channel < 3; ++channel) {
            rgba.values[4 * i + channel] = texel[image.channels < 3 ? 0 : channel];
        }
        rgba.values[4 * i + 3] = image.channels % 2 == 0 ? texel[image.channels - 1] : 255;
    }
    return rgba;
}

/// Calls `step(image, worker)` from every worker.
void run_codec(Image8& rgba, const std::function<astcenc_error(astcenc_image*, int)>& step) {
    void* slice = rgba.values.data();
    astcenc_image image{static_cast<unsigned>(rgba.width), static_cast<unsigned>(rgba.height), 1, ASTCENC_TYPE_U8,
                        &slice};
    parallel_for(workers, [&](int worker) { require_success(step(&image, worker)); });
}

Bytes encode_blocks(const Codec& codec, Image8 rgba) {
    const auto blocks_along = [](int side) { return static_cast<std::size_t>((side + block_side - 1) / block_side); };
    Bytes blocks(blocks_along(rgba.width) * blocks_along(rgba.height) * block_bytes);
    run_codec(rgba, [&](astcenc_image* image, int worker) {
        return astcenc_compress_image(codec.get(), image, &same_channels, blocks.data(), blocks.size(), worker);
    });
    require_success(astcenc_compress_reset(codec.get()));
    return blocks;
}

CompressionReport measure_blocks(const Codec& codec, const Bytes& blocks, const Image8& source) {
    Image8 decoded = make_raster<std::uint8_t>(source.width, source.height, 4);
    run_codec(decoded, [&](astcenc_image* image, int worker) {
        return astcenc_decompress_image(codec.get(), blocks.data(), blocks.size(), image, &same_channels, worker);
    });
    CompressionReport report;
    for (int channel = 0; channel < source.channels; ++channel) {
        std::int64_t squares = 0;
        int most = 0;
        for (std::size_t i = 0; i < texel_count(source); ++i) {
            const int error = std::abs(decoded.values[4 * i + place_of(channel, source.channels)] -
                                       source.values[i * source.channels + channel]);
            squares += error * error;
            most = std::max(most, error);
        }
        report.rms_error_steps.push_back(
            std::sqrt(static_cast<double>(squares) / static_cast<double>(texel_count(source))));
        report.max_error_steps.push_back(most);
    }
    return report;
}

/// `levels` has the largest first. The file has it last, so that a reader can show the small ones sooner.
Bytes ktx2_file(const Image8& image, int slices, const std::vector<Bytes>& levels) {
    constexpr std::string_view identifier = "\xABKTX 20\xBB\r\n\x1A\n";
    constexpr std::uint32_t astc_4x4_unorm = 157; // Vulkan's number
    constexpr std::uint32_t astc_bt709_linear = 162 | 1U << 8U | 1U << 16U;
    constexpr std::uint32_t block_shape = (block_side - 1) | (block_side - 1U) << 8U;
    // Khronos's data format descriptor: its size, one basic block of version 2, and one sample of 128 bits.
    constexpr std::array<std::uint32_t, 11> descriptor{
        44, 0, 2 | 40U << 16U, astc_bt709_linear, block_shape, block_bytes, 0, 127U << 16U, 0, 0, UINT32_MAX};
    const auto word = [](auto value) { return static_cast<std::uint32_t>(value); };
    using LevelEntry = std::array<std::uint64_t, 3>;
    const std::uint32_t descriptor_at = word(80 + levels.size() * sizeof(LevelEntry));
    // The zeros are for depth, supercompression, and the sections that the file lacks.
    const std::array<std::uint32_t, 17> header{astc_4x4_unorm,
                                               1,
                                               word(image.width),
                                               word(image.height / std::max(slices, 1)),
                                               0,
                                               word(slices),
                                               1,
                                               word(levels.size()),
                                               0,
                                               descriptor_at,
                                               sizeof descriptor};

    Bytes file((descriptor_at + sizeof descriptor + block_bytes - 1) / block_bytes * block_bytes);
    std::vector<LevelEntry> index(levels.size());
    for (std::size_t level = levels.size(); level-- > 0;) {
        index[level] = {file.size(), levels[level].size(), levels[level].size()};
        file.insert(file.end(), levels[level].begin(), levels[level].end());
    }
    std::size_t at = 0;
    for (const ByteView part : {bytes_of(identifier), bytes_of(header), bytes_of(index), bytes_of(descriptor)}) {
        std::memcpy(&file[std::exchange(at, at + part.size())], part.data(), part.size());
    }
    return file;
}

} // namespace

AstcTexture compress_texture(const Image8& image, int slices) {
    const Codec codec = make_codec();
    const int rows = image.height / std::max(slices, 1);
    std::vector<Bytes> levels(std::bit_width<unsigned>(std::max(image.width, rows)));
    for (int top = 0; top < image.height; top += rows) {
        Image8 mipmap = as_rgba({image.width, rows, image.channels,
                                 window_from(image, {{0, image.width - 1}, {top, top + rows - 1}}).values});
        for (Bytes& level : levels) {
            std::ranges::copy(encode_blocks(codec, mipmap), std::back_inserter(level));
            mipmap = next_mipmap(mipmap);
        }
    }
    AstcTexture texture{ktx2_file(image, slices, levels), measure_blocks(codec, levels[0], image)};
    for (const Bytes& level : levels) {
        texture.report.bytes += std::ssize(level);
    }
    return texture;
}

} // namespace terrabake
