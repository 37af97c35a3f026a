#pragma once

// What a build prints unless it is asked for more: a few plain lines.

#include "bake/batch.hpp"

namespace terrabake::cli {

/// What was made, and the worst view against its budgets. The result must have a report.
void print_made(const BuildResult& result);

/// Of a build that has succeeded.
void print_what_next(const BuildResult& result);

} // namespace terrabake::cli
