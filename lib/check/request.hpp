#pragma once

#include "settings/flags.hpp"
#include "terrabake/check.hpp"

namespace terrabake {

/// One input of the command line.
struct CheckRequest {
    CheckSettings settings;
    std::filesystem::path project_file{};   ///< may be empty
    std::optional<BuildSettings> project{}; ///< as that file has it, without any flags
    Flags flags{}; ///< unlike the settings, these can put a zero or a false over the manifest's
};

/// A project file stands for its output folder, its heightmap and all its budgets.
[[nodiscard]] CheckRequest check_request(const std::filesystem::path& input, const Flags& flags);

} // namespace terrabake
