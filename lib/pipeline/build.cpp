#include "terrabake/terrabake.hpp"

#include "gltf/glb.hpp"
#include "io/fail.hpp"
#include "mesh/lattice.hpp"
#include "pipeline/borders.hpp"
#include "pipeline/check.hpp"
#include "pipeline/chunk.hpp"
#include "pipeline/documents.hpp"
#include "pipeline/inputs.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/output_folder.hpp"
#include "pipeline/parallel.hpp"
#include "pipeline/validate.hpp"
#include "pipeline/verdict.hpp"
#include "precision/texel_error.hpp"
#include "shader/shader.hpp"

#include <atomic>
#include <mutex>

namespace terrabake {
namespace {

struct Bake {
    const BuildSettings& settings;
    const std::vector<Border>& borders;
    const OutputFolder& output;
    std::function<void()> chunk_done;
};

UvLimit make_uv_limit(const BuildSettings& settings, const UvMapping& mapping, std::array<int, 2> layer_texels) {
    const Budgets& budgets = settings.budgets;
    if (!budgets.max_texel_error || settings.uv2 != Uv2::detail) {
        return {};
    }
    const UvReach reach =
        uv_reach(budgets.target.value_or(Target::half), *budgets.max_texel_error / std::ranges::max(layer_texels));
    // Whole shifts can do no better than 1, and a budget must not turn a chunk into millions of triangles.
    const double least = std::max(1.0, floor_power_of_two(settings.chunk_size_m / mapping.detail_size_m / 128));
    return {{std::max(reach.any, least), std::max(reach.exact, least)}, mapping.detail_size_m, mapping.detail_anchor_m};
}

Reference make_reference(const BuildSettings& settings, const Inputs& inputs, const ChunkGrid& grid) {
    const Material& material = inputs.material;
    const bool layers = !material.layers.empty();
    const std::array splat_texels = layers ? std::array{material.splat.width, material.splat.height} : nominal_texels;
    const std::array layer_texels = layers ? std::array{material.packed.width, material.packed.height} : nominal_texels;
    const UvMapping mapping = make_uv_mapping(inputs.field, grid, settings.detail_size_m,
                                              layers ? std::optional(splat_texels) : std::nullopt, material.splat_uv);
    Tolerance tolerance = make_tolerance(max_error_m(settings), inputs.detail_mask ? &*inputs.detail_mask : nullptr,
                                         mask_error_m(settings));
    tolerance.relief_m = material.heights_m.high - material.heights_m.low;
    tolerance.uv = make_uv_limit(settings, mapping, layer_texels);
    return {inputs.field, grid,         tolerance,    mapping,
            splat_texels, layer_texels, settings.uv2, settings.budgets.target.value_or(Target::half)};
}

/// With --split each chunk is written and dropped at once, so memory does not grow with the triangles.
std::vector<ChunkFigures> bake_level(const Bake& bake, const Reference& reference, int level) {
    const int chunks = chunk_count(reference.grid);
    std::vector<ChunkFigures> figures(chunks);
    std::vector<EncodedChunk> kept(bake.settings.split ? 0 : chunks);
    std::atomic<std::uint64_t> kept_bytes = 0;
    parallel_for(chunks, [&](int index) {
        const ChunkId id = chunk_at(reference.grid, index);
        if (reference.grid.all_hole[index]) {
            bake.chunk_done();
            return;
        }
        BakedChunk chunk = bake_chunk(bake.settings, reference, outline_of(reference.grid, bake.borders, id));
        figures[index] = std::move(chunk.figures);
        EncodedChunk encoded = encode_chunk(chunk.mesh, bake.settings.compress);
        if (bake.settings.split) {
            write_glb(bake.output.draft(chunk_file(id, level)), std::span(&encoded, 1));
        } else {
            check_glb_size(level_file(level), kept_bytes += encoded.bytes.size());
            kept[index] = std::move(encoded);
        }
        bake.chunk_done();
    });
    if (!bake.settings.split) {
        std::erase_if(kept, [](const EncodedChunk& chunk) { return chunk.bytes.empty(); });
        write_glb(bake.output.draft(level_file(level)), kept);
    }
    return figures;
}

std::vector<std::vector<ChunkEntry>> bake_levels(const Bake& bake, Reference reference, Report& report) {
    std::vector<std::vector<ChunkEntry>> entries(bake.settings.lods);
    for (int level = 0; level < bake.settings.lods; ++level) {
        const std::vector<ChunkFigures> figures = bake_level(bake, reference, level);
        report.levels.push_back(measure_level(reference, figures));
        enforce_bound(bake.settings, report.levels.back(), level);
        for (const ChunkFigures& chunk : figures) {
            entries[level].push_back({chunk.triangles,
                                      chunk.vertices,
                                      chunk.checksum,
                                      {chunk.storage[0].max_error_m, chunk.storage[1].max_error_m,
                                       chunk.storage[2].max_error_m, chunk.unorm16_error_m.value_or(NAN)},
                                      chunk.bounds_m});
        }
        reference.tolerance = loosened(reference.tolerance, bake.settings.lod_factor);
    }
    return entries;
}

void write_material(const Material& material, const Reference& reference, const OutputFolder& output) {
    const ShaderPair shader = gles_shader(material, reference.mapping, reference.uv2);
    write_file(output.draft(gles_vertex_file), bytes_of(shader.vertex));
    write_file(output.draft(gles_fragment_file), bytes_of(shader.fragment));
    if (!material.layers.empty()) {
        write_file(output.draft(layers_file), bytes_of(encode_png(material.packed)));
        write_file(output.draft(splat_file), bytes_of(encode_png(material.splat)));
    }
}

Report run(const BuildSettings& settings, const Progress& progress) {
    const Inputs inputs = read_inputs(settings);
    const ChunkGrid grid = make_grid(inputs.field, settings.chunk_size_m);
    const Reference reference = make_reference(settings, inputs, grid);
    OutputFolder output(settings.output_dir, output_files(settings, grid), input_files(settings));

    std::mutex progress_mutex;
    int done = 0;
    const auto chunk_done = [&] {
        if (progress) {
            const std::scoped_lock lock(progress_mutex);
            progress(++done, chunk_count(grid) * settings.lods);
        }
    };
    Report report{static_cast<int>(std::count(grid.all_hole.begin(), grid.all_hole.end(), false)),
                  reference.splat_texels,
                  reference.detail_texels,
                  {},
                  inputs.info.warnings,
                  inputs.info};
    std::vector<std::vector<ChunkEntry>> entries;
    // The textures take a single thread a while, which then joins the meshing.
    parallel_for(2, [&](int job) {
        if (job == 0) {
            const std::vector<Border> borders = plan_borders(inputs.field, grid, reference.tolerance, settings);
            entries = bake_levels({settings, borders, output, chunk_done}, reference, report);
        } else {
            write_material(inputs.material, reference, output);
        }
    });
    std::ranges::move(mesh_warnings(settings, report), std::back_inserter(report.warnings));
    std::ranges::move(material_warnings(inputs.material), std::back_inserter(report.warnings));

    write_file(output.draft(report_file), bytes_of(report_json(report)));
    write_file(output.draft(manifest_file),
               bytes_of(manifest_json(settings, reference, inputs.material, report, entries)));
    if (const Budgets& budgets = settings.budgets; budgets.target || budgets.max_position_error_m ||
                                                   budgets.max_seam_gap_m || budgets.max_texel_error ||
                                                   (settings.max_triangles && !inputs.field.holes.empty())) {
        enforce_budgets(check_draft(output.draft(manifest_file).parent_path(), inputs.field));
    }
    output.publish();
    return report;
}

} // namespace

Report build(const BuildSettings& settings, const Progress& progress) {
    validate(settings);
    Report report;
    try {
        with_threads(settings.threads, [&] { report = run(settings, progress); });
    } catch (const std::filesystem::filesystem_error& error) {
        // The path that failed is in the draft, which the user never sees.
        write_failed(settings.output_dir, error.code().message() + "; check its permissions and the free space");
    }
    return report;
}

} // namespace terrabake
