#include "terrabake/terrabake.hpp"

#include "gltf/glb.hpp"
#include "io/fail.hpp"
#include "pipeline/borders.hpp"
#include "pipeline/check.hpp"
#include "pipeline/chunk.hpp"
#include "pipeline/documents.hpp"
#include "pipeline/inputs.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/materials.hpp"
#include "pipeline/output_folder.hpp"
#include "pipeline/parallel.hpp"
#include "pipeline/reference.hpp"
#include "pipeline/scene.hpp"
#include "pipeline/validate.hpp"
#include "pipeline/verdict.hpp"

#include <atomic>
#include <mutex>

namespace terrabake {
namespace {

struct Bake {
    const BuildSettings& settings;
    const std::vector<Border>& borders;
    const OutputFolder& output;
    ViewerColour colour;
    std::function<void()> chunk_done;
};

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
        EncodedChunk encoded =
            encode_chunk(chunk.mesh, bake.settings.compress, bake.settings.engines.contains(Engine::godot3));
        if (bake.settings.split) {
            write_glb(bake.output.draft(mesh_file(bake.settings, id, level)), std::span(&encoded, 1), bake.colour);
        } else {
            check_glb_size(level_file(level), kept_bytes += encoded.bytes.size());
            kept[index] = std::move(encoded);
        }
        bake.chunk_done();
    });
    if (!bake.settings.split) {
        std::erase_if(kept, [](const EncodedChunk& chunk) { return chunk.bytes.empty(); });
        write_glb(bake.output.draft(level_file(level)), kept, bake.colour);
    }
    return figures;
}

LevelEntries bake_levels(const Bake& bake, Reference reference, Report& report) {
    LevelEntries entries(bake.settings.lods);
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

MaterialReport measure_material(const std::set<Engine>& engines, const Material& material, const ShaderBody& body) {
    MaterialReport report{body.texture_fetches, 0, {}};
    for (const Texture& texture : material.textures) {
        const Image8& image = texture.image;
        for (int level = 0; texture.sampled && std::max(image.width, image.height) >> level > 0; ++level) {
            report.texture_bytes +=
                std::int64_t{std::max(image.width >> level, 1)} * std::max(image.height >> level, 1) * image.channels;
        }
    }
    for (const Engine engine : engines) {
        report.shader_bytes[name_in(engine_names, engine)] = static_cast<std::int64_t>(shader_bytes(body, engine));
    }
    return report;
}

Report run(const BuildSettings& settings, const Progress& progress) {
    Inputs inputs = read_inputs(settings);
    const Material& material = inputs.material;
    const ChunkGrid grid = make_grid(inputs.field, settings.chunk_size_m);
    complete_material(settings, inputs.field, grid, inputs.material);
    const Reference reference = make_reference(settings, inputs, grid);
    const ShaderBody body = make_body(settings, inputs.field, material, reference.uvs.mapping);
    OutputFolder output(settings.output_dir, output_files(settings, grid, material, body), input_files(settings));

    const Bytes jpeg = viewer_colour(settings.material, inputs.field, material, reference.uvs.mapping);
    ViewerColour colour{bytes_of(jpeg), "", material.splat_uv == SplatUv::centred};
    if (settings.split && !jpeg.empty()) {
        write_file(output.draft(viewer_file), std::exchange(colour.jpeg, {}));
        colour.uri = std::string("../") + viewer_file;
    }

    std::mutex progress_mutex;
    int done = 0;
    const auto chunk_done = [&] {
        if (progress) {
            const std::scoped_lock lock(progress_mutex);
            progress(++done, chunk_count(grid) * settings.lods);
        }
    };
    Report report{static_cast<int>(std::count(grid.all_hole.begin(), grid.all_hole.end(), false)),
                  stated_texels(reference.uvs)[0],
                  stated_texels(reference.uvs)[1],
                  {},
                  inputs.info.warnings,
                  inputs.info,
                  measure_material(settings.engines, material, body)};
    LevelEntries entries;
    // Each texture takes a single thread a while, which then joins the meshing.
    parallel_for(1 + static_cast<int>(material.textures.size()), [&](int job) {
        if (job == 0) {
            const std::vector<Border> borders = plan_borders(inputs.field, grid, reference.tolerance, settings);
            entries = bake_levels({settings, borders, output, colour, chunk_done}, reference, report);
        } else {
            const Texture& texture = material.textures[job - 1];
            write_file(output.draft(file_of(texture)), bytes_of(encode_png(texture.image)));
        }
    });
    std::ranges::move(mesh_warnings(settings, report), std::back_inserter(report.warnings));
    std::ranges::move(material_warnings(material), std::back_inserter(report.warnings));

    const std::string manifest = manifest_json(settings, reference, material, body, report, entries);
    for (const BundleFile& file :
         make_bundle(settings, material, body, scene_facts(settings, grid, entries, manifest))) {
        write_file(output.draft(file.name), bytes_of(file.text));
    }
    write_file(output.draft(report_file), bytes_of(report_json(report)));
    write_file(output.draft(manifest_file), bytes_of(manifest));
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
