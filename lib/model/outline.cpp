#include "model/outline.hpp"

#include "base/parallel.hpp"

#include <Imath/ImathMatrixAlgo.h>

namespace terrabake {
namespace {

constexpr int silhouette_pixels = 144;
constexpr int outline_reach_pixels = 4;
constexpr std::array silhouette_elevations_degrees{0,  20, -10, 45, 5,  -25, 88, 10,  30, -5, 65, 0,
                                                   15, 50, -40, 0,  75, 25,  5,  -15, 35, 85, 10, 0};

/// A place on the outline asks to move by `pixels`, measured along `per_m`.
struct OutlinePull {
    FaceHit hit;
    Imath::V3d per_m;
    double pixels = 0;
};

/// One view of both meshes.
struct OutlinePair {
    std::vector<FaceHit> hits;
    std::span<const int> whole;
    const FaceMesh& mesh;
    std::span<const ModelPiece> pieces;
};

/// How far the whole model's outline is from a pixel on the mesh's, in a direction that leads out of the mesh. None if
/// there is no outline of its own to go to.
std::optional<double> pixels_to_outline(const OutlinePair& pair, int x, int y, const Imath::V2d& out) {
    const bool is_solid = !pair.pieces[pair.mesh.faces[pair.hits[y * silhouette_pixels + x].face].piece].can_grow;
    const bool is_within = pair.whole[y * silhouette_pixels + x] >= 0;
    for (int run = 0; run < outline_reach_pixels; ++run) {
        const double step = is_within ? run + 1 : -run;
        const int pixel =
            static_cast<int>(y + 0.5 + out.y * step) * silhouette_pixels + static_cast<int>(x + 0.5 + out.x * step);
        const int piece = pair.whole[pixel];
        // A branch must not swell to fill a gap between leaves.
        if (is_solid && piece >= 0 && pair.pieces[piece].can_grow) {
            return std::nullopt;
        }
        if ((piece >= 0) != is_within) {
            return is_within ? run : -run;
        }
        // The far side of a gap does half of the closing. A twig that is beside its place would shrink to nothing.
        if ((pair.hits[pixel].face >= 0) == is_within) {
            return is_within ? std::optional(run / 2.0) : std::nullopt;
        }
    }
    return is_within ? outline_reach_pixels : -outline_reach_pixels;
}

std::vector<OutlinePull> outline_pulls(const OutlinePair& pair, const ModelView& view) {
    const std::vector<FaceHit>& hits = pair.hits;
    constexpr int margin = outline_reach_pixels + 1;
    const Imath::V3d across = view.right * (silhouette_pixels / 2.0 / view.half_size_m[0]);
    const Imath::V3d down = view.up * (-silhouette_pixels / 2.0 / view.half_size_m[1]);
    std::vector<OutlinePull> pulls;
    for (int y = margin; y < silhouette_pixels - margin; ++y) {
        for (int x = margin; x < silhouette_pixels - margin; ++x) {
            const auto clear = [&](int dx, int dy) {
                return hits[(y + dy) * silhouette_pixels + x + dx].face < 0 ? 1 : 0;
            };
            if (clear(0, 0) == 1 || clear(-1, 0) + clear(1, 0) + clear(0, -1) + clear(0, 1) == 0) {
                continue;
            }
            const int falling = clear(1, 1) - clear(-1, -1);
            const int rising = clear(1, -1) - clear(-1, 1);
            const Imath::V2d out = Imath::V2d(2 * (clear(1, 0) - clear(-1, 0)) + falling + rising,
                                              2 * (clear(0, 1) - clear(0, -1)) + falling - rising)
                                       .normalized();
            if (const auto pixels = pixels_to_outline(pair, x, y, out); pixels && out.length2() > 0) {
                pulls.push_back({hits[y * silhouette_pixels + x], across * out.x + down * out.y, *pixels});
            }
        }
    }
    return pulls;
}

} // namespace

Silhouettes silhouettes_of(const ModelSource& model, const FaceMesh& whole) {
    const int count = static_cast<int>(silhouette_elevations_degrees.size());
    Silhouettes result;
    result.views.resize(count);
    result.pieces.resize(count);
    std::vector<std::vector<int>> shown_faces(count);
    parallel_for(count, [&](int index) {
        result.views[index] =
            framed(view_from(137.5 * index, silhouette_elevations_degrees[index]), whole.points, silhouette_pixels);
        for (const FaceHit& hit : draw_faces(model, whole, result.views[index])) {
            result.pieces[index].push_back(hit.face >= 0 ? whole.faces[hit.face].piece : -1);
            if (hit.face >= 0) {
                shown_faces[index].push_back(hit.face);
            }
        }
    });
    // Sums over the faces at each point, since one face alone may be too small for any pixel.
    std::vector<double> shown_m2(whole.points.size());
    std::vector<double> facing_m2(whole.points.size(), 1e-30);
    for (int index = 0; index < count; ++index) {
        const double area_m2 = pixel_area_m2(result.views[index]);
        for (const int face : shown_faces[index]) {
            for (const int point : whole.faces[face].points) {
                shown_m2[point] += area_m2;
            }
        }
    }
    for (const ModelFace& face : whole.faces) {
        for (const int point : face.points) {
            facing_m2[point] += area_vector(whole.points, face).length() * count / 4;
        }
    }
    for (const ModelFace& face : whole.faces) {
        const auto [a, b, c] = face.points;
        const double shown = (shown_m2[a] + shown_m2[b] + shown_m2[c]) / (facing_m2[a] + facing_m2[b] + facing_m2[c]);
        result.exposures.push_back(0.03 + std::min(shown, 2.0));
    }
    return result;
}

std::vector<Imath::V3d> steps_to_outline(const ModelSource& model, const FaceMesh& mesh,
                                         std::span<const ModelPiece> pieces, const Silhouettes& whole) {
    std::vector<std::vector<OutlinePull>> pulls(whole.views.size());
    parallel_for(static_cast<int>(pulls.size()), [&](int index) {
        pulls[index] = outline_pulls({draw_faces(model, mesh, whole.views[index]), whole.pieces[index], mesh, pieces},
                                     whole.views[index]);
    });
    // Each point takes the step that best meets its pulls, by least squares.
    std::vector<Imath::M33d> stiffness(mesh.points.size(), Imath::M33d(0.0));
    std::vector<Imath::V3d> forces(mesh.points.size(), Imath::V3d(0));
    for (const std::vector<OutlinePull>& of_view : pulls) {
        for (const OutlinePull& pull : of_view) {
            const auto [second, third] = pull.hit.place;
            const Double3 shares{std::max(1.0 - second - third, 0.0), std::max(second, 0.0F), std::max(third, 0.0F)};
            for (int k = 0; k < 3; ++k) {
                const int point = mesh.faces[pull.hit.face].points[k];
                stiffness[point] += Imath::outerProduct(pull.per_m, pull.per_m * shares[k]);
                forces[point] += pull.per_m * (pull.pixels * shares[k]);
            }
        }
    }
    const double per_m = silhouette_pixels / model_size_m(model);
    std::vector<Imath::V3d> steps;
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        const Imath::M33d& matrix = stiffness[point];
        // Damping holds a point that few pixels pull, and holds any in the direction that none pulls in.
        const double damping = 0.05 * (matrix[0][0] + matrix[1][1] + matrix[2][2]) + 3 * per_m * per_m;
        steps.push_back(forces[point] * (matrix + Imath::M33d() * damping).inverse());
    }
    return steps;
}

} // namespace terrabake
