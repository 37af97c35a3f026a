#include "sample/sample.hpp"

#include "base/fail.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "manifest/manifest.hpp"

#include <fmt/format.h>

#include <iostream>
#include <sstream>

namespace terrabake {
namespace {

constexpr std::array found_names{"ground", "hole", "outside"};

/// Without their quotes and the spaces around them, and without empty ones at the end.
std::vector<std::string> cells_in(const std::string& line, char separator) {
    std::vector<std::string> cells(1);
    bool is_quoted = false;
    for (const char sign : line) {
        if (sign == '"') {
            is_quoted = !is_quoted;
        } else if (sign != separator || is_quoted) {
            cells.back() += sign;
        } else if (separator != ' ' || !cells.back().empty()) {
            cells.emplace_back();
        }
    }
    std::ranges::transform(cells, cells.begin(), trimmed);
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

/// A semicolon comes first, since a file that has it may have commas for decimal points.
char separator_in(const std::string& line) {
    constexpr std::string_view separators = ";,\t";
    const auto* found = std::ranges::find_first_of(separators, line);
    return found != separators.end() ? *found : ' ';
}

/// What a first line says that names the columns.
struct Heading {
    char separator = ',';
    std::array<std::size_t, 2> columns{0, 1}; ///< of x and z
    std::size_t width = 2;
};

std::optional<Heading> heading_in(const std::string& line) {
    const std::vector<std::string> names = cells_in(lower_case(line), separator_in(line));
    const auto column = [&](const char* name) {
        return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    };
    const Heading heading{separator_in(line), {column("x"), column("z")}, names.size()};
    return std::ranges::max(heading.columns) < names.size() ? std::optional(heading) : std::nullopt;
}

std::optional<Double2> place_in(const std::vector<std::string>& cells, const Heading& heading) {
    if (cells.size() > heading.width || cells.size() <= std::ranges::max(heading.columns)) {
        return std::nullopt;
    }
    Double2 place{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const std::string& cell = cells[heading.columns[axis]];
        char* end = nullptr;
        place[axis] = std::strtod(cell.c_str(), &end);
        if (cell.empty() || *end != '\0' || !std::isfinite(place[axis])) {
            return std::nullopt;
        }
    }
    return place;
}

std::vector<Double2> read_places() {
    std::ios::sync_with_stdio(false);
    std::ostringstream all;
    all << std::cin.rdbuf();
    const std::string text = std::move(all).str();
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        bad_input("the places are in UTF-16; save them as UTF-8");
    }
    std::vector<Double2> places_m;
    std::optional<Heading> heading;
    for (std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0, number = 1; at < text.size(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n", at), text.size());
        const std::string line = text.substr(at, end - at);
        at = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
        const std::vector<std::string> cells = cells_in(line, heading ? heading->separator : separator_in(line));
        if (const std::optional place = place_in(cells, heading.value_or(Heading()))) {
            places_m.push_back(*place);
        } else if (places_m.empty() && !heading && heading_in(line)) {
            heading = heading_in(line);
        } else if (!cells.empty()) {
            bad_input(
                "line {} of the places is not x,z; give two numbers with decimal points, like 120.5,80, or name the "
                "columns x and z in the first line",
                number);
        }
    }
    return places_m;
}

std::string csv_row(Double2 place_m, const GroundSample& at) {
    if (at.found != Found::ground) {
        return fmt::format("{},{},{},,,,,,\n", place_m[0], place_m[1], found_names[static_cast<int>(at.found)]);
    }
    return fmt::format("{},{},ground,{:.4f},{:.4f},{:.4f},{:.4f},{},{:.4f}\n", place_m[0], place_m[1], at.height_m,
                       at.normal[0], at.normal[1], at.normal[2], at.layer > 0 ? std::to_string(at.layer) : "",
                       at.water_depth_m);
}

std::string json_row(Double2 place_m, const GroundSample& at) {
    const std::string start = fmt::format(R"({{"x":{},"z":{},"found":"{}",)", place_m[0], place_m[1],
                                          found_names[static_cast<int>(at.found)]);
    if (at.found != Found::ground) {
        return start + R"("height":null,"normal":null,"layer":null,"water_depth":null})";
    }
    return fmt::format(R"({}"height":{:.4f},"normal":[{:.4f},{:.4f},{:.4f}],"layer":{},"water_depth":{:.4f}}})", start,
                       at.height_m, at.normal[0], at.normal[1], at.normal[2],
                       at.layer > 0 ? std::to_string(at.layer) : "null", at.water_depth_m);
}

} // namespace

std::vector<std::string> sample_lines(const std::filesystem::path& input, bool as_json) {
    // A wrong or stale output is named before anything waits for stdin.
    const CurrentOutput output = open_current(input);
    const std::vector<Double2> places_m = read_places();
    const Double2 origin_m = world_origin_m(output.manifest);
    std::vector<Double2> own_m(places_m.size());
    std::ranges::transform(places_m, own_m.begin(), [&](Double2 at_m) {
        return Double2{at_m[0] - origin_m[0], at_m[1] - origin_m[1]};
    });
    const SampledOutput result = sample_output(output, own_m);
    if (as_json) {
        std::cout << fmt::format(R"({{"format":"terrabake-sample","version":1,"layers":{},"samples":[)",
                                 text_of(result.layers, -1));
        for (std::size_t i = 0; i < places_m.size(); ++i) {
            std::cout << (i == 0 ? "\n" : ",\n") << json_row(places_m[i], result.samples[i]);
        }
        std::cout << "\n]}\n";
    } else {
        std::cout << "x,z,found,height,normal_x,normal_y,normal_z,layer,water_depth\n";
        for (std::size_t i = 0; i < places_m.size(); ++i) {
            std::cout << csv_row(places_m[i], result.samples[i]);
        }
    }
    if (!std::cout.flush()) {
        write_failed("the samples", "the disk is full, or the pipe is closed");
    }
    return result.warnings;
}

} // namespace terrabake
