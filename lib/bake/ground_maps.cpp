#include "bake/ground_maps.hpp"

#include "bake/works.hpp"
#include "base/raster_store.hpp"
#include "heightmap/maps.hpp"
#include "heightmap/terrain3d.hpp"
#include "liquid/levels.hpp"
#include "liquid/shore.hpp"
#include "manifest/checksums.hpp"
#include "material/pack.hpp"
#include "material/rules.hpp"
#include "mesh/tolerance.hpp"
#include "settings/features.hpp"
#include "settings/options.hpp"
#include "shaping/earthworks.hpp"

#include <set>

namespace terrabake {
namespace {

/// Reads maps from any thread, and gathers what they all yield.
struct MapReader {
    const BuildSettings& settings;
    const Heightmap& heightmap;
    std::mutex mutex{};
    std::set<std::string> warnings{}; ///< in an order that does not depend on the threads
    InputChecksums checksums{};
};

RasterSource<std::uint16_t> read_texels(MapReader& reader, const std::filesystem::path& file, MapKind kind,
                                        int limit_side) {
    const BuildSettings& settings = reader.settings;
    const bool inverts_alpha = kind == MapKind::splat && settings.material.splat_mode == SplatMode::base;
    const GroundMap map =
        read_map({file, kind, inverts_alpha, max_map_side(settings), limit_side}, reader.heightmap.place);
    const std::string checksum = map.as_decoded.read ? image_checksum(map.as_decoded) : "";
    const std::scoped_lock lock(reader.mutex);
    reader.warnings.insert(map.warnings.begin(), map.warnings.end());
    if (map.as_decoded.read) {
        reader.checksums[file] = checksum;
    }
    return map.texels;
}

/// A map that is drawn is one texture, unless it is cut into pages.
RasterSource<std::uint16_t> read_drawn(MapReader& reader, const std::filesystem::path& file, MapKind kind) {
    return read_texels(reader, file, kind, reader.settings.hlod ? max_samples_a_side : max_texture_side);
}

/// No file gives no source, here and in the next.
Windowed<Image8> read_mask(MapReader& reader, const std::filesystem::path& file) {
    const Heightfield& shape = reader.heightmap.heights.shape;
    const int limit_side = std::max({max_texture_side, shape.columns, shape.rows});
    return file.empty() ? Windowed<Image8>()
                        : in_store(converted(read_texels(reader, file, MapKind::mask, limit_side), to_gray));
}

/// For each sample, 1 if the mask over it is lighter than mid-gray.
Windowed<Image8> read_marks(MapReader& reader, const std::filesystem::path& file) {
    const Windowed<Image8> mask = read_mask(reader, file);
    const Heightfield& shape = reader.heightmap.heights.shape;
    const auto mark = [&](const SampleWindow& window) {
        const Image8 under = read_under(mask, window, shape.columns, shape.rows);
        Image8 marks = make_raster<std::uint8_t>(shape.columns, shape.rows, 1, window);
        if (const auto [darkest, lightest] = range_of(under.values); darkest > 127 || lightest <= 127) {
            std::ranges::fill(marks.values, darkest > 127 ? 1 : 0);
            return marks;
        }
        for (int row = window.rows.first; row <= window.rows.last; ++row) {
            for (int column = window.columns.first; column <= window.columns.last; ++column) {
                texel_of(marks, column, row)[0] = mask_at(shape, under, column, row) > 0.5 ? 1 : 0;
            }
        }
        return marks;
    };
    return mask.read ? in_store(Windowed<Image8>{{shape.columns, shape.rows, 1, {}}, mark}) : mask;
}

Windowed<Image8> read_weights(MapReader& reader, std::vector<std::string>& warnings) {
    const MaterialSettings& settings = reader.settings.material;
    if (settings.splats.size() == 1 && is_terrain3d(settings.splats[0])) {
        return read_terrain3d_weights(settings.splats[0], reader.heightmap.place,
                                      static_cast<int>(settings.layers.size()), warnings);
    }
    std::vector<RasterSource<std::uint16_t>> images(settings.splats.size());
    std::ranges::transform(settings.splats, images.begin(),
                           [&](const auto& file) { return read_drawn(reader, file, MapKind::splat); });
    bool is_painted = !images.empty();
    for (std::size_t i = 0; settings.splats.empty() && i < settings.layers.size(); ++i) {
        images.emplace_back();
        if (const std::filesystem::path& file = settings.layers[i].weight_map; !file.empty()) {
            images.back() = converted(read_drawn(reader, file, MapKind::mask), to_weight_map);
            is_painted = true;
        }
    }
    return is_painted ? weigh_by_paint(images, settings, warnings) : Windowed<Image8>();
}

Interval heights_spanned_m(const HeightSource& heights) {
    Interval all_m{HUGE_VAL, -HUGE_VAL};
    for_each_band(heights, [&](const Heightfield& band) {
        const auto [columns, rows] = held_window(band);
        const Interval own_m = height_range_m(band, columns, rows);
        all_m = {std::min(all_m.low, own_m.low), std::max(all_m.high, own_m.high)};
    });
    return all_m;
}

/// Carves the beds, adds each liquid's levels over the ground that results, and then builds the works. `marks` has a
/// source for each look.
void shape_ground(const BuildSettings& settings, const Heightmap& heightmap, std::span<const Look> looks,
                  std::span<const Windowed<Image8>> marks, Inputs& inputs) {
    const bool is_smoothed = static_cast<bool>(heightmap.unsmoothed.read);
    const HeightSource& as_read = is_smoothed ? heightmap.unsmoothed : heightmap.heights;
    std::vector<Liquid> liquids;
    liquids.reserve(looks.size());
    for (std::size_t i = 0; i < looks.size(); ++i) {
        liquids.push_back(
            {liquid_levels_m(as_read, looks[i], marks[i]), looks[i].foam_depth_m.value(), looks[i].depth_m.value()});
    }
    const Beds beds = is_smoothed ? plan_smoothed_beds(as_read, heightmap.heights, liquids, max_error_m(settings))
                                  : plan_beds(as_read, liquids, max_error_m(settings));
    const HeightSource bedded = carved(heightmap.heights, beds);
    // From before the works, since a river that leaves a pool must not drain it.
    std::vector<RasterSource<float>>& levels_m = inputs.sources.liquid_levels_m;
    for (std::size_t i = 0; i < looks.size(); ++i) {
        const RasterSource<float> own_m =
            is_smoothed || beds.read ? liquid_levels_m(bedded, looks[i], marks[i]) : liquids[i].levels_m;
        levels_m.push_back(marks[i].read ? sunk_under_flat_banks(own_m, bedded, beds) : own_m);
    }
    inputs.works = plan_works(settings, heightmap.place, bedded,
                              has_water(settings.landscape) ? levels_m.front() : RasterSource<float>(), inputs);
    const Beds moved = with_earthworks(beds, bedded, inputs.works);
    inputs.beds = moved.read ? encode_beds(moved) : Bytes();
    const HeightSource& shaped = inputs.sources.heights = carved(heightmap.heights, moved);
    inputs.material.heights_m = heights_spanned_m(shaped);
    for (std::size_t i = 0; i < looks.size(); ++i) {
        require_wet_ground(shaped, inputs.material.heights_m.low, looks[i], levels_m[i]);
    }
}

} // namespace

InputChecksums read_ground_maps(const BuildSettings& settings, const Heightmap& heightmap, Inputs& inputs) {
    Sources& sources = inputs.sources;
    MapReader reader{settings, heightmap};
    std::vector<Look> liquids = looks_of(resolved(settings).landscape);
    std::erase_if(liquids, std::not_fn(is_liquid));
    std::vector<Windowed<Image8>> liquid_marks(liquids.size());
    Windowed<Image8> holes;
    std::vector<std::function<void()>> jobs{
        [&] { sources.painted_weights = read_weights(reader, inputs.material.warnings); },
        [&] { holes = marked_by_either(heightmap.holes, read_marks(reader, settings.holes)); },
        [&] { sources.detail_mask = read_mask(reader, settings.detail_mask); },
        [&] { sources.grass_mask = read_mask(reader, settings.landscape.grass.mask); }};
    for (std::size_t i = 0; i < liquids.size(); ++i) {
        jobs.emplace_back([&, i] { liquid_marks[i] = read_marks(reader, liquids[i].mask); });
    }
    sources.scatter_masks.resize(settings.landscape.scatter.size());
    for (std::size_t i = 0; i < sources.scatter_masks.size(); ++i) {
        jobs.emplace_back([&, i] { sources.scatter_masks[i] = read_mask(reader, settings.landscape.scatter[i].mask); });
    }
    if (const std::filesystem::path& file = settings.material.colour_map; !file.empty()) {
        jobs.emplace_back([&] {
            sources.colour_map = is_terrain3d(file)
                                     ? read_terrain3d_colours(file, heightmap.place)
                                     : in_store(to_premultiplied(read_drawn(reader, file, MapKind::colours)));
        });
    }
    parallel_for(static_cast<int>(jobs.size()), [&](int job) { jobs[job](); });

    HeightmapInfo& info = inputs.info = heightmap.info;
    info.warnings.insert(info.warnings.end(), reader.warnings.begin(), reader.warnings.end());
    inputs.has_holes = static_cast<bool>(holes.read);
    info.hole_samples = inputs.has_holes ? count_of(holes, 1) : 0;
    if (!settings.holes.empty() && info.hole_samples == 0) {
        info.warnings.emplace_back("the --holes mask cuts nothing; paint each hole white, over at least one sample");
    }
    shape_ground(settings, heightmap, liquids, liquid_marks, inputs);
    if (const double reach_m = shore_reach_m(std::ranges::max(rules_given(settings), {}, shore_reach_m)); reach_m > 0) {
        // Water is the first liquid.
        sources.shore_m = shore_distances_m(
            sources.heights, with_river_levels(sources.liquid_levels_m.front(), sources.heights.shape, inputs.works),
            reach_m);
    }
    sources.heights = with_holes(sources.heights, holes);
    return std::move(reader.checksums);
}

} // namespace terrabake
