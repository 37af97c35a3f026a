#pragma once

// A course is one road or river as it is built, or the outline of one pad. Between its stations it is straight.

#include "base/polygon.hpp"
#include "settings/paths.hpp"

namespace terrabake {

struct Station {
    Double3 at_m{};  ///< the middle of a road, or of a river's surface
    Double2 right{}; ///< of unit length
    /// From here to the next station, a road is left to a bridge, or a river lies in other water and is only cut.
    bool is_gap = false;
    bool is_in_river = false; ///< another one, whose water is drawn here
    float own_water = 1;      ///< falls to 0 as a river's surface comes down to that of a lake or the sea
    float phase = 0;          ///< of a road's texture, from 0 to 1
    float repeats = 0;        ///< of that, to the next station
};

struct Course {
    PathKind kind = PathKind::road;
    int table = 0; ///< among those of its kind
    double width_m = 0;
    double depth_m = 0;
    double bank_grade = 0; ///< rise over run
    int layer = 0;         ///< from 1; 0 for none
    bool is_textured = false;
    std::vector<Station> stations{};
};

/// A river's channel rises this far over its water, so that it holds it on a hillside too.
[[nodiscard]] inline double freeboard_of_m(const Course& river) {
    return std::min(0.3, river.depth_m / 2);
}

/// From a river's middle to the top of its channel.
[[nodiscard]] double lip_of_m(const Course& river);

/// The corners of a road's or river's cross-section from left to right: how far right of a station, and how far above.
[[nodiscard]] std::vector<Double2> cross_section_m(const Course& course);

/// At a corner of a cross-section.
[[nodiscard]] inline Double3 beside(const Station& station, Double2 offset_m) {
    const auto [x_m, z_m] = stepped(plan_of(station.at_m), station.right, offset_m[0]);
    return {x_m, station.at_m[1] + offset_m[1], z_m};
}

/// A place as the user would give it, for a message. `origin_m` is the terrain's.
[[nodiscard]] std::string world_place_text(Double2 at_m, Double2 origin_m);

/// From each station to the next.
[[nodiscard]] std::vector<double> steps_m(const Course& course);

/// How far a simpler course may stray.
struct Leeway {
    double plan_m = 0;
    double height_m = 0;
};

/// The fewest stations that follow the course from the step of `first` to that of `last`, and perhaps further. Which
/// are kept does not depend on those two, so that neighbouring tiles agree.
[[nodiscard]] std::vector<int> simplified_stations(const Course& course, int first, int last, Leeway leeway);

} // namespace terrabake
