#include "settings/project.hpp"

#include "base/file.hpp"
#include "settings/options.hpp"

#include <toml++/toml.h>

#include <numeric>
#include <sstream>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

using KeyAndValue = std::pair<const toml::key*, const toml::node*>;

/// A table keeps its keys sorted, but palettes have an order and the first mistake should be the one named.
std::vector<KeyAndValue> in_file_order(const toml::table& table) {
    std::vector<KeyAndValue> entries;
    for (const auto& [key, node] : table) {
        entries.emplace_back(&key, &node);
    }
    std::ranges::sort(entries,
                      [](KeyAndValue a, KeyAndValue b) { return a.first->source().begin < b.first->source().begin; });
    return entries;
}

std::size_t edits_between(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 0; i < b.size(); ++i) {
            const bool same = std::tolower(static_cast<unsigned char>(letter)) == b[i];
            diagonal = std::exchange(row[i + 1], std::min({row[i] + 1, row[i + 1] + 1, diagonal + (same ? 0 : 1)}));
        }
    }
    return row.back();
}

[[noreturn]] void refuse_key(std::string_view key, Text section) {
    const Option& nearest = *std::ranges::min_element(all_options(), {}, [&](const Option& option) {
        // Other tables have their file under that word.
        const bool is_its_file = key == "file" && (option.key == "path" || option.key == "model");
        const std::size_t edits =
            is_its_file && option.section == section
                ? 0
                : std::min(edits_between(key, option.key), edits_between(key, option.flag.substr(2)));
        return 2 * edits + (option.section == section ? 0 : 1);
    });
    bad_input("there is no key \"{}\" {}; did you mean \"{}\"{}?", key,
              section.empty() ? "outside a table" : "in " + header_of(section), nearest.key,
              nearest.section == section ? "" : " in " + header_of(nearest.section));
}

struct ProjectReader {
    fs::path folder;
    BuildSettings settings{};
    std::size_t line = 0; ///< of what is being read
    std::vector<KeyLine> keys{};
};

std::string path_text(const ProjectReader& reader, std::string text) {
    if (std::error_code absent; !text.empty() && text != "auto" && fs::exists(reader.folder / text, absent)) {
        return (reader.folder / text).string();
    }
    if (std::ranges::any_of(text, [](unsigned char sign) { return sign < ' '; })) {
        bad_input("a backslash in this path has made a control character; write / instead, or use single quotes");
    }
    // So that a project from Windows builds anywhere.
    std::ranges::replace(text, '\\', '/');
    return text.empty() || text == "auto" ? text : (reader.folder / text).string();
}

std::string text_of(const ProjectReader& reader, const Option& option, const toml::node& node) {
    const Form form = option.form;
    if (const auto* text = node.as_string(); text != nullptr && form != Form::toggle) {
        const bool is_path = (form == Form::path || form == Form::paths) && !is_word_for_path(option, text->get());
        return is_path ? path_text(reader, text->get()) : text->get();
    }
    if (node.is_boolean() && form == Form::toggle) {
        return fmt::to_string(node.value_or(false));
    }
    // A colour of digits alone must not be taken for a number, which loses its zeros.
    if (node.is_number() &&
        (form == Form::number || form == Form::sides || form == Form::numbers || form == Form::points)) {
        return node.is_integer() ? fmt::to_string(node.value_or(std::int64_t{})) : fmt::to_string(node.value_or(0.0));
    }
    bad_input("\"{0}\" has the wrong kind of value; write it like {0} = {1}", option.key, option.sample);
}

Texts items_of(const ProjectReader& reader, const Option& option, const toml::node& node) {
    const toml::array* array = node.as_array();
    if (array == nullptr || option.form <= Form::path) {
        return {text_of(reader, option, node)};
    }
    Texts texts;
    for (const toml::node& item : *array) {
        texts.push_back(text_of(reader, option, item));
    }
    return texts;
}

std::string points_text_of(const ProjectReader& reader, const Option& option, const toml::array& points) {
    Texts texts;
    for (const toml::node& point : points) {
        const auto is_number = [](const toml::node& number) { return number.is_number(); };
        if (!point.is_array() || !std::all_of(point.as_array()->begin(), point.as_array()->end(), is_number)) {
            bad_input("point {} is no list of numbers; write them like {} = {}", texts.size() + 1, option.key,
                      option.sample);
        }
        texts.push_back(fmt::format("{}", fmt::join(items_of(reader, option, point), ",")));
    }
    return texts.empty() ? "auto" : fmt::format("{}", fmt::join(texts, ";"));
}

/// As the flag would have them.
Texts texts_of(const ProjectReader& reader, const Option& option, const toml::node& node) {
    if (node.is_array() && option.form == Form::points) {
        return {points_text_of(reader, option, *node.as_array())};
    }
    if (const toml::table* table = node.as_table(); table != nullptr && option.form == Form::table) {
        Texts texts;
        for (const auto& [name, value] : in_file_order(*table)) {
            texts.push_back(fmt::format("{}={}", name->str(), fmt::join(items_of(reader, option, *value), ",")));
        }
        return texts;
    }
    const Texts items = items_of(reader, option, node);
    return option.repeats ? items : Texts{fmt::format("{}", fmt::join(items, option.form == Form::sides ? "x" : ","))};
}

void read_table(ProjectReader& reader, Text section, const toml::table& table) {
    for (const KeyAndValue& entry : in_file_order(table)) {
        reader.line = entry.first->source().begin.line;
        const auto option = std::ranges::find_if(
            all_options(), [&](const Option& one) { return one.section == section && one.key == entry.first->str(); });
        if (option == all_options().end()) {
            refuse_key(entry.first->str(), section);
        }
        const Texts texts = texts_of(reader, *option, *entry.second);
        const std::size_t item = item_count(reader.settings, section) - 1;
        set_option(reader.settings, option->flag, texts, item);
        const std::string first = texts.empty() ? "" : texts[0];
        reader.keys.push_back({section, item, option->key, reader.line, first,
                               option->form == Form::path || option->form == Form::paths ? first : ""});
    }
}

void read_section(ProjectReader& reader, Text name, const toml::node& node) {
    Text nearest = std::ranges::min_element(all_options(), {}, [&](const Option& option) {
                       return edits_between(name, option.section);
                   })->section;
    if (!node.is_table() && !node.is_array_of_tables()) {
        refuse_key(name, "");
    }
    if (name != nearest || node.is_table() == is_list_section(name)) {
        bad_input("there is no table {0}{1}{2}; did you mean {3}?", node.is_table() ? "[" : "[[", name,
                  node.is_table() ? "]" : "]]", header_of(nearest));
    }
    if (node.is_table()) {
        read_table(reader, name, *node.as_table());
        return;
    }
    const Option& first = *std::ranges::find(all_options(), name, &Option::section);
    for (const toml::node& item : *node.as_array()) {
        resize_list(reader.settings, name, item_count(reader.settings, name) + 1);
        reader.keys.push_back({name, item_count(reader.settings, name) - 1, "", item.source().begin.line});
        read_table(reader, name, *item.as_table());
        if (!is_path_section(name) && !item.as_table()->contains(first.key)) {
            reader.line = item.source().begin.line;
            bad_input("this {0} has no {1}; add {1} = {2}", name, first.key, first.sample);
        }
    }
}

/// It may be in quotes, or have a decimal point.
void require_known_version(const toml::node& node) {
    double version = node.value_or(0.0);
    if (const auto* text = node.as_string()) {
        version = std::atof(text->get().c_str());
    }
    if (version >= project_version + 1) {
        bad_input("this terrabake reads version {} of project files; upgrade it, or mend the version", project_version);
    }
    if (version != project_version) {
        bad_input("there is no such version of project files; write version = {}", project_version);
    }
}

const char* toml_advice(std::string_view fault) {
    return fault.find("cannot redefine") != std::string_view::npos
               ? "Each key, and each table in single brackets, may stand once; add your keys to the first."
               : "A project file is TOML in UTF-8, with text in quotes, / in paths, and numbers like 12.5 with no "
                 "unit.";
}

void read_project_into(ProjectReader& reader, const fs::path& file) {
    const Bytes bytes = read_file(file);
    reader.settings.output_dir = fs::path(file).replace_extension();
    try {
        const toml::table root = toml::parse(std::string(bytes.begin(), bytes.end()));
        if (const toml::node* version = root.get("version")) {
            reader.line = version->source().begin.line;
            require_known_version(*version);
        }
        for (const auto& [key, node] : in_file_order(root)) {
            reader.line = key->source().begin.line;
            if (key->str() != "version") {
                read_section(reader, std::string(key->str()), *node);
            }
        }
    } catch (const toml::parse_error& error) {
        bad_input("{}:{}: {}\n{}", file.string(), error.source().begin.line, error.description(),
                  toml_advice(error.description()));
    } catch (const Error& error) {
        bad_input("{}:{}: {}", file.string(), reader.line, error.what());
    }
}

} // namespace

std::string header_of(Text section) {
    return is_list_section(section) ? fmt::format("[[{}]]", section) : fmt::format("[{}]", section);
}

bool is_project(const fs::path& file) {
    return extension_of(file) == ".toml";
}

std::vector<KeyLine> key_lines(const fs::path& file) {
    ProjectReader reader{file.parent_path()};
    try {
        read_project_into(reader, file);
    } catch (const Error&) {
        return reader.keys;
    }
    return reader.keys;
}

BuildSettings read_project(const fs::path& file) {
    ProjectReader reader{file.parent_path()};
    read_project_into(reader, file);
    if (reader.settings.heightmap.file.empty()) {
        bad_input("{} names no heightmap; add file = \"heights.png\" under [heightmap]", file.string());
    }
    return reader.settings;
}

std::string toml_string(Text text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

} // namespace terrabake
