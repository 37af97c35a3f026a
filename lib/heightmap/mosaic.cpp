#include "heightmap/mosaic.hpp"

#include "base/fail.hpp"
#include "heightmap/crop.hpp"
#include "heightmap/formats.hpp"
#include "heightmap/ground_size.hpp"

#include <set>

namespace terrabake {
namespace {

bool is_whole_unsigned(const GisFile& file) {
    return file.type == "u8" || file.type == "u16";
}

double height_of_value_m(const GisFile& file) {
    return std::abs(file.scale) * file.unit_m.value_or(1);
}

/// Of a file that holds its heights in colours. What has no data is black.
Samples decoded_piece(const GisFile& file, const GisPiece& piece, const HeightmapSettings& settings) {
    StoredImage image = blank_image(piece.box, std::min(file.bands, 4), 8);
    image.type = file.type;
    image.format = file.format;
    for (std::size_t i = 0; file.type == "u8" && i < piece.values.size(); ++i) {
        image.values.push_back(static_cast<std::uint16_t>(257 * piece.values[i]));
    }
    return samples_of_image(std::move(image), settings);
}

/// What the values mean, without any of them.
Samples kind_of_samples(const Mosaic& mosaic, const HeightmapSettings& settings) {
    const GisFile& file = mosaic.tiles[0].file;
    Samples samples;
    if (settings.encoding) {
        samples = decoded_piece(file, {}, settings);
    } else {
        const bool alike = std::ranges::all_of(mosaic.tiles, [&](const MosaicTile& tile) {
            return tile.file.type == file.type && height_of_value_m(tile.file) == height_of_value_m(file);
        });
        samples.info.type = alike ? file.type : "f32";
        samples.full_scale = full_scale_of(samples.info.type);
        samples.grain = samples.info.type[0] == 'f' ? 0 : 1;
        samples.unit_m = height_of_value_m(file);
        const bool states_heights = file.grid || file.unit_m || file.scale != 1 || file.offset != 0;
        samples.meaning = file.format == "hgt"                         ? Meaning::metres
                          : is_whole_unsigned(file) && !states_heights ? Meaning::share
                                                                       : Meaning::either;
    }
    samples.info.format = file.format;
    samples.info.tiles = static_cast<int>(mosaic.tiles.size());
    std::set<std::string> said;
    for (const MosaicTile& tile : mosaic.tiles) {
        for (const std::string& warning : tile.file.warnings) {
            if (said.insert(warning).second) {
                samples.info.warnings.push_back(std::filesystem::path(tile.file.name).filename().string() + ": " +
                                                warning);
            }
        }
        if (tile.file.unit_m.has_value() != file.unit_m.has_value() &&
            tile.file.unit_m.value_or(1) != file.unit_m.value_or(1) && said.insert("").second) {
            samples.info.warnings.emplace_back(
                "only some of the tiles state the unit of their heights; the others are taken as metres");
        }
    }
    if (file.lossy) {
        samples.info.warnings.push_back(lossy_warning("jpeg"));
    }
    return samples;
}

/// Leaves one value a sample, in the mosaic's unit, and no number where there is no data.
void reduce_to_heights(const GisFile& file, GisPiece& piece, double unit_m, const HeightmapSettings& settings) {
    std::vector<float>& values = piece.values;
    const std::size_t count = values.size() / piece.channels;
    std::vector<std::uint8_t> mask = std::exchange(piece.mask, {});
    if (piece.has_alpha && !settings.channel) {
        mask.resize(count, 1);
        for (std::size_t i = 0; i < count; ++i) {
            mask[i] = values[(i + 1) * piece.channels - 1] == 0 ? 0 : mask[i];
        }
    }
    if (settings.encoding) {
        const Samples decoded = decoded_piece(file, piece, settings);
        values.resize(count);
        for (std::size_t i = 0; i < count; ++i) {
            values[i] = value_of(decoded, i);
        }
    } else {
        keep_one_channel(values, piece.box, piece.channels, is_whole_unsigned(file) ? 1 : 5e-4, settings);
        const auto as_float = [](std::optional<double> mark) {
            return mark && std::abs(*mark) < 1e30 ? static_cast<float>(*mark) : NAN;
        };
        const float no_data = as_float(file.no_data);
        const float missing = as_float(file.missing_value);
        const float sign = file.scale < 0 ? -1 : 1;
        const auto offset = static_cast<float>(file.offset / std::abs(file.scale));
        const auto factor = static_cast<float>(height_of_value_m(file) / unit_m);
        for (float& value : values) {
            value = value == no_data || value == missing ? NAN : (sign * value + offset) * factor;
        }
    }
    for (std::size_t i = 0; i < mask.size(); ++i) {
        values[i] = mask[i] == 0 ? NAN : values[i];
    }
}

/// The part of the tile that lies in a box of the mosaic, as a box of its file.
std::optional<PixelBox> box_to_read(const MosaicTile& tile, const PixelBox& part) {
    const std::int64_t left = std::max<std::int64_t>(part.left - tile.left, 0);
    const std::int64_t top = std::max<std::int64_t>(part.top - tile.top, 0);
    const std::int64_t right = std::min<std::int64_t>(part.left - tile.left + part.width, tile.columns);
    const std::int64_t bottom = std::min<std::int64_t>(part.top - tile.top + part.height, tile.rows);
    if (left >= right || top >= bottom) {
        return std::nullopt;
    }
    return box_in_file(
        tile.turn,
        {static_cast<int>(left), static_cast<int>(top), static_cast<int>(right - left), static_cast<int>(bottom - top)},
        tile.columns, tile.rows);
}

/// Where tiles overlap, the first with data stands. Returns the most that this one differs from those.
float paste(const MosaicTile& tile, const GisPiece& piece, const PixelBox& part, std::vector<float>& heights) {
    const auto index_of = [&](std::int64_t x, std::int64_t y) {
        const std::int64_t column = tile.turn.transposed ? y : x;
        const std::int64_t row = tile.turn.transposed ? x : y;
        return (tile.top + (tile.turn.flip_z ? tile.rows - 1 - row : row) - part.top) * part.width + tile.left +
               (tile.turn.flip_x ? tile.columns - 1 - column : column) - part.left;
    };
    const std::int64_t step = index_of(1, 0) - index_of(0, 0);
    float difference = 0;
    const float* value = piece.values.data();
    for (int y = piece.box.top; y < piece.box.top + piece.box.height; ++y) {
        for (std::int64_t x = 0, i = index_of(piece.box.left, y); x < piece.box.width; ++x, ++value, i += step) {
            if (!(std::abs(heights[i]) < 1e20F)) {
                heights[i] = *value;
            } else if (std::abs(*value) < 1e20F) {
                difference = std::max(difference, std::abs(*value - heights[i]));
            }
        }
    }
    return difference;
}

PixelBox part_of(const Mosaic& mosaic, const HeightmapSettings& settings) {
    const std::optional<Double2> cell_m = cell_at_m(mosaic, static_cast<double>(mosaic.rows - 1) / 2);
    if (const std::string doubt = settings.crop_m && !settings.size_x_m ? degrees_doubt(mosaic, 0) : "";
        !doubt.empty()) {
        bad_input("{}: {}", settings.file.string(), doubt);
    }
    return part_to_read(settings, mosaic.columns, mosaic.rows, cell_m,
                        [&](double row) { return cell_at_m(mosaic, row).value()[0]; });
}

} // namespace

Samples read_mosaic(const Mosaic& mosaic, const HeightmapSettings& settings) {
    const GisFile& first = mosaic.tiles[0].file;
    if (settings.channel && first.bands == 1 && first.format != "tiff" && first.format != "png") {
        bad_input("{}: it has no channels; leave --channel out", first.name);
    }
    Samples samples = kind_of_samples(mosaic, settings);
    const PixelBox part = part_of(mosaic, settings);
    samples.columns = part.width;
    samples.rows = part.height;
    if (settings.crop_m) {
        samples.info.whole_samples = {static_cast<int>(mosaic.columns), static_cast<int>(mosaic.rows)};
    }
    // Before much memory is spent on what a header promises, the file must show its last sample.
    constexpr std::size_t many_samples = 1 << 25;
    std::size_t covered = 0;
    for (const MosaicTile& tile : mosaic.tiles) {
        const PixelBox box = box_to_read(tile, part).value_or(PixelBox());
        const std::size_t count = static_cast<std::size_t>(box.width) * box.height;
        covered += count;
        if (count > many_samples) {
            read_gis_box(tile.file, {box.left, box.top, 1, 1}, [](GisPiece&) {});
            read_gis_box(tile.file, {box.left + box.width - 1, box.top + box.height - 1, 1, 1}, [](GisPiece&) {});
        }
    }
    if (covered == 0 || (sample_count(samples) > many_samples && 50 * covered < sample_count(samples))) {
        bad_input(
            "{}: the tiles cover next to nothing of {} x {} samples; move the far ones away, or --crop where they lie",
            settings.file.string(), part.width, part.height);
    }
    samples.floats.assign(sample_count(samples), NAN);
    float difference = 0;
    for (const MosaicTile& tile : mosaic.tiles) {
        if (const std::optional<PixelBox> box = box_to_read(tile, part)) {
            read_gis_box(tile.file, *box, [&](GisPiece& piece) {
                reduce_to_heights(tile.file, piece, samples.unit_m, settings);
                difference = std::max(difference, paste(tile, piece, part, samples.floats));
            });
        }
    }
    if (covered < sample_count(samples)) {
        samples.void_cause = "tiles are missing";
    } else if (first.format == "xyz") {
        samples.void_cause = "points are missing or the file is truncated";
    }
    if (difference * samples.unit_m > 0.5) {
        samples.info.warnings.push_back(fmt::format(
            "the tiles disagree by up to {:.3g} m where they overlap; the one further north or west is used",
            difference * samples.unit_m));
    }
    place_samples(samples, mosaic, part, settings);
    return samples;
}

} // namespace terrabake
