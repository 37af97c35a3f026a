#include "base/fail.hpp"
#include "formats/gis/quirks.hpp"
#include "formats/gis/stored_bytes.hpp"

namespace terrabake {
namespace {

/// With a decimal point or comma.
bool is_number(std::string_view word) {
    int digits = 0;
    int points = 0;
    char before = 'e';
    for (const char sign : word) {
        if (sign >= '0' && sign <= '9') {
            ++digits;
        } else if (sign == '.' || sign == ',') {
            ++points;
        } else if (sign == '-' || sign == '+' ? before != 'e' && before != 'E' : sign != 'e' && sign != 'E') {
            return false;
        }
        before = sign;
    }
    return digits > 0 && points <= 1;
}

/// As GRASS, R, NumPy, spreadsheets and Microsoft's printf write them.
bool is_void_word(const std::string& word) {
    const std::string bare = lower_case(word.substr(word.starts_with('-') ? 1 : 0));
    return bare.starts_with("1.#") ||
           std::ranges::count(std::array{"*", "na", "n/a", "#n/a", "nan", "nan(ind)", "inf", "null"}, bare) > 0;
}

/// Hands over each word, and whether it starts its line.
void for_each_word(const GisFile& file, const auto& take) {
    // No number is this long, and a file without spaces must not fill the memory.
    constexpr std::size_t longest_word = 400;
    const StoredBytes bytes(file.gdal_name);
    std::vector<char> block(1 << 16);
    std::string word;
    bool starts_line = true;
    std::uint64_t place = 0;
    while (const std::size_t got = bytes.read(place, std::as_writable_bytes(std::span(block)))) {
        place += got;
        for (const char sign : std::span(block).first(got)) {
            if (static_cast<unsigned char>(sign) > ' ' && word.size() < longest_word) {
                word += sign;
                continue;
            }
            if (!word.empty()) {
                take(word, starts_line);
            }
            starts_line = sign == '\n' || sign == '\r' || (starts_line && word.empty());
            word.clear();
        }
    }
    if (!word.empty()) {
        take(word, starts_line);
    }
}

} // namespace

bool marks_voids_by_word(const GisFile& file) {
    return is_void_word(word_after(file.gdal_name, file.format == "grass" ? "null" : "nodata_value"));
}

std::vector<bool> find_void_words(const GisFile& file) {
    const std::size_t samples = static_cast<std::size_t>(file.columns) * file.rows;
    std::vector<bool> voids;
    std::size_t count = 0;
    bool in_header = true;
    for_each_word(file, [&](const std::string& word, bool starts_line) {
        in_header = in_header &&
                    (!starts_line || (std::isalpha(static_cast<unsigned char>(word[0])) != 0 && !is_void_word(word)));
        if (in_header) {
            return;
        }
        if (is_number(word)) {
            ++count;
        } else if (count < samples && is_void_word(word)) {
            voids.resize(++count);
            voids.back() = true;
        } else if (count < samples) {
            bad_input("{}: \"{:.20}\" is no number (see column {}, row {}); write a height there, or the no-data value",
                      file.name, word, count % file.columns, count / file.columns);
        }
    });
    if (count != samples) {
        bad_input("{}: it is {}, with {} numbers for {} x {} samples; export or copy it again", file.name,
                  count < samples ? "truncated" : "longer than its header says", count, file.columns, file.rows);
    }
    return voids;
}

} // namespace terrabake
