#include "settings/flags.hpp"

#include "settings/options.hpp"

namespace terrabake {
namespace fs = std::filesystem;

void apply_flags(const Flags& flags, BuildSettings& settings) {
    for (const Option& option : all_options()) {
        const auto given = flags.find(option.flag);
        if (given == flags.end()) {
            continue;
        }
        const Texts& texts = given->second;
        if (!is_list_section(option.section)) {
            set_option(settings, option.flag, texts);
            continue;
        }
        if (option.flag == "--" + option.section ||
            (option.form == Form::points && item_count(settings, option.section) == 0)) {
            resize_list(settings, option.section, 0);
            resize_list(settings, option.section, texts.size());
        }
        if (const std::size_t items = item_count(settings, option.section); texts.size() != items) {
            bad_input("{0} is given {1} times for {2} {3}s; give one for every {3}, or auto", option.flag, texts.size(),
                      items, item_name(option.section));
        }
        for (std::size_t item = 0; item < texts.size(); ++item) {
            set_option(settings, option.flag, {texts[item]}, item);
        }
    }
}

Flags flags_of(BuildSettings settings) {
    Flags flags;
    std::set<std::string> changed;
    for_each_option(settings, [&](const Option& option) {
        const Texts texts = option.get();
        std::ranges::copy(texts, std::back_inserter(flags[option.flag]));
        // A list's own flag also says how many items it has.
        if (texts != std::ranges::find(all_options(), option.flag, &Option::flag)->get() ||
            (is_list_section(option.section) && option.flag == "--" + option.section)) {
            changed.insert(option.flag);
        }
    });
    std::erase_if(flags, [&](const auto& flag) { return !changed.contains(flag.first); });
    return flags;
}

Flags flags_affecting(Affects least, Flags flags) {
    std::erase_if(flags, [&](const auto& flag) {
        const auto option = std::ranges::find(all_options(), flag.first, &Option::flag);
        return option == all_options().end() || option->affects < least;
    });
    return flags;
}

Flags with_paths(Flags flags, const std::function<std::string(const fs::path&)>& change) {
    for (const Option& option : all_options()) {
        if ((option.form == Form::path || option.form == Form::paths) && flags.contains(option.flag)) {
            for (std::string& text : flags[option.flag]) {
                text = is_word_for_path(option, text) ? text : change(text);
            }
        }
    }
    return flags;
}

std::string path_from_project(const fs::path& project, const fs::path& file) {
    // A link on the way to the project's folder changes where ".." leads, but the file keeps its own name.
    const auto folder_of = [](const fs::path& path) { return fs::weakly_canonical(fs::absolute(path).parent_path()); };
    const std::string way =
        (folder_of(file) / file.filename()).lexically_proximate(folder_of(project)).generic_string();
    const auto takes_it_for_word = [&](const Option& option) {
        return option.form == Form::path && is_word_for_path(option, way);
    };
    return std::ranges::any_of(all_options(), takes_it_for_word) ? "./" + way : way;
}

} // namespace terrabake
