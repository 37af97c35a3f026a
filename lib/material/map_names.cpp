#include "material/map_names.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cctype>
#include <span>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

// Endings, in lower case, with a space before and after each. One may span several words of a name.
// Those of two kinds, like alb_ht, have the second in their alpha.
constexpr std::string_view green_endings = " arm orm occlusionroughnessmetallic metallicroughness ";
constexpr std::string_view gloss_endings = " gloss glossiness smoothness ";
constexpr std::string_view opengl_endings = " gl ogl opengl ";
constexpr std::string_view directx_endings = " dx directx ";

struct Endings {
    SetImage kind;
    std::string_view list;
};

/// The surest of each kind first.
constexpr std::array<Endings, 11> ranked_endings{{
    {SetImage::colour, " color colour basecolor basecolour albedo diff diffuse col albht "},
    {SetImage::colour, " alb dif basemap albedotransparency bc d "},
    {SetImage::normal, " normal nor nrm nrmrgh "},
    {SetImage::normal, " normals norm nrml nml nrm16 nm n "},
    {SetImage::roughness, " roughness rough rgh "},
    {SetImage::roughness, green_endings},
    {SetImage::roughness, gloss_endings},
    {SetImage::roughness, " r "},
    {SetImage::height, " displacement disp height ht "},
    {SetImage::height, " displace displ disp16 hgt h "},
    {SetImage::height, " bump "},
}};

bool is_listed(std::string_view list, const std::string& word) {
    return list.find(' ' + word + ' ') != std::string_view::npos;
}

/// Such as 2k, 1024x1024, 16bit, 01 or var2.
bool is_size_or_number(std::string word) {
    return std::erase_if(word, [](unsigned char sign) { return std::isdigit(sign) != 0; }) > 0 &&
           (word.empty() || is_listed(" k x px bit var v ", word));
}

/// Without those at its end that say nothing of its kind, like the 2k of rock_diff_2k.
Words words_of(const fs::path& file) {
    Words words(1);
    unsigned char before = 0;
    for (const unsigned char sign : file.stem().string()) {
        const bool is_gap = std::isalnum(sign) == 0;
        if (!words.back().empty() && (is_gap || (std::isupper(sign) != 0 && std::islower(before) != 0))) {
            words.emplace_back();
        }
        words.back() += is_gap ? "" : lower_case(std::string(1, static_cast<char>(sign)));
        before = sign;
    }
    // Poliigon names its workflow last, after the size.
    if (words.size() > 2 && is_listed(" metalness specular ", words.back()) && words.end()[-2].ends_with('k') &&
        is_size_or_number(words.end()[-2])) {
        words.pop_back();
    }
    while (!words.empty() &&
           (words.back().empty() || is_size_or_number(words.back()) || is_listed(" png jpg ", words.back()))) {
        words.pop_back();
    }
    // As in normal_map_gl.
    if (words.size() > 2 && words.end()[-2] == "map") {
        words.erase(words.end() - 2);
    }
    return words;
}

/// `suffixes` may follow the ending, with or without a gap.
bool ends_in(std::span<const std::string> words, std::string_view endings, std::string_view suffixes = " map ") {
    std::string tail;
    for (std::size_t taken = 1; taken <= words.size(); ++taken) {
        tail.insert(0, words[words.size() - taken]);
        for (std::size_t cut = 1; cut <= tail.size(); ++cut) {
            if (is_listed(endings, tail.substr(0, cut)) &&
                (cut == tail.size() || is_listed(suffixes, tail.substr(cut)))) {
                return true;
            }
        }
    }
    return false;
}

/// A convention may stand after the word for a normal map, or before it.
bool names_convention(const Words& words, std::string_view convention) {
    return std::ranges::any_of(ranked_endings, [&](const Endings& endings) {
        return endings.kind == SetImage::normal &&
               (ends_in(words, endings.list) ? ends_in(std::span(words).first(words.size() - 1), convention, "")
                                             : ends_in(words, endings.list, convention));
    });
}

} // namespace

std::optional<int> rank_by_name(const fs::path& file, SetImage kind) {
    const Words words = words_of(file);
    // Unity's has its gloss in the alpha, and its gray is the metal.
    if (ends_in(words, " metallicsmoothness metallicgloss ")) {
        return std::nullopt;
    }
    const char* suffixes = kind == SetImage::normal ? " map gl ogl opengl dx directx " : " map ";
    const auto found = std::ranges::find_if(ranked_endings, [&](const Endings& endings) {
        // "MetallicRoughness" ends in "roughness" too.
        return endings.kind == kind && ends_in(words, endings.list, suffixes) &&
               (endings.list == green_endings || !ends_in(words, green_endings));
    });
    return found != ranked_endings.end() ? std::optional(static_cast<int>(found - ranked_endings.begin()))
                                         : std::nullopt;
}

NormalConvention convention_by_name(const fs::path& file) {
    const Words words = words_of(file);
    return names_convention(words, opengl_endings)    ? NormalConvention::opengl
           : names_convention(words, directx_endings) ? NormalConvention::directx
                                                      : NormalConvention::automatic;
}

bool has_roughness_in_green(const fs::path& file) {
    return ends_in(words_of(file), green_endings);
}

bool is_gloss_map(const fs::path& file) {
    return ends_in(words_of(file), gloss_endings);
}

} // namespace terrabake
