#pragma once

// The loose pieces of a model, such as its leaves, and how a crowd of them is thinned: a piece that is left out
// bequeaths its area to a like one nearby, which later grows to stand for both.

#include "model/paint.hpp"

namespace terrabake {

struct ModelPiece {
    int material = 0; ///< of its first face
    int faces = 0;
    int fewest_faces = 0; ///< that can keep its shape
    bool is_card = false; ///< a sheet, which is mostly rim
    bool can_grow = false;
    double area_m2 = 0;
    double exposure = 0; ///< the mean of its faces'
    Imath::V3d centre_m{0};
    Imath::V3d colour{0};
    double stands_for_m2 = 0;  ///< its own area and that of the pieces which it replaces
    Imath::V3d stands_at_m{0}; ///< the centre of those
    int before = -1;           ///< the pieces that remain are a list, in which near ones are near
    int after = -1;
};

/// `exposures` has, for each face, the fraction of it that shows from outside.
[[nodiscard]] std::vector<ModelPiece> survey_pieces(const ModelSource& model, const FaceMesh& mesh,
                                                    std::span<const double> exposures);

/// The fraction of what shows that is on leaves: cut-out cards, or a crowd of small pieces of any kind.
[[nodiscard]] double foliage_fraction(const ModelSource& model, std::span<const ModelPiece> pieces);

struct PieceLoss {
    double cost = 0; ///< for each face saved, in the units of a collapse's cost
    int heir = -1;   ///< none if negative
};

[[nodiscard]] PieceLoss loss_of_piece(std::span<const ModelPiece> pieces, int piece);

void leave_out_piece(std::span<ModelPiece> pieces, int piece, int heir);

} // namespace terrabake
