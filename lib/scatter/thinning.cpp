#include "scatter/thinning.hpp"

#include "base/noise.hpp"

namespace terrabake {
namespace {

/// As many as `last` can count.
constexpr int most_octaves = 14;

/// An instance, and all that it stands for.
struct Survivor {
    Instance* instance = nullptr;
    std::array<int, 2> square{};
    Double3 foot_m{};
    Double3 middle_m{}; ///< of those
    double count = 1;
};

/// The whole steps in half of log2 of a ratio of 1 or more: how much further one must be to leave that many fewer.
int steps_to_thin(double ratio) {
    constexpr double ratio_a_step = 1.0905077326652577; // the 16th root of 4
    int steps = 0;
    for (; ratio >= ratio_a_step; ++steps) {
        ratio /= ratio_a_step;
    }
    return steps;
}

/// Of the plane through the group, along the instance's own axes. It is level where the group does not tell.
void set_slope(Instance& instance, std::span<const Survivor> group, const Double3& middle_m, double side_m) {
    Double2 squares{side_m * side_m / 100, side_m * side_m / 100};
    double across = 0;
    Double2 rises{};
    for (const Survivor& one : group) {
        const Double3 off{one.middle_m[0] - middle_m[0], one.middle_m[1] - middle_m[1], one.middle_m[2] - middle_m[2]};
        squares = {squares[0] + off[0] * off[0], squares[1] + off[2] * off[2]};
        across += off[0] * off[2];
        rises = {rises[0] + off[0] * off[1], rises[1] + off[2] * off[1]};
    }
    const double determinant = squares[0] * squares[1] - across * across;
    const double x = (rises[0] * squares[1] - rises[1] * across) / determinant;
    const double z = (rises[1] * squares[0] - rises[0] * across) / determinant;
    // The azimuth's direction is (sin, 0, -cos).
    const auto [sine, level, minus_cosine] = sun_direction({instance.turn * 360.0 / 65536, 0});
    const auto byte_of = [](double slope) {
        return static_cast<std::uint8_t>(std::clamp(std::lround(128 + 64 * slope), 0L, 255L));
    };
    instance.slope_x = byte_of(-minus_cosine * x - sine * z);
    instance.slope_z = byte_of(sine * x - minus_cosine * z);
}

/// The one nearest to the middle stays. The others go during this octave, evenly.
Survivor thin_square(std::span<const Survivor> group, int octave, double side_m) {
    Double3 middle_m{};
    double count = 0;
    for (const Survivor& one : group) {
        count += one.count;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            middle_m[axis] = mix(middle_m[axis], one.middle_m[axis], one.count / count);
        }
    }
    const Survivor& stays =
        *std::ranges::min_element(group, {}, [&](const Survivor& one) { return distance_m(one.foot_m, middle_m); });
    // The fewer they are, the later they go, since the one that stays has less to grow.
    const double growth = std::min(count / stays.count, 4.0);
    const int start = steps_an_octave * octave;
    const int delay = steps_an_octave - steps_to_thin(growth + 0.001);
    for (const Survivor& one : group) {
        Instance& instance = *one.instance;
        const double left = mix(1 / growth, 1, hashed(instance.x, instance.z, 1));
        // It shrinks over its last two steps.
        instance.last = static_cast<std::uint8_t>(start + delay + steps_to_thin(1 / left) + 2);
        // One that goes grows a little until then, for what the others have yet to grow.
        const int whole_at = start + (&one == &stays ? steps_an_octave : delay / 3);
        const double crowd = &one == &stays ? count : one.count;
        instance.widens_from = static_cast<std::uint8_t>(std::max(whole_at - steps_to_thin(crowd + 0.01), 0));
        if (group.size() > 1) {
            set_slope(instance, group, middle_m, side_m);
        }
    }
    return {stays.instance, stays.square, stays.foot_m, middle_m, count};
}

} // namespace

double most_cards(const ScatterCells& cells, const BatchRules& rules) {
    constexpr std::size_t eyes = 96;
    double most = 0;
    for (std::size_t index = 0; index < cells.feet.size(); index += cells.feet.size() / eyes + 1) {
        const auto [x_m, y_m, z_m, scale] = cells.feet[index];
        most = std::max(most, far_batch(cells, rules, {x_m, y_m, z_m}).cards);
    }
    return most;
}

void rank_for_thinning(ScatterBlocks& blocks, double block_m, double square_m) {
    std::vector<Survivor> survivors;
    for (auto& [place, instances] : blocks) {
        for (Instance& instance : instances) {
            const Double3 at_m = foot_of(instance, place, block_m);
            survivors.push_back(
                {&instance, {static_cast<int>(at_m[0] / square_m), static_cast<int>(at_m[2] / square_m)}, at_m, at_m});
        }
    }
    for (int octave = 0; octave < most_octaves; ++octave) {
        for (Survivor& one : survivors) {
            one.square = {one.square[0] / 2, one.square[1] / 2};
        }
        std::ranges::sort(survivors, {}, [](const Survivor& one) { return std::tie(one.square, one.foot_m); });
        auto kept = survivors.begin();
        for (auto first = survivors.begin(); first != survivors.end();) {
            const auto end =
                std::find_if(first, survivors.end(), [&](const Survivor& one) { return one.square != first->square; });
            *kept++ = thin_square({first, end}, octave, square_m * (2 << octave));
            first = end;
        }
        survivors.erase(kept, survivors.end());
    }
}

BatchRules thinned_to(const ScatterBlocks& ranked, BatchRules rules, double least_m, double cards) {
    const double widest_m = std::min(rules.distance_m, rules.block_m * std::ranges::max(rules.block_grid));
    const auto from = [&](double thinning_m) {
        BatchRules thinned = rules;
        thinned.thinning_m = std::round(thinning_m);
        for (thinned.far_levels = 0;
             thinned.far_levels < most_octaves && thinned.thinning_m * (2 << thinned.far_levels) < widest_m;) {
            ++thinned.far_levels;
        }
        return thinned;
    };
    rules = from(least_m);
    const ScatterCells cells = scatter_cells(ranked, rules);
    // In steps so coarse that an edit seldom changes it.
    for (double thinning_m = 1.1 * least_m; thinning_m < widest_m && most_cards(cells, from(thinning_m)) <= cards;
         thinning_m *= 1.1) {
        rules = from(thinning_m);
    }
    return rules;
}

} // namespace terrabake
