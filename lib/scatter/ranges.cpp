#include "scatter/ranges.hpp"

namespace terrabake {
namespace {

/// For all models, with their shadows. With the ground, the grass and the cards, that is a phone's frame.
constexpr double mesh_triangles = 68'000;

/// A card takes over between these sizes. Under the first, no mesh looks better; over the second, a card looks flat.
constexpr double least_card_px = 32;
constexpr double most_card_px = 256;

/// The simplest mesh that the bake makes looks right only under this size.
constexpr double most_simplest_px = 110;

/// A level must save this many triangles for each draw call that it adds.
constexpr double triangles_a_call = 2500;

/// Between two distances at a scale of 1, with those that are fading or about to.
double instances_within(const MeshDemand& model, double from_m, double to_m) {
    const double outer_m = (1 + 1.5 * level_fade) * to_m * model.scale;
    const double inner_m = (1 - 1.5 * level_fade) * from_m * model.scale;
    return to_m > from_m ? model.density * std::numbers::pi * (outer_m * outer_m - inner_m * inner_m) : 0;
}

std::vector<ModelLevel> levels_up_to(const MeshDemand& model, double card_px) {
    const auto distance_at = [&](double pixels) { return model.size_m * model_focal_px / pixels; };
    const double card_m = distance_at(card_px);
    std::vector<ModelLevel> levels = model.levels;
    levels[0].to_m = card_m;
    for (std::size_t index = 1, shown = 0; index < levels.size(); ++index) {
        const double fraction = mix(0.4, 1, static_cast<double>(index - 1) / static_cast<double>(levels.size() - 1));
        const double from_m =
            std::max(fraction * card_m, index > 1 && !model.has_own_levels ? distance_at(most_simplest_px) : 0);
        ModelLevel& level = levels[index];
        const double saved = instances_within(model, from_m, card_m) * (levels[shown].triangles - level.triangles);
        level.from_m = level.to_m = card_m;
        if (model.has_own_levels || saved > triangles_a_call * level.draws) {
            level.from_m = levels[shown].to_m = from_m;
            shown = index;
        }
    }
    return levels;
}

double triangles_up_to(const MeshDemand& model, double card_px) {
    double triangles = 0;
    for (const ModelLevel& level : levels_up_to(model, card_px)) {
        triangles += instances_within(model, level.from_m, level.to_m) * level.triangles;
    }
    // Once for the eye, and once for each of two cascades.
    return model.mesh_shadows ? 3 * triangles : triangles;
}

} // namespace

double model_allowance(Double2 terrain_m) {
    const double side_m = std::max(terrain_m[0], terrain_m[1]);
    return side_m < 3000 ? 1 : side_m < 6000 ? 0.8 : 0.6;
}

std::vector<std::vector<ModelLevel>> with_ranges(std::span<const MeshDemand> models, double allowance) {
    std::vector<double> needs(models.size());
    std::ranges::transform(models, needs.begin(),
                           [](const MeshDemand& model) { return triangles_up_to(model, least_card_px); });
    const double limit = fair_limit(needs, allowance * mesh_triangles);
    std::vector<std::vector<ModelLevel>> all(models.size());
    std::ranges::transform(models, all.begin(), [&](const MeshDemand& model) {
        double card_px = least_card_px;
        while (card_px < most_card_px && triangles_up_to(model, card_px) > limit) {
            card_px += 2;
        }
        std::vector<ModelLevel> levels = levels_up_to(model, card_px / model.detail);
        for (ModelLevel& level : levels) {
            // As a vertex holds them.
            level.from_m = static_cast<float>(level.from_m);
            level.to_m = static_cast<float>(level.to_m);
        }
        return levels;
    });
    return all;
}

double fair_limit(std::vector<double> needs, double total) {
    std::ranges::sort(needs, std::greater());
    for (; !needs.empty() && needs.back() * static_cast<double>(needs.size()) <= total; needs.pop_back()) {
        total -= needs.back();
    }
    return needs.empty() ? HUGE_VAL : total / static_cast<double>(needs.size());
}

} // namespace terrabake
