#pragma once

// The commands that bake: build, on any number of terrains, and merge. Each returns the exit status.

#include "arguments.hpp"

namespace terrabake::cli {

[[nodiscard]] int run_build(const Arguments& arguments);
[[nodiscard]] int run_merge(const Arguments& arguments);

} // namespace terrabake::cli
