#pragma once

// The kinds of setting. The settings themselves are declared in options.cpp.

#include "base/geometry.hpp"
#include "settings/names.hpp"
#include "settings/values.hpp"

#include <functional>

namespace terrabake {

using Texts = std::vector<std::string>;

/// What a project file holds for it. In a flag, the parts of a list have commas between them, two sides an x, and
/// points semicolons.
enum class Form { toggle, number, text, path, sides, numbers, texts, paths, table, points };

/// What a rebuild must do again when a setting changes. Whatever reaches a chunk through its samples, its tolerance or
/// its UVs is in the chunk's key already, and needs only `output`.
enum class Affects { nothing, output, chunks };

struct About {
    const char* flag;  ///< without its dashes
    const char* value; ///< what stands for the value in the help
    const char* help;
    const char* sample = "";    ///< a value as TOML, for a new project file; if empty, the default
    const char* otherwise = ""; ///< the default in words, where it is no plain value
};

struct Option {
    std::string section; ///< the project file's table
    std::string key;     ///< in that table
    std::string flag;    ///< with its dashes
    std::string value;
    std::string help;
    std::string sample;
    std::string otherwise;
    Form form = Form::text;
    Affects affects = Affects::chunks;
    bool repeats = false; ///< the flag may be given again and again
    /// Takes the flag's values, and replaces the setting as a whole.
    std::function<void(const Texts&)> set{};
    /// The values that would set it as it is; none if it is unset.
    std::function<Texts()> get{};
    std::function<void()> fill_default{};           ///< may be empty
    std::function<std::vector<double>()> numbers{}; ///< what `range` holds for
    std::optional<Interval> range{};
    bool is_length = false;

    /// A narrow range is added to the help.
    Option& within(double least, double most);
    /// Of any positive number of metres.
    Option& length();
    Option& with_default(Text text);
};

/// Whether the text is one of the words that the option takes in the place of a path, as its `value` lists them.
[[nodiscard]] bool is_word_for_path(const Option& option, Text text);

template <typename Value>
[[nodiscard]] std::vector<double> numbers_of(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return {static_cast<double>(value)};
    } else if constexpr (std::is_same_v<Value, Rgb> || std::is_same_v<Value, Double2>) {
        return {value.begin(), value.end()};
    } else if constexpr (requires { value.has_value(); }) {
        return value ? numbers_of(*value) : std::vector<double>();
    } else {
        return {};
    }
}

template <typename Value>
constexpr Form form_of = std::is_same_v<Value, bool>                    ? Form::toggle
                         : std::is_arithmetic_v<Value>                  ? Form::number
                         : std::is_same_v<Value, std::filesystem::path> ? Form::path
                         : std::is_same_v<Value, Double2>               ? Form::numbers
                                                                        : Form::text;

template <typename Value>
inline constexpr Form form_of<std::optional<Value>> = form_of<Value>;

/// Adds options to one table of the project file. A flag that starts with the table's name loses that in its key.
struct Section {
    std::vector<Option>& options;
    std::string name;
    Affects affects = Affects::output;

    /// `give` returns an empty text for what is unset.
    Option& custom(const About& about, Form form, const std::function<void(Text flag, Text text)>& take,
                   const std::function<std::string()>& give) const;

    /// Given again and again, or as a list in a project file.
    Option& repeated(const About& about, Form form, const std::function<void(Text flag, const Texts&)>& take,
                     const std::function<Texts()>& give) const;

    /// Its default is that of its struct.
    template <typename Value>
    Option& plain(const About& about, Value& setting) const {
        Option& option = custom(
            about, form_of<Value>, [&setting](Text flag, Text text) { read_value(flag, text, setting); },
            [&setting] { return value_text(setting); });
        option.numbers = [&setting] { return numbers_of(setting); };
        return option;
    }

    /// `resolved` gives it this default, so that no stage meets it unset.
    template <typename Value>
    Option& plain(const About& about, std::optional<Value>& setting,
                  const std::type_identity_t<Value>& otherwise) const {
        Option& option = plain(about, setting).with_default(value_text(otherwise));
        option.fill_default = [&setting, otherwise] { setting = setting.value_or(otherwise); };
        return option;
    }

    /// Which "auto" unsets.
    template <typename Value>
    Option& automatic(const About& about, Value& setting) const {
        Option& option = plain(about, setting);
        option.set = [&setting, set = option.set](const Texts& texts) {
            lower_case(texts.back()) == "auto" ? void(setting = Value()) : set(texts);
        };
        option.get = [&setting] { return Texts{setting == Value() ? "auto" : value_text(setting)}; };
        return option;
    }

    /// `setting` is an enum, or an optional one.
    Option& choice(const About& about, const auto& names, auto& setting) const {
        using Enum = typename decltype(std::optional(setting))::value_type;
        Option& option = custom(
            about, Form::text, [&](Text flag, Text text) { setting = choice_of<Enum>(flag, names, text); },
            [&] {
                const std::optional<Enum> chosen = setting;
                return chosen ? name_in(names, *chosen) : "";
            });
        option.value = fmt::format("{}", fmt::join(names, "|"));
        return option;
    }

    template <typename Enum>
    Option& choices(const About& about, const auto& names, std::set<Enum>& setting) const {
        const auto take = [&](Text flag, const Texts& lists) {
            setting.clear();
            for (Text part : lists.empty() ? Texts() : parts_of(fmt::format("{}", fmt::join(lists, ",")))) {
                setting.insert(choice_of<Enum>(flag, names, part));
            }
        };
        Option& option = repeated(about, Form::texts, take, [&] {
            Texts texts(setting.size());
            std::ranges::transform(setting, texts.begin(), [&](Enum chosen) { return name_in(names, chosen); });
            return texts;
        });
        option.value = fmt::format("{}", fmt::join(names, ","));
        return option;
    }

    template <typename Value>
    Option& list(const About& about, Form form, std::vector<Value>& setting) const {
        const auto take = [&setting, form](Text flag, const Texts& texts) {
            setting.clear();
            for (Text text : texts) {
                for (Text part : form == Form::texts ? parts_of(text) : Texts{text}) {
                    setting.push_back(value_of<Value>(flag, part));
                }
            }
        };
        return repeated(about, form, take, [&setting] {
            Texts texts(setting.size());
            std::ranges::transform(setting, texts.begin(), [](const Value& value) { return value_text(value); });
            return texts;
        });
    }
};

} // namespace terrabake
