#pragma once

#include "terrabake/terrabake.hpp"

namespace terrabake::cli {

/// The table on stdout, and the warnings on stderr.
void print_report(const Report& report);

/// The table on stdout, and the warnings and the worst failures on stderr.
void print_check(const CheckReport& report);

/// On stdout, with the warnings on stderr unless they are in the JSON.
void print_info(const HeightmapInfo& info, bool as_json);

/// Draws on stderr once a run has taken a while, and wipes the line when its last copy goes. Empty in a pipe.
[[nodiscard]] Progress terminal_progress();

} // namespace terrabake::cli
