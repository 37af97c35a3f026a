#pragma once

#include "terrabake/settings.hpp"

namespace terrabake::bench {

struct Comparison {
    HeightmapSettings heightmap;
    double max_error_m = 0.1;
    std::filesystem::path hmm; ///< the program; may be empty
    int runs = 5;
};

/// Prints a table of terrabake's efforts beside its peers, and what levels, compression and budgets cost.
void compare(const Comparison& comparison);

} // namespace terrabake::bench
