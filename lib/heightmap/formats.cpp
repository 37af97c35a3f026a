#include "heightmap/formats.hpp"

#include "base/fail.hpp"
#include "formats/gis/files.hpp"
#include "formats/raw_guess.hpp"
#include "heightmap/crop.hpp"
#include "heightmap/gis_heights.hpp"
#include "settings/names.hpp"

#include <algorithm>
#include <cmath>

namespace terrabake {
namespace {

Samples decode_colours(const StoredImage& image, const HeightmapSettings& settings) {
    const bool terrarium = settings.encoding == Encoding::terrarium;
    Samples samples;
    samples.info.type = name_in(encoding_names, *settings.encoding);
    if (image.channels < 3 || image.type != "u8" || settings.channel) {
        bad_input("{}: --encoding {} needs the channels of an 8-bit colour image; leave out --encoding{}",
                  settings.file.string(), samples.info.type, settings.channel ? " or --channel" : "");
    }
    if (settings.encoding == Encoding::rg16) {
        samples.grain = 1;
        samples.integers.resize(texel_count(image));
        for (std::size_t i = 0; i < samples.integers.size(); ++i) {
            const std::uint16_t* pixel = &image.values[i * image.channels];
            samples.integers[i] = static_cast<std::uint16_t>(pixel[0] / 257 * 256 + pixel[1] / 257);
        }
        return samples;
    }
    samples.meaning = Meaning::metres;
    samples.unit_m = terrarium ? 1 : 0.1;
    samples.grain = terrarium ? 1.0 / 256 : 1;
    samples.floats.resize(texel_count(image));
    for (std::size_t i = 0; i < samples.floats.size(); ++i) {
        const std::uint16_t* pixel = &image.values[i * image.channels];
        const int code = pixel[0] / 257 * 65536 + pixel[1] / 257 * 256 + pixel[2] / 257;
        const float value =
            terrarium ? static_cast<float>(code - 32768 * 256) / 256 : static_cast<float>(code - 100000);
        // Both formats leave black where they have no data.
        samples.floats[i] = code == 0 ? NAN : value;
        if (const double height_m = samples.floats[i] * samples.unit_m; height_m < deepest_m || height_m > highest_m) {
            bad_input("{}: as {} it has a height of {:.0f} m (see column {}, row {}); try --encoding {}",
                      settings.file.string(), samples.info.type, height_m, i % image.width, i / image.width,
                      terrarium ? "terrain-rgb" : "terrarium");
        }
    }
    return samples;
}

/// Some tools paint heights into the alpha of a plain colour. Where alpha is 0, that colour may have become black.
template <typename Value>
bool has_relief_only_in_alpha(const std::vector<Value>& values, int channels) {
    const auto has_three_levels = [&](int channel) {
        Value other = values[channel];
        for (std::size_t i = channel; i < values.size(); i += channels) {
            if (values[i] != values[channel] && other != values[channel] && values[i] != other) {
                return true;
            }
            other = values[i] != values[channel] ? values[i] : other;
        }
        return false;
    };
    return channels % 2 == 0 && !values.empty() && !has_three_levels(0) && has_three_levels(channels - 1);
}

Samples plain_samples(StoredImage& image, const HeightmapSettings& settings) {
    Samples samples;
    samples.info.type = image.type;
    if (!settings.channel && (has_relief_only_in_alpha(image.values, image.channels) ||
                              has_relief_only_in_alpha(image.floats, image.channels))) {
        samples.info.warnings.emplace_back(
            "its gray is flat and its alpha is not; give --channel a if the heights are in there");
    }
    const PixelBox all{0, 0, image.width, image.height};
    if (image.floats.empty()) {
        samples.grain = 65535.0 / ((1 << image.source_bits) - 1);
        keep_one_channel(image.values, all, image.channels, samples.grain, settings);
        samples.integers = std::move(image.values);
        return samples;
    }
    const bool floating = image.type[0] == 'f' || image.format == "exr";
    samples.meaning = Meaning::either;
    samples.full_scale = floating ? 1 : full_scale_of(image.type);
    samples.grain = floating ? 0 : 1;
    // About a step of the half floats below 1.
    keep_one_channel(image.floats, all, image.channels, 5e-4, settings);
    samples.floats = std::move(image.floats);
    return samples;
}

Samples read_raw_samples(const HeightmapSettings& settings, const ChoosePart& choose) {
    if (settings.channel && settings.raw_channels.value_or(1) == 1) {
        bad_input("{}: it is read as one channel; give --raw-channels if it has more, or leave --channel out",
                  settings.file.string());
    }
    const RawGuess guess = guess_raw_layout(settings);
    Samples samples = samples_of_image(decode_raw(settings.file, guess.layout, choose), settings);
    if (bytes_a_sample(guess.layout.type) > 1) {
        samples.info.byte_order = name_in(byte_order_names, guess.layout.order);
    }
    for (const std::string& text : {guess.remark, guess.doubt}) {
        if (!text.empty()) {
            samples.info.warnings.push_back(settings.file.filename().string() + ": " + text);
        }
    }
    return samples;
}

} // namespace

std::string lossy_warning(const std::string& format) {
    return fmt::format("{} is a poor source of heights, since its compression leaves ripples in the ground; export a "
                       "16-bit PNG if you can",
                       format == "webp"  ? "lossy WebP"
                       : format == "dds" ? "a DDS in blocks"
                                         : "JPEG");
}

Samples samples_of_image(StoredImage image, const HeightmapSettings& settings) {
    Samples samples = settings.encoding ? decode_colours(image, settings) : plain_samples(image, settings);
    samples.columns = image.width;
    samples.rows = image.height;
    samples.info.format = image.format;
    if (image.lossy) {
        samples.info.warnings.push_back(lossy_warning(image.format));
    }
    return samples;
}

bool has_own_layout(const std::filesystem::path& file) {
    return std::ranges::count(std::array{".png", ".hgt", ".tif", ".tiff", ".exr"}, extension_of(file)) > 0;
}

bool is_raw(const HeightmapSettings& settings) {
    // Any bytes can be read as RAW, so another format would give a terrain of noise and no error.
    const bool described = settings.raw_size || settings.raw_type || settings.raw_channels;
    return !has_own_layout(settings.file) &&
           (described || (has_raw_extension(settings.file) &&
                          (settings.byte_order || settings.raw_header_bytes || !has_header_file(settings.file))));
}

bool is_georeferenced(const HeightmapSettings& settings) {
    if (is_raw(settings)) {
        return false;
    }
    if (settings.raw_size || settings.raw_type || settings.byte_order || settings.raw_header_bytes ||
        settings.raw_channels) {
        bad_input("{}: --raw-size, --raw-type, --raw-channels, --raw-header and --byte-order are for RAW files, and a "
                  "PNG or any other format states its own; leave them out",
                  settings.file.string());
    }
    return is_gis_file(settings.file);
}

Samples read_file_samples(const HeightmapSettings& settings) {
    const File exists = open_input(settings.file);
    if (is_georeferenced(settings)) {
        return read_gis_heights(open_gis_files({settings.file}, GisContent::heights), settings);
    }
    // Radiance's floats would come as 8 bits with a gamma.
    if (const FileFormat* format = is_raw(settings) ? nullptr : format_of(settings.file);
        format != nullptr && format->id == "hdr") {
        refuse_format(settings.file, *format);
    }
    std::array<int, 2> whole{};
    PixelBox part;
    const ChoosePart choose = [&](std::int64_t columns, std::int64_t rows) {
        part = part_to_read(settings, columns, rows);
        whole = {static_cast<int>(columns), static_cast<int>(rows)};
        return part;
    };
    Samples samples = is_raw(settings) ? read_raw_samples(settings, choose)
                                       : samples_of_image(decode_image(settings.file, choose), settings);
    samples.info.whole_samples = settings.crop_m ? std::optional(whole) : std::nullopt;
    samples.place = {{}, {whole[0], whole[1]}, part, {}};
    return samples;
}

} // namespace terrabake
