#pragma once

#include "terrabake/check.hpp"
#include "terrabake/error.hpp"

#include <memory>

namespace terrabake {

/// Ends a build that was made and measured whole, and misses a budget.
struct OverBudget : Error {
    /// Says the worst failure of each figure.
    OverBudget(const std::vector<Failure>& failures, Report measured);

    std::shared_ptr<const Report> report; ///< shared, since copying an exception must not throw
};

} // namespace terrabake
