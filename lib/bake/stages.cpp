#include "bake/stages.hpp"

#include "bake/describe.hpp"
#include "bake/edge.hpp"
#include "bake/grass.hpp"
#include "bake/level_files.hpp"
#include "bake/liquids.hpp"
#include "bake/scatter.hpp"
#include "bake/script_data.hpp"
#include "bake/textures.hpp"
#include "bake/tiles.hpp"
#include "bake/upper_tiles.hpp"
#include "bake/verdict.hpp"
#include "bake/works.hpp"
#include "base/parallel.hpp"
#include "engine/bundle.hpp"
#include "frames/budgets.hpp"
#include "frames/heaviest.hpp"
#include "frames/places.hpp"
#include "manifest/layout.hpp"
#include "manifest/lists.hpp"
#include "manifest/report.hpp"
#include "shader/motion.hpp"

#include <atomic>
#include <numeric>

namespace terrabake {
namespace {

/// Writes the textures that are whole in the plan, or else those that the regions have baked. Each takes one thread a
/// while, so the threads that are left do the `other` work.
void write_textures_beside(Bake& bake, bool from_regions, const std::function<void()>& other) {
    const std::vector<Texture>& textures = bake.plan.inputs.material.textures;
    bake.report.compressed_textures.resize(textures.size());
    parallel_for(1 + static_cast<int>(textures.size()), [&](int job) {
        if (job == 0) {
            other();
        } else if (const Texture& texture = textures[job - 1]; texture.image.values.empty() == from_regions) {
            timed(Observer{.timing = bake.observer.timing}, file_of(texture), [&] { write_texture(bake, job - 1); });
        }
    });
}

void write_regions(Bake& bake, RegionRun& run) {
    Draft& draft = bake.draft;
    std::vector<int> all(count(bake.plan.regions));
    std::iota(all.begin(), all.end(), 0);
    start_gathering(bake);
    std::atomic<std::uint64_t> finest_bytes = 0;
    bake_regions(run, all, [&](ChunkId id, const BakedRegion& region, ByteView record) {
        for (const auto& [name, bytes] : region.files) {
            put_file(draft, name, bytes_of(bytes));
        }
        // The finest meshes are the first blobs. A file that cannot hold them is refused before the rest are baked.
        for (std::size_t i = 0; !bake.plan.settings.split && i < region.record.chunks.size(); ++i) {
            check_glb_size(level_file(0), finest_bytes += region.blobs[i].size());
        }
        for (const Bytes& blob : region.blobs) {
            add_blob(draft.blobs, bytes_of(blob));
        }
        gather_for_upper_tiles(bake, id, region.record);
        // Four regions share a file with the tile over them, which an edit of any changes too.
        put_record(draft, region_name(id), tile_name(bake.plan.regions.level + 1, {id.x / 2, id.z / 2}), record);
        const std::scoped_lock lock(draft.mutex);
        draft.work.meshed_chunks += region.meshed;
    });
}

/// Those of the whole terrain, from what the regions have left.
void write_mesh_files(Bake& bake) {
    const BuildPlan& plan = bake.plan;
    const Bytes jpeg = bake_viewer_jpeg(bake);
    if (!plan.settings.hlod) {
        write_level_files(bake, bytes_of(jpeg));
        write_liquid_files(bake);
    }
    if (!plan.inputs.beds.empty()) {
        put_file(bake.draft, beds_file, bytes_of(plan.inputs.beds));
    }
    write_works(bake);
    write_edge(bake);
}

void write_long_lists(Bake& bake) {
    describe_tree(bake.manifest);
    write_lists(bake.manifest, bake.gathered.instances, [&](const std::string& name, ByteView bytes) {
        write_script_data(bake.plan.settings, name, bytes,
                          [&](const std::string& file, ByteView content) { put_file(bake.draft, file, content); });
    });
}

void add_warnings(Bake& bake) {
    const BuildPlan& plan = bake.plan;
    std::erase_if(bake.report.compressed_textures,
                  [](const CompressionReport& texture) { return texture.file.empty(); });
    for (const std::vector<std::string>& warnings :
         {mesh_warnings(plan.settings, bake.report), cost_warnings(plan, bake.manifest),
          material_warnings(plan.inputs.material, bake.gathered.shown_layers),
          motion_warnings(plan.settings.landscape)}) {
        std::ranges::copy(warnings, std::back_inserter(bake.report.warnings));
    }
}

/// The engines' files, and with them the list of all files.
void write_bundle(Bake& bake) {
    Manifest& manifest = bake.manifest;
    manifest.checksums = checksums_in(bake.draft.cache);
    std::set<std::string> import_settings;
    for (const BundleFile& file : make_bundle(manifest, bake.plan.shaders)) {
        if (extension_of(file.name) == ".import") {
            put_sidecar(bake.draft, file.name, *import_settings.insert(file.text).first);
        } else {
            put_file(bake.draft, file.name, bytes_of(file.text));
        }
    }
    manifest.import_settings.assign(import_settings.begin(), import_settings.end());
    manifest.checksums = checksums_in(bake.draft.cache);
    // The report states the manifest's size, so until it is written, a checksum of the same length stands in.
    manifest.checksums[report_file] = checksum_text(Digest());
    manifest.files = {manifest_file, report_file, cache_file};
    for (const auto& [file, digest] : bake.draft.cache.files) {
        manifest.files.push_back(file);
    }
    std::ranges::sort(manifest.files);
    manifest.built_from->heights = bake.plan.inputs.provenance.heights;
}

/// Returns the budgets that are missed.
std::vector<Failure> predict_frames(Bake& bake) {
    Manifest& manifest = bake.manifest;
    const PlaceSearch search = search_on(bake.plan.inputs.sources.heights, manifest);
    manifest.camera_places_m = places_found(search, manifest.liquids);
    FrameSubject subject = subject_of_output(bake.draft.output.draft(manifest_file).parent_path(), manifest);
    add_heaviest_places(subject, every_place(search, manifest.liquids),
                        manifest.budgets.camera_height_m.value_or(default_camera_height_m));
    manifest.camera_places_m = subject.places_m;
    write_manifest(manifest, [&](ByteView part) { count_manifest(subject, static_cast<double>(part.size())); });
    FrameVerdict verdict = judge_frames(subject, manifest.budgets, manifest.settings.pixel_error);
    bake.report.frames = std::move(verdict.report);
    return std::move(verdict.failures);
}

void write_report_and_manifest(Bake& bake) {
    Draft& draft = bake.draft;
    put_file(draft, report_file, bytes_of(text_of(report_json(bake.report), 2) + '\n'));
    bake.manifest.checksums = checksums_in(draft.cache);
    // Only now, since where a setting was given must show in no other file.
    bake.manifest.built_from = bake.plan.inputs.provenance;
    SpooledText text{&draft.blobs.spool};
    write_manifest(bake.manifest, [&](ByteView part) {
        append(text, {reinterpret_cast<const char*>(part.data()), part.size()});
    });
    put_file(draft, manifest_file, content_of(text));
}

} // namespace

std::vector<Failure> run_stages(Bake& bake) {
    const BuildPlan& plan = bake.plan;
    const auto stage = [&](const char* name, const std::function<void()>& work) { timed(bake.observer, name, work); };
    RegionRun run{plan, bake.manifest, bake.draft.reusable, bake.draft.cache.build};
    run.counter.progress = bake.observer.progress;
    run.counter.total = upper_tile_count(plan);
    for (int index = 0; index < count(plan.regions); ++index) {
        run.counter.total += mesh_count(plan, region_at(plan.regions, index));
    }

    stage("regions", [&] { write_textures_beside(bake, false, [&] { write_regions(bake, run); }); });
    tell_times(bake.observer, run.times);
    // Before the lists of all chunks and tiles are in memory, since a large tile takes more of it than any other work.
    MeshedTiles upper_tiles;
    stage("tiles above the regions", [&] { upper_tiles = mesh_upper_tiles(bake, run.counter); });
    stage("gathering", [&] { gather_regions(bake); });
    if (plan.settings.hlod) {
        stage("pages and files above the regions", [&] { write_upper_tiles(bake, upper_tiles); });
        describe_tile_tree(bake);
    }
    stage("maps and meshes' files", [&] { write_textures_beside(bake, true, [&] { write_mesh_files(bake); }); });
    stage("scatter", [&] { finish_scattering(bake); });
    if (plan.grass) {
        stage("grass", [&] { finish_grass(bake); });
    }
    stage("lists", [&] { write_long_lists(bake); });
    std::vector<Failure> failures = worst_failures(std::move(bake.gathered.failures));
    add_warnings(bake);
    bake.gathered = {};
    put_record_files(bake.draft);
    stage("engines", [&] { write_bundle(bake); });
    stage("frames", [&] { std::ranges::move(predict_frames(bake), std::back_inserter(failures)); });
    stage("manifest", [&] { write_report_and_manifest(bake); });
    return failures;
}

} // namespace terrabake
