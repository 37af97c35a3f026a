#include "settings/sections.hpp"

namespace terrabake {
namespace {

std::vector<PathPoint> points_in(Text flag, Text text) {
    std::vector<PathPoint> points;
    for (Text point : lower_case(text) == "auto" ? Texts() : parts_of(text, ';')) {
        const Texts numbers = parts_of(point);
        if (numbers.size() < 2 || numbers.size() > 3) {
            bad_input(
                "{}: point {} is \"{}\"; give x and z in metres, and a height after them if it has one. A file of "
                "points is a path",
                flag, points.size() + 1, point.substr(0, 60));
        }
        points.push_back({value_of<double>(flag, numbers[0]), value_of<double>(flag, numbers[1]),
                          numbers.size() > 2 ? std::optional(value_of<double>(flag, numbers[2])) : std::nullopt});
    }
    return points;
}

std::string points_text(std::span<const PathPoint> points) {
    std::string text;
    for (const auto& [x_m, z_m, height_m] : points) {
        text +=
            fmt::format("{}{},{}{}{}", text.empty() ? "" : ";", x_m, z_m, height_m ? "," : "", value_text(height_m));
    }
    return text.empty() ? "auto" : text;
}

} // namespace

void add_path_options(const Section& section, PathKind kind, PathSettings& path) {
    const auto add = [&](About about, auto& setting) -> Option& {
        const std::string flag = fmt::format("{}-{}", section.name, about.flag);
        about.flag = flag.c_str();
        return section.automatic(about, setting);
    };
    const auto with_default = [&](const About& about, std::optional<double>& setting) -> Option& {
        Option& option = add(about, setting);
        option.fill_default = [&setting, otherwise = value_of<double>("", about.otherwise)] {
            setting = setting.value_or(otherwise);
        };
        return option;
    };
    const bool is_pad = kind == PathKind::pad;
    section
        .automatic({name_of(kind), "FILE|auto", "A CSV, OBJ, glTF or GIS file with its points", R"("line.csv")"},
                   path.file)
        .key = "path";
    section.custom(
        {fmt::format("{}-points", section.name).c_str(), "X,Z;...|auto",
         is_pad ? "Instead, the corners of its outline" : "Instead, its points, each with a height as well if you like",
         is_pad ? "[[10, 10], [40, 10], [40, 30], [10, 30]]" : "[[10, 10], [50, 30], [90, 20]]"},
        Form::points, [&path](Text flag, Text text) { path.points = points_in(flag, text); },
        [&path] { return points_text(path.points); });
    if (kind == PathKind::road) {
        with_default({"width", "M|auto", "From edge to edge", "4", "6"}, path.width_m).within(0.5, 200);
        with_default({"max-slope", "DEGREES|auto", "The steepest that it climbs", "6", "10"}, path.max_slope_degrees)
            .within(0, 60);
    } else if (kind == PathKind::river) {
        with_default({"width", "M|auto", "Of its water", "4", "10"}, path.width_m).within(0.5, 2000);
        with_default({"depth", "M|auto", "Of its water, in the middle", "1", "1.5"}, path.depth_m).within(0.1, 100);
    } else {
        add({"height", "M|auto", "That it is levelled to", "25", "the one that moves the least ground"}, path.height_m)
            .within(-1e6, 1e6);
    }
    with_default({"bank-slope", "DEGREES|auto", "Of the ground that is cut or filled beside it", "45", "33"},
                 path.bank_slope_degrees)
        .within(5, 85);
    add({"layer", "N|auto", "The layer to paint it with, counted from 1", "1", "none"}, path.layer);
    if (kind == PathKind::road) {
        add({"texture", "FILE|auto", "An image of it from above, running upwards", R"("asphalt.png")"}, path.texture);
        add({"tile-size", "M|auto", "The length of one repeat of that", "12", "as the image's shape gives"},
            path.tile_size_m)
            .within(0.1, 1e4);
    }
}

} // namespace terrabake
