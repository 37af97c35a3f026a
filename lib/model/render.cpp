#include "model/render.hpp"

namespace terrabake {
namespace {

struct DrawnFaces {
    int pixels = 0;
    std::vector<FaceHit> hits;
    std::vector<float> nearness_m;
};

/// The first pixel whose centre is not before that place.
inline int first_pixel_from(double at, int pixels) {
    const double before = at > 0 ? std::min<double>(at, pixels) - 0.5 : -0.5;
    const int whole = static_cast<int>(before);
    return whole < before ? whole + 1 : whole;
}

/// From 0 to 1, and spread evenly over any few pixels. Panes behind one another have patterns of their own.
inline float dither_threshold(int x, int y, int face) {
    const std::uint32_t turn = static_cast<std::uint32_t>(x) * 3242174889U +
                               static_cast<std::uint32_t>(y) * 2447445414U +
                               static_cast<std::uint32_t>(face) * 2654435769U;
    return static_cast<float>(turn >> 8) / (1 << 24);
}

/// Corners are in pixels, with the distance towards the eye as z. `shows` says if a place on the face is drawn.
void fill_triangle(DrawnFaces& drawn, std::array<Imath::V3d, 3> corners, FaceHit hit, const auto& shows) {
    const Imath::V3d first = corners[0];
    const Imath::V3d second = corners[1] - first;
    const Imath::V3d third = corners[2] - first;
    // Each edge is followed from its upper end, so that two faces that share it leave no gap.
    for (const int k : {0, 1, 0}) {
        if (corners[k].y > corners[k + 1].y) {
            std::swap(corners[k], corners[k + 1]);
        }
    }
    const double per_area = 1 / (second.x * third.y - second.y * third.x);
    const Imath::V2d across = Imath::V2d(third.y, -second.y) * per_area;
    const Imath::V2d down = Imath::V2d(-third.x, second.x) * per_area;
    const int end_row = first_pixel_from(corners[2].y, drawn.pixels);
    for (int row = first_pixel_from(corners[0].y, drawn.pixels); row < end_row; ++row) {
        const double y = row + 0.5;
        const auto crossing = [&](const Imath::V3d& from, const Imath::V3d& to) {
            return first_pixel_from(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y), drawn.pixels);
        };
        const int along_longest = crossing(corners[0], corners[2]);
        const int along_other = y < corners[1].y ? crossing(corners[0], corners[1]) : crossing(corners[1], corners[2]);
        const auto [begin, end] = std::minmax(along_longest, along_other);
        Imath::V2d place = across * (begin + 0.5 - first.x) + down * (y - first.y);
        for (int column = begin; column < end; ++column, place += across) {
            const int pixel = row * drawn.pixels + column;
            const auto nearness_m = static_cast<float>(first.z + second.z * place.x + third.z * place.y);
            if (nearness_m > drawn.nearness_m[pixel]) {
                hit.place = to_float2({place.x, place.y});
                if (shows(hit.place, column, row)) {
                    drawn.nearness_m[pixel] = nearness_m;
                    drawn.hits[pixel] = hit;
                }
            }
        }
    }
}

} // namespace

ModelView view_from(double azimuth_degrees, double elevation_degrees) {
    // Each of these is (sin, 0, -cos) of its angle.
    const Double3 turn = sun_direction({azimuth_degrees, 0});
    const Double3 tilt = sun_direction({elevation_degrees, 0});
    ModelView view;
    view.right = {-turn[2], 0, -turn[0]};
    view.to_eye = {-turn[0] * tilt[2], tilt[0], turn[2] * tilt[2]};
    view.up = view.to_eye.cross(view.right);
    return view;
}

ModelView framed(ModelView view, std::span<const Imath::V3d> points, int pixels) {
    view.pixels = pixels;
    for (int axis = 0; axis < 2; ++axis) {
        Interval reach_m{HUGE_VAL, -HUGE_VAL};
        for (const Imath::V3d& point : points) {
            const double at_m = point.dot(axis == 0 ? view.right : view.up);
            reach_m = {std::min(reach_m.low, at_m), std::max(reach_m.high, at_m)};
        }
        view.middle_m[axis] = points.empty() ? 0 : (reach_m.low + reach_m.high) / 2;
        view.half_size_m[axis] = std::max(0.56 * (reach_m.high - reach_m.low), 1e-6);
    }
    const double least_m = std::max(view.half_size_m[0], view.half_size_m[1]) / 8;
    view.half_size_m = {std::max(view.half_size_m[0], least_m), std::max(view.half_size_m[1], least_m)};
    return view;
}

std::vector<FaceHit> draw_faces(const ModelSource& model, const FaceMesh& mesh, const ModelView& view) {
    const double half = view.pixels / 2.0;
    const Double2 per_m{half / view.half_size_m[0], half / view.half_size_m[1]};
    std::vector<Imath::V3d> seen;
    seen.reserve(mesh.points.size());
    for (const Imath::V3d& point : mesh.points) {
        seen.emplace_back(half + (point.dot(view.right) - view.middle_m[0]) * per_m[0],
                          half - (point.dot(view.up) - view.middle_m[1]) * per_m[1], point.dot(view.to_eye));
    }
    const std::size_t count = static_cast<std::size_t>(view.pixels) * view.pixels;
    DrawnFaces drawn{view.pixels, std::vector<FaceHit>(count), std::vector<float>(count, -HUGE_VALF)};
    for (int index = 0; index < std::ssize(mesh.faces); ++index) {
        const ModelFace& face = mesh.faces[index];
        const ModelMaterial& material = model.materials[face.material];
        const std::array corners{seen[face.points[0]], seen[face.points[1]], seen[face.points[2]]};
        const double clockwise = (corners[1] - corners[0]).cross(corners[2] - corners[0]).z;
        if (!(std::abs(clockwise) > 1e-9) || (clockwise > 0 && !material.two_sided)) {
            continue;
        }
        const Double3 y_m{mesh.points[face.points[0]].y, mesh.points[face.points[1]].y, mesh.points[face.points[2]].y};
        const FaceHit hit{.face = index, .is_back = clockwise > 0};
        if (material.opacity == Opacity::opaque && std::ranges::min(y_m) >= view.floor_m) {
            fill_triangle(drawn, corners, hit, [](FacePlace, int, int) { return true; });
            continue;
        }
        fill_triangle(drawn, corners, hit, [&](FacePlace place, int x, int y) {
            return y_m[0] + (y_m[1] - y_m[0]) * place[0] + (y_m[2] - y_m[0]) * place[1] >= view.floor_m &&
                   opacity_at(model, face, place) > dither_threshold(x, y, index);
        });
    }
    return std::move(drawn.hits);
}

Imath::V3f normal_at(const FaceMesh& mesh, const FaceHit& hit) {
    const auto& [first, second, third] = mesh.faces[hit.face].normals;
    const Imath::V3f normal = first + (second - first) * hit.place[0] + (third - first) * hit.place[1];
    return normal * ((hit.is_back ? -1.0F : 1.0F) / std::sqrt(std::max(normal.length2(), 1e-12F)));
}

} // namespace terrabake
