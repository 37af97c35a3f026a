#include "frames/subject.hpp"

#include "frames/places.hpp"
#include "frames/shipped.hpp"
#include "manifest/files.hpp"
#include "manifest/layout.hpp"
#include "settings/features.hpp"
#include "terrabake/error.hpp"

#include <fstream>
#include <set>

namespace terrabake {
namespace {

namespace fs = std::filesystem;

/// What a script asks of an archive first, to get its index.
constexpr double archive_start_bytes = 8192;

struct Output {
    const OutputFiles& files;
    const Manifest& manifest;
    std::set<std::string> first_files{}; ///< those that one engine loads at the start
};

double mesh_bytes(double vertices, double triangles, int vertex_bytes) {
    return vertices * vertex_bytes + triangles * 3 * (vertices <= 65535 ? 2 : 4);
}

int vertex_bytes(const Manifest& manifest, Engine engine, bool is_ground) {
    const Manifest::Material& ground = manifest.materials[0];
    const bool has_colours = !is_ground || is_painted(ground);
    const bool float_colours =
        !traits_of(engine).frames.has_byte_colours && any_engine(ground.engines, &EngineTraits::needs_float_colours);
    const bool byte_normals = (manifest.settings.compress || manifest.settings.archive) && !manifest.tiles.empty() &&
                              traits_of(engine).frames.keeps_byte_normals;
    return 12 + (byte_normals ? 4 : traits_of(engine).frames.normal_bytes) + 8 +
           (is_ground && manifest.settings.uv2 != Uv2::none ? 8 : 0) + (has_colours ? (float_colours ? 16 : 4) : 0);
}

/// By the colour type in its header.
int png_texel_bytes(const fs::path& path) {
    std::array<char, 26> header{};
    const bool read = std::ifstream(path, std::ios::binary).read(header.data(), header.size()).good();
    return read && header[25] == 0 ? 1 : read && header[25] == 4 ? 2 : 4;
}

FrameTexture frame_texture(const Output& output, Engine engine, const Manifest::Texture& texture) {
    const bool reads_astc = texture.astc_file && traits_of(engine).reads_astc;
    return {texture.size, traits_of(engine).frames.keeps_grey ? png_texel_bytes(output.files.folder / texture.file) : 4,
            texture.compressed.value_or(false),
            stored_bytes(output.files, reads_astc ? *texture.astc_file : texture.file)};
}

/// The ground's, unless the material has a part of its own.
int part_of(const FrameScene& scene, const std::string& material) {
    for (int index = 0; index < std::ssize(scene.scatter); ++index) {
        if (material.starts_with(scatter_stem(index) + '_')) {
            return scene.scatter[index].part;
        }
    }
    const auto part = std::ranges::find_if(
        scene.parts, [&](const ScenePart& one) { return one.name == material && one.kind != PartKind::model; });
    return part != scene.parts.end() ? static_cast<int>(part - scene.parts.begin()) : 0;
}

void add_textures(FrameScene& scene, const Output& output) {
    std::set<std::string> seen;
    for (const Manifest::Material& material : output.manifest.materials) {
        for (const Manifest::Texture& texture : material.textures) {
            if (texture.uniform && seen.insert(texture.file).second) {
                scene.textures.push_back(frame_texture(output, scene.engine, texture));
                scene.textures.back().part = part_of(scene, material.name);
            }
        }
    }
}

void add_chunks(FrameScene& scene, Output& output) {
    const int bytes = vertex_bytes(output.manifest, scene.engine, true);
    for (const Manifest::Chunk& chunk : output.manifest.chunks) {
        FrameMesh mesh{chunk.bounds_m, {}};
        for (const Manifest::Mesh& lod : chunk.levels) {
            mesh.lods.push_back({lod.switch_distance_m, 1.0 * lod.triangles});
            scene.parts[0].gpu_bytes += mesh_bytes(lod.vertices, lod.triangles, bytes);
            output.first_files.insert(lod.file);
        }
        if (!mesh.lods.empty()) {
            scene.meshes.push_back(std::move(mesh));
        }
    }
}

/// The pages of a map all have the channels of the root's, which is the material's own texture. Those of layer sets
/// have its size too.
FrameTexture frame_page(const Output& output, const FrameScene& scene, const Manifest::Tile& tile,
                        const std::string& uniform, std::map<std::string, FrameTexture>& roots) {
    for (const Manifest::Material& material : output.manifest.materials) {
        const auto root = std::ranges::find(material.textures, std::optional(uniform), &Manifest::Texture::uniform);
        if (root != material.textures.end() && !roots.contains(uniform)) {
            roots[uniform] = frame_texture(output, scene.engine, *root);
        }
    }
    const std::vector<Manifest::Texture>& textures = output.manifest.materials[0].textures;
    return {.size = !textures.empty() && textures[0].slices ? roots[uniform].size
                                                            : tile.map_pixels.value_or(std::array{0, 0}),
            .texel_bytes = roots[uniform].texel_bytes,
            .fetched_bytes = stored_bytes(output.files, tile.maps.at(uniform)),
            .with_tiles = true};
}

/// With its subtree of the tileset, if that has a file. The first tile of an archive also fetches the index.
double tile_fetched_bytes(const Output& output, const Manifest::Tile& tile, std::set<int>& opened_archives) {
    const std::string subtree = subtree_file(tile.name);
    const bool has_subtree =
        output.manifest.checksums.contains(subtree) || find_entry(output.files, subtree) != nullptr;
    const double subtree_bytes = has_subtree ? stored_bytes(output.files, subtree) : 0;
    const OutputFiles::Entry* entry = find_entry(output.files, tile.file);
    if (entry == nullptr) {
        return static_cast<double>(tile.bytes) + subtree_bytes;
    }
    return entry->range.stored_bytes + subtree_bytes +
           (opened_archives.insert(entry->archive).second ? archive_start_bytes : 0);
}

void add_tiles(FrameScene& scene, Output& output) {
    const Manifest& manifest = output.manifest;
    const int ground_bytes = vertex_bytes(manifest, scene.engine, true);
    const int morph_bytes = traits_of(scene.engine).frames.morph_bytes[is_painted(manifest.materials[0]) ? 1 : 0];
    const int sheet_bytes = vertex_bytes(manifest, scene.engine, false);
    output.first_files.insert(tileset_file);
    std::map<std::string_view, int> pages;
    std::map<std::string, FrameTexture> roots;
    std::set<int> opened_archives;
    scene.tiles.reserve(manifest.tiles.size());
    for (const Manifest::Tile& tile : manifest.tiles) {
        // The root has no parent to morph to.
        const Load load{
            mesh_bytes(tile.vertices, tile.triangles, ground_bytes + (scene.tiles.empty() ? 0 : morph_bytes)),
            tile_fetched_bytes(output, tile, opened_archives)};
        scene.tiles.push_back({tile.bounds_m, tile.geometric_error_m, 1.0 * tile.triangles, load, tile.children});
        for (const auto& [uniform, file] : tile.maps) {
            const auto [page, is_new] = pages.try_emplace(file, static_cast<int>(scene.textures.size()));
            if (is_new) {
                scene.textures.push_back(frame_page(output, scene, tile, uniform, roots));
            }
            scene.tiles.back().maps.push_back(page->second);
        }
        for (const Manifest::TileSheet& sheet : tile.sheets) {
            scene.tiles.back().sheets.push_back(
                {sheet.bounds_m, 1.0 * sheet.triangles,
                 mesh_bytes(sheet.vertices, sheet.triangles,
                            sheet_bytes + (is_road_material(sheet.material) ? morph_bytes : 0)),
                 part_of(scene, sheet.material)});
        }
    }
}

/// Those that are in no tile.
void add_sheets(FrameScene& scene, Output& output) {
    const int bytes = vertex_bytes(output.manifest, scene.engine, false);
    for (const Manifest::Sheet& sheet : loose_sheets(output.manifest)) {
        const int part = part_of(scene, sheet.material);
        scene.meshes.push_back({sheet.bounds_m, {{0, 1.0 * sheet.triangles}}, part});
        // The vertices of a polygon that has none inside it.
        scene.parts[part].gpu_bytes += mesh_bytes(sheet.triangles + 2.0, sheet.triangles, bytes);
        output.first_files.insert(sheet.file);
    }
}

double blades_in(const fs::path& tuft) try {
    return static_cast<double>(read_scene(tuft).front().indices.size()) / 3;
} catch (const Error&) {
    return 0;
}

std::vector<FrameGrass::Cell> grass_cells(const Manifest::Grass& grass, const Manifest::Chunk& chunk, bool by_cell) {
    const Manifest::Tufts& tufts = chunk.grass.value();
    if (!by_cell) {
        return {{chunk.bounds_m, 1.0 * tufts.count}};
    }
    const int side = grass.cells.value();
    const double cell_m = grass.box_m[0] / side;
    std::vector<FrameGrass::Cell> cells;
    for (int index = 0; index < side * side; ++index) {
        const auto [count, low_m, high_m] = tufts.cells[index];
        const auto [row, column] = std::div(index, side);
        const double x_m = chunk.origin_m[0] + (column - side / 2.0) * cell_m;
        const double z_m = chunk.origin_m[2] + (row - side / 2.0) * cell_m;
        if (count > 0) {
            cells.push_back({{{x_m, low_m, z_m}, {x_m + cell_m, high_m, z_m + cell_m}}, count});
        }
    }
    return cells;
}

void add_grass(FrameScene& scene, Output& output) {
    const Manifest& manifest = output.manifest;
    const Manifest::Grass& grass = manifest.grass.value();
    scene.grass = {{},
                   blades_in(output.files.folder / grass.mesh),
                   1.0 * traits_of(scene.engine).frames.tuft_bytes,
                   4 * grass.tallest_m,
                   grass.thinning_m,
                   grass.fading_m,
                   grass.far_m};
    scene.grass.fetched_within = traits_of(scene.engine).frames.grass_fetched_within;
    scene.grass.part = part_of(scene, "grass");
    output.first_files.insert(grass.mesh);
    const bool is_streamed = !manifest.tiles.empty();
    const bool by_cell = grass.cells && (grass.runtime || traits_of(scene.engine).frames.has_grass_cells);
    scene.grass.overhang_m = distance_m(grass.box_m, {});
    std::map<std::string_view, int> chunk_tiles;
    for (int index = 0; grass.runtime && index < std::ssize(manifest.tiles); ++index) {
        chunk_tiles[manifest.tiles[index].name] = index;
    }
    for (const Manifest::Chunk& chunk : manifest.chunks) {
        if (!chunk.grass) {
            continue;
        }
        const auto tile = chunk_tiles.find(chunk.name);
        scene.grass.patches.push_back({chunk.bounds_m, is_streamed ? stored_bytes(output.files, chunk.grass->file) : 0,
                                       [&grass, &chunk, by_cell] { return grass_cells(grass, chunk, by_cell); },
                                       tile != chunk_tiles.end() ? tile->second : -1});
        if (!is_streamed) {
            output.first_files.insert(chunk.grass->file);
        }
    }
}

void add_models(FrameScene& scene, Output& output) {
    for (int index = 0; const Manifest::Scatter& entry : output.manifest.scatter) {
        output.first_files.insert(entry.model);
        scene.scatter.push_back(frame_scatter(output.files, entry, index++));
        scene.scatter.back().part = static_cast<int>(scene.parts.size());
        scene.parts.push_back({entry.name, PartKind::model, static_cast<double>(entry.gpu_bytes)});
    }
}

FrameScene scene_in(Engine engine, const OutputFiles& files, const Manifest& manifest) {
    Output output{files, manifest};
    FrameScene scene{engine};
    for (const Manifest::Material& material : manifest.materials) {
        if (material.name == "grass" || is_road_material(material.name) ||
            std::ranges::count(manifest.scenery, material.name, &Manifest::Sheet::material) > 0 ||
            std::ranges::count(manifest.liquids, material.name, &Manifest::Sheet::material) > 0) {
            scene.parts.push_back({material.name, material.name == "grass" ? PartKind::grass : PartKind::liquid});
        }
    }
    // GLES keeps the bundle's own sun.
    if (is_engine_lit(manifest.materials[0].lighting) && traits_of(engine).has_scripts) {
        scene.ground_casts_shadow = !has_horizon(manifest.materials[0]);
        scene.towards_sun = sun_direction(manifest.settings.sun_degrees);
    }
    add_models(scene, output);
    add_textures(scene, output);
    manifest.tiles.empty() ? add_chunks(scene, output) : add_tiles(scene, output);
    add_sheets(scene, output);
    if (manifest.grass) {
        add_grass(scene, output);
    }
    scene.shipped_bytes = shipped_bytes(engine, files.folder, manifest);
    if (traits_of(engine).fetches_files) {
        scene.first_bytes = 0;
        for (const std::string& file : output.first_files) {
            *scene.first_bytes += stored_bytes(output.files, file);
        }
    }
    return scene;
}

} // namespace

FrameSubject subject_of_output(const fs::path& folder, const Manifest& manifest) {
    const OutputFiles files = open_output(folder, manifest);
    FrameSubject subject{{}, places_of(folder, manifest), manifest.tiles.empty()};
    subject.origin_m = world_origin_m(manifest);
    const Manifest::Material& costliest =
        *std::ranges::max_element(manifest.materials, {}, &Manifest::Material::texture_fetches);
    subject.most_fetches = {costliest.name, costliest.texture_fetches};
    const std::vector<Engine>& listed = manifest.materials[0].engines;
    for (const Engine engine : listed.empty() ? std::set{Engine::gles} : std::set(listed.begin(), listed.end())) {
        subject.scenes.push_back(scene_in(engine, files, manifest));
    }
    return subject;
}

void count_manifest(FrameSubject& subject, double bytes) {
    if (!subject.reads_manifest) {
        return;
    }
    for (FrameScene& scene : subject.scenes) {
        scene.shipped_bytes += traits_of(scene.engine).exports_resources ? 0 : bytes;
        if (scene.first_bytes) {
            *scene.first_bytes += bytes;
        }
    }
}

} // namespace terrabake
