#include "model/footing.hpp"

#include "base/fail.hpp"
#include "model/read.hpp"

namespace terrabake {
namespace {

/// No tree is half as high, and one of 2.5 m in centimetres is.
constexpr double largest_scattered_m = 250;
/// What is given one scale, and no range, may be a landmark.
constexpr double highest_landmark_m = 600;
constexpr double longest_landmark_m = 3000;
constexpr double smallest_model_m = 0.01;

double height_of(const Box& box) {
    return box.max[1] - box.min[1];
}

double longest_side_of(const Box& box) {
    return std::max({box.max[0] - box.min[0], height_of(box), box.max[2] - box.min[2]});
}

/// On the plan.
double gap_to_origin_m(const Box& box) {
    return distance_to_box_m({0, box.min[1], 0}, box);
}

/// What is under the ground, and the lowest tenth of the rest.
Box foot_of(const ModelSource& model) {
    const double top_m = std::max(model.bounds_m.min[1], 0.0) + height_of(model.bounds_m) / 10;
    Box foot;
    for (const ModelPart& part : model.levels.front()) {
        for (const Float3& position : part.positions) {
            foot = position[1] <= top_m ? joined(foot, bounds_of({&position, 1})) : foot;
        }
    }
    return foot;
}

bool floats_over_origin(const ModelSource& model) {
    return model.bounds_m.min[1] > longest_side_of(model.bounds_m) / 10;
}

bool stands_aside(const ModelSource& model) {
    return gap_to_origin_m(foot_of(model)) > longest_side_of(model.bounds_m) / 4;
}

double foot_offset_m(const ModelSource& model) {
    const Double3 middle_m = centre_m(foot_of(model));
    return distance_m({middle_m[0], 0, middle_m[2]}, {});
}

/// To three digits, and with no exponent where a size is likely.
std::string metres_text(double length_m) {
    return length_m >= 100 ? fmt::format("{:.0f} m", length_m) : fmt::format("{:.3g} m", length_m);
}

void check_units(const Box& box, const std::filesystem::path& path, Double2 scale) {
    const double mean = (scale[0] + scale[1]) / 2;
    const double size_m = longest_side_of(box) * mean;
    const bool too_large = scale[0] == scale[1]
                               ? height_of(box) * mean > highest_landmark_m || size_m > longest_landmark_m
                               : size_m > largest_scattered_m;
    if (!too_large && size_m >= smallest_model_m) {
        return;
    }
    const bool by_height = 2 * height_of(box) >= longest_side_of(box);
    const double own_m = by_height ? height_of(box) : longest_side_of(box);
    const std::string scaled =
        std::abs(mean - 1) < 0.01 ? "" : fmt::format(", and {} at its scale", metres_text(own_m * mean));
    const bool is_scale = longest_side_of(box) >= smallest_model_m && longest_side_of(box) <= largest_scattered_m;
    const double fitting = !too_large ? 100 : longest_side_of(box) > 5000 ? 0.001 : 0.01;
    bad_input("{}: it is {} {}{}; {}", path.string(), metres_text(own_m), by_height ? "high" : "wide", scaled,
              is_scale ? fmt::format("give a {} --scatter-scale", too_large ? "smaller" : "larger")
                       : fmt::format("export it in metres, or give a --scatter-scale such as {:g},{:g}", 0.8 * fitting,
                                     1.2 * fitting));
}

} // namespace

std::optional<std::string> origin_warning(const ModelSource& model, const std::filesystem::path& path) {
    const std::string fault =
        model.bounds_m.max[1] < 0 || (model.bounds_m.max[1] == 0 && model.bounds_m.min[1] < 0) ? "lies under"
        : floats_over_origin(model)                                                            ? "floats over"
        : stands_aside(model) ? fmt::format("has its foot {} beside", metres_text(foot_offset_m(model)))
                              : "";
    if (fault.empty()) {
        return std::nullopt;
    }
    return fmt::format("{} {} its origin, which is what stands on the ground; move it in your editor",
                       path.stem().string(), fault);
}

void check_units_and_origin(const ModelSource& model, const std::filesystem::path& path, Double2 scale) {
    const Box& box = model.bounds_m;
    check_units(box, path, scale);
    // On a slope, a foot this near to the origin is off the ground by no more than a hand's width.
    constexpr double harmless_m = 0.25;
    const double gap_m = gap_to_origin_m(box);
    const bool is_beside = floats_over_origin(model) ? gap_m > std::max(longest_side_of(box), 2 * box.min[1])
                                                     : gap_m > 0 && stands_aside(model);
    if (is_beside && foot_offset_m(model) * scale[1] > harmless_m) {
        bad_input("{}: it stands {} beside its origin, which is what is put on the ground; move it to 0, 0, 0 in your "
                  "editor and export it again",
                  path.string(), metres_text(foot_offset_m(model)));
    }
}

} // namespace terrabake
