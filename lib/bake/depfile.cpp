#include "bake/depfile.hpp"

#include "base/fail.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

namespace terrabake {
namespace {

std::string escaped(const std::filesystem::path& path) {
    std::string text;
    for (const char sign : path.lexically_normal().generic_string()) {
        if (std::string_view("\n\r\t;").find(sign) != std::string_view::npos) {
            bad_input("--depfile cannot name {}; take the semicolon, tab or line break out of its path", path.string());
        }
        // A drive letter's colon is the one that both tools take as it is.
        if (sign == ' ' || sign == '#' || sign == '|' || (sign == ':' && text.size() > 1)) {
            text += '\\';
        } else if (sign == '$') {
            text += '$';
        }
        text += sign;
    }
    return text;
}

} // namespace

std::string depfile_rule(const std::filesystem::path& target, const std::vector<std::filesystem::path>& inputs) {
    std::vector<std::string> paths(inputs.size());
    std::ranges::transform(inputs, paths.begin(),
                           [](const auto& input) { return escaped(std::filesystem::absolute(input)); });
    // Make takes what follows a colon for an assignment if its first word has an equals sign, and no escape for that
    // sign also suits Ninja. So another word goes first: an input without one, or else a file that never changes.
    const auto is_plain = [](const std::string& path) { return path.find('=') == std::string::npos; };
    std::stable_partition(paths.begin(), paths.end(), is_plain);
    if (!is_plain(paths.front()) && std::filesystem::exists("/dev/null")) {
        paths.insert(paths.begin(), "/dev/null");
    }
    // In a target only a function hides that sign from Make, which tells its recipes that it is Make.
    std::string rules;
    for (const char sign : escaped(target)) {
        rules += sign == '=' && std::getenv("MAKELEVEL") != nullptr ? "$(strip =)" : std::string(1, sign);
    }
    rules += fmt::format(": \\\n  {}\n", fmt::join(paths, " \\\n  "));
    for (const std::string& path : paths) {
        rules += fmt::format("{}{}:\n", is_plain(path) ? "" : paths.front() + ' ', path);
    }
    return rules;
}

} // namespace terrabake
