#pragma once

#include <optional>
#include <sstream>
#include <string>

namespace terrabake {

/// Unset unless the whole text is one finite number, with a decimal point whatever the locale.
[[nodiscard]] inline std::optional<double> parsed_number(const std::string& text) {
    // Apple's library has no from_chars for doubles.
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    double number = 0;
    return stream >> number && stream.eof() ? std::optional(number) : std::nullopt;
}

} // namespace terrabake
