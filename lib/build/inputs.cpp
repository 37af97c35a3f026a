#include "build/inputs.hpp"

#include "base/parallel.hpp"
#include "gltf/linked_files.hpp"
#include "heightmap/read.hpp"
#include "manifest/checksums.hpp"
#include "material/layers.hpp"
#include "material/pack.hpp"
#include "material/splat.hpp"
#include "mesh/tolerance.hpp"
#include "settings/features.hpp"

#include <mutex>

namespace terrabake {
namespace {

void cut_holes(Heightfield& field, const Image8& mask) {
    field.holes.resize(sample_count(field));
    for (int row = 0; row < field.rows; ++row) {
        for (int column = 0; column < field.columns; ++column) {
            field.holes[static_cast<std::size_t>(row) * field.columns + column] |=
                mask_at(field, mask, column, row) > 0.5 ? 1 : 0;
        }
    }
}

void read_ground(const BuildSettings& settings, Inputs& inputs, const ImageReader& read_image) {
    Heightmap heightmap = load_heightmap(settings.heightmap, max_error_m(settings));
    inputs.field = std::move(heightmap.field);
    inputs.info = std::move(heightmap.info);
    inputs.provenance.heights = heights_checksum(inputs.field);
    if (!settings.holes.empty()) {
        cut_holes(inputs.field, to_gray(read_image(settings.holes)));
    }
    inputs.info.hole_samples = std::ranges::count(inputs.field.holes, 1);
    if (!settings.holes.empty() && inputs.info.hole_samples == 0) {
        inputs.info.warnings.emplace_back(
            "the --holes mask cuts nothing; paint each hole white, over at least one sample");
    }
}

void read_weights(const MaterialSettings& settings, Material& material, const ImageReader& read_image) {
    std::vector<Image16> images(settings.splats.size());
    std::ranges::transform(settings.splats, images.begin(), read_image);
    for (std::size_t i = 0; settings.splats.empty() && i < settings.layers.size(); ++i) {
        const std::filesystem::path& file = settings.layers[i].weight_map;
        images.push_back(file.empty() ? Image16() : to_weight_map(read_image(file)));
    }
    if (std::ranges::any_of(images, [](const Image16& image) { return !image.values.empty(); })) {
        weigh_by_paint(images, settings, material);
    }
}

void read_liquid(const std::string& name, const LiquidSettings& liquid, Inputs& inputs, const ImageReader& read_image) {
    if (!liquid.mask.empty()) {
        inputs.liquid_masks[name] = to_gray(read_image(liquid.mask));
    }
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

} // namespace

std::vector<std::filesystem::path> input_files(const BuildSettings& settings) {
    std::vector files = heightmap_files(settings.heightmap);
    const std::size_t first_image = files.size();
    files.insert(files.end(),
                 {settings.detail_mask, settings.holes, settings.shading.hook, settings.material.colour_map});
    files.insert(files.end(), settings.material.splats.begin(), settings.material.splats.end());
    for (const LayerSettings& layer : settings.material.layers) {
        try {
            std::ranges::copy(files_of(with_files_found(layer, map_uses(settings))), std::back_inserter(files));
        } catch (const Error&) {
            // The build will say what is wrong, and a watch must see it mended.
            files.push_back(layer.file);
        }
        files.push_back(layer.weight_map);
    }
    for (const LiquidSettings* liquid : {&settings.landscape.water, &settings.landscape.lava}) {
        files.insert(files.end(), {liquid->mask, liquid->texture});
    }
    files.push_back(settings.landscape.grass.texture);
    std::ranges::transform(settings.landscape.scatter, std::back_inserter(files), &ScatterSettings::mask);
    std::erase(files, std::filesystem::path());
    for (std::size_t i = first_image, end = files.size(); i < end; ++i) {
        std::ranges::copy(texture_sidecars(files[i]), std::back_inserter(files));
    }
    for (const std::filesystem::path& model : model_files(settings)) {
        std::ranges::copy(gltf_files(model), std::back_inserter(files));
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
    std::vector<std::function<void()>> jobs{[&] { read_ground(settings, inputs, read_image); }};
    for (int slot = 0; slot < std::ssize(layers); ++slot) {
        jobs.emplace_back([&, slot] { layers[slot] = read_layer(settings, slot, read_image); });
    }
    jobs.emplace_back([&] { read_weights(settings.material, inputs.material, read_image); });
    jobs.emplace_back([&] {
        read_liquid("water", settings.landscape.water, inputs, read_image);
        read_liquid("lava", settings.landscape.lava, inputs, read_image);
        read_tuft(settings.landscape.grass, inputs, read_image);
    });
    jobs.emplace_back([&] {
        for (const ScatterSettings& scatter : settings.landscape.scatter) {
            inputs.scatter.push_back(
                {scatter.model.stem().string(), read_model(scatter.model),
                 scatter.mask.empty() ? std::nullopt : std::optional(to_gray(read_image(scatter.mask)))});
        }
    });
    Image8 colour_map;
    if (!settings.material.colour_map.empty()) {
        jobs.emplace_back([&] { colour_map = to_premultiplied(read_image(settings.material.colour_map)); });
    }
    if (!settings.detail_mask.empty()) {
        jobs.emplace_back([&] { inputs.detail_mask = to_gray(read_image(settings.detail_mask)); });
    }
    if (!settings.shading.hook.empty()) {
        inputs.material.hook = read_text_file(settings.shading.hook);
    }
    parallel_for(static_cast<int>(jobs.size()), [&](int job) { jobs[job](); });
    place_layers(std::move(layers), inputs.material);
    if (!colour_map.values.empty()) {
        inputs.material.textures.push_back({colour_map_name, std::move(colour_map)});
    }
    inputs.provenance.settings = recorded_settings(settings, checksums);
    inputs.provenance.overrides = overrides;
    return inputs;
}

} // namespace terrabake
