#include "model/simplify.hpp"

#include "model/quadrics.hpp"

#include <queue>
#include <utility>

namespace terrabake {
namespace {

/// A side of a face to collapse, or past the last side a piece to leave out. Costs mostly rise as the mesh changes,
/// so one is worked out again only when its turn comes.
struct QueuedStep {
    double cost = 0;
    int subject = 0;

    auto operator<=>(const QueuedStep&) const = default;
};

struct Collapsing {
    FaceMesh mesh;
    std::vector<ModelPiece> pieces;
    MeshQuadrics quadrics;
    std::vector<std::vector<int>> faces_at; ///< each point
    std::vector<bool> is_on_rim;            ///< for each point
    std::vector<bool> is_collapsed;         ///< for each face
    std::vector<bool> is_queued;            ///< for each side
    std::priority_queue<QueuedStep, std::vector<QueuedStep>, std::greater<>> queue;
    int faces = 0;
};

struct EdgeCollapse {
    int kept = 0; ///< of its two points, the one with more faces
    int lost = 0;
    std::vector<int> faces{};                  ///< along the edge
    std::vector<std::pair<int, int>> wedges{}; ///< at `kept` and at `lost`, that become one
    Quadric quadric{};
    Imath::V3d point{0};
    double cost = 0;
};

/// 3 if the face has no corner there.
int corner_at(const ModelFace& face, int point) {
    return static_cast<int>(std::ranges::find(face.points, point) - face.points.begin());
}

bool face_remains(const Collapsing& state, int face) {
    return !state.is_collapsed[face] && state.pieces[state.mesh.faces[face].piece].faces > 0;
}

EdgeCollapse plan_collapse(const Collapsing& state, int side) {
    const std::array<int, 3>& ends = state.mesh.faces[side / 3].points;
    EdgeCollapse edge{ends[side % 3], ends[(side + 1) % 3]};
    if (state.faces_at[edge.kept].size() < state.faces_at[edge.lost].size()) {
        std::swap(edge.kept, edge.lost);
    }
    const MeshQuadrics& quadrics = state.quadrics;
    edge.quadric = quadrics.of_points[edge.kept];
    add_quadric(edge.quadric, quadrics.of_points[edge.lost]);
    for (const int index : state.faces_at[edge.lost]) {
        const ModelFace& face = state.mesh.faces[index];
        if (corner_at(face, edge.kept) == 3) {
            continue;
        }
        edge.faces.push_back(index);
        const int kept = quadrics.wedge_of_corners[3 * index + corner_at(face, edge.kept)];
        const int lost = quadrics.wedge_of_corners[3 * index + corner_at(face, edge.lost)];
        // A wedge that joined two others would close the seam between them.
        if (std::ranges::none_of(edge.wedges, [&](auto pair) { return pair.first == kept || pair.second == lost; })) {
            edge.wedges.emplace_back(kept, lost);
            add_disagreement(edge.quadric, quadrics.wedges[kept], quadrics.wedges[lost]);
        }
    }
    edge.point = cheapest_point(edge.quadric);
    const double before = quadric_cost(quadrics.of_points[edge.kept], state.mesh.points[edge.kept]) +
                          quadric_cost(quadrics.of_points[edge.lost], state.mesh.points[edge.lost]);
    const double added = quadric_cost(edge.quadric, edge.point) - before;
    edge.cost = (added > 0 ? added : 0) / static_cast<double>(edge.faces.size());
    return edge;
}

/// Whether the surface stays one that has an inside, or a rim that does not touch itself.
bool keeps_topology(const Collapsing& state, const EdgeCollapse& edge) {
    const ModelPiece& piece = state.pieces[state.mesh.faces[edge.faces[0]].piece];
    if (piece.faces - std::ssize(edge.faces) < piece.fewest_faces ||
        (edge.faces.size() > 1 && state.is_on_rim[edge.kept] && state.is_on_rim[edge.lost])) {
        return false;
    }
    const auto any_has = [&](const std::vector<int>& faces, int point) {
        return std::ranges::any_of(faces, [&](int face) { return corner_at(state.mesh.faces[face], point) < 3; });
    };
    for (const int face : state.faces_at[edge.lost]) {
        for (const int point : state.mesh.faces[face].points) {
            if (!any_has(edge.faces, point) && any_has(state.faces_at[edge.kept], point)) {
                return false;
            }
        }
    }
    return true;
}

bool turns_a_face_over(const Collapsing& state, const EdgeCollapse& edge) {
    for (const int end : {edge.lost, edge.kept}) {
        for (const int index : state.faces_at[end]) {
            const ModelFace& face = state.mesh.faces[index];
            if (std::ranges::find(edge.faces, index) != edge.faces.end()) {
                continue;
            }
            const int k = corner_at(face, end);
            const Imath::V3d after = (state.mesh.points[face.points[(k + 1) % 3]] - edge.point)
                                         .cross(state.mesh.points[face.points[(k + 2) % 3]] - edge.point);
            const Imath::V3d before = area_vector(state.mesh.points, face);
            if (after.dot(before) < 0.25 * after.length() * before.length()) {
                return true;
            }
        }
    }
    return false;
}

/// A corner takes the normal that the edge has at the new point, unless a hard edge lies between them.
void blend_normals(Collapsing& state, const EdgeCollapse& edge) {
    const Imath::V3d& from = state.mesh.points[edge.kept];
    const Imath::V3d along = state.mesh.points[edge.lost] - from;
    const auto fraction =
        static_cast<float>(std::clamp((edge.point - from).dot(along) / std::max(along.length2(), 1e-30), 0.0, 1.0));
    for (const int end : {edge.kept, edge.lost}) {
        for (const int index : state.faces_at[end]) {
            Imath::V3f& normal = state.mesh.faces[index].normals[corner_at(state.mesh.faces[index], end)];
            const Imath::V3f own = normal;
            float nearest = 0.95F;
            for (const int gone : edge.faces) {
                const ModelFace& face = state.mesh.faces[gone];
                const Imath::V3f blend = face.normals[corner_at(face, edge.kept)] * (1 - fraction) +
                                         face.normals[corner_at(face, edge.lost)] * fraction;
                if (const float alike = own.dot(face.normals[corner_at(face, end)]);
                    alike > nearest && blend.length2() > 0.01F) {
                    nearest = alike;
                    normal = blend.normalized();
                }
            }
        }
    }
}

void queue_side(Collapsing& state, int side, double cost) {
    if (!state.is_queued[side]) {
        state.is_queued[side] = true;
        state.queue.push({cost, side});
    }
}

void collapse_edge(Collapsing& state, const EdgeCollapse& edge) {
    const int piece = state.mesh.faces[edge.faces[0]].piece;
    for (const int face : edge.faces) {
        state.is_collapsed[face] = true;
        --state.pieces[piece].faces;
        --state.faces;
        for (const int point : state.mesh.faces[face].points) {
            std::erase(state.faces_at[point], face);
        }
    }
    blend_normals(state, edge);
    for (const auto& [kept, lost] : edge.wedges) {
        merge_wedge(state.quadrics.wedges[kept], state.quadrics.wedges[lost]);
    }
    for (const int face : std::exchange(state.faces_at[edge.lost], {})) {
        const int k = corner_at(state.mesh.faces[face], edge.lost);
        int& wedge = state.quadrics.wedge_of_corners[3 * face + k];
        const auto pair = std::ranges::find(edge.wedges, wedge, &std::pair<int, int>::second);
        wedge = pair == edge.wedges.end() ? wedge : pair->first;
        state.mesh.faces[face].points[k] = edge.kept;
        state.faces_at[edge.kept].push_back(face);
    }
    state.mesh.points[edge.kept] = edge.point;
    state.quadrics.of_points[edge.kept] = edge.quadric;
    state.is_on_rim[edge.kept] = state.is_on_rim[edge.kept] || state.is_on_rim[edge.lost];
    // The sides that were refused may be possible in the new shape.
    for (const int face : state.faces_at[edge.kept]) {
        for (int k = 0; k < 3; ++k) {
            queue_side(state, 3 * face + k, 0);
        }
    }
    state.queue.push({0, static_cast<int>(state.is_queued.size()) + piece});
}

void take_cheapest_step(Collapsing& state) {
    const QueuedStep step = state.queue.top();
    state.queue.pop();
    if (const int piece = step.subject - static_cast<int>(state.is_queued.size()); piece >= 0) {
        const int faces = state.pieces[piece].faces;
        if (faces == 0 || faces == state.faces) {
            return;
        }
        if (const PieceLoss loss = loss_of_piece(state.pieces, piece); loss.cost > step.cost) {
            state.queue.push({loss.cost, step.subject});
        } else {
            state.faces -= faces;
            leave_out_piece(state.pieces, piece, loss.heir);
        }
        return;
    }
    state.is_queued[step.subject] = false;
    if (!face_remains(state, step.subject / 3)) {
        return;
    }
    if (const EdgeCollapse edge = plan_collapse(state, step.subject); edge.cost > step.cost) {
        queue_side(state, step.subject, edge.cost);
    } else if (keeps_topology(state, edge) && !turns_a_face_over(state, edge)) {
        collapse_edge(state, edge);
    }
}

SimplerMesh what_remains(const Collapsing& state) {
    SimplerMesh simpler{{.pieces = state.mesh.pieces}, state.pieces};
    std::vector<int> numbers(state.mesh.points.size(), -1);
    for (int index = 0; index < std::ssize(state.mesh.faces); ++index) {
        if (!face_remains(state, index)) {
            continue;
        }
        ModelFace& face = simpler.mesh.faces.emplace_back(state.mesh.faces[index]);
        for (int k = 0; k < 3; ++k) {
            const Imath::V3d& point = state.mesh.points[face.points[k]];
            face.values[k] = wedge_values(state.quadrics.wedges[state.quadrics.wedge_of_corners[3 * index + k]], point);
            int& number = numbers[face.points[k]];
            if (number < 0) {
                number = static_cast<int>(simpler.mesh.points.size());
                simpler.mesh.points.push_back(point);
            }
            face.points[k] = number;
        }
    }
    return simpler;
}

} // namespace

std::vector<SimplerMesh> simplify_faces(const ModelSource& model, const FaceMesh& whole,
                                        std::span<const double> exposures, std::span<const int> face_counts) {
    Collapsing state;
    state.mesh = whole;
    state.pieces = survey_pieces(model, whole, exposures);
    state.quadrics = quadrics_of(model, whole, state.pieces, exposures);
    state.faces = static_cast<int>(whole.faces.size());
    state.faces_at.resize(whole.points.size());
    state.is_on_rim.resize(whole.points.size());
    state.is_collapsed.resize(whole.faces.size());
    state.is_queued.resize(3 * whole.faces.size());
    const std::vector<int> opposites = opposite_sides(whole);
    for (int side = 0; side < 3 * state.faces; ++side) {
        const std::array<int, 3>& points = whole.faces[side / 3].points;
        state.faces_at[points[side % 3]].push_back(side / 3);
        if (opposites[side] < 0) {
            state.is_on_rim[points[side % 3]] = true;
            state.is_on_rim[points[(side + 1) % 3]] = true;
        }
        queue_side(state, side, 0);
    }
    for (int piece = 0; piece < whole.pieces; ++piece) {
        state.queue.push({0, 3 * state.faces + piece});
    }
    std::vector<SimplerMesh> meshes;
    for (const int count : face_counts) {
        while (state.faces > count && !state.queue.empty()) {
            take_cheapest_step(state);
        }
        meshes.push_back(what_remains(state));
    }
    return meshes;
}

} // namespace terrabake
