#include "settings/project_words.hpp"

#include "settings/options.hpp"
#include "settings/project.hpp"
#include "settings/project_text.hpp"

namespace terrabake {
namespace {

/// A setting's flag in a message.
struct Mention {
    const Option* option = nullptr; ///< null if there is none
    std::size_t start = 0;
    std::size_t end = 0;
};

Mention next_mention(Text message, std::size_t from, const Flags& flags) {
    if (message.find(" flags ") != std::string::npos || message.find(" flag --") != std::string::npos) {
        return {};
    }
    for (std::size_t start = message.find("--", from); start != std::string::npos;
         start = message.find("--", start + 2)) {
        const std::size_t end =
            std::min(message.find_first_not_of("-abcdefghijklmnopqrstuvwxyz0123456789", start), message.size());
        const auto option = std::ranges::find(all_options(), message.substr(start, end - start), &Option::flag);
        if (option != all_options().end() && !flags.contains(option->flag) &&
            (start == 0 || std::string_view(" (\n").find(message[start - 1]) != std::string_view::npos)) {
            return {&*option, start, end};
        }
    }
    return {};
}

/// The word after a flag, without the punctuation that ends it.
std::string word_after(Text message, const Mention& mention) {
    if (message.compare(mention.end, 1, " ") != 0) {
        return "";
    }
    const std::string word =
        message.substr(mention.end + 1, message.find_first_of(" \n", mention.end + 1) - mention.end - 1);
    return word.substr(0, word.find_last_not_of(".,;:)") + 1);
}

bool is_value_of(const Option& option, Text word) {
    const bool is_number =
        word.find_first_of("0123456789") < 2 && word.find_first_not_of("0123456789.,-+ex") == std::string::npos;
    const Texts choices = parts_of(option.value, option.form == Form::texts ? ',' : '|');
    return option.form != Form::toggle &&
           (is_number || (word == lower_case(word) && std::ranges::count(choices, word) > 0));
}

/// The keys that the message is about, as the file has them.
std::vector<KeyLine> keys_meant(const std::vector<KeyLine>& keys, Text message, const Flags& flags) {
    const auto those = [&](const auto& is_meant) {
        std::vector<KeyLine> meant;
        std::ranges::copy_if(keys, std::back_inserter(meant), is_meant);
        return meant;
    };
    std::vector<KeyLine> meant = those([&](const KeyLine& key) {
        const std::string table = fmt::format("{} {}", header_of(key.section), key.table + 1);
        return key.key.empty()
                   ? message.starts_with(table) && message.find_first_not_of("0123456789", table.size()) == table.size()
                   : !key.file.empty() && message.find(key.file + ':') != std::string::npos;
    });
    for (Mention at = next_mention(message, 0, flags); at.option != nullptr && meant.empty();
         at = next_mention(message, at.end, flags)) {
        const auto has_it = [&](const KeyLine& key) {
            return key.section == at.option->section && key.key == at.option->key;
        };
        meant = those(has_it);
        // Of several tables, it is the one whose value the message repeats.
        if (meant.size() > 1) {
            meant = those([&](const KeyLine& key) {
                return has_it(key) && message.find(' ' + key.value, at.end) != std::string::npos;
            });
            break;
        }
    }
    return meant;
}

} // namespace

std::string in_project_words(Text message, const Flags& flags) {
    std::string text;
    std::size_t done = 0;
    for (Mention at = next_mention(message, 0, flags); at.option != nullptr; at = next_mention(message, done, flags)) {
        const Option& option = *at.option;
        text += message.substr(done, at.start - done);
        const bool is_advice = text.ends_with("give ") || text.ends_with("add ");
        const bool is_table = option.flag == "--" + option.section && is_list_section(option.section);
        const std::string word = word_after(message, at);
        text += header_of(option.section) + (is_table ? "" : ' ' + option.key);
        done = at.end;
        if (const bool is_placeholder = !word.empty() && option.value.starts_with(word) && word != lower_case(word);
            is_placeholder || is_value_of(option, word)) {
            text += is_table ? "" : " = " + (is_placeholder ? option.sample : toml_value(option, {word}));
            done += 1 + word.size();
        } else if (option.form == Form::toggle && is_advice) {
            text += " = true";
        }
    }
    return text + message.substr(done);
}

std::string project_error(const std::filesystem::path& project, Text message, const Flags& flags) {
    std::string words = in_project_words(message, flags);
    if (message.find(project.string()) != std::string::npos) {
        return words;
    }
    const std::vector<KeyLine> meant = keys_meant(key_lines(project), message, flags);
    return fmt::format("{}{}: {}", project.string(), meant.empty() ? "" : fmt::format(":{}", meant[0].line), words);
}

} // namespace terrabake
