#include "model/growth.hpp"

namespace terrabake {
namespace {

constexpr double slight_growth = 1.2;

/// A piece as it is in the simpler mesh.
struct PieceForm {
    double area_m2 = 0;
    Imath::V3d centre_m{0};
    Imath::V3d facing{0};   ///< of a card, to one of its sides
    Imath::V3d to_tip_m{0}; ///< from the centre to its furthest point
    double m2_per_m = 0;    ///< the area that it gains as its points move outwards
};

struct MeshForms {
    std::vector<PieceForm> pieces;
    std::vector<int> piece_of_points;
    std::vector<Imath::V3d> outwards; ///< at each point
};

MeshForms forms_of(const FaceMesh& mesh) {
    MeshForms forms{std::vector<PieceForm>(mesh.pieces), std::vector<int>(mesh.points.size()),
                    std::vector(mesh.points.size(), Imath::V3d(0))};
    for (const ModelFace& face : mesh.faces) {
        PieceForm& form = forms.pieces[face.piece];
        const Imath::V3d plane = area_vector(mesh.points, face);
        form.area_m2 += plane.length();
        form.facing += plane.dot(form.facing) < 0 ? -plane : plane;
        for (const int point : face.points) {
            form.centre_m += mesh.points[point] * (plane.length() / 3);
            forms.piece_of_points[point] = face.piece;
            forms.outwards[point] += plane;
        }
    }
    for (PieceForm& form : forms.pieces) {
        form.area_m2 = std::max(form.area_m2, 1e-30);
        form.centre_m /= form.area_m2;
    }
    for (Imath::V3d& outward : forms.outwards) {
        outward.normalize();
    }
    for (const ModelFace& face : mesh.faces) {
        PieceForm& form = forms.pieces[face.piece];
        const Imath::V3d normal = area_vector(mesh.points, face).normalized();
        for (int k = 0; k < 3; ++k) {
            const Imath::V3d far_side = mesh.points[face.points[(k + 2) % 3]] - mesh.points[face.points[(k + 1) % 3]];
            form.m2_per_m += normal.cross(far_side).dot(forms.outwards[face.points[k]]) / 2;
            if (const Imath::V3d out_m = mesh.points[face.points[k]] - form.centre_m;
                out_m.length2() > form.to_tip_m.length2()) {
                form.to_tip_m = out_m;
            }
        }
    }
    return forms;
}

/// The step of one point that gives its piece `factor` times its area.
Imath::V3d growth_step(const ModelSource& model, const FaceMesh& mesh, std::span<const ModelPiece> pieces,
                       const MeshForms& forms, std::size_t point, double factor) {
    const ModelPiece& piece = pieces[forms.piece_of_points[point]];
    const PieceForm& form = forms.pieces[forms.piece_of_points[point]];
    if (!piece.can_grow) {
        // A rough solid loses area but no cover as it gets smoother, so none swells by much.
        const double swell_m =
            form.m2_per_m > 0 ? (std::clamp(factor, 1.0, 1.3) - 1) * form.area_m2 / form.m2_per_m : 0;
        return forms.outwards[point] * std::min(swell_m, 0.01 * model_size_m(model));
    }
    const Imath::V3d out_m = mesh.points[point] - form.centre_m;
    // A blade or a frond that grew longer would leave the model's outline, so it grows wider.
    const double room = std::max(model_size_m(model) / (8 * form.to_tip_m.length() + 1e-30), 1.0);
    const double longer = piece.is_card ? std::min(std::sqrt(factor), room) : std::sqrt(factor);
    const Imath::V3d across = form.facing.cross(form.to_tip_m).normalized();
    return out_m * (longer - 1) + across * (across.dot(out_m) * (factor / longer - longer));
}

} // namespace

std::vector<Imath::V3d> steps_to_full_growth(const ModelSource& model, const FaceMesh& mesh,
                                             std::span<const ModelPiece> pieces) {
    const MeshForms forms = forms_of(mesh);
    std::vector<Imath::V3d> steps;
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        const ModelPiece& piece = pieces[forms.piece_of_points[point]];
        const double own_m2 = std::max(forms.pieces[forms.piece_of_points[point]].area_m2, piece.area_m2 / 2);
        steps.push_back(growth_step(model, mesh, pieces, forms, point, std::max(piece.stands_for_m2 / own_m2, 1.0)) +
                        piece.stands_at_m - piece.centre_m);
    }
    return steps;
}

std::vector<Imath::V3d> steps_to_slight_growth(const ModelSource& model, const FaceMesh& mesh,
                                               std::span<const ModelPiece> pieces) {
    const MeshForms forms = forms_of(mesh);
    const double of_solids = mix(slight_growth, 1, foliage_fraction(model, pieces));
    std::vector<Imath::V3d> steps;
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        const double factor = pieces[forms.piece_of_points[point]].can_grow ? slight_growth : of_solids;
        steps.push_back(growth_step(model, mesh, pieces, forms, point, factor));
    }
    return steps;
}

std::vector<Imath::V3d> steps_to_steeper_leaves(const FaceMesh& mesh, std::span<const ModelPiece> pieces) {
    const MeshForms forms = forms_of(mesh);
    std::vector<Imath::V3d> steps;
    for (std::size_t point = 0; point < mesh.points.size(); ++point) {
        const int piece = forms.piece_of_points[point];
        const Imath::V3d stretch = pieces[piece].can_grow ? Imath::V3d(-0.05, 0.2, -0.05) : Imath::V3d(0);
        steps.push_back((mesh.points[point] - forms.pieces[piece].centre_m) * stretch);
    }
    return steps;
}

} // namespace terrabake
