#pragma once

// The ground that placed models take, which scattered models and grass keep clear of.

#include "heightmap/area.hpp"
#include "model/source.hpp"

namespace terrabake {

/// Where an artist has put one copy of a model.
struct Place {
    Double2 at_m{};              ///< x and z
    std::optional<double> y_m{}; ///< unset means on the ground
    double turn_degrees = 0;     ///< anticlockwise from above
    double scale = 1;
    std::optional<Double2> up{}; ///< the x and z of its up, which is of unit length; unset leaves that to the settings
};

/// A model from above, at a scale of 1. Each outline is convex, in x and z.
struct ModelOutlines {
    std::vector<Double2> plan_m{}; ///< around all of it
    std::vector<Double2> sole_m{}; ///< around what touches the ground, such as a trunk
    Interval heights_m{};
};

struct PlacedModel {
    int model = 0;
    Place place{};
    Double2 x_axis{}; ///< the model's, on the plan and of unit length
    Area area{};      ///< around its plan and its foot
};

struct Footprints {
    std::vector<ModelOutlines> models{};
    std::vector<PlacedModel> all{};
    /// A tree to find them by. The middle of a span of `order` is its root, and the two halves are its branches.
    std::vector<int> order{};
    std::vector<Area> branch_areas{}; ///< around all under each root
};

/// The room that a plant or a model needs over its foot.
struct Clearance {
    double radius_m = 0;
    double height_m = 0;
    bool grows_under = false; ///< as grass does under a crown
};

[[nodiscard]] ModelOutlines outlines_of(const ModelSource& model);

/// `places` has a list for each model.
[[nodiscard]] Footprints make_footprints(std::vector<ModelOutlines> models, std::span<const std::vector<Place>> places);

/// Those whose areas touch this one, in the order of `all`.
[[nodiscard]] std::vector<const PlacedModel*> footprints_in(const Footprints& footprints, const Area& area);

/// Whether a placed model is in the way. One that is given a height may be over it or under it instead.
[[nodiscard]] bool is_taken(const Footprints& footprints, const Double3& at_m, const Clearance& clearance);

} // namespace terrabake
