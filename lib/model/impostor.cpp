#include "model/impostor.hpp"

#include "base/parallel.hpp"
#include "model/likeness.hpp"

#include <cassert>

namespace terrabake {
namespace {

constexpr int impostor_frames = impostor_turns * impostor_rows;

/// Sums over the samples of a texel that show something.
struct AtlasTexel {
    float samples = 0;
    Imath::V3f colour{0};
    Imath::V3f normal{0}; ///< weighted by brightness, since that is how each sample counts once it is lit
    float brightness = 0;
    float glow = 0; ///< weighted by brightness too
};

void add_texel(AtlasTexel& sum, const AtlasTexel& more) {
    sum = {sum.samples + more.samples, sum.colour + more.colour, sum.normal + more.normal,
           sum.brightness + more.brightness, sum.glow + more.glow};
}

/// Sums over the samples of a frame that show something.
struct FrameSums {
    double samples = 0;
    double roughness = 0;
    double metallic = 0;
    double cut_out = 0;
};

ModelView frame_view(int frame) {
    const int row = frame / impostor_turns;
    return view_from(frame % impostor_turns * 360.0 / impostor_turns, row * impostor_row_degrees);
}

/// Calls `visit` with places that span what shows of a face: over the floor, and where it is not cut out.
void for_each_shown_place(const ModelSource& model, const FaceMesh& mesh, const ModelFace& face, double floor_m,
                          const auto& visit) {
    const std::array corners{mesh.points[face.points[0]], mesh.points[face.points[1]], mesh.points[face.points[2]]};
    double longest_m = 0;
    for (int k = 0; k < 3; ++k) {
        longest_m = std::max(longest_m, (corners[(k + 1) % 3] - corners[k]).length());
    }
    const bool is_whole = model.materials[face.material].opacity != Opacity::cut_out &&
                          std::min({corners[0].y, corners[1].y, corners[2].y}) >= floor_m;
    const int steps = is_whole ? 1 : 1 + static_cast<int>(std::min(200 * longest_m / model_size_m(model), 48.0));
    for (int second = 0; second <= steps; ++second) {
        for (int third = 0; second + third <= steps; ++third) {
            const FacePlace place = to_float2({1.0 * second / steps, 1.0 * third / steps});
            const Imath::V3d point = corners[0] + (corners[1] - corners[0]) * double{place[0]} +
                                     (corners[2] - corners[0]) * double{place[1]};
            if (is_whole || (point.y >= floor_m && opacity_at(model, face, place) > 0)) {
                visit(point);
            }
        }
    }
}

/// Sets the middle and the size of the smallest frame that holds the model in every row.
void fit_frames(Impostor& impostor, const ModelSource& model, const FaceMesh& mesh, double floor_m, int frame_pixels) {
    std::array<ModelView, impostor_rows> views;
    std::array<Interval, impostor_rows> reach_m;
    for (int row = 0; row < impostor_rows; ++row) {
        views[row] = frame_view(row * impostor_turns);
        reach_m[row] = {HUGE_VAL, -HUGE_VAL};
    }
    const double least_m = std::max(model_size_m(model), 1e-3) / 256;
    double radius_m = least_m;
    for (const ModelFace& face : mesh.faces) {
        for_each_shown_place(model, mesh, face, floor_m, [&](const Imath::V3d& point) {
            const double out_m = std::sqrt(point.x * point.x + point.z * point.z);
            radius_m = std::max(radius_m, out_m);
            for (int row = 0; row < impostor_rows; ++row) {
                const double up_m = point.y * views[row].up.y;
                const double swing_m = out_m * views[row].to_eye.y;
                reach_m[row] = {std::min(reach_m[row].low, up_m - swing_m),
                                std::max(reach_m[row].high, up_m + swing_m)};
            }
        });
    }
    double half_height_m = HUGE_VAL;
    for (int step = 0; step <= 256; ++step) {
        const double middle_m = mix(model.bounds_m.min[1], model.bounds_m.max[1], step / 256.0);
        double needed_m = least_m;
        for (int row = 0; row < impostor_rows; ++row) {
            const double up_m = middle_m * views[row].up.y;
            needed_m = std::max({needed_m, reach_m[row].high - up_m, up_m - reach_m[row].low});
        }
        if (needed_m < half_height_m) {
            half_height_m = needed_m;
            impostor.middle_y_m = middle_m;
        }
    }
    const double margin_texels = frame_pixels >= 64 ? 2 : 1;
    const double with_margin = frame_pixels / (frame_pixels - 2 * margin_texels);
    impostor.half_size_m = {radius_m * with_margin, half_height_m * with_margin};
}

/// Gives each clear texel the sums of the smallest square of a mipmap around it that shows something.
void fill_clear_texels(std::vector<AtlasTexel>& texels, int side) {
    if (side == 1) {
        return;
    }
    const auto parent = [&](int x, int y) { return y / 2 * (side / 2) + x / 2; };
    std::vector<AtlasTexel> coarse(texels.size() / 4);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            add_texel(coarse[parent(x, y)], texels[y * side + x]);
        }
    }
    fill_clear_texels(coarse, side / 2);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            if (texels[y * side + x].samples == 0) {
                texels[y * side + x] = coarse[parent(x, y)];
            }
        }
    }
}

std::uint8_t atlas_byte(double fraction) {
    return static_cast<std::uint8_t>(fraction > 0 ? std::min(fraction, 1.0) * 255 + 0.5 : 0);
}

void store_frame(Impostor& impostor, int frame, std::vector<AtlasTexel> texels, int samples_a_texel) {
    const int side = impostor.colours.width / impostor_frames_a_side;
    const int left = frame % impostor_frames_a_side * side;
    const int top = frame / impostor_frames_a_side * side;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            texel_of(impostor.colours, left + x, top + y)[3] =
                atlas_byte(double{texels[y * side + x].samples} / samples_a_texel);
        }
    }
    fill_clear_texels(texels, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const AtlasTexel& texel = texels[y * side + x];
            const auto colour = texel_of(impostor.colours, left + x, top + y);
            const auto normal = texel_of(impostor.normals, left + x, top + y);
            const Imath::V3f mean = texel.colour / std::max(texel.samples, 1.0F);
            const Imath::V3f facing = texel.samples > 0 ? texel.normal / texel.brightness : Imath::V3f(0, 1, 0);
            for (int channel = 0; channel < 3; ++channel) {
                colour[channel] = atlas_byte(srgb_of_linear(mean[channel]));
                normal[channel] = atlas_byte(0.5 + 0.5 * facing[channel]);
            }
            if (normal.size() == 4) {
                normal[3] = atlas_byte(texel.samples > 0 ? texel.glow / texel.brightness : 0);
            }
        }
    }
}

FrameSums bake_frame(Impostor& impostor, const ModelSource& model, const FaceMesh& mesh, double floor_m, int frame) {
    const int side = impostor.colours.width / impostor_frames_a_side;
    const int samples = std::clamp(256 / side, 2, 4);
    ModelView view = frame_view(frame);
    view.middle_m = {0, impostor.middle_y_m * view.up.y};
    view.half_size_m = impostor.half_size_m;
    view.pixels = side * samples;
    view.floor_m = floor_m;
    const std::vector<FaceHit> hits = draw_faces(model, mesh, view);
    std::vector<AtlasTexel> texels(static_cast<std::size_t>(side) * side);
    FrameSums sums;
    // The outermost texels stay clear, even of a wisp that the frame was not fitted to.
    for (int y = samples; y < view.pixels - samples; ++y) {
        for (int x = samples; x < view.pixels - samples; ++x) {
            const FaceHit& hit = hits[y * view.pixels + x];
            if (hit.face < 0) {
                continue;
            }
            const ModelFace& face = mesh.faces[hit.face];
            const FacePaint paint = paint_at(model, face, hit.place);
            const float brightness = std::max(paint.colour.dot(Imath::V3f(1)), 1e-4F);
            add_texel(texels[y / samples * side + x / samples],
                      {1, paint.colour, normal_at(mesh, hit) * brightness, brightness, paint.glow * brightness});
            sums = {sums.samples + 1, sums.roughness + paint.roughness, sums.metallic + paint.metallic,
                    sums.cut_out + (model.materials[face.material].opacity == Opacity::cut_out ? 1 : 0)};
        }
    }
    store_frame(impostor, frame, std::move(texels), samples * samples);
    return sums;
}

/// What the card shows on average over one row of frames, when a GPU reads their first mipmap and cuts it out.
ShownSum shown_by_card(const Impostor& impostor, int row, double cutoff) {
    const int side = impostor.colours.width / impostor_frames_a_side;
    const int frame_rows = impostor_turns / impostor_frames_a_side;
    Image8 mip = make_raster<std::uint8_t>(impostor.colours.width / 2, frame_rows * side / 2, 4);
    for (int y = 0; y < mip.height; ++y) {
        for (int x = 0; x < mip.width; ++x) {
            const int top = row * frame_rows * side + 2 * y;
            const auto* upper = texel_of(impostor.colours, 2 * x, top).data();
            const auto* lower = texel_of(impostor.colours, 2 * x, top + 1).data();
            for (int k = 0; k < 4; ++k) {
                texel_of(mip, x, y)[k] =
                    static_cast<std::uint8_t>((upper[k] + upper[k + 4] + lower[k] + lower[k + 4] + 2) / 4);
            }
        }
    }
    constexpr int across = 509;
    constexpr int down = 127;
    const double area_m2 = 4 * impostor.half_size_m[0] * impostor.half_size_m[1] / (across * down);
    ShownSum sum;
    for (int lookup = 0; lookup < across * down; ++lookup) {
        const int line = lookup / across;
        const double x = (lookup % across + 0.5) / across * mip.width - 0.5;
        const double y = (line + 0.5) / down * mip.height - 0.5;
        if (texel_between(mip, x, y, 3) >= 255 * cutoff) {
            const auto linear = [&](int k) { return linear_of_srgb(atlas_byte(texel_between(mip, x, y, k) / 255)); };
            add_shown(sum, {area_m2, Imath::V3d(linear(0), linear(1), linear(2)) * area_m2});
        }
    }
    return sum;
}

} // namespace

Impostor bake_impostor(const ModelSource& model, int frame_pixels) {
    assert(frame_pixels >= 4 && (frame_pixels & (frame_pixels - 1)) == 0);
    const FaceMesh mesh = faces_of(model.levels.front());
    const bool is_mostly_buried = -model.bounds_m.min[1] >= 2 * model.bounds_m.max[1];
    // A little under the ground, so that a face which lies on it is drawn.
    const double floor_m = is_mostly_buried ? -HUGE_VAL : -1e-4 * model_size_m(model);
    const bool glows = std::ranges::any_of(model.levels.front(), [&](const ModelPart& part) {
        return model.materials[part.material].unlit || model.materials[part.material].emission != Float3{};
    });
    const int side = frame_pixels * impostor_frames_a_side;
    Impostor impostor{make_raster<std::uint8_t>(side, side, 4), make_raster<std::uint8_t>(side, side, glows ? 4 : 3)};
    fit_frames(impostor, model, mesh, floor_m, frame_pixels);

    std::array<FrameSums, impostor_frames> frames;
    parallel_for(impostor_frames,
                 [&](int frame) { frames[frame] = bake_frame(impostor, model, mesh, floor_m, frame); });
    const auto mean = [&](double FrameSums::*of, double if_none) {
        double sum = 0;
        double samples = 0;
        for (const FrameSums& frame : frames) {
            sum += frame.*of;
            samples += frame.samples;
        }
        return samples > 0 ? sum / samples : if_none;
    };
    impostor.roughness = mean(&FrameSums::roughness, 1);
    impostor.metallic = mean(&FrameSums::metallic, 0);
    impostor.cut_out_fraction = mean(&FrameSums::cut_out, 0);

    const Portrait whole = portrait_of(model, mesh, measuring_views(mesh, floor_m));
    const double cutoff = mip_cutoffs(impostor.colours)[1];
    impostor.side_area_m2 = whole.side.area_m2;
    impostor.likeness = likeness_of(
        {{}, shown_by_card(impostor, 0, cutoff), shown_by_card(impostor, impostor_rows - 1, cutoff)}, whole);
    return impostor;
}

} // namespace terrabake
