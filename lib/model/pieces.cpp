#include "model/pieces.hpp"

namespace terrabake {
namespace {

/// Orders places along a curve that fills the box.
std::uint32_t morton_code(const Box& box, const Imath::V3d& point) {
    std::uint32_t code = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const auto cell = static_cast<std::uint32_t>(cell_along(box, 1024, axis, point[axis]));
        for (int bit = 0; bit < 10; ++bit) {
            code |= (cell >> bit & 1U) << (3 * bit + axis);
        }
    }
    return code;
}

void link_near_pieces(std::vector<ModelPiece>& pieces, const Box& box) {
    std::vector<std::tuple<int, std::uint32_t, int>> order;
    for (int index = 0; index < std::ssize(pieces); ++index) {
        if (pieces[index].can_grow) {
            order.emplace_back(pieces[index].material, morton_code(box, pieces[index].centre_m), index);
        }
    }
    std::ranges::sort(order);
    for (std::size_t next = 1; next < order.size(); ++next) {
        if (std::get<0>(order[next - 1]) == std::get<0>(order[next])) {
            pieces[std::get<2>(order[next - 1])].after = std::get<2>(order[next]);
            pieces[std::get<2>(order[next])].before = std::get<2>(order[next - 1]);
        }
    }
}

Imath::V3d centre_of_face(const FaceMesh& mesh, const ModelFace& face) {
    return (mesh.points[face.points[0]] + mesh.points[face.points[1]] + mesh.points[face.points[2]]) / 3.0;
}

} // namespace

std::vector<ModelPiece> survey_pieces(const ModelSource& model, const FaceMesh& mesh,
                                      std::span<const double> exposures) {
    struct Outline {
        double open_m = 0;
        double folded_m = 0; ///< where a card has a second one on its back
        Box box;
    };
    std::vector<ModelPiece> pieces(mesh.pieces);
    std::vector<Outline> outlines(mesh.pieces);
    const std::vector<int> opposites = opposite_sides(mesh);
    for (int index = 0; index < std::ssize(mesh.faces); ++index) {
        const ModelFace& face = mesh.faces[index];
        ModelPiece& piece = pieces[face.piece];
        Outline& outline = outlines[face.piece];
        const Imath::V3d plane = area_vector(mesh.points, face);
        const double area_m2 = std::max(plane.length(), 1e-18);
        piece.material = piece.faces++ == 0 ? face.material : piece.material;
        piece.area_m2 += area_m2;
        piece.exposure += area_m2 * exposures[index];
        piece.centre_m += centre_of_face(mesh, face) * area_m2;
        piece.colour += Imath::V3d(paint_at(model, face, {0.33F, 0.33F}).colour) * area_m2;
        for (int k = 0; k < 3; ++k) {
            const Imath::V3d& from = mesh.points[face.points[k]];
            const double length_m = (mesh.points[face.points[(k + 1) % 3]] - from).length();
            if (const int other = opposites[3 * index + k]; other < 0) {
                outline.open_m += length_m;
            } else if (area_vector(mesh.points, mesh.faces[other / 3]).normalized().dot(plane) < -0.9 * area_m2) {
                outline.folded_m += length_m;
            }
            outline.box = joined(outline.box, {{from.x, from.y, from.z}, {from.x, from.y, from.z}});
        }
    }
    for (int index = 0; index < mesh.pieces; ++index) {
        ModelPiece& piece = pieces[index];
        const auto& [open_m, folded_m, box] = outlines[index];
        const double across_m = distance_m(box.min, box.max);
        piece.exposure /= piece.area_m2;
        piece.colour /= piece.area_m2;
        piece.stands_at_m = piece.centre_m /= piece.area_m2;
        piece.stands_for_m2 = piece.area_m2;
        // A disc's rim squared is 12.6 times its area, and that of any other flat sheet is more.
        piece.is_card = (open_m + folded_m) * (open_m + folded_m) > 10 * piece.area_m2;
        piece.fewest_faces = piece.is_card && open_m > folded_m ? 2 : 4;
        // A branch or a post that grew would stick out.
        piece.can_grow =
            piece.is_card || (piece.area_m2 > 0.6 * across_m * across_m && 3 * across_m < model_size_m(model));
    }
    link_near_pieces(pieces, model.bounds_m);
    return pieces;
}

double foliage_fraction(const ModelSource& model, std::span<const ModelPiece> pieces) {
    double all_m2 = 1e-30;
    for (const ModelPiece& piece : pieces) {
        all_m2 += piece.area_m2 * piece.exposure;
    }
    double fraction = 0;
    for (const ModelPiece& piece : pieces) {
        const double share = piece.area_m2 * piece.exposure / all_m2;
        const bool is_cut_out = model.materials[piece.material].opacity == Opacity::cut_out;
        fraction += piece.can_grow && share < (is_cut_out ? 0.1 : 0.015) ? share : 0;
    }
    return fraction;
}

PieceLoss loss_of_piece(std::span<const ModelPiece> pieces, int piece) {
    const ModelPiece& lost = pieces[piece];
    const double size_m = std::sqrt(lost.stands_for_m2);
    // How far its area moves. With no heir it is gone, which counts as several times its size.
    double moved_m = 4 * size_m;
    int heir = -1;
    for (const auto link : {&ModelPiece::before, &ModelPiece::after}) {
        for (int other = lost.*link, tried = 0; other >= 0 && tried < 24; other = pieces[other].*link, ++tried) {
            const ModelPiece& near = pieces[other];
            const double unlike =
                (near.colour - lost.colour).length() / (near.colour.length() + lost.colour.length() + 0.01);
            const double apart_m = (near.stands_at_m - lost.stands_at_m).length() + size_m * (0.3 + 4 * unlike);
            if (apart_m < moved_m && near.area_m2 < 16 * lost.stands_for_m2) {
                moved_m = apart_m;
                heir = other;
            }
        }
    }
    return {0.15 * lost.exposure * lost.stands_for_m2 * moved_m / std::max(lost.faces, 1), heir};
}

void leave_out_piece(std::span<ModelPiece> pieces, int piece, int heir) {
    ModelPiece& lost = pieces[piece];
    lost.faces = 0;
    if (lost.before >= 0) {
        pieces[lost.before].after = lost.after;
    }
    if (lost.after >= 0) {
        pieces[lost.after].before = lost.before;
    }
    if (heir >= 0) {
        ModelPiece& kept = pieces[heir];
        kept.stands_for_m2 += lost.stands_for_m2;
        const double share = lost.stands_for_m2 / kept.stands_for_m2;
        kept.stands_at_m += (lost.stands_at_m - kept.stands_at_m) * share;
        kept.exposure = mix(kept.exposure, lost.exposure, share);
    }
}

} // namespace terrabake
