#include "formats/godot/resource.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#include <cereal/external/base64.hpp>

#include <algorithm>
#include <charconv>

namespace terrabake {
namespace {

struct TextReader {
    std::string_view left;
    std::map<std::string, std::size_t> ids{}; ///< of the resources so far, each after the word that links to it
};

/// The next sign that is no space or comment, or 0 at the end.
char peek_sign(TextReader& reader) {
    std::string_view& left = reader.left;
    for (;;) {
        left.remove_prefix(std::min(left.find_first_not_of(" \t\n"), left.size()));
        if (!left.starts_with(';')) {
            return left.empty() ? '\0' : left[0];
        }
        left.remove_prefix(std::min(left.find('\n'), left.size()));
    }
}

bool take_sign(TextReader& reader, char sign) {
    const bool is_next = peek_sign(reader) == sign;
    reader.left.remove_prefix(is_next ? 1 : 0);
    return is_next;
}

std::string take_until(TextReader& reader, std::string_view ends) {
    peek_sign(reader);
    const std::string_view word = reader.left.substr(0, reader.left.find_first_of(ends));
    reader.left.remove_prefix(word.size());
    return std::string(word);
}

/// After its opening quote.
std::string take_quoted(TextReader& reader) {
    std::string text;
    for (std::size_t i = 0; i < reader.left.size(); ++i) {
        if (reader.left[i] == '"') {
            reader.left.remove_prefix(i + 1);
            return text;
        }
        i += reader.left[i] == '\\' && i + 1 < reader.left.size() ? 1 : 0;
        text += reader.left[i];
    }
    throw std::invalid_argument("a text has no end");
}

GodotValue take_value(TextReader& reader, int nesting);

/// After its opening bracket. A dictionary's colons count as commas.
GodotValue::List take_items(TextReader& reader, char end, int nesting) {
    require_valid(nesting < most_godot_nesting, "its values are nested too deeply");
    GodotValue::List items;
    while (!take_sign(reader, end)) {
        items.push_back(take_value(reader, nesting + 1));
        require_valid(take_sign(reader, ',') || take_sign(reader, ':') || peek_sign(reader) == end,
                      "a list has no end");
    }
    return items;
}

/// Such as Vector2(1, 2) or SubResource("a").
GodotValue made_value(const TextReader& reader, const std::string& type, GodotValue::List items) {
    const GodotValue& first = items.empty() ? no_godot_value : items[0];
    if (type == "ExtResource" || type == "SubResource") {
        const auto found = reader.ids.find(type + held_as<std::string>(first));
        return found != reader.ids.end() ? GodotValue{GodotValue::Link{found->second}} : GodotValue();
    }
    if (type == "Array" || type == "Dictionary") {
        return first;
    }
    if (type == "PackedByteArray") {
        const std::string decoded = cereal::base64::decode(held_as<std::string>(first));
        Bytes bytes(decoded.begin(), decoded.end());
        for (const GodotValue& item : decoded.empty() ? std::span(items) : std::span<GodotValue>()) {
            const double number = held_as<double>(item);
            bytes.push_back(static_cast<unsigned char>(number >= 0 && number <= 255 ? number : 0));
        }
        return {std::move(bytes)};
    }
    GodotValue::Numbers numbers(items.size());
    std::ranges::transform(items, numbers.begin(), held_as<double>);
    return {std::move(numbers)};
}

GodotValue take_value(TextReader& reader, int nesting) {
    // The marks of a name and of a node's path.
    std::ignore = take_sign(reader, '&') || take_sign(reader, '^');
    if (take_sign(reader, '"')) {
        return {take_quoted(reader)};
    }
    for (const auto& [start, end] : {std::pair{'[', ']'}, {'{', '}'}}) {
        if (take_sign(reader, start)) {
            return {take_items(reader, end, nesting)};
        }
    }
    const std::string word = take_until(reader, " \t\n,:()[]{}");
    require_valid(!word.empty(), "a value is missing");
    if ((word == "Array" || word == "Dictionary") && take_sign(reader, '[')) {
        take_items(reader, ']', nesting);
    }
    if (take_sign(reader, '(')) {
        return made_value(reader, word, take_items(reader, ')', nesting));
    }
    double number = word == "true" ? 1 : 0;
    const bool is_number = word == "true" || word == "false" ||
                           std::from_chars(word.data(), word.data() + word.size(), number).ec == std::errc();
    return is_number ? GodotValue{number} : GodotValue();
}

/// After its opening bracket.
void take_heading(TextReader& reader, GodotFile& file, std::string& own_type) {
    const std::string tag = take_until(reader, " \t\n]");
    std::map<std::string, std::string> texts;
    while (!take_sign(reader, ']')) {
        const std::string key = trimmed(take_until(reader, "=\n"));
        require_valid(take_sign(reader, '='), "a heading has no end");
        texts[key] = held_as<std::string>(take_value(reader, 0));
    }
    own_type = tag == "gd_resource" ? texts["type"] : own_type;
    if (tag == "ext_resource" || tag == "sub_resource") {
        reader.ids[(tag[0] == 'e' ? "ExtResource" : "SubResource") + texts["id"]] = file.size();
    }
    file.push_back({tag == "resource" ? own_type : texts["type"], tag == "ext_resource" ? texts["path"] : ""});
}

} // namespace

GodotFile read_text_resource(const std::filesystem::path& path) {
    const std::string text = read_text_file(path);
    TextReader reader{text};
    GodotFile file;
    std::string own_type;
    try {
        require_valid(peek_sign(reader) == '[', "it does not start with a heading");
        while (peek_sign(reader) != '\0') {
            if (take_sign(reader, '[')) {
                take_heading(reader, file, own_type);
                continue;
            }
            const std::string key = take_sign(reader, '"') ? take_quoted(reader) : trimmed(take_until(reader, "=\n"));
            require_valid(take_sign(reader, '='), "a line has no value");
            file.back().properties[key] = take_value(reader, 0);
        }
    } catch (const std::invalid_argument& fault) {
        bad_input("{}:{}: it is damaged, as {}; save it again in Godot, or end the merge that it is in", path.string(),
                  1 + std::count(text.begin(), text.end() - std::ssize(reader.left), '\n'), fault.what());
    }
    return file;
}

} // namespace terrabake
