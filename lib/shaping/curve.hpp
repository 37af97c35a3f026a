#pragma once

// From a few points to the stations of a smooth curve through them. Moving a point changes two spans each way.

#include "shaping/course.hpp"

namespace terrabake {

/// One road, river or pad, as the user gave it. All its points lie on the terrain.
struct PathLine {
    std::string name; ///< for messages: its table, and its place in a file
    std::vector<PathPoint> points;
    bool has_straight_legs = false; ///< as in a GIS file or a mesh, so that only its corners are rounded
};

/// A course whose heights are still to be found.
struct Alignment {
    std::string name;
    Course course;
    std::vector<std::optional<double>> given_m{}; ///< for each station
    double most_grade = 0;
    Double2 origin_m{}; ///< the terrain's, for messages
};

/// Rise over run, and the same on every machine.
[[nodiscard]] double grade_of(double degrees);

/// `settings` are resolved, but for the tile size, which a road with a texture must have too.
[[nodiscard]] Alignment lay_out(const PathLine& line, PathKind kind, int table, const PathSettings& settings);

} // namespace terrabake
