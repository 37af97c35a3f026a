#pragma once

// Draws a model without perspective and without a GPU. It uses only arithmetic that is the same on any machine.

#include "model/paint.hpp"

namespace terrabake {

struct ModelView {
    Imath::V3d right{1, 0, 0};
    Imath::V3d up{0, 1, 0};
    Imath::V3d to_eye{0, 0, 1};
    Double2 middle_m{}; ///< along `right` and `up`, like the next
    Double2 half_size_m{1, 1};
    int pixels = 0;             ///< across and down
    double floor_m = -HUGE_VAL; ///< nothing lower is drawn
};

/// From (sin a cos e, sin e, cos a cos e), with (cos a, 0, -sin a) to the right.
[[nodiscard]] ModelView view_from(double azimuth_degrees, double elevation_degrees);

/// The view with these points in its middle, and room around them. Its pixels need not be square.
[[nodiscard]] ModelView framed(ModelView view, std::span<const Imath::V3d> points, int pixels);

[[nodiscard]] inline double pixel_area_m2(const ModelView& view) {
    return 4 * view.half_size_m[0] * view.half_size_m[1] / (view.pixels * view.pixels);
}

/// What a pixel shows.
struct FaceHit {
    int face = -1; ///< none if negative
    FacePlace place{};
    bool is_back = false;
};

/// Rows from the top. Glass shows in as many pixels as its opacity asks for.
[[nodiscard]] std::vector<FaceHit> draw_faces(const ModelSource& model, const FaceMesh& mesh, const ModelView& view);

/// Of unit length, and reversed on the back of a face.
[[nodiscard]] Imath::V3f normal_at(const FaceMesh& mesh, const FaceHit& hit);

} // namespace terrabake
