#pragma once

// The commands and their flags, as the help shows them.

#include "settings/options.hpp"

#include <CLI/CLI.hpp>

#include <span>

namespace terrabake::cli {

/// Those that a command line may name, or all if it may ask for help. CLI11 compares each option with every other,
/// which for all of them takes longer than a small bake.
[[nodiscard]] std::vector<Option> settings_for_words(const Texts& words);

/// Its options only collect their texts.
[[nodiscard]] std::unique_ptr<CLI::App> make_grammar(std::span<const Option> known = all_options());

} // namespace terrabake::cli
