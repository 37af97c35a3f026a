#include "sample/sample.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "check/check.hpp"
#include "manifest/layout.hpp"
#include "manifest/lists.hpp"
#include "output/edits.hpp"
#include "sample/meshes.hpp"

#include <set>

namespace terrabake {
namespace {

namespace fs = std::filesystem;

/// The names of the meshes that are wanted, by their file.
using MeshesByFile = std::map<std::string, std::set<std::string>>;

/// A chunk that has gone from its file must not pass for a hole.
std::vector<Part> read_listed(const OutputFiles& files, const std::string& file, const std::set<std::string>& names) {
    std::vector<Part> parts = read_meshes(files, file, Shading::read);
    std::erase_if(parts, [&](const Part& part) { return !names.contains(part.chunk) || part.normals.empty(); });
    if (parts.size() != names.size()) {
        bad_input("{} is not what the manifest describes; build again", (files.folder / file).string());
    }
    return parts;
}

/// In the order of the files. `places_on` gives those that may lie on a mesh.
std::vector<PlaceHit> hits_on(const CurrentOutput& output, const MeshesByFile& meshes,
                              std::span<const Double2> places_m,
                              const std::function<std::vector<std::size_t>(const Part&)>& places_on) {
    std::vector<std::string> files;
    for (const auto& [file, names] : meshes) {
        files.push_back(file);
    }
    require_as_written(output, files);
    std::vector<std::vector<PlaceHit>> by_file(files.size());
    parallel_for(static_cast<int>(files.size()), [&](int i) {
        for (const Part& part : read_listed(output.files, files[i], meshes.at(files[i]))) {
            add_hits(by_file[i], part, places_m, places_on(part));
        }
    });
    std::vector<PlaceHit> hits;
    for (const std::vector<PlaceHit>& of_file : by_file) {
        hits.insert(hits.end(), of_file.begin(), of_file.end());
    }
    return hits;
}

void sample_ground(const CurrentOutput& output, const PlacesByChunk& places, std::span<GroundSample> samples) {
    MeshesByFile meshes;
    std::map<std::string, ChunkId> ids;
    for (const Manifest::Chunk& chunk : output.manifest.chunks) {
        if (!chunk.levels.empty() && !places_in(places, chunk.id).empty()) {
            meshes[chunk.levels[0].file].insert(chunk.name);
            ids[chunk.name] = chunk.id;
        }
    }
    const auto places_on = [&](const Part& part) {
        const std::span inside = places_in(places, ids.at(part.chunk));
        return std::vector(inside.begin(), inside.end());
    };
    // The last counts, for a place on a border, which is in two chunks.
    for (const PlaceHit& hit : hits_on(output, meshes, places.places_m, places_on)) {
        samples[hit.place] = {.found = Found::ground, .normal = hit.normal, .height_m = hit.height_m};
    }
}

void sample_water(const CurrentOutput& output, const PlacesByChunk& places, std::span<GroundSample> samples) {
    MeshesByFile meshes;
    for (const Manifest::Sheet& sheet : output.manifest.liquids) {
        if (sheet.material == "water" && !places_near(places, sheet.bounds_m).empty()) {
            meshes[sheet.file].insert(sheet.name);
        }
    }
    const auto places_on = [&](const Part& part) {
        return places_near(places, bounds_of(part.positions, part.axes[3]));
    };
    for (const PlaceHit& hit : hits_on(output, meshes, places.places_m, places_on)) {
        GroundSample& sample = samples[hit.place];
        sample.water_depth_m = std::max(hit.height_m - sample.height_m, sample.water_depth_m);
    }
}

void sample_layers(const CurrentOutput& output, std::span<const Double2> places_m, std::span<GroundSample> samples) {
    const Manifest& manifest = output.manifest;
    const auto& [size, side] = manifest.layer_map.value();
    std::map<std::array<int, 2>, Image8> blocks;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        if (samples[i].found != Found::ground) {
            continue;
        }
        std::array<int, 2> texel{};
        for (std::size_t axis = 0; axis < 2; ++axis) {
            const double fraction = std::clamp(places_m[i][axis] / manifest.settings.size_m[axis], 0.0, 1.0);
            texel[axis] = static_cast<int>(std::lround(fraction * (size[axis] - 1)));
        }
        const std::array block{texel[0] / side, texel[1] / side};
        Image8& map = blocks[block];
        if (map.values.empty()) {
            require_as_written(output, {layer_block_file(block)});
            map = read_output_map(output.files, layer_block_file(block));
        }
        samples[i].layer =
            texel_of(map, std::min(texel[0] % side, map.width - 1), std::min(texel[1] % side, map.height - 1))[0];
    }
}

} // namespace

void require_as_written(const CurrentOutput& output, const std::vector<std::string>& names) {
    std::set<std::string> distinct;
    for (const std::string& name : names) {
        distinct.insert(holder_of(output.files, name));
    }
    const std::vector holders(distinct.begin(), distinct.end());
    parallel_for(static_cast<int>(holders.size()), [&](int i) {
        if (state_of(output.files.folder, holders[i], output.manifest) == FileState::changed) {
            bad_input("{} is missing, damaged or from another build; build again",
                      (output.files.folder / holders[i]).string());
        }
    });
}

Part finest_part(const CurrentOutput& output, const Manifest::Chunk& chunk) {
    const std::string& file = chunk.levels.at(0).file;
    require_as_written(output, {file});
    return read_listed(output.files, file, {chunk.name}).front();
}

CurrentOutput open_current(const fs::path& input) {
    const CheckRequest request = check_request(input, {});
    CurrentOutput output{read_manifest(request.settings.input), {}};
    output.files = open_output(request.settings.input, output.manifest);
    std::vector<std::string> manifest_files = list_files(output.manifest);
    manifest_files.emplace_back(manifest_file);
    require_as_written(output, manifest_files);
    if (const std::vector<Failure> changes = changes_since_build(request, output.manifest); !changes.empty()) {
        throw Error(ErrorKind::over_budget, changes[0].message + "; " + changes[0].advice);
    }
    return output;
}

SampledOutput sample_output(const CurrentOutput& output, std::span<const Double2> places_m) {
    const Manifest& manifest = output.manifest;
    const PlacesByChunk places =
        sort_places(places_m, manifest.settings.size_m, manifest.settings.chunk_size_m, manifest.grid);
    SampledOutput result{std::vector<GroundSample>(places_m.size()), {}, {}};
    for (const auto& [chunk, inside] : places.indices) {
        for (const std::size_t place : inside) {
            result.samples[place].found = Found::hole;
        }
    }
    sample_ground(output, places, result.samples);
    sample_water(output, places, result.samples);
    for (const Manifest::Layer& layer : manifest.materials[0].layers) {
        result.layers.push_back(layer.name);
    }
    if (manifest.layer_map) {
        sample_layers(output, places_m, result.samples);
    } else if (result.layers.size() > 1) {
        result.warnings.emplace_back("this output has no map of its layers, so they are left out; build it again");
    } else {
        for (GroundSample& sample : result.samples) {
            sample.layer = static_cast<std::uint8_t>(result.layers.size());
        }
    }
    return result;
}

} // namespace terrabake
