#include "bake/grass.hpp"

#include "base/fail.hpp"
#include "base/zipped_map.hpp"
#include "engine/godot/resource.hpp"
#include "manifest/layout.hpp"
#include "material/rules.hpp"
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

/// Whether a file of the whole terrain needs each chunk's baked tufts.
bool gathers_tufts(const BuildSettings& settings) {
    return !is_runtime(settings.landscape.grass) && (!settings.split || settings.landscape.grass.gltf);
}

void refuse_too_many_tufts(const BuildPlan& plan, const GrassField& field) {
    const GrassSettings& grass = field.grass;
    const Heightfield& terrain = terrain_of(plan);
    const double most = grass.gltf ? most_gltf_tufts : most_tufts;
    if (is_runtime(grass) || *grass.density * terrain.size_x_m * terrain.size_z_m <= most) {
        return;
    }
    const TerrainMaps maps = terrain_maps(plan, plan.inputs.sources);
    if (const double tufts = expected_tufts(field, terrain, habitat_reader(plan, plan.inputs.sources, maps));
        tufts > most) {
        bad_input(
            "--grass-density {} would make about {:.0f} million tufts ({:.1f} GB), and the limit is {:.0f} million{}; "
            "give {:.2g} or less, narrow the --grass-rule, or give --grass-placement runtime",
            *grass.density, tufts / 1e6, tufts * sizeof(Tuft) / 1e9, most / 1e6, grass.gltf ? " with --grass-gltf" : "",
            0.9 * *grass.density * most / tufts);
    }
}

ChunkGrass bake_cover(const BuildPlan& plan, ChunkId id, const GrassChunk& chunk) {
    const ChunkCover cover =
        cover_of(plan.grass.value(), chunk, cells_a_side(plan.settings), has_light_in_maps(plan.settings.shading));
    double tufts = 0;
    for (const GrassCell& cell : cover.cells) {
        tufts += cell.tufts;
    }
    if (tufts == 0) {
        return {};
    }
    Bytes file = zip_map(cover.map);
    const std::uint32_t crc = crc_of(bytes_of(file));
    return {Manifest::Tufts{cover_file(id), 0, static_cast<std::uint32_t>(tufts), crc, listed_cells(cover.cells)},
            std::move(file)};
}

void write_all_tufts(Bake& bake) {
    Blobs& blobs = bake.draft.blobs;
    const std::string file = grass_file(false, {});
    std::uint64_t offset = grass_header.size();
    for (const auto& [index, digest] : bake.gathered.tufts) {
        const std::uint64_t size = blob_size(blobs, digest);
        check_glb_size(file, offset + size);
        if (std::optional<Manifest::Tufts>& entry = bake.manifest.chunks[index].grass) {
            entry->offset = static_cast<std::uint32_t>(offset);
            note_blob(bake.draft, digest, file, {std::exchange(offset, offset + size), size});
        }
    }
    put_file(bake.draft, file, [&](const Sink& sink) {
        sink(bytes_of(grass_header));
        for (const auto& [index, digest] : bake.gathered.tufts) {
            sink(bytes_of(blob_of(blobs, digest)));
        }
    });
}

void write_instanced_tufts(Bake& bake, const ChunkMesh& tuft) {
    const GrassField& field = bake.plan.grass.value();
    std::vector<EncodedChunk> instanced;
    for (const auto& [index, digest] : bake.gathered.tufts) {
        if (const Manifest::Chunk& chunk = bake.manifest.chunks[index]; chunk.grass) {
            const Bytes bytes = blob_of(bake.draft.blobs, digest);
            std::vector<Tuft> tufts(chunk.grass->count);
            std::memcpy(static_cast<void*>(tufts.data()), bytes.data(), bytes.size());
            instanced.push_back(
                instanced_chunk(tuft, grass_name(chunk.id), chunk.origin_m, tufts, field.box_m, field.grass));
            if (bake.plan.settings.split && !bake.plan.settings.archive) {
                note_blob(bake.draft, digest, chunk.grass->file, {grass_header.size(), bytes.size()});
            }
        }
    }
    put_glb(bake.draft, instanced_grass_file, instanced, {.plain = {0.13, 0.3, 0.04}, .two_sided = true});
}

} // namespace

std::optional<GrassField> plan_grass(const BuildPlan& plan) {
    const BuildSettings& settings = plan.settings;
    const GrassSettings& grass = settings.landscape.grass;
    if (!grass.density) {
        return std::nullopt;
    }
    double reach_m = 1;
    for (int index = 0; index < chunk_count(plan.grid); ++index) {
        const double origin_y_m = plan.grid.origins_y_m[index];
        reach_m = std::max(
            {reach_m, plan.grid.ranges_m[index].high - origin_y_m, origin_y_m - plan.grid.ranges_m[index].low});
    }
    const double side_m = settings.chunk_size_m;
    GrassField field{grass,
                     with_fades(grass.rule.value(), plan.inputs.material.heights_m),
                     tufts_hold_slope(settings.shading) ? std::nullopt
                                                        : std::optional(sun_direction(settings.shading.sun_degrees)),
                     grass_box_m(side_m, reach_m + max_error_m(settings)),
                     {}};
    refuse_too_many_tufts(plan, field);
    field.places = even_places(is_runtime(grass) ? 0 : std::lround(*grass.density * side_m * side_m));
    return field;
}

ChunkGrass bake_grass(const BuildPlan& plan, ChunkId id, const GrassChunk& chunk) {
    const GrassField& field = plan.grass.value();
    if (is_runtime(field.grass)) {
        return bake_cover(plan, id, chunk);
    }
    const std::vector<Tuft> tufts = scatter(field, chunk);
    if (tufts.empty()) {
        return {};
    }
    return {Manifest::Tufts{grass_file(plan.settings.split, id), grass_header.size(),
                            static_cast<std::uint32_t>(tufts.size()), crc_of(bytes_of(tufts)),
                            listed_cells(cells_of(tufts, cells_a_side(plan.settings), chunk.origin_m[1], field.box_m))},
            copy_of(bytes_of(tufts))};
}

void add_grass(RegionWork& work, Manifest::Chunk& chunk, ChunkGrass grass) {
    const BuildSettings& settings = work.plan.settings;
    ArchiveFiles& files = work.baked.files;
    chunk.grass = std::move(grass.entry);
    if (is_runtime(settings.landscape.grass)) {
        if (chunk.grass) {
            files[chunk.grass->file] = std::move(grass.bytes);
        }
        return;
    }
    if (settings.split) {
        files[grass_file(true, chunk.id)] =
            gathered(content_of(std::array{bytes_of(grass_header), bytes_of(grass.bytes)}));
    }
    if (chunk.grass && !settings.archive && any_engine(settings.engines, &EngineTraits::exports_resources)) {
        files[grass_resource_file(chunk.name)] = copy_of(bytes_of(godot_resource(bytes_of(grass.bytes))));
    }
    if (gathers_tufts(settings)) {
        work.baked.record.tufts.push_back(add_blob(work, std::move(grass.bytes)));
    }
}

void finish_grass(Bake& bake) {
    const BuildPlan& plan = bake.plan;
    const GrassSettings& grass = plan.settings.landscape.grass;
    for (const Manifest::Chunk& chunk : bake.manifest.chunks) {
        bake.report.grass_instances += chunk.grass ? chunk.grass->count : 0;
    }
    if (bake.report.grass_instances == 0) {
        bad_input("--grass-density places no grass; raise it, or give a --grass-layer, --grass-rule and --grass-mask "
                  "that leave dry "
                  "ground, and see that --water-level is not over all of it");
    }
    bake.manifest.grass = {tuft_file,         bake.report.grass_instances, plan.grass.value().box_m,
                           tallest_m(grass),  thinning_m(grass),           fading_m(grass),
                           *grass.distance_m, cells_a_side(plan.settings), runtime_entry(plan.settings)};
    const std::optional<TuftShape>& own = plan.inputs.tuft_shape;
    const ChunkMesh tuft = own ? tuft_mesh(*own) : tuft_mesh(*grass.blades);
    put_glb(bake.draft, tuft_file, std::array{encode_chunk(tuft, MeshEncoding::plain)});
    if (gathers_tufts(plan.settings) && !plan.settings.split) {
        write_all_tufts(bake);
    }
    if (grass.gltf) {
        write_instanced_tufts(bake, tuft);
    }
}

} // namespace terrabake
