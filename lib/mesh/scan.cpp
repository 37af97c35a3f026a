// Highway compiles this file once for each instruction set. For the same bits from each, a sample's value never depends
// on the lane it falls in, nothing is fused, and lanes are only ever combined by minimum or maximum.

#include "mesh/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace terrabake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, scan_padding>;
using Floats = hn::Vec<Tag>;

constexpr float none = 1e30F;

/// Calls `visit(inside, first sample, weight of a, height)` for runs of samples that together cover the triangle.
/// A sample a hair outside counts as inside, so that rounding loses none on an edge.
template <typename Visit>
HWY_INLINE void rasterize(const Patch& patch, const Point& a, const Point& b, const Point& c, const Visit& visit) {
    const Tag d;
    constexpr double box_margin = 1e-3;
    const int left = static_cast<int>(std::min(a.column, std::min(b.column, c.column)) + (1 - box_margin));
    const int top = static_cast<int>(std::min(a.row, std::min(b.row, c.row)) + (1 - box_margin));
    const int right =
        std::min(static_cast<int>(std::max(a.column, std::max(b.column, c.column)) + box_margin), patch.columns - 1);
    const int bottom = std::min(static_cast<int>(std::max(a.row, std::max(b.row, c.row)) + box_margin), patch.rows - 1);

    // The weights of a and b, and the height, are planes over the samples, counted from the box's corner.
    const double per_area = 1 / ((a.column - c.column) * (b.row - c.row) - (a.row - c.row) * (b.column - c.column));
    const double a_per_column = (b.row - c.row) * per_area;
    const double a_per_row = (c.column - b.column) * per_area;
    const double b_per_column = (c.row - a.row) * per_area;
    const double b_per_row = (a.column - c.column) * per_area;
    const double y_per_column = a_per_column * (double{a.y_m} - c.y_m) + b_per_column * (double{b.y_m} - c.y_m);
    const double y_per_row = a_per_row * (double{a.y_m} - c.y_m) + b_per_row * (double{b.y_m} - c.y_m);
    const double across = left - c.column;
    const double down = top - c.row;
    // Each weight may fall below zero by the hair at its own edge, and by float32's noise over the box.
    constexpr double hair = 3e-5;
    const double noise = 3e-7 * (1 + (std::abs(a_per_column) + std::abs(b_per_column)) * (right - left) +
                                 (std::abs(a_per_row) + std::abs(b_per_row)) * (bottom - top));
    const double a_margin = noise + hair * (std::abs(a_per_column) + std::abs(a_per_row));
    const double b_margin = noise + hair * (std::abs(b_per_column) + std::abs(b_per_row));
    const double c_margin = noise + hair * (std::abs(a_per_column + b_per_column) + std::abs(a_per_row + b_per_row));

    const auto all = [&](double value) HWY_ATTR { return hn::Set(d, static_cast<float>(value)); };
    const Floats a_least = all(-a_margin);
    const Floats sum = all(1 + b_margin + c_margin);
    const Floats a_down = all(a_per_row);
    const Floats b_down = all(b_per_row);
    const Floats one = hn::Set(d, 1.0F);
    const Floats y_down = all(y_per_row);
    const int lanes = static_cast<int>(hn::Lanes(d));
    const Floats lane = hn::Iota(d, 0.0F);
    for (int column = left; column <= right; column += lanes) {
        const Floats columns = hn::Add(lane, all(column - left));
        const auto in_box = hn::Le(columns, all(right - left));
        const Floats a_top =
            hn::Add(all(a_per_column * across + a_per_row * down), hn::Mul(columns, all(a_per_column)));
        const Floats b_top =
            hn::Add(all(b_margin + b_per_column * across + b_per_row * down), hn::Mul(columns, all(b_per_column)));
        const Floats y_top =
            hn::Add(all(c.y_m + y_per_column * across + y_per_row * down), hn::Mul(columns, all(y_per_column)));
        Floats rows = hn::Zero(d);
        for (int row = top; row <= bottom; ++row, rows = hn::Add(rows, one)) {
            const Floats wa = hn::Add(a_top, hn::Mul(rows, a_down));
            const Floats wb = hn::Add(b_top, hn::Mul(rows, b_down));
            const Floats wc = hn::Sub(sum, hn::Add(wa, wb));
            const auto inside = hn::And(in_box, hn::Ge(hn::Min(hn::Min(hn::Sub(wa, a_least), wb), wc), hn::Zero(d)));
            visit(inside, row * patch.columns + column, wa, hn::Add(y_top, hn::Mul(rows, y_down)));
        }
    }
}

HWY_INLINE Floats excess(const Patch& patch, hn::Mask<Tag> inside, int first, Floats height) {
    const Tag d;
    const Floats under = hn::Sub(hn::LoadU(d, &patch.low_m[first]), height);
    const Floats over = hn::Sub(height, hn::LoadU(d, &patch.high_m[first]));
    return hn::IfThenElse(inside, hn::Max(under, over), hn::Set(d, -none));
}

} // namespace

float worst_excess_m(const Patch& patch, const Point& a, const Point& b, const Point& c) {
    const Tag d;
    Floats worst = hn::Set(d, -none);
    rasterize(patch, a, b, c, [&](auto inside, int first, Floats /*weight*/, Floats height) HWY_ATTR {
        worst = hn::Max(worst, excess(patch, inside, first, height));
    });
    return hn::GetLane(hn::MaxOfLanes(d, worst));
}

int worst_sample(const Patch& patch, const Point& a, const Point& b, const Point& c) {
    const Tag d;
    const hn::RebindToSigned<Tag> di;
    Floats worst = hn::Set(d, -none);
    auto where = hn::Zero(di);
    const auto lane = hn::Iota(di, 0);
    rasterize(patch, a, b, c, [&](auto inside, int first, Floats /*weight*/, Floats height) HWY_ATTR {
        const Floats here = excess(patch, inside, first, height);
        const auto index = hn::Add(lane, hn::Set(di, first));
        // Ties go to the lowest index, in whatever order the samples come.
        where = hn::IfThenElse(hn::RebindMask(di, hn::Eq(here, worst)), hn::Min(where, index), where);
        where = hn::IfThenElse(hn::RebindMask(di, hn::Gt(here, worst)), index, where);
        worst = hn::Max(worst, here);
    });
    const auto tied = hn::RebindMask(di, hn::Eq(worst, hn::MaxOfLanes(d, worst)));
    return hn::GetLane(hn::MinOfLanes(di, hn::IfThenElse(tied, where, hn::Set(di, hwy::LimitsMax<std::int32_t>()))));
}

HeightRange fan_heights(const Patch& patch, const Point& hub, std::span<const RimEdge> rim, HeightRange range,
                        float give_up_m) {
    const Tag d;
    // The hub has no pull on a sample on the rim. The floor turns that into a limit that is far off or impossible.
    const Floats least_weight = hn::Set(d, 1e-4F);
    Floats low = hn::Set(d, range.low_m);
    Floats high = hn::Set(d, range.high_m);
    for (const RimEdge edge : rim) {
        rasterize(patch, hub, *edge.from, *edge.to, [&](auto inside, int first, Floats weight, Floats height) HWY_ATTR {
            const Floats lever = hn::Div(hn::Set(d, 1.0F), hn::Max(weight, least_weight));
            const Floats at_least = hn::Mul(hn::Sub(hn::LoadU(d, &patch.low_m[first]), height), lever);
            const Floats at_most = hn::Mul(hn::Sub(hn::LoadU(d, &patch.high_m[first]), height), lever);
            low = hn::Max(low, hn::IfThenElse(inside, at_least, hn::Set(d, -none)));
            high = hn::Min(high, hn::IfThenElse(inside, at_most, hn::Set(d, none)));
        });
        range = {hn::GetLane(hn::MaxOfLanes(d, low)), hn::GetLane(hn::MinOfLanes(d, high))};
        if (range.high_m - range.low_m < give_up_m) {
            break;
        }
    }
    return range;
}

} // namespace terrabake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace terrabake {

HWY_EXPORT(worst_excess_m);
HWY_EXPORT(worst_sample);
HWY_EXPORT(fan_heights);

float worst_excess_m(const Patch& patch, const Point& a, const Point& b, const Point& c) {
    return HWY_DYNAMIC_DISPATCH(worst_excess_m)(patch, a, b, c);
}

int worst_sample(const Patch& patch, const Point& a, const Point& b, const Point& c) {
    return HWY_DYNAMIC_DISPATCH(worst_sample)(patch, a, b, c);
}

HeightRange fan_heights(const Patch& patch, const Point& hub, std::span<const RimEdge> rim, HeightRange range,
                        float give_up_m) {
    return HWY_DYNAMIC_DISPATCH(fan_heights)(patch, hub, rim, range, give_up_m);
}

} // namespace terrabake
#endif
