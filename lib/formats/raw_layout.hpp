#pragma once

// A RAW file does not say what it holds, so that is worked out from the settings, its name, its length and its values.

#include "formats/stored.hpp"
#include "terrabake/settings.hpp"

namespace terrabake {

inline constexpr auto raw_type_names = std::to_array({"u8", "i8", "u16", "i16", "f16", "f32"});

struct RawLayout {
    RawType type = RawType::u16;
    ByteOrder order = ByteOrder::little;
    int columns = 0;
    int rows = 0;
    std::int64_t header_bytes = 0;
    int channels = 1; ///< interleaved
};

[[nodiscard]] inline int bytes_a_sample(RawType type) {
    return std::array{1, 1, 2, 2, 2, 4}.at(static_cast<std::size_t>(type));
}

[[nodiscard]] bool has_raw_extension(const std::filesystem::path& file);

/// Fills `values` with the file's numbers from the `first` on, whatever rows and channels they belong to.
void read_raw_values(std::FILE* file, const std::filesystem::path& path, const RawLayout& layout, std::int64_t first,
                     std::span<float> values);

void decode_raw(const std::filesystem::path& path, const RawLayout& layout, const ChoosePart& choose,
                const TakeRows& take);

/// The end of a message, with the flags for each way in which the file's length is that of several channels; or
/// nothing.
[[nodiscard]] std::string channel_options(const HeightmapSettings& settings);

/// Where Unreal puts the size of a RAW file.
[[nodiscard]] inline std::filesystem::path sidecar_of(std::filesystem::path file) {
    return file.replace_extension(".json");
}

/// Every layout that the settings, the name, a sidecar and the length allow, the most usual first.
/// Throws a bad-input error if there is none.
[[nodiscard]] std::vector<RawLayout> possible_layouts(const HeightmapSettings& settings);

} // namespace terrabake
