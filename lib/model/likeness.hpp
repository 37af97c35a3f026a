#pragma once

// Compares pictures of a level with those of the whole model.

#include "model/levels.hpp"
#include "model/render.hpp"

namespace terrabake {

/// Sums over what shows in a picture or in a part of it, each weighted by its area.
struct ShownSum {
    double area_m2 = 0;
    Imath::V3d colour{0};
    Imath::V3d normal{0};
};

inline void add_shown(ShownSum& sum, const ShownSum& more) {
    sum = {sum.area_m2 + more.area_m2, sum.colour + more.colour, sum.normal + more.normal};
}

constexpr int portrait_blocks = 32;

/// A model from each of the measuring views, in square blocks of pixels.
struct Portrait {
    std::vector<std::vector<ShownSum>> blocks;
    ShownSum side; ///< the mean of the views from all round
    ShownSum top;
};

/// Eight from all round, between the directions of an impostor's frames, and last one from above.
[[nodiscard]] std::vector<ModelView> measuring_views(const FaceMesh& whole, double floor_m = -HUGE_VAL);

[[nodiscard]] Portrait portrait_of(const ModelSource& model, const FaceMesh& mesh, std::span<const ModelView> views);

/// It goes by `side` and `top` alone.
[[nodiscard]] Likeness likeness_of(const Portrait& level, const Portrait& whole);

/// How much cover, colour and shading differ place by place, as a fraction of the blocks that the whole model is in.
[[nodiscard]] double local_difference(const Portrait& level, const Portrait& whole, std::span<const ModelView> views);

/// The least fraction of its cover that any sixteenth of the height keeps. It is low if a trunk is lost.
[[nodiscard]] double least_band_cover(const Portrait& level, const Portrait& whole);

} // namespace terrabake
