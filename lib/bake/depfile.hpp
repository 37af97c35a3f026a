#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace terrabake {

/// A rule that Make and Ninja both read. Each input gets an empty rule too, so that Make goes on if one is removed.
[[nodiscard]] std::string depfile_rule(const std::filesystem::path& target,
                                       const std::vector<std::filesystem::path>& inputs);

} // namespace terrabake
