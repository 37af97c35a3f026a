#pragma once

// A coordinate reference system, as far as a terrain needs it.

#include "base/geometry.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace terrabake {

constexpr double foot_m = 0.3048;
constexpr double survey_foot_m = 1200.0 / 3937;

struct Crs {
    /// `local` is tied to no place, like a file that states none.
    enum class Kind { local, projected, geographic };

    Kind kind = Kind::local;
    std::string name;
    double unit = 1; ///< of its coordinates: in degrees if it is geographic, and else in metres
    std::array<Double2, 2> axes{{{1, 0}, {0, 1}}}; ///< the way of each coordinate, east and north
    double radius_m = 6378137;
    double eccentricity2 = 0.00669438;
    std::optional<double> height_unit_m;
    std::string height_unit_name;
    bool holds_depths = false;
    std::shared_ptr<void> whole; ///< GDAL's, like the next; null if it is local
    std::shared_ptr<void> horizontal;
};

/// From GDAL's handle, which may be null. Only within a `GdalSession`.
[[nodiscard]] Crs crs_from_gdal(void* spatial_reference);

/// Such as EPSG:32632, or else WKT; empty if it is local. It may take a search of all known systems.
[[nodiscard]] std::string crs_id(const Crs& crs);

/// Its projection and ellipsoid in PROJ's terms, which are the same however a file spells them. Empty if it is local.
[[nodiscard]] std::string crs_terms(const Crs& crs);

/// A step in the system's coordinates, as one east and north.
[[nodiscard]] inline Double2 east_and_north(const Crs& crs, Double2 step) {
    return {step[0] * crs.axes[0][0] + step[1] * crs.axes[1][0], step[0] * crs.axes[0][1] + step[1] * crs.axes[1][1]};
}

/// Heights apart.
[[nodiscard]] bool same_horizontal_crs(const Crs& a, const Crs& b);

/// The metres in a degree eastward and northward, at that latitude on the system's body.
[[nodiscard]] Double2 degree_m(const Crs& crs, double latitude);

/// Changes points in place. One that cannot be mapped is no number afterwards. Not for two threads at once.
using PointMapping = std::function<void(std::span<Double2> points)>;

/// It changes nothing if either system is local. Between two datums, the shift is one that is meant for the land around
/// the given places of each system, or none if there is no such shift, as in gdalwarp.
[[nodiscard]] PointMapping reprojection(const Crs& from, const Crs& to, std::span<const Double2> around_from = {},
                                        std::span<const Double2> around_to = {});

/// A projection in metres that keeps angles, and keeps lengths and north at that place of a system on the globe.
[[nodiscard]] Crs projection_around(const Crs& crs, Double2 place);

struct GroundCell {
    Double2 size_m{};
    double skew_degrees = 0; ///< by which its corners differ from right angles
};

/// What a cell with these sides is on the ground at that place. Unset if the system cannot say.
[[nodiscard]] std::optional<GroundCell> ground_cell(const Crs& crs, Double2 place, Double2 across, Double2 down);

/// To six digits, which hides the last bits in which maths libraries differ.
[[nodiscard]] double rounded_length(double length);

} // namespace terrabake
