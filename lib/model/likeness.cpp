#include "model/likeness.hpp"

#include "base/parallel.hpp"

namespace terrabake {
namespace {

constexpr int portrait_side_views = 8;
constexpr int portrait_block_pixels = 6;

double mean_colour_difference(const ShownSum& a, const ShownSum& b) {
    double largest = 0;
    for (int channel = 0; channel < 3 && a.area_m2 > 0 && b.area_m2 > 0; ++channel) {
        largest = std::max(largest, std::abs(srgb_of_linear(a.colour[channel] / a.area_m2) -
                                             srgb_of_linear(b.colour[channel] / b.area_m2)));
    }
    return largest;
}

} // namespace

std::vector<ModelView> measuring_views(const FaceMesh& whole, double floor_m) {
    std::vector<ModelView> views;
    for (int index = 0; index <= portrait_side_views; ++index) {
        // No two are opposite, since those would have the same outline.
        ModelView view = view_from(11.25 + 157.5 * index, index < portrait_side_views ? 0 : 90);
        view.floor_m = floor_m;
        views.push_back(framed(view, whole.points, portrait_blocks * portrait_block_pixels));
    }
    return views;
}

Portrait portrait_of(const ModelSource& model, const FaceMesh& mesh, std::span<const ModelView> views) {
    Portrait portrait;
    portrait.blocks.assign(views.size(), std::vector<ShownSum>(portrait_blocks * portrait_blocks));
    parallel_for(static_cast<int>(views.size()), [&](int index) {
        const ModelView& view = views[index];
        const std::vector<FaceHit> hits = draw_faces(model, mesh, view);
        const double area_m2 = pixel_area_m2(view);
        for (int y = 0; y < view.pixels; ++y) {
            for (int x = 0; x < view.pixels; ++x) {
                if (const FaceHit& hit = hits[y * view.pixels + x]; hit.face >= 0) {
                    const Imath::V3d colour(paint_at(model, mesh.faces[hit.face], hit.place).colour);
                    const int block = y / portrait_block_pixels * portrait_blocks + x / portrait_block_pixels;
                    add_shown(portrait.blocks[index][block],
                              {area_m2, colour * area_m2, Imath::V3d(normal_at(mesh, hit)) * area_m2});
                }
            }
        }
    });
    for (int index = 0; index <= portrait_side_views; ++index) {
        for (const ShownSum& block : portrait.blocks[index]) {
            add_shown(index < portrait_side_views ? portrait.side : portrait.top, block);
        }
    }
    const double each = 1.0 / portrait_side_views;
    portrait.side = {portrait.side.area_m2 * each, portrait.side.colour * each, portrait.side.normal * each};
    return portrait;
}

Likeness likeness_of(const Portrait& level, const Portrait& whole) {
    // A fence has next to no cover from above, nor a lily pad from the side, and a ratio of that would mean nothing.
    const double least_m2 = 0.02 * std::max(whole.side.area_m2, whole.top.area_m2) + 1e-12;
    const auto cover = [&](const ShownSum& of_level, const ShownSum& of_whole) {
        return 1 + (of_level.area_m2 - of_whole.area_m2) / std::max(of_whole.area_m2, least_m2);
    };
    const auto colour_error = [&](const ShownSum& of_level, const ShownSum& of_whole) {
        return of_whole.area_m2 > least_m2 ? mean_colour_difference(of_level, of_whole) : 0;
    };
    return {cover(level.side, whole.side), cover(level.top, whole.top),
            std::max(colour_error(level.side, whole.side), colour_error(level.top, whole.top))};
}

double local_difference(const Portrait& level, const Portrait& whole, std::span<const ModelView> views) {
    double different_m2 = 0;
    double blocks_m2 = 1e-12;
    for (std::size_t view = 0; view < whole.blocks.size(); ++view) {
        for (std::size_t block = 0; block < whole.blocks[view].size(); ++block) {
            const ShownSum& a = level.blocks[view][block];
            const ShownSum& b = whole.blocks[view][block];
            blocks_m2 += b.area_m2 > 0 ? pixel_area_m2(views[view]) * portrait_block_pixels * portrait_block_pixels : 0;
            different_m2 += std::abs(a.area_m2 - b.area_m2);
            if (const double both_m2 = std::min(a.area_m2, b.area_m2); both_m2 > 0) {
                const double turn = (a.normal / a.area_m2 - b.normal / b.area_m2).length();
                different_m2 += both_m2 * (mean_colour_difference(a, b) + 0.2 * turn);
            }
        }
    }
    return different_m2 / blocks_m2;
}

double least_band_cover(const Portrait& level, const Portrait& whole) {
    constexpr int bands = 16;
    const auto by_band = [](const Portrait& portrait) {
        std::array<double, bands> areas_m2{};
        for (int view = 0; view < portrait_side_views; ++view) {
            for (int block = 0; block < portrait_blocks * portrait_blocks; ++block) {
                areas_m2[block * bands / (portrait_blocks * portrait_blocks)] +=
                    portrait.blocks[view][block].area_m2 / portrait_side_views;
            }
        }
        return areas_m2;
    };
    const auto kept_m2 = by_band(level);
    const auto all_m2 = by_band(whole);
    const double whole_m2 = std::max(whole.side.area_m2, whole.top.area_m2) + 1e-12;
    const auto widest = std::ranges::max_element(all_m2) - all_m2.begin();
    double least = 1;
    // The outer bands hold the margin of the picture.
    for (int band = 1; band + 1 < bands; ++band) {
        // Wisps on top may thin out, but what carries the rest may lose only a few pixels.
        const double slack_m2 = (band < widest ? 0.02 : 2e-4) * whole_m2;
        least = std::min(least, (kept_m2[band] + slack_m2) / (all_m2[band] + slack_m2));
    }
    return least;
}

} // namespace terrabake
