#pragma once

// The library's messages name flags. To someone who wrote a project file, they should name its keys and lines.

#include "settings/flags.hpp"

namespace terrabake {

/// With each setting's flag as its table and key, but for those that the user gave as `flags`. A message that
/// speaks of flags, as those that an earlier build was given, stays as it is.
[[nodiscard]] std::string in_project_words(Text message, const Flags& flags);

/// The same after the file's name and, where that is plain, the line that the message is about.
[[nodiscard]] std::string project_error(const std::filesystem::path& project, Text message, const Flags& flags);

} // namespace terrabake
