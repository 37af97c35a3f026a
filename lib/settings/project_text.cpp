#include "settings/project_text.hpp"

#include "settings/options.hpp"
#include "settings/project.hpp"

namespace terrabake {
namespace {

std::string toml_list(Texts texts) {
    std::ranges::transform(texts, texts.begin(), toml_string);
    return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string remark_on(const Option& option) {
    const bool has_choices =
        option.value.starts_with(static_cast<char>(std::tolower(option.value[0]))) && option.form != Form::toggle;
    return fmt::format("{}{}{}", option.help, has_choices ? ": " + option.value : "",
                       option.otherwise.empty() ? "" : fmt::format(" (default: {})", option.otherwise));
}

std::string table_text(Text section, const Flags& given, const Texts& wanted, Keys keys) {
    std::string text;
    for (const Option& option : all_options()) {
        if (option.section != section) {
            continue;
        }
        if (section == "heightmap" && std::ranges::find(wanted, option.key) != wanted.end()) {
            text += fmt::format("{:<34} # FILL THIS IN. {}\n", option.key + " = 0", option.help);
        } else if (given.contains(option.flag)) {
            text += fmt::format("{:<34} # {}\n", option.key + " = " + toml_value(option, given.at(option.flag)),
                                keys == Keys::all ? remark_on(option) : option.help);
        } else if (keys == Keys::all) {
            text +=
                fmt::format("{:<34} # {}\n", fmt::format("# {} = {}", option.key, option.sample), remark_on(option));
        }
    }
    return text.empty() ? "" : header_of(section) + '\n' + text;
}

std::string list_text(Text section, const Flags& given, Keys keys) {
    std::string text =
        section == layer_section
            ? "# One of these tables for each kind of ground. The first covers what the others leave.\n"
        : is_path_section(section)
            ? fmt::format("# One of these tables for each {}, or each file of them.\n", section)
            : "# One of these tables for each model. Earlier ones have the first choice of the ground.\n";
    if (!given.contains("--" + section)) {
        return keys == Keys::all ? text + "# " + table_text(section, {}, {}, keys) : "";
    }
    for (std::size_t item = 0; item < given.at("--" + section).size(); ++item) {
        Flags own;
        for (const auto& [flag, texts] : given) {
            if (item < texts.size() && texts[item] != "auto") {
                own[flag] = {texts[item]};
            }
        }
        text += fmt::format("{}{}", item > 0 ? "\n" : "", table_text(section, own, {}, keys));
    }
    return text;
}

} // namespace

std::string toml_value(const Option& option, Texts texts) {
    if (option.form == Form::table) {
        for (std::string& text : texts) {
            const std::size_t equals = text.rfind('=');
            text = fmt::format("{} = {}", toml_string(text.substr(0, equals)),
                               toml_list(parts_of(text.substr(equals + 1))));
        }
        return fmt::format("{{ {} }}", fmt::join(texts, ", "));
    }
    if (option.repeats) {
        return toml_list(texts);
    }
    if (option.form == Form::points) {
        Texts points = parts_of(texts[0], ';');
        std::ranges::transform(points, points.begin(),
                               [](Text point) { return fmt::format("[{}]", fmt::join(parts_of(point), ", ")); });
        return fmt::format("[{}]", fmt::join(points, ", "));
    }
    if (option.form == Form::sides || option.form == Form::numbers) {
        const Texts parts = parts_of(texts[0], option.form == Form::sides ? 'x' : ',');
        return parts.size() == 1 ? parts[0] : fmt::format("[{}]", fmt::join(parts, ", "));
    }
    // Some take a word in the place of their number.
    const bool is_number = option.form == Form::number && std::isalpha(static_cast<unsigned char>(texts[0][0])) == 0;
    return option.form == Form::toggle || is_number ? texts[0] : toml_string(texts[0]);
}

std::string project_text(const Flags& given, const Texts& wanted, Keys keys) {
    std::string text =
        fmt::format("# A terrabake project. Paths start from this file's folder, and lengths are in metres.\n"
                    "# {}. Flags override these keys.\n"
                    "version = {}\n",
                    keys == Keys::all ? "Take the # off a line to use it" : "The manual's page Settings has the rest",
                    project_version);
    std::string section;
    for (const Option& option : all_options()) {
        if (std::exchange(section, option.section) != option.section) {
            const std::string tables =
                is_list_section(section) ? list_text(section, given, keys) : table_text(section, given, wanted, keys);
            text += tables.empty() ? "" : '\n' + tables;
        }
    }
    return text;
}

} // namespace terrabake
