#include "heightmap/maps.hpp"

#include "base/fail.hpp"
#include "formats/gis/files.hpp"
#include "formats/terrain3d/regions.hpp"
#include "formats/tiff.hpp"
#include "heightmap/gis_map.hpp"
#include "heightmap/sources.hpp"

#include <fmt/format.h>

#include <utility>

namespace terrabake {
namespace {

using Texels = RasterSource<std::uint16_t>;
using TexelRange = std::array<std::uint16_t, 2>;

int colours_of(const Raster<std::uint16_t>& image) {
    return image.channels < 3 ? 1 : 3;
}

/// The lowest and highest values.
struct ChannelRanges {
    TexelRange colours{65535, 0};
    TexelRange alpha{65535, 0};
};

ChannelRanges ranges_of(const Texels& texels) {
    const int colours = colours_of(texels.shape);
    if (texels.shape.channels == colours) {
        return {range_of(texels)};
    }
    ChannelRanges ranges;
    for_each_band(texels, [&](const Raster<std::uint16_t>& band) {
        for (std::size_t i = 0; i < band.values.size(); i += band.channels) {
            for (int k = 0; k < band.channels; ++k) {
                TexelRange& range = k < colours ? ranges.colours : ranges.alpha;
                range = {std::min(range[0], band.values[i + k]), std::max(range[1], band.values[i + k])};
            }
        }
    });
    return ranges;
}

/// The colours, which `is_opacity` multiplies by the last channel.
Texels without_alpha(const Texels& texels, bool is_opacity) {
    return converted(texels, [is_opacity](Raster<std::uint16_t> image) {
        const std::size_t colours = colours_of(image);
        const std::size_t pixels = texel_count(image);
        for (std::size_t i = 0; i < pixels; ++i) {
            const std::uint32_t alpha = is_opacity ? image.values[i * (colours + 1) + colours] : 65535;
            for (std::size_t k = 0; k < colours; ++k) {
                image.values[i * colours + k] =
                    static_cast<std::uint16_t>((image.values[i * (colours + 1) + k] * alpha + 32767) / 65535);
            }
        }
        image.channels = static_cast<int>(colours);
        image.values.resize(pixels * colours);
        return image;
    });
}

/// A painted map may be faint on purpose, so it counts as one of fewer bits only if it reaches the very top of those.
/// No photograph is as dark as a sixteenth of white all over.
int white_of_image(const Texels& texels, int source_bits, MapKind kind) {
    if (kind == MapKind::colours && source_bits < 16) {
        return 65535;
    }
    const int top = ranges_of(texels).colours[1];
    if (kind == MapKind::colours) {
        return top == 0 || top > 4095 ? 65535 : top > 1023 ? 4095 : top > 255 ? 1023 : 255;
    }
    const int one = 65535 / ((1 << std::clamp(source_bits, 1, 16)) - 1);
    const bool is_white = top == one || (source_bits > 8 && (top == 255 || top == 4095));
    return is_white ? top : 65535;
}

/// Brings a plain image's channels to what the kind of map says that they are.
void settle_channels(const MapRequest& request, int source_bits, GroundMap& map) {
    Texels& texels = map.texels;
    const bool has_alpha = texels.shape.channels > colours_of(texels.shape);
    if (request.kind == MapKind::splat && colours_of(texels.shape) == 3) {
        // Editors give any image an alpha, so one that is the same everywhere was not painted.
        if (const TexelRange alpha = has_alpha ? ranges_of(texels).alpha : TexelRange{0, 1}; alpha[0] == alpha[1]) {
            texels = without_alpha(texels, false);
        }
        return;
    }
    if (has_alpha) {
        const FileFormat* format = format_of(request.file);
        if (format != nullptr && format->id == "tiff" && !has_opacity(request.file)) {
            texels = without_alpha(texels, false);
        } else if (request.kind != MapKind::colours) {
            // Some programs write an alpha of 0 all over what was painted.
            const auto [colours, alpha] = ranges_of(texels);
            texels = without_alpha(texels, colours[0] == colours[1] || alpha[1] > 0);
        }
    }
    const std::uint32_t white = white_of_image(texels, source_bits, request.kind);
    if (white == 65535) {
        return;
    }
    texels = with_values<std::uint16_t>(texels, [white](std::uint16_t value) {
        return static_cast<std::uint16_t>(std::min((value * 65535U + white / 2) / white, 65535U));
    });
    if (request.kind == MapKind::colours) {
        map.warnings.push_back(fmt::format("it uses few of its 16 bits, and {} is taken for white; save it with 8 bits "
                                           "for another brightness",
                                           white));
    }
}

/// As with the numbers of a few classes, in a map of land cover.
bool is_nearly_black(const Texels& texels) {
    int top = 0;
    const bool is_lit = any_band(texels, [&](const Raster<std::uint16_t>& band) {
        top = std::max<int>(top, range_of(band.values)[1]);
        return top > 10 * 257;
    });
    return top > 0 && !is_lit;
}

/// As a map of 1024 pixels is for a heightmap of 513 or 1025 samples, and is not for the crop.
bool seems_uncropped(const Raster<std::uint16_t>& image, const TerrainPlace& terrain) {
    const auto is_multiple_of = [&](std::int64_t columns, std::int64_t rows) {
        const std::int64_t times = (image.width + columns / 2) / columns;
        return times > 0 && std::abs(image.width - times * columns) <= times &&
               std::abs(image.height - times * rows) <= times;
    };
    return !terrain.own_grid && is_multiple_of(terrain.own_size[0], terrain.own_size[1]) &&
           !is_multiple_of(terrain.part.width, terrain.part.height);
}

GroundMap read_plain_map(const MapRequest& request, const TerrainPlace& terrain) {
    const auto has_own_size = [&](std::int64_t width, std::int64_t height) {
        return std::array{width, height} == terrain.own_size;
    };
    const PixelBox& part = terrain.part;
    bool could_be_texture = true;
    const TextureSource file = read_texture_part(request.file, [&](std::int64_t width, std::int64_t height) {
        could_be_texture = std::max(width, height) <= max_texture_side;
        // A small file counts whole, so that a crop does not change what its values mean.
        const bool is_cropped = !could_be_texture && has_own_size(width, height) && !terrain.own_grid;
        check_image_limits(request.file, is_cropped ? part.width : width, is_cropped ? part.height : height,
                           request.limit_side);
        return is_cropped ? part : PixelBox{0, 0, static_cast<int>(width), static_cast<int>(height)};
    });
    GroundMap map{file.texels, {}, could_be_texture ? file.texels : Texels()};
    settle_channels(request, file.source_bits, map);
    if (const Raster<std::uint16_t>& image = file.texels.shape;
        has_own_size(image.width, image.height) && terrain.own_grid) {
        check_image_limits(request.file, terrain.grid->columns, terrain.grid->rows, request.limit_side);
        map.texels = regridded(map.texels, *terrain.own_grid, *terrain.grid, request.inverts_alpha);
    } else if (has_own_size(image.width, image.height) && part != PixelBox{0, 0, image.width, image.height}) {
        map.texels = cropped(map.texels, window_of(part));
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

GroundMap read_map(const MapRequest& request, const TerrainPlace& terrain) {
    if (is_terrain3d(request.file)) {
        bad_input("{}: a Terrain3D folder can be the one --splat or the --colour-map, and no other map; give an image",
                  request.file.string());
    }
    GroundMap map = is_gis_map(request.file) ? read_gis_map(request, terrain) : read_plain_map(request, terrain);
    if (request.kind == MapKind::mask && is_nearly_black(map.texels)) {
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
