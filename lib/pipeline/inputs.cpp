#include "pipeline/inputs.hpp"

#include "heightmap/read.hpp"
#include "heightmap/tiles.hpp"
#include "material/pack.hpp"
#include "material/splat.hpp"
#include "pipeline/parallel.hpp"
#include "pipeline/validate.hpp"
#include "precision/texel_error.hpp"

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

SplatUv splat_uv_for(const BuildSettings& settings, int texels) {
    const Budgets& budgets = settings.budgets;
    const bool needed = budgets.max_texel_error &&
                        splat_needs_centring(budgets.target.value_or(Target::half), *budgets.max_texel_error / texels);
    return settings.splat_uv.value_or(needed ? SplatUv::centred : SplatUv::unit);
}

} // namespace

std::vector<std::filesystem::path> input_files(const BuildSettings& settings) {
    std::vector files = find_tiles(settings.heightmap).files;
    files.insert(files.end(), {settings.splat, settings.detail_mask, settings.holes});
    for (const LayerSettings& layer : settings.layers) {
        files.push_back(layer.file);
    }
    std::erase(files, std::filesystem::path());
    return files;
}

Inputs read_inputs(const BuildSettings& settings) {
    Inputs inputs;
    Material& material = inputs.material;
    const int layers = static_cast<int>(settings.layers.size());
    material.layers.resize(layers);
    std::vector<Image8> grays(layers);

    std::vector<std::function<void()>> jobs{[&] {
        Heightmap heightmap = load_heightmap(settings.heightmap, max_error_m(settings));
        inputs.field = std::move(heightmap.field);
        inputs.info = std::move(heightmap.info);
        if (!settings.holes.empty()) {
            cut_holes(inputs.field, to_gray(read_texture(settings.holes)));
        }
        inputs.info.hole_samples = std::ranges::count(inputs.field.holes, 1);
        if (!settings.holes.empty() && inputs.info.hole_samples == 0) {
            inputs.info.warnings.emplace_back(
                "the --holes mask cuts nothing; paint each hole white, over at least one sample");
        }
        material.heights_m = height_range_m(inputs.field, {0, inputs.field.columns - 1}, {0, inputs.field.rows - 1});
        if (layers > 0 && settings.splat.empty()) {
            material.splat = splat_from_terrain(inputs.field, material.heights_m, layers);
        }
    }};
    for (int slot = 0; slot < layers; ++slot) {
        jobs.emplace_back([&, slot] {
            const LayerSettings& layer = settings.layers[slot];
            const Image16 image = read_texture(layer.file);
            grays[slot] = to_gray(image);
            material.layers[slot] = {layer.file.stem().string(),
                                     layer.tint ? *layer.tint : default_tint(image, grays[slot], slot)};
        });
    }
    if (!settings.splat.empty()) {
        jobs.emplace_back(
            [&] { material.splat = normalize_splat(read_texture(settings.splat), layers, settings.splat); });
    }
    if (!settings.detail_mask.empty()) {
        jobs.emplace_back([&] { inputs.detail_mask = to_gray(read_texture(settings.detail_mask)); });
    }
    parallel_for(static_cast<int>(jobs.size()), [&](int job) { jobs[job](); });
    material.splat_uv =
        splat_uv_for(settings, layers > 0 ? std::max(material.splat.width, material.splat.height) : nominal_texels[0]);
    if (layers > 0) {
        material.packed = pack_channels(grays);
        material.splat = material.splat_uv == SplatUv::centred ? rolled_to_centre(std::move(material.splat))
                                                               : std::move(material.splat);
    }
    return inputs;
}

} // namespace terrabake
