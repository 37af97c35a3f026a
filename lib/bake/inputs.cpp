#include "bake/inputs.hpp"

#include "bake/ground_maps.hpp"
#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "edge/land.hpp"
#include "formats/gis/zipped_files.hpp"
#include "formats/texture.hpp"
#include "gltf/linked_files.hpp"
#include "heightmap/maps.hpp"
#include "heightmap/read.hpp"
#include "heightmap/terrain3d.hpp"
#include "manifest/checksums.hpp"
#include "material/layers.hpp"
#include "material/pack.hpp"
#include "model/read.hpp"
#include "paths/path_file.hpp"
#include "scatter/places.hpp"
#include "settings/features.hpp"
#include "settings/options.hpp"

#include <mutex>

namespace terrabake {
namespace {

void read_liquid(const std::string& name, const LiquidSettings& liquid, Inputs& inputs, const ImageReader& read_image) {
    if (!liquid.texture.empty()) {
        inputs.liquid_patterns[name] = to_rgb(read_image(liquid.texture));
    }
}

void read_tuft(const GrassSettings& grass, Inputs& inputs, const ImageReader& read_image) {
    if (!grass.texture.empty()) {
        inputs.grass_texture = to_cut_out(read_image(grass.texture), grass.texture);
        inputs.tuft_shape = crossed_cards(*inputs.grass_texture);
    }
    if (!grass.mesh.empty()) {
        inputs.tuft_shape = read_tuft_shape(grass.mesh, !grass.texture.empty());
    }
}

void read_road_textures(std::span<const PathSettings> roads, Inputs& inputs, const ImageReader& read_image) {
    for (int table = 0; table < std::ssize(roads); ++table) {
        if (!roads[table].texture.empty()) {
            inputs.road_textures[road_material(table)] = to_rgb(read_image(roads[table].texture));
        }
    }
}

/// Where the sea goes on to the horizon, the land ends deep under it.
void read_surround(const BuildSettings& settings, const Heightmap& heightmap, Inputs& inputs) {
    const LiquidSettings water = resolved(settings).landscape.water;
    if (settings.heightmap.surround_m) {
        Heightmap shaped = heightmap;
        shaped.heights = inputs.sources.heights;
        inputs.surround = surrounding_land(settings.heightmap, shaped,
                                           water.horizon ? std::optional(water.level_m.value() - water.depth_m.value())
                                                         : std::nullopt,
                                           inputs.info.warnings);
    }
}

/// It needs the heights with their holes.
InputChecksums read_places(const BuildSettings& settings, const TerrainPlace& terrain, Inputs& inputs) {
    InputChecksums checksums;
    std::map<std::filesystem::path, std::vector<Terrain3dInstance>> instances;
    for (std::size_t index = 0; index < inputs.scatter.size(); ++index) {
        const ScatterSettings& scatter = settings.landscape.scatter[index];
        const std::filesystem::path& path = scatter.places;
        if (is_present(path) && is_terrain3d(path) != scatter.mesh.has_value()) {
            bad_input("{}: it is {} Terrain3D folder, so {}", path.string(), scatter.mesh ? "no" : "a",
                      scatter.mesh ? "--scatter-mesh has nothing to pick; leave it out"
                                   : "give the id of a mesh as --scatter-mesh");
        }
        if (is_terrain3d(path)) {
            if (!instances.contains(path)) {
                instances[path] = read_terrain3d_instances(path);
            }
            inputs.scatter[index].places =
                places_of_instances(instances[path], scatter.mesh.value(), terrain,
                                    size_m(inputs.sources.heights.shape), inputs.info.warnings);
        } else if (!path.empty()) {
            const PlaceFile file = read_place_file(path);
            checksums[path] = checksum_text(places_digest(file));
            inputs.scatter[index].places = places_on(file, terrain, inputs.sources.heights, inputs.info.warnings);
        }
    }
    return checksums;
}

/// For each map, when each of its files was written.
using SaveTimes = std::map<std::filesystem::path, std::vector<std::filesystem::file_time_type>>;

SaveTimes map_save_times(const BuildSettings& settings) {
    SaveTimes times;
    for (const std::filesystem::path& map : maps_named_in(settings)) {
        std::vector<std::filesystem::file_time_type>& own = times[map];
        for (const std::filesystem::path& file : map_files(map)) {
            if (std::error_code absent; !std::filesystem::is_directory(file, absent)) {
                own.push_back(std::filesystem::last_write_time(file, absent));
            }
        }
    }
    return times;
}

} // namespace

std::vector<std::filesystem::path> input_files(const BuildSettings& settings) {
    std::vector files = heightmap_files(settings.heightmap);
    const std::size_t first_image = files.size();
    files.push_back(settings.shading.hook);
    for (const LayerSettings& layer : settings.material.layers) {
        try {
            for (const std::filesystem::path& image : files_of(with_files_found(layer, map_uses(settings)))) {
                if (std::ranges::count(files, file_on_disk(image)) == 0) {
                    files.push_back(file_on_disk(image));
                }
            }
        } catch (const Error&) {
            // The build will say what is wrong, and a watch must see it mended.
            files.push_back(layer.file);
        }
    }
    files.insert(files.end(),
                 {settings.landscape.water.texture, settings.landscape.lava.texture, settings.landscape.grass.texture});
    std::ranges::copy(files_of_paths(settings.landscape, &PathSettings::texture), std::back_inserter(files));
    std::erase(files, std::filesystem::path());
    for (std::size_t i = first_image, end = files.size(); i < end; ++i) {
        std::ranges::copy(texture_sidecars(files[i]), std::back_inserter(files));
    }
    for (const std::filesystem::path& map : maps_named_in(settings)) {
        std::ranges::copy(map_files(map), std::back_inserter(files));
    }
    for (const std::filesystem::path& model : model_files(settings)) {
        std::ranges::copy(gltf_files(model), std::back_inserter(files));
    }
    for (const std::filesystem::path& places : place_files(settings)) {
        std::ranges::copy(is_terrain3d(places) ? terrain3d_files(places) : feature_files(places),
                          std::back_inserter(files));
    }
    for (const std::filesystem::path& path : files_of_paths(settings.landscape, &PathSettings::file)) {
        std::ranges::copy(path_file_parts(path), std::back_inserter(files));
    }
    return files;
}

Inputs read_inputs(const BuildSettings& settings, const Flags& overrides) {
    std::mutex mutex;
    InputChecksums checksums;
    const ImageReader read_image = [&](const std::filesystem::path& file) {
        Image16 image = read_texture(file);
        std::string checksum = image_checksum(image);
        const std::scoped_lock lock(mutex);
        checksums[file] = std::move(checksum);
        return image;
    };
    Inputs inputs;
    std::vector<LayerSource> layers(settings.material.layers.size());
    Heightmap heightmap;
    std::vector<std::function<void()>> jobs{[&] {
        heightmap = load_heightmap(settings.heightmap, max_error_m(settings));
        inputs.provenance.heights =
            heights_checksum(heightmap.heights, land_around_crop(settings.heightmap, heightmap));
    }};
    for (int slot = 0; slot < std::ssize(layers); ++slot) {
        jobs.emplace_back([&, slot] { layers[slot] = read_layer(settings, slot, read_image); });
    }
    jobs.emplace_back([&] {
        read_liquid("water", settings.landscape.water, inputs, read_image);
        read_liquid("lava", settings.landscape.lava, inputs, read_image);
        read_tuft(settings.landscape.grass, inputs, read_image);
        read_road_textures(settings.landscape.roads, inputs, read_image);
    });
    inputs.scatter.resize(settings.landscape.scatter.size());
    for (std::size_t index = 0; index < inputs.scatter.size(); ++index) {
        jobs.emplace_back([&, index] {
            const std::filesystem::path& path = settings.landscape.scatter[index].model;
            inputs.scatter[index] = {path.stem().string(), read_model_source(path, longest_model_texture(settings))};
        });
    }
    if (!settings.shading.hook.empty()) {
        inputs.material.hook = read_text_file(settings.shading.hook);
    }
    parallel_for(static_cast<int>(jobs.size()), [&](int job) { jobs[job](); });
    place_layers(std::move(layers), inputs.material);
    const SaveTimes before = map_save_times(settings);
    checksums.merge(read_ground_maps(settings, heightmap, inputs));
    checksums.merge(read_places(settings, heightmap.place, inputs));
    read_surround(settings, heightmap, inputs);
    inputs.provenance.settings = recorded_settings(settings, checksums);
    // A map that is not known by its texels has just been hashed from its files, which must be those that were read.
    for (const auto& [map, times] : map_save_times(settings)) {
        if (!checksums.contains(map) && times != before.at(map)) {
            bad_input("{}: it changed while it was read; build again", map.string());
        }
    }
    inputs.provenance.overrides = overrides;
    return inputs;
}

} // namespace terrabake
