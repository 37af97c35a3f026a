#include "model/levels.hpp"

#include "model/growth.hpp"
#include "model/likeness.hpp"
#include "model/outline.hpp"
#include "model/simplify.hpp"

#include <utility>

namespace terrabake {
namespace {

/// The fractions of the whole model's triangles that a level may have.
constexpr std::array level_fractions{0.65, 0.5, 0.36, 0.25, 0.18, 0.125, 0.09, 0.0625};

struct LevelAim {
    int fraction = 0; ///< the first of `level_fractions` to try
    /// The most `local_difference` of a solid and of foliage, whose leaves may move without anybody noticing.
    Double2 difference{};
    double colour_error = 0;
    double ample_faces =
        0; ///< foliage of fewer faces is held closer, since each of its leaves shows and it saves little
};

constexpr std::array level_aims{LevelAim{3, {0.075, 0.3}, 0.015, 512}, LevelAim{7, {0.15, 0.45}, 0.03, 160}};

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

FaceMesh after_steps(FaceMesh mesh, std::span<const Imath::V3d> steps, double amount) {
    for (std::size_t point = 0; point < steps.size(); ++point) {
        mesh.points[point] += steps[point] * amount;
    }
    return mesh;
}

/// First it holds the mesh nearly within the model's bounds, which engines cull by, and turns its flat normals.
JudgedMesh judged_mesh(const ModelSource& model, const WholeModel& whole, FaceMesh mesh) {
    const Box& box = model.bounds_m;
    for (Imath::V3d& point : mesh.points) {
        for (int axis = 0; axis < 3; ++axis) {
            const double slack_m = 0.02 * (box.max[axis] - box.min[axis]);
            point[axis] = std::clamp(point[axis], box.min[axis] - slack_m, box.max[axis] + slack_m);
        }
    }
    for (ModelFace& face : mesh.faces) {
        if (const Imath::V3d plane = area_vector(mesh.points, face); face.is_flat && plane.length2() > 0) {
            face.normals.fill(Imath::V3f(plane.normalized()));
        }
    }
    const Portrait portrait = portrait_of(model, mesh, whole.views);
    return {std::move(mesh), likeness_of(portrait, whole.portrait),
            local_difference(portrait, whole.portrait, whole.views), least_band_cover(portrait, whole.portrait)};
}

double cover_error(const Likeness& likeness) {
    return std::max(std::abs(likeness.side_cover - 1), std::abs(likeness.top_cover - 1));
}

/// Takes as much of the steps as brings `excess` to nothing, within `amounts`. It finds that by the secant method.
JudgedMesh stepped_until_even(const ModelSource& model, const WholeModel& whole, JudgedMesh level,
                              std::span<const Imath::V3d> steps, Interval amounts, double (*excess)(const Likeness&)) {
    const FaceMesh start = level.mesh;
    double amount = 0;
    double next = std::clamp(excess(level.likeness) < 0 ? 1.0 : -1.0, amounts.low, amounts.high);
    for (int step = 0; step < 3 && std::abs(excess(level.likeness)) > 0.015 && next != amount; ++step) {
        JudgedMesh moved = judged_mesh(model, whole, after_steps(start, steps, next));
        const double gain = (excess(moved.likeness) - excess(level.likeness)) / (next - amount);
        if (!(gain > 0.002)) {
            break;
        }
        level = std::move(moved);
        amount = std::exchange(next, std::clamp(next - excess(level.likeness) / gain, amounts.low, amounts.high));
    }
    return level;
}

double excess_cover(const Likeness& likeness) {
    return 0.6 * likeness.side_cover + 0.4 * likeness.top_cover - 1;
}

double excess_side_cover(const Likeness& likeness) {
    return (likeness.side_cover - likeness.top_cover) / 2;
}

/// Makes up for what little it covers too much or too little, from the side and from above.
JudgedMesh with_cover_trimmed(const ModelSource& model, const WholeModel& whole, std::span<const ModelPiece> pieces,
                              JudgedMesh level) {
    std::vector<Imath::V3d> steps = steps_to_steeper_leaves(level.mesh, pieces);
    level = stepped_until_even(model, whole, std::move(level), steps, {-1.5, 2}, excess_side_cover);
    steps = steps_to_slight_growth(model, level.mesh, pieces);
    return stepped_until_even(model, whole, std::move(level), steps, {-2, 2}, excess_cover);
}

/// The mesh as it has grown, and as it is then fitted to the outline, the better first. A fit may bury a window.
std::array<JudgedMesh, 2> finished_meshes(const ModelSource& model, const WholeModel& whole,
                                          const Silhouettes& silhouettes, const SimplerMesh& simpler) {
    JudgedMesh grown =
        stepped_until_even(model, whole, judged_mesh(model, whole, simpler.mesh),
                           steps_to_full_growth(model, simpler.mesh, simpler.pieces), {0, 1.5}, excess_cover);
    grown = with_cover_trimmed(model, whole, simpler.pieces, std::move(grown));
    FaceMesh mesh = grown.mesh;
    for (int step = 0; step < 4; ++step) {
        mesh = after_steps(mesh, steps_to_outline(model, mesh, simpler.pieces, silhouettes), 1);
    }
    JudgedMesh fitted = with_cover_trimmed(model, whole, simpler.pieces, judged_mesh(model, whole, std::move(mesh)));
    const auto fault = [](const JudgedMesh& level) { return level.difference + cover_error(level.likeness); };
    if (fault(fitted) < fault(grown)) {
        return {std::move(fitted), std::move(grown)};
    }
    return {std::move(grown), std::move(fitted)};
}

bool meets_aim(const JudgedMesh& level, const LevelAim& aim, double foliage) {
    const double of_foliage =
        aim.difference[1] * std::clamp(static_cast<double>(level.mesh.faces.size()) / aim.ample_faces, 0.5, 1.0);
    // The cover is held closer than it is promised, since other directions measure a little differently.
    return cover_error(level.likeness) <= 0.07 && level.likeness.colour_error <= aim.colour_error &&
           level.least_band >= 0.65 && level.difference <= mix(aim.difference[0], of_foliage, foliage);
}

void add_simpler_levels(std::vector<MeshLevel>& levels, const ModelSource& model, const WholeModel& whole) {
    const Silhouettes silhouettes = silhouettes_of(model, whole.mesh);
    std::array<int, level_fractions.size()> counts{};
    std::ranges::transform(level_fractions, counts.begin(), [&](double fraction) {
        return static_cast<int>(fraction * static_cast<double>(whole.mesh.faces.size()));
    });
    const std::vector<SimplerMesh> simpler = simplify_faces(model, whole.mesh, silhouettes.exposures, counts);
    const double foliage = foliage_fraction(model, simpler.front().pieces);
    std::array<std::optional<std::array<JudgedMesh, 2>>, level_fractions.size()> tried;
    for (const LevelAim& aim : level_aims) {
        // A level costs draw calls, so it must save a third of the triangles, and more than a few.
        const int before = triangles_of(levels.back().mesh);
        const int most = std::min(2 * before / 3, before - 16);
        for (int index = aim.fraction; index >= 0 && std::ssize(simpler[index].mesh.faces) <= most; --index) {
            if (!tried[index]) {
                tried[index] = finished_meshes(model, whole, silhouettes, simpler[index]);
            }
            const auto level = std::ranges::find_if(
                *tried[index], [&](const JudgedMesh& mesh) { return meets_aim(mesh, aim, foliage); });
            if (level != tried[index]->end()) {
                levels.push_back({parts_of(level->mesh, model.levels.front()), level->likeness});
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
