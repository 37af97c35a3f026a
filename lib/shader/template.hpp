#pragma once

// The shaders, scripts and scenes in lib/ are templates. A line `//#if NAME` keeps what follows, up to `//#else` or
// `//#end`, if the field is not empty, and `//#each NAME` repeats it for each entry of a list. `@NAME@` becomes a
// field's text, which is not searched again. A line that starts with `//# ` is a note, and is left out.

#include <map>
#include <string>
#include <vector>

namespace terrabake {

using Entry = std::map<std::string, std::string, std::less<>>;

struct Fields {
    Entry texts{};
    std::map<std::string, std::vector<Entry>, std::less<>> lists{}; ///< within `each`, an entry's texts come first
};

/// The text of a field that is only tested.
[[nodiscard]] inline std::string flag(bool set) {
    return set ? "1" : "";
}

/// Throws `std::out_of_range` for a name that is no field.
[[nodiscard]] std::string expand(std::string_view source, const Fields& fields);

/// One part of a file, which runs from its line `//#part NAME` to the next such line.
[[nodiscard]] std::string expand_part(std::string_view source, std::string_view name, const Entry& texts = {});

/// With a point and no exponent, which every language here reads as a float32 of this value.
/// A shader must not subtract a negative one, since Godot 3 prints `a - (-1.0)` as `a--1.0`.
[[nodiscard]] std::string literal(double value);

/// The literals with commas between them.
[[nodiscard]] std::string literals(const auto& values) {
    std::string text;
    for (const double value : values) {
        text += (text.empty() ? "" : ", ") + literal(value);
    }
    return text;
}

} // namespace terrabake
