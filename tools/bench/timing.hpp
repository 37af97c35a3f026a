#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace terrabake::bench {

struct Contender {
    std::string name;
    std::vector<std::string> command;
    std::filesystem::path output; ///< removed before each run, so that none pays for clearing up after another
};

struct Timing {
    double wall_s = 0;  ///< the median
    double peak_mb = 0; ///< the largest
};

/// Runs the contenders in turn, `runs` times round, so that a slow spell of the machine falls on all of them.
/// Call it while this process holds little memory. Throws if a run fails.
[[nodiscard]] std::vector<Timing> time_in_turn(const std::vector<Contender>& contenders, int runs);

/// The path of a program that was built beside this one.
[[nodiscard]] std::string sibling(const char* program);

} // namespace terrabake::bench
