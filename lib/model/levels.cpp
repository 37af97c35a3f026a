#include "model/levels.hpp"

#include "model/likeness.hpp"
#include "model/outline.hpp"
#include "model/simplify.hpp"

namespace terrabake {
namespace {

/// The fractions of the whole model's triangles that a level may have.
constexpr std::array level_fractions{0.65, 0.5, 0.36, 0.25, 0.18, 0.125, 0.09, 0.0625};

struct LevelAim {
    int fraction = 0; ///< the first of `level_fractions` to try
    /// The most `local_difference` of a solid and of foliage, whose leaves may move without anybody noticing.
    Double2 difference{};
};

constexpr std::array level_aims{LevelAim{3, {0.08, 0.4}}, LevelAim{7, {0.16, 0.6}}};

/// What a level is held against.
struct WholeModel {
    FaceMesh mesh;
    std::vector<ModelView> views;
    Portrait portrait;
};

struct JudgedMesh {
    FaceMesh mesh;
    Likeness likeness{};
    double difference = 0;
    double least_band = 0;
};

/// Puts the points there, or as near as the model's bounds allow, which engines cull by.
FaceMesh with_points(const ModelSource& model, FaceMesh mesh, std::vector<Imath::V3d> points) {
    const Box& box = model.bounds_m;
    for (Imath::V3d& point : points) {
        for (int axis = 0; axis < 3; ++axis) {
            const double slack_m = 0.02 * (box.max[axis] - box.min[axis]);
            point[axis] = std::clamp(point[axis], box.min[axis] - slack_m, box.max[axis] + slack_m);
        }
    }
    mesh.points = std::move(points);
    return mesh;
}

JudgedMesh judged_mesh(const ModelSource& model, const WholeModel& whole, FaceMesh mesh) {
    for (ModelFace& face : mesh.faces) {
        if (const Imath::V3d plane = area_vector(mesh.points, face); face.is_flat && plane.length2() > 0) {
            face.normals.fill(Imath::V3f(plane.normalized()));
        }
    }
    const Portrait portrait = portrait_of(model, mesh, whole.views);
    return {std::move(mesh), likeness_of(portrait, whole.portrait), local_difference(portrait, whole.portrait),
            least_band_cover(portrait, whole.portrait)};
}

double cover_error(const Likeness& likeness) {
    return std::max(std::abs(likeness.side_cover - 1), std::abs(likeness.top_cover - 1));
}

/// Grows the pieces until the cover is back.
JudgedMesh with_cover_regained(const ModelSource& model, const WholeModel& whole, const SimplerMesh& simpler) {
    const auto at = [&](double amount) {
        return judged_mesh(model, whole,
                           with_points(model, simpler.mesh, grown_points(simpler.mesh, simpler.pieces, amount)));
    };
    const auto excess = [](const JudgedMesh& level) {
        return (2 * level.likeness.side_cover + level.likeness.top_cover) / 3 - 1;
    };
    JudgedMesh level = at(0);
    if (std::ranges::none_of(simpler.pieces, &ModelPiece::can_grow)) {
        return level;
    }
    // By the secant method.
    Double2 last{0, excess(level)};
    double amount = 1;
    for (int step = 0; step < 4 && (step == 0 ? last[1] < -0.02 : std::abs(last[1]) > 0.02); ++step) {
        JudgedMesh grown = at(amount);
        const double gain = (excess(grown) - last[1]) / (amount - last[0]);
        if (!(gain > 0.01)) {
            break;
        }
        level = std::move(grown);
        last = {amount, excess(level)};
        amount = std::clamp(amount - last[1] / gain, 0.0, 2.5);
    }
    return level;
}

JudgedMesh fitted_level(const ModelSource& model, const WholeModel& whole, const Silhouettes& silhouettes,
                        const SimplerMesh& simpler) {
    JudgedMesh grown = with_cover_regained(model, whole, simpler);
    FaceMesh mesh = grown.mesh;
    for (int step = 0; step < 5; ++step) {
        std::vector<Imath::V3d> points = nearer_to_outline(model, mesh, silhouettes);
        mesh = with_points(model, std::move(mesh), std::move(points));
    }
    JudgedMesh fitted = judged_mesh(model, whole, std::move(mesh));
    const auto fault = [](const JudgedMesh& level) { return level.difference + cover_error(level.likeness); };
    return fault(fitted) < fault(grown) ? std::move(fitted) : std::move(grown);
}

/// The fraction of what shows that is on cards which stand in a crowd and make the outline, as leaves do.
double foliage_fraction(std::span<const ModelPiece> pieces) {
    double cards_m2 = 0;
    double all_m2 = 1e-30;
    int cards = 0;
    for (const ModelPiece& piece : pieces) {
        all_m2 += piece.area_m2 * piece.exposure;
        cards_m2 += piece.can_grow ? piece.area_m2 * piece.exposure : 0;
        cards += piece.can_grow ? 1 : 0;
    }
    return cards_m2 / all_m2 * std::min(cards / 24.0, 1.0);
}

void add_simpler_levels(std::vector<MeshLevel>& levels, const ModelSource& model, const WholeModel& whole) {
    const Silhouettes silhouettes = silhouettes_of(model, whole.mesh);
    std::array<int, level_fractions.size()> counts{};
    std::ranges::transform(level_fractions, counts.begin(), [&](double fraction) {
        return static_cast<int>(fraction * static_cast<double>(whole.mesh.faces.size()));
    });
    const std::vector<SimplerMesh> simpler = simplify_faces(model, whole.mesh, silhouettes.exposures, counts);
    const double foliage = foliage_fraction(simpler.front().pieces);
    std::array<std::optional<JudgedMesh>, level_fractions.size()> tried;
    for (const LevelAim& aim : level_aims) {
        // A level costs draw calls, so it must save a third of the triangles, and more than a few.
        const int before = triangles_of(levels.back().mesh);
        const int most = std::min(2 * before / 3, before - 16);
        for (int index = aim.fraction; index >= 0 && std::ssize(simpler[index].mesh.faces) <= most; --index) {
            if (!tried[index]) {
                tried[index] = fitted_level(model, whole, silhouettes, simpler[index]);
            }
            const JudgedMesh& level = *tried[index];
            if (cover_error(level.likeness) <= 0.08 && level.likeness.colour_error <= 0.03 && level.least_band >= 0.6 &&
                level.difference <= mix(aim.difference[0], aim.difference[1], foliage)) {
                levels.push_back({parts_of(level.mesh, model.levels.front()), level.likeness});
                break;
            }
        }
    }
}

} // namespace

std::vector<MeshLevel> make_levels(const ModelSource& model) {
    WholeModel whole{faces_of(model.levels.front()), {}, {}};
    whole.views = measuring_views(whole.mesh);
    whole.portrait = portrait_of(model, whole.mesh, whole.views);
    std::vector<MeshLevel> levels{{model.levels.front()}};
    for (const ModelMesh& mesh : std::span(model.levels).subspan(1)) {
        levels.push_back({mesh, likeness_of(portrait_of(model, faces_of(mesh), whole.views), whole.portrait)});
    }
    if (levels.size() == 1 && whole.portrait.side.area_m2 + whole.portrait.top.area_m2 > 0) {
        add_simpler_levels(levels, model, whole);
    }
    return levels;
}

} // namespace terrabake
