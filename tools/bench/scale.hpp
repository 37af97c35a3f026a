#pragma once

#include <vector>

namespace terrabake::bench {

/// Prints the time and memory of `--split` on generated hills with these numbers of samples a side, and what two
/// threads gain over one.
void measure_scaling(const std::vector<int>& sides, int runs);

} // namespace terrabake::bench
