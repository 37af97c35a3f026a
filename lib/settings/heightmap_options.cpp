#include "formats/raw_layout.hpp"
#include "settings/sections.hpp"

namespace terrabake {

void add_heightmap_options(const Section& add, HeightmapSettings& map) {
    add.plain({"heightmap", "FILE",
               "An image, RAW or GIS file, a folder of GIS tiles or of Terrain3D, or tiles such as map_x{x}_y{y}.png",
               R"("heights.png")"},
              map.file)
        .key = "file";
    Option& size = add.custom(
        {"size", "X[xZ]", "Metres from the first sample to the last. One number gives square cells", "2000",
         "the file's, if it states one"},
        Form::sides, [&](Text flag, Text text) { std::tie(map.size_x_m, map.size_z_m) = sides_of<double>(flag, text); },
        [&] { return value_text(map.size_x_m) + (map.size_z_m ? "x" : "") + value_text(map.size_z_m); });
    size.length().numbers = [&] { return std::vector{map.size_x_m.value_or(1), map.size_z_m.value_or(1)}; };
    add.plain({"height", "M", "Metres from black to white", "600", "none, if the file holds metres"}, map.height_m)
        .length();
    add.plain({"height-offset", "M", "Height of the value 0"}, map.height_offset_m).within(-longest_m, longest_m);
    add.plain({"exaggerate", "F", "Multiplies the heights, before the offset", "1.5", "1"}, map.exaggerate)
        .within(1e-6, 1e6);
    add.custom(
        {"crop", "X,Z,WIDTH,DEPTH", "The part to take, in metres from the map's top left corner", "[0, 0, 50, 50]",
         "all of it"},
        Form::numbers,
        [&](Text flag, Text text) {
            map.crop_m = fixed_numbers<double, 4>(flag, text, "X,Z,WIDTH,DEPTH in metres, like 500,0,2000,2000");
        },
        [&] { return map.crop_m ? fmt::format("{}", fmt::join(*map.crop_m, ",")) : ""; });
    add.plain({"origin", "X,Z", "Where its top left corner stands in the game's world", "[-1000, -1000]",
               "0,0, or where Terrain3D has it"},
              map.origin_m)
        .within(-1e6, 1e6);
    add.custom(
        {"raw-size", "WxH", "Columns and rows of a RAW file", "[1025, 513]", "square"}, Form::sides,
        [&](Text flag, Text text) {
            const auto [columns, rows] = sides_of<int>(flag, text);
            map.raw_size = {columns, rows.value_or(columns)};
        },
        [&] { return map.raw_size ? fmt::format("{}", fmt::join(*map.raw_size, "x")) : ""; });
    add.choice({"raw-type", "", "Of a RAW file's samples", R"("u16")", "worked out"}, raw_type_names, map.raw_type);
    add.choice({"byte-order", "", "Of a RAW file", R"("little")", "worked out"}, byte_order_names, map.byte_order);
    add.plain({"raw-header", "BYTES", "To skip at the start of a RAW file", "0", "0"}, map.raw_header_bytes)
        .within(0, 1e9);
    add.plain({"raw-channels", "N", "Interleaved in a RAW file", "1", "1"}, map.raw_channels).within(1, 4);
    add.choice({"channel", "", "The one that holds the heights of a colour image", R"("r")"}, channel_names,
               map.channel);
    add.choice({"encoding", "", "Of the heights in an image's colours", R"("terrarium")"}, encoding_names,
               map.encoding);
    add.choice({"tile-edges", "", "Whether tiles repeat their neighbours' edges", R"("shared")", "worked out"},
               tile_edges_names, map.tile_edges);
    add.plain({"flip-tiles", "", "The tiles' rows are numbered from the bottom"}, map.flip_tiles);
    add.plain({"flip-rows", "", "Put the file's last row at z = 0"}, map.flip_rows);
    add.choice({"voids", "", "What becomes of samples without data", R"("fill")", "error"}, voids_names, map.voids);
    add.plain({"smooth", "", "Turn the stairs of a map with few levels into slopes"}, map.smooth);
    add.plain({"surround", "M", "Add this much coarse land beyond the rim, with no collision", "2000", "none"},
              map.surround_m)
        .within(1, 1e6);
}

} // namespace terrabake
