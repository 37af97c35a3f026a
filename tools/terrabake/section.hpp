#pragma once

// The kinds of option, and how their values are read.

#include "io/fail.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>
#include <optional>

namespace terrabake::cli {

/// The whole text as a number, or nothing.
template <typename Number, typename... Base>
std::optional<Number> parse_number(std::string_view text, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

template <typename Number>
Number number_of(const std::string& flag, std::string_view text) {
    const std::optional<Number> value = parse_number<Number>(text);
    if (!value) {
        bad_input("{}: \"{}\" is not {}", flag, text,
                  std::is_integral_v<Number> ? "a whole number" : "a number; write it like 12.5, with no unit");
    }
    return *value;
}

/// An empty name, as from an unset variable in a script, must not pass for an absent option.
inline std::filesystem::path path_of(const std::string& flag, const std::string& text) {
    if (text.empty()) {
        bad_input("{} is empty; give it a path", flag);
    }
    return text;
}

/// `names` are in the order of the enum. American spellings do as well.
template <typename Enum>
Enum choice_of(const std::string& flag, const auto& names, const std::string& text) {
    const auto name = std::ranges::find(names, text == "centered" ? "centred" : text == "color" ? "colour" : text);
    if (name == names.end()) {
        bad_input("{} is \"{}\"; give one of {}", flag, text, fmt::join(names, "|"));
    }
    return static_cast<Enum>(name - names.begin());
}

/// Adds options under one heading of the help.
struct Section {
    CLI::App& app;
    const char* heading;

    CLI::Option* text(const std::string& flag, const char* value, const char* help,
                      const std::function<void(const std::string&)>& take) const {
        return app.add_option_function<std::string>(flag, take, help)->type_name(value)->group(heading);
    }

    template <typename Number>
    void number(const std::string& flag, const char* value, auto& setting, const char* help) const {
        text(flag, value, help,
             [flag, &setting](const std::string& given) { setting = number_of<Number>(flag, given); });
    }

    CLI::Option* path(const std::string& flag, const char* value, std::filesystem::path& setting,
                      const char* help) const {
        return text(flag, value, help, [flag, &setting](const std::string& given) { setting = path_of(flag, given); });
    }

    template <typename Enum>
    void choice(const std::string& flag, const auto& names, auto& setting, const char* help) const {
        text(flag, fmt::format("{}", fmt::join(names, "|")).c_str(), help,
             [flag, &names, &setting](const std::string& given) { setting = choice_of<Enum>(flag, names, given); });
    }

    /// May be given again and again; `take` gets the values in order.
    CLI::Option* repeated(const std::string& flag, const char* value, const char* help,
                          const std::function<void(const std::string&)>& take) const {
        return app.add_option(flag)
            ->description(help)
            ->type_name(value)
            ->group(heading)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
            ->each(take);
    }

    void toggle(const std::string& flag, bool& setting, const char* help) const {
        app.add_flag(flag, setting, help)->group(heading);
    }
};

} // namespace terrabake::cli
