#include "mesh/stages.hpp"

#include "mesh/facets.hpp"
#include "mesh/fan.hpp"
#include "mesh/lattice.hpp"
#include "mesh/normal_bleed.hpp"
#include "mesh/queue.hpp"

#include <array>
#include <map>
#include <optional>
#include <utility>

namespace terrabake {
namespace {

// In a patch of more samples, the first vertices are chosen from a thin one, as long as their fans are this wide.
constexpr std::size_t most_unthinned_samples = std::size_t{160} * 160;
constexpr int refining_stride = 3;
constexpr double wide_fan_cells = 30;

constexpr int most_facet_rounds = 64;
// A vertex on a facet takes a half float for its height if that is no further off.
constexpr double most_facet_rounding_m = 0.016;

struct Refinement {
    Triangulation& mesh;
    Patch& patch;
    std::vector<int> vertex_of_sample;
    Patch thin{}; ///< empty if the patch is small
    Queue queue{};
    std::map<int, HeightRange> widened{}; ///< the bands that these samples had at first
    Ring ring{};                          ///< scratch, like the next two
    std::vector<int> triangles{};
    std::vector<Excess> excesses{};
};

Excess excess_of(const Refinement& work, int triangle) {
    const auto [a, b, c] = corners_of(work.mesh, triangle);
    return worst_excess(work.patch, a, b, c);
}

bool within_band(const Patch& patch, int sample, double height_m, double fraction) {
    const double target = patch.target_m[sample];
    return height_m >= mix(target, patch.low_m[sample], fraction) &&
           height_m <= mix(target, patch.high_m[sample], fraction);
}

/// The point of the surface nearest to the sample that half floats hold, or `exact` where that is too far from it.
Point lattice_point(const Patch& patch, int sample, const Point& exact) {
    Point point = make_point(patch, round_to_half(exact.x_m), 0, round_to_half(exact.z_m));
    const double surface = patch.flat[sample] != 0 ? exact.y_m : blend(patch, patch.target_m, point);
    point.y_m = static_cast<float>(round_to_half(surface));
    const bool near = std::abs(point.column - exact.column) < 0.25 && std::abs(point.row - exact.row) < 0.25;
    // The second test keeps the vertex itself within the bound of the surface, whatever its triangles do.
    const bool fits = within_band(patch, sample, exact.y_m + (point.y_m - surface), 0.9);
    return near && fits && depth_inside_m(patch, point) > 0 && std::abs(surface - exact.y_m) < 2 * patch.bound_m[sample]
               ? point
               : exact;
}

bool same_place(const Point& a, const Point& b) {
    return a.x_m == b.x_m && a.z_m == b.z_m;
}

bool can_move(const Triangulation& mesh, int point, const Point& place) {
    bool sound = true;
    for_each_spoke(mesh, point, [&](int edge) {
        sound = sound && doubled_area(place, start_of(mesh, next(edge)), start_of(mesh, previous(edge))) > 0;
    });
    return sound;
}

/// Returns -1, and adds nothing, if there is a vertex in that place already.
int insert_unless_taken(Triangulation& mesh, int triangle, const Point& point) {
    const int edge = locate(mesh, triangle, point);
    const bool taken = same_place(start_of(mesh, edge), point) || same_place(start_of(mesh, next(edge)), point);
    return taken ? -1 : insert(mesh, edge, point);
}

/// Gives the sample a vertex, or a closer one than it has. Returns that vertex, or -1 if there is nothing left to try.
int insert_at_sample(Triangulation& mesh, const Patch& patch, int triangle, int sample, int& own) {
    const Point exact = exact_point(patch, sample);
    // The rim is rounded outwards, so its own samples may be a step inside it. Only the bound is worth a needle there.
    if (depth_inside_m(patch, exact) <= (patch.flat[sample] != 0 ? patch.plan_step_m : 0)) {
        return -1;
    }
    if (own >= 0 && own < mesh.fixed_points) {
        return -1;
    }
    if (own >= 0 && same_place(mesh.points[own], exact) && mesh.points[own].y_m == exact.y_m) {
        return -1;
    }
    if (own >= 0 && can_move(mesh, own, exact)) {
        mesh.points[own] = exact;
        return own;
    }
    if (own < 0) {
        if (own = insert_unless_taken(mesh, triangle, lattice_point(patch, sample, exact)); own >= 0) {
            return own;
        }
    }
    const int added = insert_unless_taken(mesh, triangle, exact);
    own = added >= 0 ? added : own;
    return added;
}

/// By a quarter at a time, so that a sample on flat ground does not lose more of its band than it must.
void widen(Patch& patch, int sample) {
    const float more = std::max((patch.high_m[sample] - patch.low_m[sample]) / 8,
                                static_cast<float>(float32_step(patch.target_m[sample])));
    patch.low_m[sample] -= more;
    patch.high_m[sample] += more;
}

/// A needle can be so steep across that a sample is far off it, a rounding away from the sample's own vertex.
/// Returns the other triangle of the flip that made this one rounder, or -1.
int flip_needle(Triangulation& mesh, int triangle) {
    for (int edge = first_edge(triangle); edge < first_edge(triangle) + 3; ++edge) {
        if (const int other = mesh.twin[edge]; !is_fixed(mesh, edge)) {
            const auto [a, b, c, d] = quad_around(mesh, edge);
            if (std::min(shape(a, d, c), shape(d, b, c)) > 2 * std::min(shape(a, b, c), shape(b, a, d))) {
                flip(mesh, edge);
                return triangle_of(other);
            }
        }
    }
    return -1;
}

/// Fills `work.excesses` for the fan of `work.ring`. In a wide one, a sample that is nearly the worst serves as well.
void scan_fan(Refinement& work, const Point& hub) {
    const Patch& thin = work.thin;
    const auto is_far = [&](const Point& from, const Point& /*to*/) {
        return std::abs(from.column - hub.column) + std::abs(from.row - hub.row) > wide_fan_cells;
    };
    if (thin.columns == 0 || !any_edge(work.ring, is_far)) {
        fan_excesses(work.patch, hub, work.ring, work.excesses);
        return;
    }
    fan_excesses(thin, make_point(thin, hub.x_m, hub.y_m, hub.z_m), work.ring, work.excesses);
    for (std::size_t i = 0; i < work.triangles.size(); ++i) {
        Excess& excess = work.excesses[i];
        if (excess.sample >= 0) {
            excess.sample =
                refining_stride * (excess.sample / thin.columns * work.patch.columns + excess.sample % thin.columns);
        }
        // The thin patch does not know of a band that was widened.
        if (excess.sample < 0 || work.widened.contains(excess.sample)) {
            excess = excess_of(work, work.triangles[i]);
        }
    }
}

/// Returns whether `triangle` was among them.
bool enqueue_fan(Refinement& work, int point, int triangle = -1) {
    work.ring.size = 0;
    work.triangles.clear();
    for_each_spoke(work.mesh, point, [&](int spoke) {
        add_point(work.ring, start_of(work.mesh, next(spoke)));
        work.triangles.push_back(triangle_of(spoke));
    });
    add_point(work.ring, *work.ring.points[0]);
    work.excesses.resize(work.ring.points.size());
    scan_fan(work, work.mesh.points[point]);
    bool among = false;
    for (std::size_t i = 0; i < work.triangles.size(); ++i) {
        enqueue(work.queue, work.triangles[i], work.excesses[i]);
        among |= work.triangles[i] == triangle;
    }
    return among;
}

/// Whether the sample would be within its band on the other diagonal, which spares most flips their scans.
bool flip_serves(const Triangulation& mesh, int edge, const Witness& sample) {
    const Point at{.x_m = sample.x_m, .z_m = sample.z_m};
    const Point& c = start_of(mesh, previous(edge));
    const Point& d = start_of(mesh, previous(mesh.twin[edge]));
    const double off_diagonal = doubled_area(d, c, at);
    const Point& side = start_of(mesh, off_diagonal > 0 ? edge : next(edge));
    const double height_m = c.y_m + (doubled_area(c, side, at) * (d.y_m - c.y_m) + off_diagonal * (side.y_m - c.y_m)) /
                                        doubled_area(d, c, side);
    return height_m >= sample.band.low_m && height_m <= sample.band.high_m;
}

/// Flips an edge if that puts this triangle and its neighbour within their bands, which saves a fifth of the vertices.
bool mend_by_flip(Refinement& work, int triangle, int sample) {
    Triangulation& mesh = work.mesh;
    const Witness witness = witness_of(work.patch, sample);
    for (int edge = first_edge(triangle); edge < first_edge(triangle) + 3; ++edge) {
        const int other = mesh.twin[edge];
        if (!is_fixed(mesh, edge) && flip_serves(mesh, edge, witness) &&
            flip_if_fits(mesh, work.patch, edge, sliver_shape, work.ring)) {
            enqueue(work.queue, triangle_of(other), {});
            return true;
        }
    }
    return false;
}

/// Flips a needle, or else widens the band, for a sample that no vertex can help.
void give_way(Refinement& work, int triangle, int sample) {
    // A fan's scan reaches a little further out than a triangle's own, and no band is to be widened for that.
    if (excess_of(work, triangle).sample != sample) {
        return;
    }
    if (const int other = work.vertex_of_sample[sample] >= 0 ? flip_needle(work.mesh, triangle) : -1; other >= 0) {
        enqueue(work.queue, other, excess_of(work, other));
    } else {
        work.widened.try_emplace(sample, witness_of(work.patch, sample).band);
        widen(work.patch, sample);
    }
}

void drain(Refinement& work) {
    for (QueuedTriangle worst = dequeue(work.queue); worst.triangle >= 0; worst = dequeue(work.queue)) {
        const auto [triangle, sample, below] = worst;
        if (mend_by_flip(work, triangle, sample)) {
            continue;
        }
        const int point = insert_at_sample(work.mesh, work.patch, triangle, sample, work.vertex_of_sample[sample]);
        if (point < 0) {
            give_way(work, triangle, sample);
        }
        // The vertex may have landed in a neighbour.
        if (point < 0 || !enqueue_fan(work, point, triangle)) {
            enqueue(work.queue, triangle, excess_of(work, triangle));
        }
    }
}

/// Puts a vertex on the flat ground in the way of each edge along which a normal bleeds. Returns whether it added any.
bool split_bleeding_edges(Refinement& work) {
    Triangulation& mesh = work.mesh;
    const Patch& patch = work.patch;
    std::vector<int>& vertex_of_sample = work.vertex_of_sample;
    // Nearer to the border, a vertex would only make slivers.
    const double clearance_m = std::min(patch.spacing_x_m, patch.spacing_z_m) / 4;
    const std::size_t points = mesh.points.size();
    for (int triangle = 0; triangle < triangle_slots(mesh); ++triangle) {
        for (int edge = first_edge(triangle); edge < first_edge(triangle) + 3 && !is_removed(mesh, triangle); ++edge) {
            const Point& from = start_of(mesh, edge);
            const Point& to = start_of(mesh, next(edge));
            int sample = mesh.twin[edge] == no_edge ? -1 : sample_under_bleed(patch, from, to);
            sample = sample >= 0 ? sample : sample_under_bleed_across(patch, from, to, start_of(mesh, previous(edge)));
            if (sample >= 0 && vertex_of_sample[sample] < 0 &&
                depth_inside_m(patch, exact_point(patch, sample)) > clearance_m &&
                insert_at_sample(mesh, patch, triangle, sample, vertex_of_sample[sample]) >= 0) {
                enqueue_fan(work, vertex_of_sample[sample]);
            }
        }
    }
    return mesh.points.size() > points;
}

/// At a local place, with a half-float height if that is within the band.
Point surface_point(const Patch& patch, double x_m, double z_m) {
    Point point = make_point(patch, x_m, 0, z_m);
    const double surface = blend(patch, patch.target_m, point);
    const double half = round_to_half(surface);
    const bool half_fits = half >= blend(patch, patch.low_m, point) && half <= blend(patch, patch.high_m, point);
    point.y_m = static_cast<float>(half_fits ? half : surface);
    return point;
}

/// The point of the surface in the middle of a triangle, on half floats if it can be. Nothing for a speck.
std::optional<Point> middle_point(const Patch& patch, const Point& a, const Point& b, const Point& c) {
    // In a sliver along a border only one coordinate can be, and that is the one that counts.
    for (const int float32_axes : {0b00, 0b01, 0b10, 0b11}) {
        const auto snap = [&](double value, int axis) {
            return round_to(value, std::max((float32_axes & axis) == 0 ? half_step(value) : 0, patch.plan_step_m));
        };
        const Point point = surface_point(patch, snap((double{a.x_m} + b.x_m + c.x_m) / 3, 0b01),
                                          snap((double{a.z_m} + b.z_m + c.z_m) / 3, 0b10));
        if (doubled_area(a, b, point) > 0 && doubled_area(b, c, point) > 0 && doubled_area(c, a, point) > 0) {
            return point;
        }
    }
    return std::nullopt;
}

/// Puts a vertex in each triangle that is too large for a UV island. Returns whether it added any.
bool split_large(Refinement& work) {
    Triangulation& mesh = work.mesh;
    const Patch& patch = work.patch;
    const std::size_t points = mesh.points.size();
    for (int triangle = 0; triangle < triangle_slots(mesh); ++triangle) {
        if (is_removed(mesh, triangle)) {
            continue;
        }
        const auto [a, b, c] = corners_of(mesh, triangle);
        if (const auto point = fits_island(patch, a, b, c) ? std::nullopt : middle_point(patch, a, b, c)) {
            enqueue_fan(work, insert(mesh, first_edge(triangle), *point));
        }
    }
    return mesh.points.size() > points;
}

/// Gives a texel a vertex: on half floats first, and then exactly. Returns it, or -1 if both have been tried.
int insert_at_texel(Triangulation& mesh, const Patch& patch, int triangle, Double2 place_m,
                    std::vector<int>& vertex_of_sample) {
    for (const bool exact : {false, true}) {
        const auto snap = [&](double value) {
            return round_to(value, std::max(exact ? 0 : half_step(value), patch.plan_step_m));
        };
        const Point point = surface_point(patch, snap(place_m[0]), snap(place_m[1]));
        if (depth_inside_m(patch, point) <= patch.plan_step_m) {
            continue;
        }
        // A sample's own place is left to `insert_at_sample`, which has to know of any vertex there.
        const int sample = nearest_sample(patch, point.column, point.row);
        const Point own = exact_point(patch, sample);
        const bool on_sample =
            std::abs(own.x_m - place_m[0]) <= patch.plan_step_m && std::abs(own.z_m - place_m[1]) <= patch.plan_step_m;
        const int added = on_sample || same_place(point, own)
                              ? insert_at_sample(mesh, patch, triangle, sample, vertex_of_sample[sample])
                              : insert_unless_taken(mesh, triangle, point);
        if (added >= 0) {
            return added;
        }
    }
    return -1;
}

/// Puts a vertex on the worst texel of each triangle whose colours are too far off. Returns whether it changed any.
bool split_miscoloured(Refinement& work) {
    Triangulation& mesh = work.mesh;
    const Patch& patch = work.patch;
    bool changed = false;
    for (int triangle = 0; triangle < triangle_slots(mesh); ++triangle) {
        if (is_removed(mesh, triangle)) {
            continue;
        }
        const auto [a, b, c] = corners_of(mesh, triangle);
        const auto place_m = badly_painted(patch, a, b, c);
        if (const int point = place_m ? insert_at_texel(mesh, patch, triangle, *place_m, work.vertex_of_sample) : -1;
            point >= 0) {
            enqueue_fan(work, point);
            changed = true;
        }
    }
    return changed;
}

/// The place on half floats that is nearest to a stray one, but off the facets if any is, so that a bank does not start
/// within the road. It has the facet's height.
Point facet_point(const Patch& patch, const Double3& stray_m) {
    const auto step_m = [&](int axis) {
        return std::max(std::min(half_step(stray_m[axis]), verge_m / 3), patch.plan_step_m);
    };
    const auto place_m = [&](int axis, int corner) {
        const double step = floor_power_of_two(step_m(axis));
        return (std::floor(stray_m[axis] / step) + (corner >> (axis / 2) & 1)) * step;
    };
    const auto cost = [&](int corner) {
        const Double2 at_m{place_m(0, corner), place_m(2, corner)};
        return std::pair(is_on_works(*patch.works, {patch.origin_m[0] + at_m[0], patch.origin_m[2] + at_m[1]}, 0),
                         plan_distance(at_m, plan_of(stray_m)));
    };
    const int best = std::ranges::min(std::array{0, 1, 2, 3}, {}, cost);
    const double half_m = round_to_half(stray_m[1]);
    return make_point(patch, place_m(0, best),
                      std::abs(half_m - stray_m[1]) < most_facet_rounding_m ? half_m : stray_m[1], place_m(2, best));
}

/// Returns the vertex that it added or changed, or -1 if there is nothing left to try.
int serve_stray(Triangulation& mesh, const Patch& patch, int triangle, const Double3& stray_m) {
    const Point point = facet_point(patch, stray_m);
    for (int edge = first_edge(triangle); edge < first_edge(triangle) + 3; ++edge) {
        Point& corner = mesh.points[mesh.start[edge]];
        if (plan_distance({corner.x_m, corner.z_m}, plan_of(stray_m)) < 0.005 || same_place(corner, point)) {
            const float height_m = corner.y_m != point.y_m && std::abs(corner.y_m - stray_m[1]) > most_facet_rounding_m
                                       ? point.y_m
                                       : static_cast<float>(stray_m[1]);
            return mesh.start[edge] >= mesh.fixed_points && std::exchange(corner.y_m, height_m) != height_m
                       ? mesh.start[edge]
                       : -1;
        }
    }
    return depth_inside_m(patch, point) > patch.plan_step_m ? insert_unless_taken(mesh, triangle, point) : -1;
}

/// Flips or splits each triangle that strays from a facet. Returns whether it changed any.
bool follow_facets(Refinement& work) {
    Triangulation& mesh = work.mesh;
    bool changed = false;
    for (int triangle = 0; triangle < triangle_slots(mesh); ++triangle) {
        if (is_removed(mesh, triangle)) {
            continue;
        }
        const auto [a, b, c] = corners_of(mesh, triangle);
        std::optional<Double3> stray_m = worst_stray_m(work.patch, a, b, c);
        for (int edge = first_edge(triangle); stray_m && edge < first_edge(triangle) + 3; ++edge) {
            if (const int other = mesh.twin[edge];
                !is_fixed(mesh, edge) && flip_if_fits(mesh, work.patch, edge, sliver_shape / 2, work.ring)) {
                enqueue(work.queue, triangle, {});
                enqueue(work.queue, triangle_of(other), {});
                stray_m.reset();
            }
        }
        if (const int point = stray_m ? serve_stray(mesh, work.patch, triangle, *stray_m) : -1; point >= 0) {
            enqueue_fan(work, point);
            changed = true;
        }
    }
    return changed;
}

} // namespace

void refine(Triangulation& mesh, Patch& patch) {
    Refinement work{mesh, patch, std::vector<int>(patch.target_m.size(), -1)};
    if (patch.target_m.size() > most_unthinned_samples) {
        work.thin = thin_patch(patch, refining_stride);
    }
    std::vector<int>& vertex_of_sample = work.vertex_of_sample;
    for (int triangle = 0; triangle < triangle_slots(mesh); ++triangle) {
        if (!is_removed(mesh, triangle)) {
            enqueue(work.queue, triangle, excess_of(work, triangle));
        }
    }
    for (int point = 0; mesh.has_holes && point < mesh.fixed_points; ++point) {
        if (const Point& at = mesh.points[point]; depth_inside_m(patch, at) > 0) {
            vertex_of_sample[nearest_sample(patch, at.column, at.row)] = point;
        }
    }
    // Under a bound of millimetres, a sample and a facet may pull one vertex back and forth.
    int facet_rounds = patch.works != nullptr ? most_facet_rounds : 0;
    do {
        drain(work);
    } while ((facet_rounds-- > 0 && follow_facets(work)) || (patch.has_flat && split_bleeding_edges(work)) ||
             (any_paint(patch.paints) && split_miscoloured(work)) || (is_limited(patch.uv) && split_large(work)));
    // A sample with a vertex on it keeps the bound only as long as that stays, or something as good takes its place.
    for (const auto& [sample, band] : work.widened) {
        if (vertex_of_sample[sample] >= 0) {
            patch.low_m[sample] = band.low_m;
            patch.high_m[sample] = band.high_m;
        }
    }
}

} // namespace terrabake
