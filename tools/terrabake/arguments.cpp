#include "arguments.hpp"

#include "io/names.hpp"
#include "look_arguments.hpp"

namespace terrabake::cli {
namespace {

constexpr const char* heightmap_help = "A PNG, RAW, HGT, TIFF or EXR file, or tiles such as map_x{x}_y{y}.png";

/// "A" or "AxB".
template <typename Number>
std::pair<Number, std::optional<Number>> sides_of(const std::string& flag, std::string_view text) {
    const std::size_t cross = text.find_first_of("xX");
    return {number_of<Number>(flag, text.substr(0, cross)),
            cross == std::string_view::npos ? std::nullopt
                                            : std::optional(number_of<Number>(flag, text.substr(cross + 1)))};
}

void add_heightmap_options(const Section& add, HeightmapSettings& map) {
    add.text("--size", "X[xZ]", "Metres from the first sample to the last, unless the file states it",
             [&](const std::string& text) { std::tie(map.size_x_m, map.size_z_m) = sides_of<double>("--size", text); });
    add.number<double>("--height", "M", map.height_m, "Metres from black to white, unless the file holds metres");
    add.number<double>("--height-offset", "M", map.height_offset_m, "Height of the value 0 (0)");
    add.text("--raw-size", "WxH", "Columns and rows of a RAW file (square)", [&](const std::string& text) {
        const auto [columns, rows] = sides_of<int>("--raw-size", text);
        map.raw_size = {columns, rows.value_or(columns)};
    });
    add.choice<RawType>("--raw-type", raw_type_names, map.raw_type, "Of a RAW file's samples (worked out)");
    add.choice<ByteOrder>("--byte-order", byte_order_names, map.byte_order, "Of a RAW file (worked out)");
    add.number<std::int64_t>("--raw-header", "BYTES", map.raw_header_bytes, "To skip at the start of a RAW file (0)");
    add.choice<Channel>("--channel", channel_names, map.channel, "The one that holds the heights of a colour image");
    add.choice<Encoding>("--encoding", encoding_names, map.encoding, "Of the heights in a web map's tiles");
    add.choice<TileEdges>("--tile-edges", tile_edges_names, map.tile_edges,
                          "Whether tiles repeat their neighbours' edges (worked out)");
    add.toggle("--flip-tiles", map.flip_tiles, "The tiles' rows are numbered from the bottom");
    add.toggle("--flip-rows", map.flip_rows, "Put the file's last row at z = 0");
    add.choice<Voids>("--voids", voids_names, map.voids, "What becomes of samples without data (error)");
    add.toggle("--smooth", map.smooth, "Turn the stairs of a map with few levels into slopes");
}

void add_mesh_options(const Section& add, BuildSettings& settings) {
    add.number<double>("--chunk-size", "M", settings.chunk_size_m, "Side of a chunk (100)");
    add.number<double>("--max-error", "M", settings.max_error_m, "Furthest that a sample may be from the mesh (0.1)");
    add.choice<Effort>("--effort", effort_names, settings.effort, "More time for fewer triangles (default)");
    add.number<int>("--max-triangles", "N", settings.max_triangles, "Cap on each chunk, even if it misses the bound");
    add.path("--detail-mask", "FILE", settings.detail_mask, "Image whose white parts get a tighter bound");
    add.number<double>("--mask-error", "M", settings.mask_error_m, "The bound under white (a quarter of --max-error)");
    add.path("--holes", "MASK", settings.holes, "Image whose white parts are cut out");
    add.number<int>("--lods", "N", settings.lods, "Levels of detail (1)");
    add.number<double>("--lod-factor", "F", settings.lod_factor, "Each level's bound over the one before (2)");
}

void add_budget_options(const Section& add, Budgets& budgets) {
    add.choice<Target>("--target", target_names, budgets.target, "What the budgets must hold on (half)");
    add.number<double>("--max-position-error", "M", budgets.max_position_error_m, "Furthest that a vertex may move");
    add.number<double>("--max-seam-gap", "M", budgets.max_seam_gap_m, "Widest gap between chunks");
    add.number<double>("--max-texel-error", "T", budgets.max_texel_error,
                       "Texels that the splat map or a layer may be off");
}

void add_check_options(CLI::App& check, CheckSettings& settings) {
    const Section budgets{check, "Budgets"};
    budgets.path("INPUT", "", settings.input, "An output folder, or any .glb or .gltf file")->required();
    add_budget_options(budgets, settings.budgets);
    budgets.number<double>("--max-error", "M", settings.max_error_m, "Furthest from the heightmap, after conversion");
    budgets.number<int>("--max-triangles", "N", settings.max_triangles, "Most in a chunk");

    const Section heightmap{check, "Heightmap (a folder's manifest gives all but the file)"};
    heightmap.path("--heightmap", "FILE", settings.heightmap.file, "To measure the mesh against");
    add_heightmap_options(heightmap, settings.heightmap);

    const Section textures{check, "Textures"};
    textures.number<int>("--splat-texels", "N", settings.splat_texels, "Side of the texture on the first UV set");
    textures.number<int>("--layer-texels", "N", settings.layer_texels, "Side of the layers");
    textures.number<double>("--layer-scale", "F", settings.layer_scale,
                            "What the shader multiplies the layers' UV by (1)");

    const Section output{check, "Output"};
    output.path("--json", "FILE", settings.json_file, "Write the result as JSON");
    output.path("--junit", "FILE", settings.junit_file, "Write the result as JUnit XML");
    output.number<int>("--threads", "N", settings.threads, "Threads to use (all cores)");
}

void add_output_options(const Section& add, BuildSettings& settings) {
    add.path("-o,--output", "DIR", settings.output_dir, "Folder to write")->required();
    add.toggle("--split", settings.split, "Write a file for each chunk and level");
    add.toggle("--compress", settings.compress, "Use meshopt compression, which Godot cannot read");
    add.number<int>("--threads", "N", settings.threads, "Threads to use (all cores)");
}

} // namespace

Command parse_arguments(int argc, const char* const* argv) {
    CLI::App app("Turns a heightmap into game-ready terrain for phones and the web.", "terrabake");
    app.set_version_flag("--version", "terrabake " TERRABAKE_VERSION);
    app.require_subcommand(0, 1);

    BuildSettings settings;
    CLI::App& build = *app.add_subcommand("build", "Bake a heightmap into glTF chunks, textures and a shader");
    Section{build, "Heightmap"}.path("HEIGHTMAP", "", settings.heightmap.file, heightmap_help)->required();
    add_heightmap_options({build, "Heightmap"}, settings.heightmap);
    add_mesh_options({build, "Mesh"}, settings);
    add_look_options(build, settings);
    add_budget_options({build, "Budgets"}, settings.budgets);
    add_output_options({build, "Output"}, settings);

    CheckSettings checking;
    CLI::App& check = *app.add_subcommand("check", "Predict what a device gets, and hold that against budgets");
    add_check_options(check, checking);

    InfoCommand asking;
    CLI::App& info = *app.add_subcommand("info", "Say how a heightmap is read, and what looks wrong");
    const Section about{info, "Options"};
    about.path("HEIGHTMAP", "", asking.heightmap.file, heightmap_help)->required();
    add_heightmap_options(about, asking.heightmap);
    about.number<double>("--max-error", "M", asking.max_error_m, "The bound to hold the height step against (0.1)");
    about.toggle("--json", asking.json, "Print JSON");

    PackCommand packing;
    std::vector<std::string> images;
    CLI::App& pack = *app.add_subcommand("pack", "Pack up to three gray images into an RGB PNG, or four into RGBA");
    pack.add_option("IMAGES", images, "For R, G, B and A")->type_name("")->required();
    Section{pack, "Options"}.path("-o,--output", "FILE", packing.output_png, "PNG to write")->required();

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Answered{};
    } catch (const CLI::ParseError& error) {
        bad_input("{}; see terrabake {}--help", error.what(),
                  app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ");
    }
    if (build.parsed()) {
        settings.material.layers = parsed_layers(build);
        return settings;
    }
    if (info.parsed()) {
        return asking;
    }
    if (check.parsed()) {
        return checking;
    }
    if (!pack.parsed()) {
        bad_input("give a command, build, check, info or pack; see terrabake --help");
    }
    packing.images.assign(images.begin(), images.end());
    return packing;
}

} // namespace terrabake::cli
