#include "shader/template.hpp"

#include <array>
#include <charconv>
#include <span>
#include <stdexcept>

namespace terrabake {
namespace {

using Lines = std::span<const std::string_view>;

const std::string& text_of(const std::string& name, const Fields& fields, const Entry& entry) {
    return entry.contains(name) ? entry.at(name) : fields.texts.at(name);
}

void append_filled(std::string& text, std::string_view line, const Fields& fields, const Entry& entry) {
    for (std::size_t at = line.find('@'); at != std::string_view::npos; at = line.find('@')) {
        const std::size_t end = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789", at + 1);
        // GDScript and JSDoc have their own use for the sign.
        const bool is_field = end != std::string_view::npos && end > at + 1 && line[end] == '@';
        text += line.substr(0, is_field ? at : at + 1);
        text += is_field ? text_of(std::string(line.substr(at + 1, end - at - 1)), fields, entry) : "";
        line.remove_prefix(is_field ? end + 1 : at + 1);
    }
    text += line;
}

bool ends_block(std::string_view line) {
    return line.starts_with("//#end") || line.starts_with("//#else");
}

/// The number of lines before the `else` or `end` that goes with a directive just above them.
std::size_t length_of_block(Lines lines) {
    int depth = 0;
    for (std::size_t length = 0; length < lines.size(); ++length) {
        const std::string_view line = lines[length];
        if (depth == 0 && ends_block(line)) {
            return length;
        }
        depth += line.starts_with("//#if ") || line.starts_with("//#each ") ? 1 : 0;
        depth -= line.starts_with("//#end") ? 1 : 0;
    }
    throw std::invalid_argument("a template lacks a //#end");
}

void append_lines(std::string& text, Lines lines, const Fields& fields, const Entry& entry) {
    while (!lines.empty()) {
        const std::string_view line = lines.front();
        lines = lines.subspan(1);
        if (ends_block(line)) {
            throw std::invalid_argument("a template has a //#end or //#else too many");
        }
        const bool each = line.starts_with("//#each ");
        if (!each && !line.starts_with("//#if ")) {
            append_filled(text, line.starts_with("//# ") ? "" : line, fields, entry);
            continue;
        }
        const std::string name(line.substr(line.find(' ') + 1, line.size() - line.find(' ') - 2));
        const Lines first = lines.first(length_of_block(lines));
        const bool has_else = lines[first.size()].starts_with("//#else");
        lines = lines.subspan(first.size() + 1);
        const Lines second = lines.first(has_else ? length_of_block(lines) : 0);
        lines = lines.subspan(has_else ? second.size() + 1 : 0);
        if (each) {
            for (const Entry& item : fields.lists.at(name)) {
                append_lines(text, first, fields, item);
            }
        } else {
            const bool set =
                fields.lists.contains(name) ? !fields.lists.at(name).empty() : !text_of(name, fields, entry).empty();
            append_lines(text, set ? first : second, fields, entry);
        }
    }
}

} // namespace

std::string expand(std::string_view source, const Fields& fields) {
    std::vector<std::string_view> lines;
    for (; !source.empty(); source.remove_prefix(lines.back().size())) {
        lines.push_back(source.substr(0, std::min(source.find('\n'), source.size() - 1) + 1));
    }
    std::string text;
    append_lines(text, lines, fields, {});
    return text;
}

std::string expand_part(std::string_view source, std::string_view name, const Entry& texts) {
    const std::string heading = "//#part " + std::string(name) + '\n';
    source = source.substr(source.find(heading)).substr(heading.size());
    return expand(source.substr(0, source.find("\n//#part ")), {texts});
}

std::string literal(double value) {
    std::array<char, 64> digits{};
    const std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(),
                                                        static_cast<float>(value) + 0.0F, std::chars_format::fixed)
                                              .ptr);
    return text.find('.') == std::string::npos ? text + ".0" : text;
}

} // namespace terrabake
