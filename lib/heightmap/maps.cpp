#include "heightmap/maps.hpp"

#include "formats/gis/files.hpp"
#include "formats/tiff.hpp"
#include "heightmap/gis_map.hpp"
#include "heightmap/sources.hpp"

#include <fmt/format.h>

#include <utility>

namespace terrabake {
namespace {

int colours_of(const Image16& image) {
    return image.channels < 3 ? 1 : 3;
}

/// The lowest and highest value of the channels from `first` up to `end`.
std::array<std::uint16_t, 2> range_in(const Image16& image, int first, int end) {
    std::array<std::uint16_t, 2> range{65535, 0};
    for (std::size_t i = 0; i < image.values.size(); i += image.channels) {
        for (std::size_t k = i + first; k < i + end; ++k) {
            range = {std::min(range[0], image.values[k]), std::max(range[1], image.values[k])};
        }
    }
    return range;
}

/// Leaves the colours, which `is_opacity` multiplies by the last channel.
void drop_alpha(Image16& image, bool is_opacity) {
    const std::size_t colours = colours_of(image);
    for (std::size_t i = 0; i < texel_count(image); ++i) {
        const std::uint32_t alpha = is_opacity ? image.values[i * (colours + 1) + colours] : 65535;
        for (std::size_t k = 0; k < colours; ++k) {
            image.values[i * colours + k] =
                static_cast<std::uint16_t>((image.values[i * (colours + 1) + k] * alpha + 32767) / 65535);
        }
    }
    image.channels = static_cast<int>(colours);
    image.values.resize(texel_count(image) * colours);
}

/// A painted map may be faint on purpose, so it counts as one of fewer bits only if it reaches the very top of those.
/// No photograph is as dark as a sixteenth of white all over.
int white_of_image(const Image16& image, MapKind kind) {
    const int top = range_in(image, 0, colours_of(image))[1];
    if (kind == MapKind::colours) {
        return image.source_bits < 16 || top == 0 || top > 4095 ? 65535 : top > 1023 ? 4095 : top > 255 ? 1023 : 255;
    }
    const int one = 65535 / ((1 << std::clamp(image.source_bits, 1, 16)) - 1);
    const bool is_white = top == one || (image.source_bits > 8 && (top == 255 || top == 4095));
    return is_white ? top : 65535;
}

/// Brings a plain image's channels to what the kind of map says that they are.
void settle_channels(const MapRequest& request, GroundMap& map) {
    Image16& image = map.image;
    const int colours = colours_of(image);
    if (request.kind == MapKind::splat && colours == 3) {
        // Editors give any image an alpha, so one that is the same everywhere was not painted.
        if (const auto [low, high] = range_in(image, 3, image.channels); low == high) {
            drop_alpha(image, false);
        }
        return;
    }
    if (image.channels > colours) {
        const FileFormat* format = format_of(request.file);
        if (format != nullptr && format->id == "tiff" && !has_opacity(request.file)) {
            drop_alpha(image, false);
        } else if (request.kind != MapKind::colours) {
            // Some programs write an alpha of 0 all over what was painted.
            const auto [darkest, lightest] = range_in(image, 0, colours);
            drop_alpha(image, darkest == lightest || range_in(image, colours, colours + 1)[1] > 0);
        }
    }
    const std::uint32_t white = white_of_image(image, request.kind);
    for (std::size_t i = 0; white != 65535 && i < image.values.size(); ++i) {
        image.values[i] = static_cast<std::uint16_t>(std::min((image.values[i] * 65535U + white / 2) / white, 65535U));
    }
    if (white != 65535 && request.kind == MapKind::colours) {
        map.warnings.push_back(fmt::format("it uses few of its 16 bits, and {} is taken for white; save it with 8 bits "
                                           "for another brightness",
                                           white));
    }
}

/// As a map of 1024 pixels is for a heightmap of 513 or 1025 samples, and is not for the crop.
bool seems_uncropped(const Image16& image, const TerrainPlace& terrain) {
    const auto is_multiple_of = [&](std::int64_t columns, std::int64_t rows) {
        const std::int64_t times = (image.width + columns / 2) / columns;
        return times > 0 && std::abs(image.width - times * columns) <= times &&
               std::abs(image.height - times * rows) <= times;
    };
    return !terrain.own_grid && is_multiple_of(terrain.own_size[0], terrain.own_size[1]) &&
           !is_multiple_of(terrain.part.width, terrain.part.height);
}

GroundMap read_plain_map(const MapRequest& request, const TerrainPlace& terrain,
                         const std::function<Image16(const std::filesystem::path&)>& read_image) {
    const auto has_own_size = [&](std::int64_t width, std::int64_t height) {
        return std::array{width, height} == terrain.own_size;
    };
    const PixelBox& part = terrain.part;
    const ChoosePart under_terrain = [&](std::int64_t width, std::int64_t height) {
        const bool is_cropped = has_own_size(width, height) && !terrain.own_grid;
        check_image_limits(request.file, is_cropped ? part.width : width, is_cropped ? part.height : height,
                           max_texture_side);
        return is_cropped ? part : PixelBox{0, 0, static_cast<int>(width), static_cast<int>(height)};
    };
    const bool may_be_too_large = std::ranges::max(terrain.own_size) > max_texture_side;
    GroundMap map{may_be_too_large ? read_texture_part(request.file, under_terrain) : read_image(request.file), {}};
    settle_channels(request, map);
    if (Image16& image = map.image; has_own_size(image.width, image.height) && terrain.own_grid) {
        check_image_limits(request.file, terrain.grid->columns, terrain.grid->rows, max_texture_side);
        image = regridded(image, *terrain.own_grid, *terrain.grid, request.inverts_alpha);
    } else if (has_own_size(image.width, image.height) && part != PixelBox{0, 0, image.width, image.height}) {
        const std::vector<std::uint16_t> whole = std::exchange(image.values, {});
        append_box(whole.data(), image.width, image.channels, part, image.values);
        image.width = part.width;
        image.height = part.height;
    } else if (seems_uncropped(image, terrain)) {
        map.warnings.push_back(
            fmt::format("it is stretched over the crop, and may be meant for the whole heightmap; if "
                        "so, crop it too, or scale it to {} x {}",
                        terrain.own_size[0], terrain.own_size[1]));
    }
    if (has_place_beside(request.file)) {
        map.warnings.emplace_back("its world file or .aux.xml is not read in this format, so it is stretched over the "
                                  "terrain; save it as TIFF, PNG or JPEG");
    }
    return map;
}

} // namespace

GroundMap read_map(const MapRequest& request, const TerrainPlace& terrain,
                   const std::function<Image16(const std::filesystem::path&)>& read_image) {
    GroundMap map =
        is_gis_map(request.file) ? read_gis_map(request, terrain) : read_plain_map(request, terrain, read_image);
    // The numbers of a few classes, as in a map of land cover.
    if (const int top = request.kind == MapKind::mask ? range_in(map.image, 0, map.image.channels)[1] : 0;
        top > 0 && top <= 10 * 257) {
        map.warnings.emplace_back("it is nearly black all over, so it marks next to nothing; save it with 0 and 1, or "
                                  "with black and white");
    }
    if (std::optional<std::string> left_out = tiles_left_out(request.file, GisContent::pictures)) {
        map.warnings.push_back(std::move(*left_out));
    }
    for (std::string& warning : map.warnings) {
        const std::filesystem::path& named = request.file.has_filename() ? request.file : request.file.parent_path();
        warning.insert(0, named.filename().string() + ": ");
    }
    return map;
}

} // namespace terrabake
