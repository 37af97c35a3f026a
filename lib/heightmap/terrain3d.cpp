#include "heightmap/terrain3d.hpp"

#include "base/fail.hpp"
#include "base/raster_store.hpp"
#include "formats/terrain3d/setup.hpp"
#include "heightmap/crop.hpp"

#include <atomic>
#include <bit>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

struct Terrain3dLayout {
    std::vector<Terrain3dFile> files;
    Terrain3dSetup setup;
    int side = 0;
    double spacing_m = 0;
    std::array<int, 2> first{}; ///< the location of the rectangle's corner
    std::array<int, 2> samples{};
};

Terrain3dLayout layout_of(const fs::path& folder) {
    Terrain3dLayout layout{terrain3d_regions_in(folder), read_terrain3d_setup(folder)};
    const Terrain3dRegion one = read_terrain3d_region(layout.files.at(0).path, {});
    layout.side = one.side;
    layout.spacing_m = layout.setup.spacing_m.value_or(one.spacing_m);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const auto [first, last] =
            std::ranges::minmax(layout.files, {}, [&](const Terrain3dFile& file) { return file.location[axis]; });
        layout.first[axis] = first.location[axis];
        layout.samples[axis] = (last.location[axis] - first.location[axis] + 1) * layout.side;
    }
    return layout;
}

/// Calls `visit(index, region)` from any thread.
void for_each_region(const Terrain3dLayout& layout, Terrain3dMaps wanted, const auto& visit) {
    parallel_for(static_cast<int>(layout.files.size()), [&](int index) {
        const fs::path& path = layout.files[index].path;
        const Terrain3dRegion region = read_terrain3d_region(path, wanted);
        if (region.side != layout.side) {
            bad_input("{}: it has {} samples a side, and {} has {}; move the one that is of another terrain out of the "
                      "folder",
                      path.string(), region.side, layout.files[0].path.filename().string(), layout.side);
        }
        visit(index, region);
    });
}

/// One map of each region, side by side, with `gap` where there is none.
template <typename Value>
RasterSource<Value> mosaic_of(const Terrain3dLayout& layout, Terrain3dMaps wanted, int channels, Value gap,
                              const std::function<Raster<Value>(const Terrain3dRegion&)>& map_of) {
    const auto scratch = std::make_shared<Scratch>();
    const auto pieces =
        std::make_shared<std::vector<std::pair<SampleWindow, RasterSource<Value>>>>(layout.files.size());
    for_each_region(layout, wanted, [&](int index, const Terrain3dRegion& region) {
        const auto [x, z] = layout.files[index].location;
        RasterStore<Value> store(layout.side, layout.side, channels, scratch);
        store.append(map_of(region).values);
        (*pieces)[index] = {window_of(PixelBox{(x - layout.first[0]) * layout.side, (z - layout.first[1]) * layout.side,
                                               layout.side, layout.side}),
                            store.source()};
    });
    const Raster<Value> shape{layout.samples[0], layout.samples[1], channels, {}};
    const auto read = [shape, pieces, gap](const SampleWindow& window) {
        Raster<Value> all = make_raster<Value>(shape.width, shape.height, shape.channels, window);
        std::ranges::fill(all.values, gap);
        for (const auto& [own, piece] : *pieces) {
            const auto within = [](SampleSpan wanted_span, SampleSpan span) {
                return SampleSpan{std::max(wanted_span.first, span.first) - span.first,
                                  std::min(wanted_span.last, span.last) - span.first};
            };
            const SampleWindow shared{within(window.columns, own.columns), within(window.rows, own.rows)};
            if (count(shared.columns) <= 0 || count(shared.rows) <= 0) {
                continue;
            }
            const Raster<Value> part = piece.read(shared);
            for (int row = shared.rows.first; row <= shared.rows.last; ++row) {
                std::copy_n(texel_of(part, shared.columns.first, row).data(), count(shared.columns) * shape.channels,
                            texel_of(all, own.columns.first + shared.columns.first, own.rows.first + row).data());
            }
        }
        return all;
    };
    return {shape, read};
}

RasterSource<float> heights_mosaic(const Terrain3dLayout& layout) {
    return mosaic_of<float>(layout, {.heights = true}, 1, NAN, &Terrain3dRegion::heights_m);
}

/// A missing region is automatic, as in Terrain3D.
RasterSource<std::uint32_t> controls_mosaic(const Terrain3dLayout& layout) {
    return mosaic_of<std::uint32_t>(layout, {.controls = true}, 1, 1, &Terrain3dRegion::controls);
}

Windowed<Image8> part_under(const Windowed<Image8>& map, const TerrainPlace& terrain) {
    const bool has_own_size = std::array<std::int64_t, 2>{map.shape.width, map.shape.height} == terrain.own_size;
    return has_own_size && !terrain.own_grid ? cropped(map, window_of(terrain.part)) : map;
}

/// Its slope is towards the next sample along each axis, or the one before where there is none.
ControlTexel automatic_control(const AutomaticPaint& paint, const Raster<float>& heights_m, int x, int y,
                               double spacing_m) {
    const double here_m = texel_of(heights_m, x, y)[0];
    const auto rise_m = [&](int across, int down) {
        const auto at_m = [&](int steps) {
            const std::array place{x + steps * across, y + steps * down};
            const bool is_inside =
                std::ranges::min(place) >= 0 && place[0] < heights_m.width && place[1] < heights_m.height;
            return is_inside ? texel_of(heights_m, place[0], place[1])[0] - here_m : NAN;
        };
        return std::isnan(at_m(1)) ? at_m(-1) : at_m(1);
    };
    const double up = spacing_m / distance_m({rise_m(1, 0), spacing_m, rise_m(0, 1)}, {});
    const double share = 1 + 2 * paint.slope * (up - 1) - paint.height_reduction * here_m / 100;
    return {paint.base, paint.overlay,
            std::isnan(share) ? 255 : static_cast<int>(std::lround(255 * std::clamp(share, 0.0, 1.0)))};
}

void refuse_other_reading(const HeightmapSettings& settings) {
    for (const auto& [flag, is_given] : {std::pair{"--size", settings.size_x_m.has_value()},
                                         {"--height-offset", settings.height_offset_m != 0},
                                         {"--exaggerate", settings.exaggerate.has_value()},
                                         {"--flip-rows", settings.flip_rows}}) {
        if (is_given) {
            bad_input("{} would part the ground of {} from its paint and its instances; leave it out, and change the "
                      "terrain in Terrain3D",
                      flag, settings.file.string());
        }
    }
}

} // namespace

Samples read_terrain3d_samples(const HeightmapSettings& settings) {
    const Terrain3dLayout layout = layout_of(settings.file);
    const auto [columns, rows] = layout.samples;
    const Double2 cell_m{layout.spacing_m, layout.spacing_m};
    refuse_other_reading(settings);
    const PixelBox part = part_to_read(settings, columns, rows, cell_m);
    Samples samples{part.width, part.height, {}, cropped(heights_mosaic(layout), window_of(part)), Meaning::metres, 1};
    samples.cell_m = cell_m;
    samples.place = {{}, {columns, rows}, part, {}};
    samples.info.format = terrain3d_format;
    samples.info.type = "f32";
    samples.info.tiles = static_cast<int>(layout.files.size());
    samples.info.whole_samples = settings.crop_m ? std::optional(layout.samples) : std::nullopt;
    samples.info.world_origin_m = {(layout.first[0] * layout.side + part.left) * layout.spacing_m,
                                   (layout.first[1] * layout.side + part.top) * layout.spacing_m};
    enum Kind : std::uint8_t { missing, ground, hole };
    const auto kinds_of = [](const Terrain3dRegion& region) {
        Image8 kinds = make_raster<std::uint8_t>(region.side, region.side, 1);
        std::ranges::transform(region.controls.values, kinds.values.begin(),
                               [](std::uint32_t bits) { return decode_control(bits).is_hole ? hole : ground; });
        return kinds;
    };
    const Windowed<Image8> kinds =
        cropped(mosaic_of<std::uint8_t>(layout, {.controls = true}, 1, missing, kinds_of), window_of(part));
    samples.covered = kinds;
    if (count_of(kinds, hole) > 0) {
        samples.holes = with_values<std::uint8_t>(kinds, [](std::uint8_t kind) { return kind == hole; });
    }
    return samples;
}

Windowed<Image8> read_terrain3d_weights(const fs::path& folder, const TerrainPlace& terrain, int layers,
                                        std::vector<std::string>& warnings) {
    const Terrain3dLayout layout = layout_of(folder);
    const std::optional<AutomaticPaint>& automatic = layout.setup.automatic;
    const RasterSource<std::uint32_t> controls = controls_mosaic(layout);
    const RasterSource<float> heights_m = automatic ? heights_mosaic(layout) : RasterSource<float>();
    const Image8 shape{layout.samples[0], layout.samples[1], layers, {}};
    std::atomic<std::uint32_t> lacking = 0;
    const auto weigh = [&](const SampleWindow& window) {
        const Raster<std::uint32_t> bits = controls.read(window);
        const Raster<float> around_m =
            automatic ? heights_m.read(with_margin(window, 1, shape.width, shape.height)) : Raster<float>();
        Image8 weights = make_raster<std::uint8_t>(shape.width, shape.height, layers, window);
        std::uint32_t ids = 0;
        for (int y = window.rows.first; y <= window.rows.last; ++y) {
            for (int x = window.columns.first; x <= window.columns.last; ++x) {
                ControlTexel control = decode_control(texel_of(bits, x, y)[0]);
                if (automatic && control.is_automatic) {
                    control = automatic_control(*automatic, around_m, x, y, layout.spacing_m);
                }
                for (const auto& [id, weight] :
                     {std::pair{control.base, 255 - control.blend}, {control.overlay, control.blend}}) {
                    texel_of(weights, x, y)[id < layers ? id : 0] += static_cast<std::uint8_t>(weight);
                    ids |= id >= layers && weight > 0 ? 1U << static_cast<unsigned>(id) : 0;
                }
            }
        }
        lacking |= ids;
        return weights;
    };
    const Windowed<Image8> weights = in_store(part_under({shape, weigh}, terrain));
    if (const int highest = static_cast<int>(std::bit_width(lacking.load())); highest > 0) {
        warnings.push_back(
            fmt::format("Terrain3D's texture {} is painted, but there is no layer {} for it, so the first "
                        "shows; give a --layer for each texture, in the order of their ids",
                        highest - 1, highest));
    }
    return weights;
}

Windowed<Image8> read_terrain3d_colours(const fs::path& folder, const TerrainPlace& terrain) {
    const auto without_roughness = [](const Terrain3dRegion& region) {
        Image8 colours = make_raster<std::uint8_t>(region.side, region.side, 3);
        for (std::size_t i = 0; i < colours.values.size(); ++i) {
            colours.values[i] = region.colours.values[i / 3 * 4 + i % 3];
        }
        return colours;
    };
    return part_under(mosaic_of<std::uint8_t>(layout_of(folder), {.colours = true}, 3, 255, without_roughness),
                      terrain);
}

std::vector<Terrain3dInstance> read_terrain3d_instances(const fs::path& folder) {
    const Terrain3dLayout layout = layout_of(folder);
    std::vector<std::vector<Terrain3dInstance>> by_region(layout.files.size());
    for_each_region(layout, {}, [&](int index, const Terrain3dRegion& region) {
        for (Terrain3dInstance& instance : by_region[index] = region.instances) {
            for (const int axis : {0, 2}) {
                instance.at_m[axis] = layout.spacing_m * (layout.files[index].location[axis / 2] * layout.side +
                                                          instance.at_m[axis] / region.spacing_m);
            }
        }
    });
    std::vector<Terrain3dInstance> instances;
    for (const std::vector<Terrain3dInstance>& own : by_region) {
        instances.insert(instances.end(), own.begin(), own.end());
    }
    return instances;
}

std::vector<fs::path> terrain3d_files(const fs::path& folder) {
    std::vector files{folder.has_filename() ? folder : folder.parent_path()};
    std::ranges::transform(terrain3d_regions_in(folder), std::back_inserter(files), &Terrain3dFile::path);
    try {
        std::ranges::copy(read_terrain3d_setup(folder).files, std::back_inserter(files));
    } catch (const Error&) {
        // The build will say what is wrong.
        return files;
    }
    return files;
}

Digest terrain3d_digest(const fs::path& folder) {
    Hasher hasher;
    for (const Terrain3dFile& file : terrain3d_regions_in(folder)) {
        hasher.add(bytes_of(file.location));
        hasher.add(bytes_of(digest_of_file(file.path).value_or(Digest{})));
    }
    const Terrain3dSetup setup = read_terrain3d_setup(folder);
    const auto [base, overlay, slope, height_reduction] = setup.automatic.value_or(AutomaticPaint{-1});
    hasher.add(bytes_of(std::array{setup.spacing_m.value_or(0), 1.0 * base, 1.0 * overlay, slope, height_reduction}));
    return hasher.digest();
}

} // namespace terrabake
