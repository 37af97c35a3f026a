#include "settings/sections.hpp"

namespace terrabake {

void add_layer_options(const Section& add, LayerSettings& layer) {
    add.plain({"layer", "FILE|DIR", "A tiling ground texture, or a folder or .zip with its maps; up to 32",
               R"("rock.png")"},
              layer.file)
        .key = "file";
    add.automatic({"tint", "RRGGBB|auto", "The layer's colour", R"("c2b8ad")", "auto"}, layer.tint).within(0, 16);
    add.automatic({"tile-size", "M|auto", "Ground under one repeat of the layer", "8", "the detail size"},
                  layer.tile_size_m)
        .length();
    add.automatic({"weight-map", "FILE|auto", "The layer's weights, as a gray image", R"("rock-weights.png")"},
                  layer.weight_map);
    add.automatic(
        {"rule", "RULE|auto", "Where the layer goes, like height=10..80,slope=..30, or nowhere", R"("slope=30..")"},
        layer.rule);
    add.automatic({"normal-map", "FILE|none|auto", "The layer's normal map", R"("rock-normal.png")"}, layer.normal_map);
    add.choice({"normal-convention", "", "Whether its green points up or down", R"("directx")"},
               normal_convention_names, layer.normal_convention);
    add.automatic({"roughness-map", "FILE|alpha|none|auto", "The layer's roughness: gray, or the normal map's alpha",
                   R"("rock-roughness.png")"},
                  layer.roughness_map);
    add.automatic({"roughness", "R|auto", "One roughness for the whole layer, from a mirror to matte", "0.9"},
                  layer.roughness)
        .within(0, 1);
    add.automatic({"height-map", "FILE|alpha|none|auto", "The layer's height, for blending: gray, or the layer's alpha",
                   R"("rock-height.png")"},
                  layer.height_map);
}

void add_material_options(const Section& add, BuildSettings& settings) {
    MaterialSettings& material = settings.material;
    add.plain({"detail-size", "M", "Ground under one repeat of UV2"}, settings.detail_size_m).length();
    add.choice({"layer-mode", "", "Gray channels of one texture, or a texture each", R"("colour")"}, layer_mode_names,
               material.layer_mode);
    add.choice({"blend", "", "How layers meet", R"("linear")"}, blend_names, material.blend);
    add.plain({"blend-sharpness", "F", "Of height blending"}, material.blend_sharpness, 0.5).within(0, 0.9);
    add.list({"palette", "NAME=RRGGBB,...", "Another tint for each layer, which a game can switch to",
              R"({ night = ["2c6470", "6478b0"] })"},
             Form::table, material.palettes);
    add.plain({"stochastic", "", "Hide the layers' repeats, for twice their fetches"}, material.stochastic);
    add.plain({"triplanar", "", "Lay the layers on cliffs from the side, so that they do not smear"},
              material.triplanar);
    add.plain({"far-tile-size", "M", "Ground under one repeat in the distance, for one more fetch", "40"},
              material.far_tile_size_m)
        .length();
    add.plain({"far-distance", "M", "Where that is half faded in", "80", "twice the far tile size"},
              material.far_distance_m)
        .length();
    add.choice({"far-ground", "", "What far tiles read: a baked colour and normal, or the layers", R"("layers")"},
               far_ground_names, material.far_ground);
    add.plain({"colour-map", "FILE", "A satellite or painted image that tints the whole terrain", R"("aerial.jpg")"},
              material.colour_map);
    add.choice({"colour-map-mode", "", "Multiply the layers by it, or keep only their detail", R"("replace")", "tint"},
               colour_map_mode_names, material.colour_map_mode);
    add.list({"splat", "FILE", "The layers' weights in R, G, B and A; up to eight", R"("splat.png")", "from the rules"},
             Form::paths, material.splats);
    add.choice({"splat-mode", "", "What painted weights mean", R"("masks")", "sum"}, splat_mode_names,
               material.splat_mode);
    add.plain({"vertex-weights", "", "Put the weights in vertex colours, which saves a fetch"},
              material.vertex_weights);
    add.plain({"max-weight-error", "E", "Furthest that vertex weights may be off"}, material.max_weight_error, 0.1)
        .within(0.02, 1);
    add.choice({"uv2", "", "What the second UV set holds", R"("lightmap")"}, uv2_names, settings.uv2).affects =
        Affects::chunks;
    add.choice({"splat-uv", "", "From 0 to 1, or about zero", R"("centred")", "unit, unless the budget needs centred"},
               splat_uv_names, settings.splat_uv);
}

} // namespace terrabake
