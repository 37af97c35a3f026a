#include "bake/over_budget.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

std::string worst_in_words(const std::vector<Failure>& failures) {
    std::string text;
    for (std::size_t i = 0; i < failures.size(); ++i) {
        if (i == 0 || failures[i].figure != failures[i - 1].figure) {
            text += fmt::format("{}{}; {}. ", i == 0 ? "" : "Also, ", failures[i].message, failures[i].advice);
        }
    }
    text.back() = '\n';
    return text + "The output is as it was. This build's work is kept: the next one reuses it, and terrabake preview "
                  "shows it.";
}

} // namespace

OverBudget::OverBudget(const std::vector<Failure>& failures, Report measured)
    : Error(ErrorKind::over_budget, worst_in_words(failures)), report(std::make_shared<Report>(std::move(measured))) {}

} // namespace terrabake
