#pragma once

// What describes the program, written from the grammar that it parses with, so that the two cannot differ.

#include <string>
#include <vector>

namespace terrabake::manual {

struct Flag {
    std::vector<std::string> names; ///< with their dashes
    std::string value;              ///< empty for a switch
    std::string help;
    std::vector<std::string> choices;
};

struct Command {
    std::string name;
    std::string help;
    std::string arguments; ///< like INPUT...
    std::string arguments_help;
    std::vector<Flag> flags;
};

[[nodiscard]] inline bool takes_path(const Flag& flag) {
    return flag.value.starts_with("FILE") || flag.value == "DIR";
}

[[nodiscard]] std::string man_page(const std::vector<Command>& commands);

/// docs/settings.md
[[nodiscard]] std::string settings_page();

[[nodiscard]] std::string bash_completion(const std::vector<Command>& commands);
[[nodiscard]] std::string zsh_completion(const std::vector<Command>& commands);
[[nodiscard]] std::string fish_completion(const std::vector<Command>& commands);

/// With a prefix before each of the `signs`.
[[nodiscard]] inline std::string escaped(std::string_view text, std::string_view signs,
                                         std::string_view prefix = "\\") {
    std::string result;
    for (const char letter : text) {
        result += signs.find(letter) != std::string_view::npos ? prefix : "";
        result += letter;
    }
    return result;
}

} // namespace terrabake::manual
