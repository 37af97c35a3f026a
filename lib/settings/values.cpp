#include "settings/values.hpp"

#include "base/number.hpp"
#include "base/text.hpp"

#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

namespace terrabake {
namespace {

template <typename Number>
bool parse_whole(std::string_view text, Number& value, int base = 10) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() && end == text.data() + text.size();
}

void read_whole(Text flag, Text text, auto& value) {
    if (!parse_whole(text, value)) {
        bad_input("{}: \"{}\" is not a whole number", flag, text);
    }
}

} // namespace

std::vector<std::string> parts_of(Text text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text + separator);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(trimmed(part));
    }
    return parts;
}

void read_value(Text flag, Text text, bool& value) {
    value = choice_of<bool>(flag, std::array{"false", "true"}, text);
}

void read_value(Text flag, Text text, int& value) {
    read_whole(flag, text, value);
}

void read_value(Text flag, Text text, std::int64_t& value) {
    read_whole(flag, text, value);
}

void read_value(Text flag, Text text, double& value) {
    const std::optional<double> number = parsed_number(text);
    if (!number) {
        bad_input("{}: \"{}\" is not a number; write it like 12.5, with no unit", flag, text);
    }
    value = *number;
}

void read_value(Text flag, Text text, std::array<double, 2>& value) {
    const std::vector<std::string> parts = parts_of(text);
    if (parts.size() > 2) {
        bad_input("{} is \"{}\"; give the least and the most, like 0.8,1.2", flag, text);
    }
    value = {value_of<double>(flag, parts.front()), value_of<double>(flag, parts.back())};
}

std::string value_text(const std::array<double, 2>& value) {
    return fmt::format("{},{}", value[0], value[1]);
}

void read_value(Text flag, Text text, std::filesystem::path& value) {
    // As from an unset variable in a script. It must not pass for an absent option.
    if (text.empty()) {
        bad_input("{} is empty; give it a path", flag);
    }
    value = text;
}

void read_value(Text flag, Text text, Rgb& value) {
    const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
    unsigned rgb = 0;
    if (!parse_whole(digits, rgb, 16) || digits.size() != 6) {
        bad_input("{}: \"{}\" is not a colour; give six hex digits, like 80b04c", flag, text);
    }
    const auto fraction = [&](unsigned shift) { return static_cast<float>(rgb >> shift & 255U) / 255; };
    value = {fraction(16), fraction(8), fraction(0)};
}

void read_value(Text flag, Text text, Rule& value) {
    const std::map<std::string, RuleRange*> ranges{{"height", &value.height_m},
                                                   {"slope", &value.slope_degrees},
                                                   {"curvature", &value.curvature_degrees},
                                                   {"aspect", &value.aspect_degrees},
                                                   {"shore", &value.shore_m}};
    value.is_nowhere = lower_case(trimmed(text)) == "nowhere";
    std::set<std::string> given;
    for (Text part : value.is_nowhere ? std::vector<std::string>() : parts_of(text)) {
        const std::size_t equals = part.find('=');
        const std::string key = lower_case(trimmed(part.substr(0, part.find_first_of("=<>:"))));
        const auto range = ranges.find(key);
        const auto require = [&](bool holds, const std::string& advice) {
            if (!holds) {
                bad_input("{}: cannot read \"{}\"; {}", flag, part, advice);
            }
        };
        require(std::ranges::count(part, '=') < 2, "put a comma between two conditions");
        require(range != ranges.end() || key == "noise",
                "a rule goes by height, slope, curvature, aspect, shore and noise, like height=10..80,slope=..30");
        require(given.insert(key).second, "it has " + key + " twice");
        if (key == "noise") {
            const std::vector<std::string> numbers = parts_of(part.substr(equals + 1), '~');
            require(equals != std::string::npos && numbers.size() <= 2, "write it like noise=1 or noise=1~80");
            require(parts_of(text).size() > 1, "noise breaks up the border of a range, like height=50..,noise=1");
            value.noise = value_of<double>(flag, numbers[0]);
            value.noise_size_m = numbers.size() > 1 ? value_of<double>(flag, numbers[1]) : value.noise_size_m;
            continue;
        }
        const std::size_t dots = part.find("..", equals);
        const std::size_t tilde = std::min(part.find('~', dots), part.size());
        require(dots != std::string::npos,
                key == "aspect" ? "give degrees clockwise from north, like aspect=315..45 for slopes that face north"
                                : fmt::format("give a range, like {0}=10..30, {0}=10.. or {0}=..30", key));
        const auto number = [&](std::size_t from, std::size_t to) {
            return from >= to ? std::nullopt : std::optional(value_of<double>(flag, part.substr(from, to - from)));
        };
        *range->second = {number(equals + 1, dots), number(dots + 2, tilde), number(tilde + 1, part.size())};
    }
}

void read_value(Text flag, Text text, Palette& value) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos) {
        bad_input("{}: \"{}\" has no name; write it like night=304860,404858", flag, text);
    }
    value = {text.substr(0, equals), {}};
    for (Text tint : parts_of(text.substr(equals + 1))) {
        value.tints.push_back(lower_case(tint) == "auto" ? std::nullopt : std::optional(value_of<Rgb>(flag, tint)));
    }
}

void read_value(Text flag, Text text, GradientStop& value) {
    const std::size_t at = text.find('@');
    read_value(flag, text.substr(0, at), value.colour);
    if (at != std::string::npos) {
        read_value(flag, text.substr(at + 1), value.height_m);
    }
}

std::string value_text(const std::filesystem::path& value) {
    return value.string();
}

std::string value_text(const Rgb& value) {
    const auto byte = [&](int channel) { return std::lround(255 * value[channel]); };
    const std::string hex = fmt::format("{:02x}{:02x}{:02x}", byte(0), byte(1), byte(2));
    // Only a program can give a colour that six digits do not hold. It must still count in the keys of a rebuild.
    const auto exact = [&](int channel) { return static_cast<float>(byte(channel)) / 255 == value[channel]; };
    return exact(0) && exact(1) && exact(2) ? hex : fmt::format("{} {}", hex, fmt::join(value, " "));
}

std::string value_text(const Rule& value) {
    if (value.is_nowhere) {
        return "nowhere";
    }
    std::vector<std::string> parts;
    for (const auto& [name, range] : {std::pair{"height", value.height_m},
                                      {"slope", value.slope_degrees},
                                      {"curvature", value.curvature_degrees},
                                      {"aspect", value.aspect_degrees},
                                      {"shore", value.shore_m}}) {
        if (range != RuleRange{}) {
            parts.push_back(fmt::format("{}={}..{}{}{}", name, value_text(range.from), value_text(range.to),
                                        range.fade ? "~" : "", value_text(range.fade)));
        }
    }
    if (parts.empty()) {
        parts.emplace_back("height=..");
    }
    if (value.noise != 0) {
        parts.push_back(fmt::format("noise={}~{}", value.noise, value.noise_size_m));
    }
    return fmt::format("{}", fmt::join(parts, ","));
}

std::string value_text(const Palette& value) {
    std::vector<std::string> tints(value.tints.size());
    std::ranges::transform(value.tints, tints.begin(),
                           [](const std::optional<Rgb>& tint) { return tint ? value_text(*tint) : "auto"; });
    return fmt::format("{}={}", value.name, fmt::join(tints, ","));
}

std::string value_text(const GradientStop& value) {
    return value_text(value.colour) + (value.height_m ? "@" : "") + value_text(value.height_m);
}

} // namespace terrabake
