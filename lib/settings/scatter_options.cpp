#include "settings/sections.hpp"

namespace terrabake {
namespace {

void add_scatter_collision(const Section& add, ScatterSettings& scatter) {
    const auto take = [&scatter](Text flag, Text text) {
        scatter.collision.reset();
        scatter.collision_radius_m.reset();
        if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) == 0) {
            read_value(flag, text, scatter.collision_radius_m);
        } else if (std::ranges::count(scatter_collision_names, lower_case(text)) > 0) {
            scatter.collision = choice_of<ScatterCollision>(flag, scatter_collision_names, text);
        } else if (lower_case(text) != "auto") {
            bad_input("{} is \"{}\"; give a cylinder's radius in metres, or one of {}", flag, text,
                      fmt::join(scatter_collision_names, "|"));
        }
    };
    const auto give = [&scatter]() -> std::string {
        return scatter.collision            ? name_in(scatter_collision_names, *scatter.collision)
               : scatter.collision_radius_m ? value_text(scatter.collision_radius_m)
                                            : "auto";
    };
    add.custom({"scatter-collision", "M|box|hull|model|none|auto", "What stops bodies: a cylinder's radius, or a shape",
                "0.3", "the model's collider nodes, if any"},
               Form::number, take, give)
        .length()
        .numbers = [&scatter] { return numbers_of(scatter.collision_radius_m); };
}

} // namespace

Option& add_layer_list(const Section& add, const About& about, std::vector<int>& layers, const char* if_empty) {
    const auto take = [&layers](Text flag, Text text) {
        layers.clear();
        for (Text part : lower_case(text) == "auto" ? Texts() : parts_of(text)) {
            layers.push_back(value_of<int>(flag, part));
        }
    };
    return add.custom(about, Form::numbers, take, [&layers, if_empty] {
        return layers.empty() ? if_empty : fmt::format("{}", fmt::join(layers, ","));
    });
}

void add_scatter_options(const Section& add, ScatterSettings& scatter) {
    const auto with_default = [&](const About& about, auto& setting, const auto& otherwise) -> Option& {
        Option& option = add.automatic(about, setting);
        option.fill_default = [&setting, otherwise] { setting = setting.value_or(otherwise); };
        return option;
    };
    const bool is_exact = !scatter.places.empty();
    add.plain({"scatter", "FILE", "A glTF model to place many times, such as a tree", R"("tree.glb")"}, scatter.model)
        .key = "model";
    add.automatic({"scatter-places", "FILE|auto", "A CSV or GIS file of just where each stands", R"("houses.csv")"},
                  scatter.places);
    add.automatic({"scatter-mesh", "ID|auto", "If those places are a Terrain3D folder, the mesh that has them", "0"},
                  scatter.mesh)
        .within(0, 1e6);
    with_default({"scatter-density", "N|auto", "How many on a square metre", "0.02", "0.005"}, scatter.density, 0.005)
        .within(1e-8, 1000);
    add.automatic({"scatter-spacing", "M|auto", "The least distance between two", "3", "the model's width"},
                  scatter.spacing_m)
        .within(0, 1e4);
    add.automatic({"scatter-cluster", "M|auto", "Gather them into groves about so wide", "80", "evenly spread"},
                  scatter.cluster_m)
        .within(1, 1e5);
    add_layer_list(add,
                   {"scatter-layer", "N,...|auto", "The layers that it stands on, counted from 1", "[1, 2]", "any"},
                   scatter.layers, "auto");
    with_default({"scatter-rule", "RULE|auto", "Where it stands, like a layer's rule", R"("height=10..80,slope=..30")",
                  "slope=..35"},
                 scatter.rule, Rule{.slope_degrees = {.to = 35}});
    add.automatic({"scatter-mask", "FILE|auto", "Image whose white parts get the full density", R"("forest.png")"},
                  scatter.mask);
    add.automatic({"scatter-seed", "N|auto", "Another one gives other places", "7", "its place in the list"},
                  scatter.seed)
        .within(0, 1e7);
    with_default({"scatter-scale", "F,F|auto", "The least and the most", "[0.7, 1.5]", "0.8,1.2, or 1 with places"},
                 scatter.scale, is_exact ? Double2{1, 1} : Double2{0.8, 1.2})
        .within(0.001, 1000);
    with_default({"scatter-turn", "DEGREES,DEGREES|auto", "The least and the most, about its own up", "[0, 90]",
                  "0,360, or 0 with places"},
                 scatter.turn_degrees, Double2{0, is_exact ? 0.0 : 360})
        .within(-360, 360);
    with_default({"scatter-tilt", "DEGREES,DEGREES|auto", "The least and the most, to any side", "[0, 8]", "0"},
                 scatter.tilt_degrees, Double2{})
        .within(0, 80);
    with_default({"scatter-align", "F|auto", "How far it follows the slope, as a rock does", "1", "0"}, scatter.align,
                 0.0)
        .within(0, 1);
    with_default({"scatter-wind", "F|auto", "How far it sways with the gusts; 1 suits a tree", "1", "0"}, scatter.wind,
                 0.0)
        .within(0, 4);
    with_default({"scatter-detail", "F|auto", "Multiplies the distances at which it gets simpler", "2", "1"},
                 scatter.detail, 1.0)
        .within(0.1, 10);
    add.automatic({"scatter-distance", "M|auto", "Where it ends", "200", "as far as it shows"}, scatter.distance_m)
        .within(10, 1e5);
    add_scatter_collision(add, scatter);
}

} // namespace terrabake
