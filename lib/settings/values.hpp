#pragma once

// A setting's value from its text, which is the same in a flag and in a project file.
// Each throws a bad-input error that names the flag. Ranges are for `validate` to check.

#include "base/fail.hpp"
#include "base/text.hpp"
#include "terrabake/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace terrabake {

using Text = const std::string&;

/// Without the spaces around each.
[[nodiscard]] std::vector<std::string> parts_of(Text text, char separator = ',');

void read_value(Text flag, Text text, bool& value);
void read_value(Text flag, Text text, int& value);
void read_value(Text flag, Text text, std::int64_t& value);
void read_value(Text flag, Text text, double& value);
void read_value(Text flag, Text text, std::filesystem::path& value);
void read_value(Text flag, Text text, Rgb& value);
void read_value(Text flag, Text text, Rule& value);
void read_value(Text flag, Text text, Palette& value);
void read_value(Text flag, Text text, GradientStop& value);
/// The least and the most, or one number for both.
void read_value(Text flag, Text text, std::array<double, 2>& value);

template <typename Value>
void read_value(Text flag, Text text, std::optional<Value>& value) {
    read_value(flag, text, value.emplace());
}

template <typename Value>
[[nodiscard]] Value value_of(Text flag, Text text) {
    Value value{};
    read_value(flag, text, value);
    return value;
}

/// What `read_value` takes back.
[[nodiscard]] std::string value_text(const std::filesystem::path& value);
[[nodiscard]] std::string value_text(const Rgb& value);
[[nodiscard]] std::string value_text(const Rule& value);
[[nodiscard]] std::string value_text(const Palette& value);
[[nodiscard]] std::string value_text(const GradientStop& value);
[[nodiscard]] std::string value_text(const std::array<double, 2>& value);

template <typename Number>
requires std::is_arithmetic_v<Number>
[[nodiscard]] std::string value_text(Number value) {
    return fmt::to_string(value);
}

/// Empty if it is unset.
template <typename Value>
[[nodiscard]] std::string value_text(const std::optional<Value>& value) {
    return value ? value_text(*value) : "";
}

/// Just so many. `wanted` tells the user what to give instead of any other count.
template <typename Number, std::size_t size>
[[nodiscard]] std::array<Number, size> fixed_numbers(Text flag, Text text, const char* wanted, char separator = ',') {
    const std::vector<std::string> parts = parts_of(text, separator);
    if (parts.size() != size) {
        bad_input("{} is \"{}\"; give {}", flag, text, wanted);
    }
    std::array<Number, size> numbers{};
    std::ranges::transform(parts, numbers.begin(), [&](Text part) { return value_of<Number>(flag, part); });
    return numbers;
}

/// "A" or "AxB".
template <typename Number>
[[nodiscard]] std::pair<Number, std::optional<Number>> sides_of(Text flag, Text text) {
    const std::size_t cross = text.find_first_of("xX");
    return {value_of<Number>(flag, text.substr(0, cross)),
            cross == std::string::npos ? std::nullopt : std::optional(value_of<Number>(flag, text.substr(cross + 1)))};
}

/// `names` are in the order of the enum. Letter case is free, and American spellings do as well.
template <typename Enum>
[[nodiscard]] Enum choice_of(Text flag, const auto& names, Text text) {
    const std::string word = lower_case(text);
    const auto name = std::ranges::find(names, word == "centered" ? "centred" : word == "color" ? "colour" : word);
    if (name == names.end()) {
        bad_input("{} is \"{}\"; give one of {}", flag, text, fmt::join(names, "|"));
    }
    return static_cast<Enum>(name - names.begin());
}

} // namespace terrabake
