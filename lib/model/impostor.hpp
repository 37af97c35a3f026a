#pragma once

// A model drawn from 64 directions, so that from afar one card can stand for it.
//
// The atlas has 8 x 8 square frames. Frame n is in column n % 8 and row n / 8, counted from the top left. It is seen
// without perspective from the direction (sin a cos e, sin e, cos a cos e), where a is n % 16 sixteenths of a turn and
// e is n / 16 times `impostor_row_degrees`. Its right is (cos a, 0, -sin a), and its middle is (0, middle_y_m, 0).

#include "model/levels.hpp"

namespace terrabake {

constexpr int impostor_frames_a_side = 8;
constexpr int impostor_turns = 16;
constexpr int impostor_rows = 4;
constexpr double impostor_row_degrees = 25;

struct Impostor {
    Image8 colours; ///< sRGB, and in alpha the fraction of the texel that is covered
    /// In the model's own space, from -1 at 0 to 1 at 255. Each is a mean, so it is shorter where the surface is rough.
    /// If any of the model glows, alpha has how much of the colour does.
    Image8 normals;
    double middle_y_m = 0;
    Double2 half_size_m{}; ///< of every frame, to its right and up
    double roughness = 1;  ///< the mean of what shows, like the next
    double metallic = 0;
    double side_area_m2 = 0;     ///< that the model covers, on average from all round
    double cut_out_fraction = 0; ///< of what shows, that which is on cut-out cards
    Likeness likeness{};         ///< of the card as the shader draws it
};

/// `frame_pixels` is a power of two. The bytes are the same on any machine.
[[nodiscard]] Impostor bake_impostor(const ModelSource& model, int frame_pixels);

/// For each mipmap of an RGBA image, the image itself first: the alpha from which a texel must be drawn, so that a
/// GPU's bilinear lookup covers as much as the image's alpha does.
[[nodiscard]] std::vector<double> mip_cutoffs(const Image8& image);

/// The same for the colour map of a cut-out, which must cover as much as the image does when it is cut at a half.
[[nodiscard]] std::vector<double> cut_out_cutoffs(const Image8& image);

} // namespace terrabake
