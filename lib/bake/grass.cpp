#include "bake/grass.hpp"

#include "bake/keys.hpp"
#include "bake/script_data.hpp"
#include "base/fail.hpp"
#include "base/zipped_map.hpp"
#include "engine/godot/resource.hpp"
#include "manifest/layout.hpp"
#include "scatter/cover.hpp"

namespace terrabake {
namespace {

// What files of 4 GiB can hold, at 12 and at 40 bytes a tuft, with room for the error of the estimate.
constexpr double most_tufts = 350e6;
constexpr double most_gltf_tufts = 100e6;

int cells_a_side(const BuildSettings& settings) {
    return grass_cells_a_side(settings.chunk_size_m, *settings.landscape.grass.distance_m);
}

std::vector<Double3> listed_cells(std::span<const GrassCell> cells) {
    std::vector<Double3> listed(cells.size());
    std::ranges::transform(cells, listed.begin(), [](const GrassCell& cell) {
        return Double3{cell.tufts, cell.heights_m.low, cell.heights_m.high};
    });
    return listed;
}

/// Baked light is not in the mesh's normals, from which a game works out any other.
bool has_light_in_maps(const ShadingSettings& shading) {
    return is_baked(shading.lighting) && !tufts_hold_slope(shading);
}

std::optional<Manifest::RuntimeGrass> runtime_entry(const BuildSettings& settings) {
    const GrassSettings& grass = settings.landscape.grass;
    if (!is_runtime(grass)) {
        return std::nullopt;
    }
    Manifest::RuntimeGrass entry{*grass.density, *grass.clump_size_m};
    if (!tufts_hold_slope(settings.shading) && !is_baked(settings.shading.lighting)) {
        entry.sun = to_float3(sun_direction(settings.shading.sun_degrees));
    }
    return entry;
}

/// Both are empty where no grass grows.
void put_cover(Bake& bake, Manifest::Chunk& chunk, const Digest& key, std::vector<Double3> cells, const Bytes& file) {
    put_record(bake.draft, key, KeptCover{cells, {cover_file(chunk.id), 0, file.size(), digest_of(bytes_of(file))}});
    if (file.empty()) {
        return;
    }
    double tufts = 0;
    for (const Double3& cell : cells) {
        tufts += cell[0];
    }
    chunk.grass = {cover_file(chunk.id), 0, static_cast<std::uint32_t>(tufts), crc_of(bytes_of(file)),
                   std::move(cells)};
    put_script_data(bake, chunk.grass->file, bytes_of(file));
}

void bake_cover(Bake& bake, const GrassField& field, Manifest::Chunk& chunk, const Digest& mesh_key,
                const Ground& ground) {
    const BuildSettings& settings = bake.plan.settings;
    const ChunkCover cover =
        cover_of(field, chunk.id, ground, cells_a_side(settings), has_light_in_maps(settings.shading));
    const bool grows = std::ranges::any_of(cover.cells, [](const GrassCell& cell) { return cell.tufts > 0; });
    put_cover(bake, chunk, cover_key(bake.plan.all_settings_key, mesh_key, field, chunk.id),
              grows ? listed_cells(cover.cells) : std::vector<Double3>(), grows ? zip_map(cover.map) : Bytes());
}

} // namespace

GrassField make_grass_field(const BuildPlan& plan, std::span<const Flood> floods) {
    const GrassSettings& grass = plan.settings.landscape.grass;
    const double tufts = is_runtime(grass) ? 0 : expected_tufts(grass, plan.inputs.field, plan.inputs.material, floods);
    if (const double most = grass.gltf ? most_gltf_tufts : most_tufts; tufts > most) {
        bad_input(
            "--grass-density {} would make about {:.0f} million tufts ({:.1f} GB), and the limit is {:.0f} million{}; "
            "give {:.2g} or less, narrow the --grass-rule, or give --grass-placement runtime",
            *grass.density, tufts / 1e6, tufts * sizeof(Tuft) / 1e9, most / 1e6, grass.gltf ? " with --grass-gltf" : "",
            0.9 * *grass.density * most / tufts);
    }
    const double side_m = plan.settings.chunk_size_m;
    const ShadingSettings& shading = plan.settings.shading;
    return {grass,
            plan.inputs.field,
            plan.grid,
            plan.inputs.material,
            floods,
            tufts_hold_slope(shading) ? std::nullopt : std::optional(sun_direction(shading.sun_degrees)),
            plan.grass_box_m,
            even_places(is_runtime(grass) ? 0 : std::lround(*grass.density * side_m * side_m))};
}

bool keep_cover(Bake& bake, const GrassField& field, int index, const Digest& mesh_key) {
    if (!is_runtime(field.grass)) {
        return false;
    }
    Manifest::Chunk& chunk = bake.manifest.chunks[index];
    const Digest key = cover_key(bake.plan.all_settings_key, mesh_key, field, chunk.id);
    std::optional<Record> record = recall(bake.draft.earlier, key);
    if (!record) {
        return false;
    }
    auto& [cells, piece] = std::get<KeptCover>(*record);
    const std::optional<Bytes> file = cells.empty() ? Bytes() : fetch(piece);
    if (file) {
        put_cover(bake, chunk, key, std::move(cells), *file);
    }
    return file.has_value();
}

std::vector<Tuft> bake_grass(Bake& bake, const GrassField& field, int index, const Digest& mesh_key,
                             const Ground& ground) {
    const BuildSettings& settings = bake.plan.settings;
    Manifest::Chunk& chunk = bake.manifest.chunks[index];
    if (is_runtime(field.grass)) {
        bake_cover(bake, field, chunk, mesh_key, ground);
        return {};
    }
    std::vector<Tuft> tufts = scatter(field, chunk.id, ground);
    const std::string file = grass_file(settings.split, chunk.id);
    if (!tufts.empty()) {
        chunk.grass = {file, grass_header.size(), static_cast<std::uint32_t>(tufts.size()), crc_of(bytes_of(tufts)),
                       listed_cells(cells_of(tufts, cells_a_side(settings), chunk.origin_m[1], field.box_m))};
    }
    if (settings.split) {
        put_file(bake.draft, file, content_of(std::array{bytes_of(grass_header), bytes_of(tufts)}));
    }
    if (!tufts.empty() && (settings.engines.contains(Engine::godot3) || settings.engines.contains(Engine::godot4))) {
        put_file(bake.draft, grass_resource_file(chunk.name), bytes_of(godot_resource(bytes_of(tufts))));
    }
    return !settings.split || field.grass.gltf ? std::move(tufts) : std::vector<Tuft>();
}

void finish_grass(Bake& bake, std::span<const std::vector<Tuft>> held) {
    const BuildPlan& plan = bake.plan;
    const GrassSettings& grass = plan.settings.landscape.grass;
    const std::optional<TuftShape>& own = plan.inputs.tuft_shape;
    const ChunkMesh tuft = own ? tuft_mesh(*own) : tuft_mesh(*grass.blades);
    const bool in_one_file = !plan.settings.split && !is_runtime(grass);
    std::vector parts{bytes_of(grass_header)};
    std::vector<EncodedChunk> instanced;
    std::uint64_t offset = grass_header.size();
    for (std::size_t index = 0; index < held.size(); ++index) {
        if (Manifest::Chunk& chunk = bake.manifest.chunks[index]; chunk.grass) {
            bake.report.grass_instances += chunk.grass->count;
            parts.push_back(bytes_of(held[index]));
            check_glb_size(chunk.grass->file, offset + parts.back().size());
            if (in_one_file) {
                chunk.grass->offset = static_cast<std::uint32_t>(std::exchange(offset, offset + parts.back().size()));
            }
            if (grass.gltf) {
                instanced.push_back(
                    instanced_chunk(tuft, grass_name(chunk.id), chunk.origin_m, held[index], plan.grass_box_m, grass));
            }
        }
    }
    if (bake.report.grass_instances == 0) {
        bad_input("--grass-density places no grass; raise it, or give a --grass-layer and --grass-rule that leave dry "
                  "ground, and see that --water-level is not over all of it");
    }
    bake.manifest.grass = {tuft_file,         bake.report.grass_instances, plan.grass_box_m,
                           tallest_m(grass),  thinning_m(grass),           fading_m(grass),
                           *grass.distance_m, cells_a_side(plan.settings), runtime_entry(plan.settings)};
    put_glb(bake.draft, tuft_file, std::array{encode_chunk(tuft, false)});
    if (in_one_file) {
        put_file(bake.draft, grass_file(false, {}), content_of(parts));
    }
    if (grass.gltf) {
        put_glb(bake.draft, instanced_grass_file, instanced, {.plain = {0.13, 0.3, 0.04}, .two_sided = true});
    }
}

} // namespace terrabake
