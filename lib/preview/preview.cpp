#include "preview/preview.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "check/check.hpp"
#include "check/results.hpp"
#include "engine/godot/unread.hpp"
#include "manifest/layout.hpp"
#include "output/folder.hpp"
#include "preview/figures.hpp"
#include "preview/maps.hpp"
#include "preview/models.hpp"
#include "preview/page.hpp"
#include "preview/publish.hpp"
#include "preview/tiles.hpp"
#include "settings/validate.hpp"

#include <set>

namespace terrabake {
namespace {

namespace fs = std::filesystem;

constexpr int map_side = 1000;

/// A page takes a third more, as text.
constexpr double most_tile_bytes = 45e6;

struct Lod {
    std::vector<Part> parts;
    double bound_m = 0;
    Plan errors_m;
};

Lod read_lod(const Examination& found, const OutputFiles& files, const Frame& frame, std::size_t index) {
    const LodSurvey& survey = found.survey.lods[index];
    Lod lod{{}, found.manifest->levels[index].bound_m, {}};
    std::map<std::string, double> by_chunk_m;
    for (const Inspection& chunk : *survey.chunks) {
        by_chunk_m[chunk.chunk] = peak_on(chunk, found.target, height_error).value;
    }
    std::vector<double> errors_m;
    for (const std::string& file : files_of(survey)) {
        for (Part& part : read_meshes(files, file, found.manifest->tiles.empty() ? Shading::read : Shading::skip)) {
            if (survey.listed.contains(part.chunk)) {
                errors_m.push_back(by_chunk_m[part.chunk]);
                lod.parts.push_back(std::move(part));
            }
        }
    }
    lod.errors_m = found.heights ? draw_sample_errors(frame, lod.parts, *found.heights, found.target)
                                 : draw_part_values(frame, lod.parts, errors_m);
    return lod;
}

/// The hillshade, the error and the density.
std::array<Bytes, 3> encode_maps(const Examination& found, const Frame& frame, const Lod& finest) {
    std::vector<Box> chunks_m;
    for (const Inspection& chunk : *found.survey.lods.front().chunks) {
        chunks_m.push_back(chunk.bounds_m);
    }
    const Facets facets = draw_facets(frame, finest.parts);
    const std::array maps{
        hillshade_map(frame, facets, chunks_m),
        error_map(frame, finest.errors_m, finest.bound_m, found.heights.has_value(), found.target, chunks_m),
        density_map(frame, facets, chunks_m)};
    std::array<Bytes, 3> pngs;
    parallel_for(maps.size(), [&](int i) { pngs[i] = encode_png(maps[i]); });
    return pngs;
}

Json add_meshes(Assets& assets, std::span<const Part> parts) {
    Json meshes = Json::object();
    for (const Part& part : parts) {
        meshes[part.chunk] = add_part(assets, part);
    }
    return meshes;
}

/// Those that the page has links to, the failures first.
std::vector<std::string> linked_chunks(const Examination& found) {
    std::vector<std::string> names;
    std::set<std::string> figures;
    for (const Failure& failure : found.report.failures) {
        if (figures.insert(failure.figure).second) {
            names.push_back(failure.chunk);
        }
    }
    for (const Target target : {found.target, Target::half}) {
        for (const Json& place : worst_places(found, target)) {
            names.push_back(place.at("chunk"));
        }
    }
    return names;
}

/// Returns their grounds, with the skirts. Adds their sheets to `landscape`, and names them in `tiles`.
Json add_tiles(Assets& assets, const OutputFiles& files, const Manifest& manifest, Json& tiles, Json& landscape) {
    Json meshes = Json::object();
    for (const Manifest::Tile& tile : manifest.tiles) {
        if (!tiles.contains(tile.name)) {
            continue;
        }
        try {
            for (const Part& part : read_meshes(files, tile.file, Shading::read, Skirts::keep)) {
                (part.node == 0 ? meshes : landscape)[part.chunk] = add_part(assets, part);
                if (part.node > 0 && part.node <= std::ssize(tile.sheets)) {
                    const auto& [material, triangles, vertices, box] = tile.sheets[part.node - 1];
                    tiles[tile.name]["sheets"].push_back({{"name", part.chunk},
                                                          {"material", material},
                                                          {"bounds_m", {{"min", box.min}, {"max", box.max}}}});
                }
            }
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the check has found it stale, which the page says
        }
    }
    return meshes;
}

/// Without its long lists that the page has no use for.
Json page_manifest(Manifest manifest) {
    manifest.tiles.clear();
    manifest.files.clear();
    manifest.paths.clear();
    manifest.quadtree.resize(std::min<std::size_t>(manifest.quadtree.size(), 1));
    for (Manifest::Chunk& chunk : manifest.chunks) {
        for (Manifest::Mesh& lod : chunk.levels) {
            lod.errors_m.fill(NAN);
        }
    }
    return manifest_json(manifest);
}

/// The shaders, textures and instances, each by its name in the folder. `tiles` are those that the page carries.
Json add_files(Assets& assets, const OutputFiles& files, const Manifest& manifest, const Json& tiles,
               const PageModels& models) {
    std::set<std::string> names;
    for (const Manifest::Material& material : manifest.materials) {
        for (const char* stage : {"vert", "frag"}) {
            names.insert(fmt::format("shaders/gles/{}_es3.{}", material.name, stage));
        }
        for (const Manifest::Texture& texture : material.textures) {
            if (texture.uniform) {
                names.insert(texture.file);
            }
        }
    }
    for (const Json& tile : tiles) {
        for (const Json& page : tile.at("maps")) {
            names.insert(page.get<std::string>());
        }
    }
    Json ids;
    for (const Manifest::Chunk& chunk : manifest.chunks) {
        if (!chunk.grass || !(tiles.empty() || tiles.contains(chunk.name))) {
            continue;
        }
        if (const std::string& file = chunk.grass->file; manifest.grass->runtime) {
            // Without its header, since the page knows its shape from its length.
            ids[file] = add_asset(assets, bytes_of(read_output_map(files, file).values));
        } else {
            names.insert(file);
        }
    }
    for (const auto& [name, bytes] : models.files) {
        ids[name] = add_asset(assets, bytes_of(bytes));
        names.erase(name);
    }
    for (const std::string& name : names) {
        ids[name] = add_asset(assets, bytes_of(read_output(files, name)));
    }
    return ids;
}

/// The tuft, and the sheets that are in no tile.
Json add_landscape(Assets& assets, const OutputFiles& files, const Examination& found) {
    Json meshes =
        !found.manifest->grass ? Json::object() : add_meshes(assets, read_meshes(files, tuft_file, Shading::read));
    std::set<std::string> read;
    for (const Manifest::Sheet& sheet : loose_sheets(*found.manifest)) {
        if (read.insert(sheet.file).second) {
            meshes.update(add_meshes(assets, read_meshes(files, sheet.file, Shading::read)));
        }
    }
    return meshes;
}

/// `paths` are those of the page and then of the maps. Godot would export the maps, unless it is told to skip them.
void publish_with_maps(const fs::path& output, std::span<const fs::path> paths, const std::vector<ByteView>& page,
                       std::span<const Bytes> maps, const Manifest& manifest) {
    const std::optional<std::string> skip = godot_skip_settings(manifest);
    std::vector<PreviewFile> written{{paths[0], page}};
    for (std::size_t i = 0; i < maps.size(); ++i) {
        written.push_back({paths[i + 1], {bytes_of(maps[i])}});
        if (const fs::path settings = fs::path(paths[i + 1]) += ".import"; skip && !is_present(settings)) {
            written.push_back({settings, {bytes_of(*skip)}});
        }
    }
    publish_preview(output, written);
}

/// The request names the folder to show, which is `output` or its kept draft.
std::vector<fs::path> write_preview(const CheckRequest& request, const fs::path& output) {
    const fs::path& folder = request.settings.input;
    std::vector paths{output / "preview.html", output / "preview-hillshade.png", output / "preview-error.png",
                      output / "preview-density.png"};
    std::ranges::for_each(paths, refuse_foreign);
    Examination found = examine(request);
    if (folder != output) {
        found.report.warnings.emplace_back(
            "this is the last build, which was over budget and has not replaced the output");
        fs::create_directories(output);
    }
    const Frame frame = make_frame(found.manifest->settings.size_m, map_side);

    Manifest manifest = *found.manifest;
    const OutputFiles files = open_output(folder, manifest);
    const std::vector<bool> carried = manifest.tiles.empty()
                                          ? std::vector<bool>()
                                          : carried_tiles(found, folder, linked_chunks(found), most_tile_bytes);
    Json tiles = tiles_json(manifest, carried);

    Assets assets;
    Json landscape = add_landscape(assets, files, found);
    std::array<Bytes, 3> maps;
    Json meshes = Json::array();
    Json errors = Json::array();
    for (std::size_t index = 0; index < manifest.levels.size(); ++index) {
        const Lod lod = read_lod(found, files, frame, index);
        if (index == 0) {
            maps = encode_maps(found, frame, lod);
        }
        errors.push_back(add_asset(assets, bytes_of(encode_png(error_picture(lod.errors_m, lod.bound_m)))));
        meshes.push_back(tiles.empty() ? add_meshes(assets, lod.parts)
                                       : add_tiles(assets, files, manifest, tiles, landscape));
    }
    const PageModels models = add_models(assets, files, manifest);
    const std::string start = page_start({{"name", fs::canonical(output).filename().string()},
                                          {"manifest", page_manifest(manifest)},
                                          {"tiles", tiles},
                                          {"check", Json::parse(check_json(found.report))},
                                          {"figures", chunk_figures(found)},
                                          {"worst", worst_places(found, found.target)},
                                          {"worst_in_half", worst_places(found, Target::half)},
                                          {"warnings", all_warnings(found, folder)},
                                          {"meshes", meshes},
                                          {"errors", errors},
                                          {"files", add_files(assets, files, manifest, tiles, models)},
                                          {"landscape", landscape},
                                          {"models", models.parts},
                                          {"errors_by_sample", found.heights.has_value()},
                                          {"heat_colours", heat_colours}});
    std::vector parts{bytes_of(start)};
    std::ranges::transform(assets, std::back_inserter(parts), bytes_of<std::string>);
    const std::string seal = page_seal(parts);
    parts.insert(parts.begin(), bytes_of(seal));
    publish_with_maps(output, paths, parts, maps, manifest);
    return paths;
}

} // namespace

std::vector<fs::path> preview(CheckRequest request) {
    CheckSettings& settings = request.settings;
    const fs::path output = std::exchange(settings.input, kept_draft(settings.input).value_or(settings.input));
    validate_threads(settings.threads);
    if (std::error_code ignored; !fs::is_directory(settings.input, ignored)) {
        bad_input("{} is no folder; name one that terrabake built, or build the project first",
                  settings.input.string());
    }
    std::vector<fs::path> files;
    with_threads(settings.threads, [&] { files = write_preview(request, output); });
    return files;
}

} // namespace terrabake
