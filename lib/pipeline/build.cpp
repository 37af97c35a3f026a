#include "terrabake/terrabake.hpp"

#include "gltf/glb.hpp"
#include "io/fail.hpp"
#include "mesh/cap.hpp"
#include "pipeline/borders.hpp"
#include "pipeline/documents.hpp"
#include "pipeline/inputs.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/output_folder.hpp"
#include "pipeline/parallel.hpp"
#include "pipeline/validate.hpp"
#include "pipeline/verdict.hpp"
#include "shader/shader.hpp"

#include <atomic>
#include <mutex>

namespace terrabake {
namespace {

// The size that UV2's error is stated for when there are no layers.
constexpr std::array nominal_detail_texels{512, 512};

struct Bake {
    const BuildSettings& settings;
    const std::vector<Border>& borders;
    const OutputFolder& output;
    std::function<void()> chunk_done;
};

Reference make_reference(const BuildSettings& settings, const Inputs& inputs, const ChunkGrid& grid) {
    const Material& material = inputs.material;
    const bool layers = !material.layers.empty();
    const std::array splat_texels = layers ? std::array{material.splat.width, material.splat.height}
                                           : std::array{inputs.field.columns, inputs.field.rows};
    return {inputs.field,
            grid,
            make_tolerance(max_error_m(settings), inputs.detail_mask ? &*inputs.detail_mask : nullptr,
                           mask_error_m(settings)),
            make_uv_mapping(inputs.field, grid, settings.detail_size_m,
                            layers ? std::optional(splat_texels) : std::nullopt),
            splat_texels,
            layers ? std::array{material.packed.width, material.packed.height} : nominal_detail_texels};
}

ChunkMesh make_chunk(const Bake& bake, const Reference& reference, ChunkId id) {
    const auto& [field, grid, tolerance, mapping, splat_texels, detail_texels] = reference;
    const BuildSettings& settings = bake.settings;
    const ChunkOutline outline = outline_of(grid, bake.borders, id);
    ChunkMesh mesh =
        add_attributes(settings.max_triangles ? simplify_capped_chunk(field, grid, outline, tolerance, settings.effort,
                                                                      *settings.max_triangles)
                                              : simplify_chunk(field, grid, outline, tolerance, settings.effort),
                       field, grid, id, mapping, settings.effort);
    if (settings.compress) {
        round_for_compression(mesh, splat_texels);
    }
    return mesh;
}

/// With --split each chunk is written and dropped at once, so memory does not grow with the triangles.
std::vector<ChunkFigures> bake_level(const Bake& bake, const Reference& reference, int level) {
    const int chunks = chunk_count(reference.grid);
    std::vector<ChunkFigures> figures(chunks);
    std::vector<EncodedChunk> kept(bake.settings.split ? 0 : chunks);
    std::atomic<std::uint64_t> kept_bytes = 0;
    parallel_for(chunks, [&](int index) {
        const ChunkId id = chunk_at(reference.grid, index);
        const ChunkMesh mesh = make_chunk(bake, reference, id);
        figures[index] = measure_chunk(reference, id, mesh);
        EncodedChunk encoded = encode_chunk(mesh, bake.settings.compress);
        if (bake.settings.split) {
            write_glb(bake.output.draft(chunk_file(id, level)), std::span(&encoded, 1));
        } else {
            check_glb_size(level_file(level), kept_bytes += encoded.bytes.size());
            kept[index] = std::move(encoded);
        }
        bake.chunk_done();
    });
    if (!bake.settings.split) {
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
            entries[level].push_back({chunk.triangles, chunk.vertices, chunk.error.max_m, chunk.bounds_m});
        }
        reference.tolerance = loosened(reference.tolerance, bake.settings.lod_factor);
    }
    return entries;
}

void write_material(const Material& material, const OutputFolder& output) {
    const ShaderPair shader = gles_shader(material);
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
    Report report{chunk_count(grid), reference.splat_texels, reference.detail_texels, {}, {}};
    std::vector<std::vector<ChunkEntry>> entries;
    // The textures take a single thread a while, which then joins the meshing.
    parallel_for(2, [&](int job) {
        if (job == 0) {
            const std::vector<Border> borders = plan_borders(inputs.field, grid, reference.tolerance, settings);
            entries = bake_levels({settings, borders, output, chunk_done}, reference, report);
        } else {
            write_material(inputs.material, output);
        }
    });
    report.warnings = mesh_warnings(settings, report);
    std::ranges::move(material_warnings(inputs.material), std::back_inserter(report.warnings));

    write_file(output.draft(report_file), bytes_of(report_json(report)));
    write_file(output.draft(manifest_file),
               bytes_of(manifest_json(settings, reference, inputs.material, report, entries)));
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
