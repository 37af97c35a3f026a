#include "material/shrink.hpp"
#include "model/draft.hpp"
#include "model/parts.hpp"

#include <bit>
#include <map>

namespace terrabake {
namespace {

/// What a triangle finds in each map.
using Swatch = std::array<Rgba8, map_slots>;

/// The texel under a triangle, if all in its box are the same. `budget` is how many may still be looked at.
std::optional<Rgba8> flat_texel(const Image8& image, const GltfMap& map, const std::array<Float2, 3>& uvs,
                                double& budget) {
    std::array<Interval, 2> box;
    for (int axis = 0; axis < 2; ++axis) {
        const auto at = [&](int i) {
            return mapped_uv(map.transform, uvs[i])[axis] * (axis == 0 ? image.width : image.height);
        };
        const auto [low, high] = std::minmax({at(0), at(1), at(2)});
        // A triangle may end on the very border of its swatch.
        const double margin = std::min(0.01, (high - low) / 2);
        box[axis] = {std::floor(low + margin), std::floor(high - margin)};
    }
    const double columns = std::max(box[0].high - box[0].low, 0.0) + 1;
    const double rows = std::max(box[1].high - box[1].low, 0.0) + 1;
    budget -= columns * rows;
    if (!(budget >= 0)) {
        return std::nullopt;
    }
    const auto texel = [&](int column, int row) {
        const std::span rgba = texel_of(image, wrapped_texel(box[0].low + column, image.width, map.wrap[0]),
                                        wrapped_texel(box[1].low + row, image.height, map.wrap[1]));
        return Rgba8{rgba[0], rgba[1], rgba[2], rgba[3]};
    };
    const Rgba8 first = texel(0, 0);
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            if (texel(column, row) != first) {
                return std::nullopt;
            }
        }
    }
    return first;
}

/// For each triangle of each part in turn. Empty unless all are flat.
std::vector<Swatch> swatches_of(const MaterialDraft& draft) {
    double budget = 4e6;
    std::vector<Swatch> swatches;
    for (const ModelPart* part : draft.parts) {
        for (std::size_t first = 0; first < part->indices.size(); first += 3) {
            const auto uv = [&](int i) { return part->uvs[part->indices[first + i]]; };
            Swatch& swatch = swatches.emplace_back();
            for (int slot = 0; slot < map_slots; ++slot) {
                const std::optional texel =
                    draft.images[slot]
                        ? flat_texel(draft.images[slot]->rgba, *draft.stated.maps[slot], {uv(0), uv(1), uv(2)}, budget)
                        : Rgba8{};
                if (!texel) {
                    return {};
                }
                swatch[slot] = *texel;
            }
        }
    }
    return swatches;
}

} // namespace

void rebuild_palette(MaterialDraft& draft, int longest_side) {
    const auto varies = [](const auto& image) { return image && image->range.low != image->range.high; };
    // A normal map needs UVs that run across the triangle.
    if (draft.images[normal_slot] || std::ranges::none_of(draft.images, varies)) {
        return;
    }
    const std::vector<Swatch> swatches = swatches_of(draft);
    std::map<Swatch, int> cells;
    for (const Swatch& swatch : swatches) {
        cells.try_emplace(swatch, cells.size());
    }
    const auto across = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(std::sqrt(cells.size())))));
    const int side = across * block_texels;
    if (cells.empty() || side > longest_side) {
        return;
    }
    for (int slot = 0; slot < map_slots; ++slot) {
        if (!draft.images[slot]) {
            continue;
        }
        Image8 palette = make_raster<std::uint8_t>(side, side, 4);
        std::vector texels(across * across, swatches.front()[slot]);
        for (const auto& [swatch, cell] : cells) {
            texels[cell] = swatch[slot];
        }
        for (int i = 0; i < side * side; ++i) {
            std::ranges::copy(texels[i / side / block_texels * across + i % side / block_texels],
                              &palette.values[4 * i]);
        }
        replace_image(draft, slot, std::move(palette));
        draft.stated.maps[slot] = GltfMap{.wrap = {Wrap::clamp, Wrap::clamp}, .nearest = true};
    }
    auto swatch = swatches.begin();
    for (ModelPart* part : draft.parts) {
        ModelPart loose = unwelded(*part);
        for (std::size_t first = 0; first < loose.uvs.size(); first += 3) {
            const int cell = cells.at(*swatch++);
            const int row = cell / across;
            std::fill_n(&loose.uvs[first], 3, to_float2({(cell % across + 0.5) / across, (row + 0.5) / across}));
        }
        *part = welded(loose);
    }
}

} // namespace terrabake
