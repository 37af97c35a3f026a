#include "formats/raw_layout.hpp"

#include "base/fail.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace terrabake {
namespace {

/// Unreal's JSON file of the same name. Another tool's, without these keys, says nothing.
struct Sidecar {
    std::optional<std::array<int, 2>> size;
    std::optional<int> bits;
};

Sidecar read_sidecar(const std::filesystem::path& path) {
    if (std::error_code ignored;
        !std::filesystem::is_regular_file(path, ignored) || std::filesystem::is_empty(path, ignored)) {
        return {};
    }
    const nlohmann::json json = nlohmann::json::parse(read_file(path), nullptr, false, true);
    if (json.is_discarded()) {
        bad_input("{}: it lies beside the heightmap, but is not JSON in UTF-8; mend it, or give --raw-size WxH",
                  path.string());
    }
    if (!json.contains("width") || !json.contains("height") || !json.contains("bbp")) {
        return {};
    }
    const auto whole = [&](const char* key) {
        if (!json.at(key).is_number() || json.at(key) < 1 || json.at(key) > 1e9) {
            bad_input("{}: its \"{}\" is no positive number; mend it, or give --raw-size WxH", path.string(), key);
        }
        return json.at(key).get<int>();
    };
    return {std::array{whole("width"), whole("height")}, whole("bbp")};
}

/// Half floats look like smooth integers, and signed bytes are next to unheard of, so neither is ever guessed.
std::vector<RawType> possible_types(const HeightmapSettings& settings, std::optional<int> bits) {
    if (settings.raw_type) {
        return {*settings.raw_type};
    }
    const std::string extension = extension_of(settings.file);
    std::vector types{RawType::u16, RawType::i16, RawType::u8, RawType::f32};
    std::erase_if(types, [&](RawType type) {
        const int own = 8 * bytes_a_sample(type);
        return bits ? own != *bits
                    : (extension == ".r8" || extension == ".r16" || extension == ".r32") &&
                          extension != fmt::format(".r{}", own);
    });
    return types;
}

std::int64_t sample_bytes(const HeightmapSettings& settings) {
    return std::max<std::int64_t>(static_cast<std::int64_t>(std::filesystem::file_size(settings.file)) -
                                      settings.raw_header_bytes.value_or(0),
                                  0);
}

/// The size, or else a square, if pixels of that many bytes fill the file.
std::optional<std::array<int, 2>> size_that_fits(const HeightmapSettings& settings,
                                                 const std::optional<std::array<int, 2>>& size, int pixel_bytes) {
    const std::int64_t bytes = sample_bytes(settings);
    const auto side = static_cast<int>(std::llround(std::sqrt(static_cast<double>(bytes) / pixel_bytes)));
    const std::array sides = size.value_or(std::array{side, side});
    return bytes > 0 && std::int64_t{pixel_bytes} * sides[0] * sides[1] == bytes ? std::optional(sides) : std::nullopt;
}

[[noreturn]] void refuse_length(const HeightmapSettings& settings, const std::optional<std::array<int, 2>>& size,
                                const std::vector<RawType>& types) {
    const std::string name = settings.file.string();
    const std::string channels = channel_options(settings);
    if (!size) {
        bad_input("{}: its length of {} bytes fits no square of samples; give --raw-size WxH, --raw-type or "
                  "--raw-header, or check that it is not truncated{}",
                  name, sample_bytes(settings), channels);
    }
    const int width = types.empty() ? 2 : bytes_a_sample(types.front());
    bad_input("{}: {} {}x{} needs {} bytes of {}-bit samples, but the file has {}; check the size, --raw-type and "
              "--raw-header, and that the file is not truncated{}",
              name, settings.raw_size ? "--raw-size" : "its sidecar's", (*size)[0], (*size)[1],
              std::int64_t{width} * settings.raw_channels.value_or(1) * (*size)[0] * (*size)[1], 8 * width,
              sample_bytes(settings), channels);
}

} // namespace

bool has_raw_extension(const std::filesystem::path& file) {
    return std::ranges::count(std::array{".raw", ".r8", ".r16", ".r32"}, extension_of(file)) > 0;
}

std::string channel_options(const HeightmapSettings& settings) {
    std::string options;
    for (const RawType type : possible_types(settings, {})) {
        for (int channels = 2; channels <= 4 && !settings.raw_channels && type != RawType::i16; ++channels) {
            if (const auto size = size_that_fits(settings, settings.raw_size, bytes_a_sample(type) * channels)) {
                options +=
                    fmt::format(" or --raw-type {} --raw-channels {} ({} x {})",
                                raw_type_names[static_cast<std::size_t>(type)], channels, (*size)[0], (*size)[1]);
            }
        }
    }
    return options.empty() ? "" : "; if it has several channels, give" + options.substr(3);
}

std::vector<RawLayout> possible_layouts(const HeightmapSettings& settings) {
    const Sidecar sidecar = settings.raw_size ? Sidecar() : read_sidecar(sidecar_of(settings.file));
    const std::optional<std::array<int, 2>> size = settings.raw_size ? settings.raw_size : sidecar.size;
    // A crop may be taken from a map far over the limits, but guessing reads whole rows.
    if (constexpr int longest_row = 1 << 20; size && std::ranges::max(*size) > longest_row) {
        check_image_limits(settings.file, (*size)[0], (*size)[1], longest_row);
    }
    const int channels = settings.raw_channels.value_or(1);
    const std::vector<RawType> types = possible_types(settings, sidecar.bits);
    std::vector<RawLayout> layouts;
    for (const RawType type : types) {
        const auto fit = size_that_fits(settings, size, bytes_a_sample(type) * channels);
        for (const ByteOrder order : {ByteOrder::little, ByteOrder::big}) {
            if (fit && order == (bytes_a_sample(type) > 1 ? settings.byte_order.value_or(order) : ByteOrder::little)) {
                layouts.push_back({type, order, (*fit)[0], (*fit)[1], settings.raw_header_bytes.value_or(0), channels});
            }
        }
    }
    if (layouts.empty()) {
        refuse_length(settings, size, types);
    }
    return layouts;
}

} // namespace terrabake
