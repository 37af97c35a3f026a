#pragma once

#include "terrabake/check.hpp"

#include <variant>

namespace terrabake::cli {

struct PackCommand {
    std::vector<std::filesystem::path> images;
    std::filesystem::path output_png;
};

struct InfoCommand {
    HeightmapSettings heightmap;
    std::optional<double> max_error_m;
    bool json = false;
};

/// Help or the version was asked for, and has been printed.
struct Answered {};

using Command = std::variant<Answered, BuildSettings, CheckSettings, InfoCommand, PackCommand>;

/// Throws a bad-input error on wrong usage. Ranges are the library's to check.
[[nodiscard]] Command parse_arguments(int argc, const char* const* argv);

} // namespace terrabake::cli
