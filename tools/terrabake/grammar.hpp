#pragma once

// The commands and their flags, as the help shows them.

#include "settings/options.hpp"

#include <CLI/CLI.hpp>

namespace terrabake::cli {

/// Its options only collect their texts.
[[nodiscard]] std::unique_ptr<CLI::App> make_grammar();

} // namespace terrabake::cli
