#include "formats/obj.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/number.hpp"

#include <iterator>

namespace terrabake {

std::vector<Segment> read_obj_segments(const std::filesystem::path& path) {
    std::istringstream text(read_text_file(path));
    std::vector<Double3> vertices;
    std::vector<Segment> segments;
    std::string line;
    for (int number = 1; std::getline(text, line); ++number) {
        std::istringstream stream(line.substr(0, line.find('#')));
        const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
        const auto number_at = [&](std::size_t word) {
            // A texture's index may follow that of a vertex.
            const auto value =
                word < words.size() ? parsed_number(words[word].substr(0, words[word].find('/'))) : std::nullopt;
            if (!value) {
                bad_input("{}:{}: a number is missing or damaged; export the curve again", path.string(), number);
            }
            return *value;
        };
        const auto vertex_at = [&](std::size_t word) {
            const double given = number_at(word);
            const double index = given < 0 ? given + static_cast<double>(vertices.size()) : given - 1;
            if (index < 0 || index >= static_cast<double>(vertices.size())) {
                bad_input("{}:{}: there is no vertex {}; export the curve again", path.string(), number, given);
            }
            return vertices[static_cast<std::size_t>(index)];
        };
        if (!words.empty() && words[0] == "v") {
            vertices.push_back({number_at(1), number_at(2), number_at(3)});
        }
        for (std::size_t word = 2; word < words.size() && words[0] == "l"; ++word) {
            segments.push_back({vertex_at(word - 1), vertex_at(word)});
        }
    }
    return segments;
}

} // namespace terrabake
