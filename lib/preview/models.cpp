#include "preview/models.hpp"

#include "base/fail.hpp"
#include "engine/emit.hpp"
#include "gltf/buffers.hpp"
#include "manifest/layout.hpp"
#include "model/read.hpp"
#include "shader/lighting.hpp"
#include "shader/model.hpp"

namespace terrabake {
namespace {

constexpr std::int64_t most_shown_instances = 1'000'000;

/// The coarsest level first, since the page lets a block stand in for finer ones that it lacks.
void add_blocks(PageModels& models, const OutputFiles& files, const Manifest::Scatter& entry, int index) {
    const ScatterBlocks finest = read_scatter_blocks(files, entry);
    std::int64_t shown = 0;
    for (int level = entry.rules.far_levels; level >= 0 && shown < most_shown_instances; --level) {
        for (const auto& [place, instances] : level > 0 ? far_blocks(finest, level) : finest) {
            if (std::exchange(shown, shown + std::ssize(instances)) < most_shown_instances) {
                models.files[scatter_block_file(index, level, place)] = block_file(instances);
            }
        }
    }
}

Json add_model_part(Assets& assets, const Part& part, const std::string& material) {
    Json entry = add_part(assets, part);
    entry["node"] = part.chunk;
    entry["material"] = material;
    return entry;
}

Json add_parts(Assets& assets, const std::filesystem::path& path) try {
    const GltfFile file = open_gltf(path);
    Json parts = Json::array();
    for (const Part& part : read_scene(path, Shading::read)) {
        parts.push_back(add_model_part(assets, part, file.json.at("materials").at(part.material.value()).at("name")));
    }
    return parts;
} catch (const std::exception&) {
    bad_input("{} is missing or damaged; build again", path.string());
}

void add_shown_material(PageModels& models, Manifest& manifest, const Shader& surface,
                        std::span<const Texture> textures) {
    const Shader shader = with_lighting(surface, {}, {}, {});
    Manifest::Material entry{
        .name = shader.name, .blends = !shader.surface.opacity.empty(), .two_sided = shader.two_sided};
    for (const auto& [name, uniform] : shader.uniforms) {
        entry.uniforms[name] = uniform.value;
    }
    for (const Texture& texture : textures) {
        if (shader.samplers.contains(sampler_of(texture))) {
            entry.textures.push_back({.file = file_of(texture),
                                      .uniform = sampler_of(texture),
                                      .wrap = texture.repeats ? Manifest::Wrap::repeat : Manifest::Wrap::clamp,
                                      .nearest = texture.nearest});
            models.files[file_of(texture)] = encode_png(texture.image);
        }
    }
    manifest.materials.push_back(std::move(entry));
    Files stages;
    emit_gles(stages, {}, {&shader, 1});
    for (const BundleFile& stage : stages) {
        models.files[stage.name] = Bytes(stage.text.begin(), stage.text.end());
    }
}

/// Before version 4 of the manifest, a model's file had its own materials, and its last mesh served for an impostor.
Json add_upgraded_parts(Assets& assets, PageModels& models, const OutputFiles& files, Manifest& manifest, int index) {
    constexpr int longest_side = 1024;
    const ModelSource source = read_model_source(files.folder / manifest.scatter[index].model, longest_side);
    const auto name_of = [&](std::size_t number) { return fmt::format("{}_{}", scatter_stem(index), number + 1); };
    std::vector<Texture> textures;
    textures.reserve(source.textures.size());
    for (const auto& [image, repeats, nearest] : source.textures) {
        textures.push_back({name_of(textures.size()), image, repeats, 1, nearest});
    }
    for (std::size_t number = 0; number < source.materials.size(); ++number) {
        // The page gives white to a vertex that has no colour.
        const Shader surface = model_surface(name_of(number), source.materials[number], true, {source, textures, {}});
        add_shown_material(models, manifest, surface, textures);
    }
    std::vector<ModelLevel>& levels = manifest.scatter[index].rules.levels;
    levels.back().to_m = endless_m;
    Json parts = Json::array();
    for (std::size_t level = 0; level < levels.size(); ++level) {
        for (const ModelPart& part : source.levels[std::min(level, source.levels.size() - 1)]) {
            const std::vector ranges_m(part.positions.size(), to_float2({levels[level].from_m, levels[level].to_m}));
            const Part shown{.chunk = fmt::format("lod{}", level),
                             .positions = part.positions,
                             .uvs = {part.uvs, ranges_m},
                             .indices = part.indices,
                             .normals = part.normals,
                             .colours = part.colours};
            parts.push_back(add_model_part(assets, shown, name_of(part.material)));
        }
    }
    return parts;
}

} // namespace

PageModels add_models(Assets& assets, const OutputFiles& files, Manifest& manifest) {
    PageModels models;
    for (int index = 0; index < std::ssize(manifest.scatter); ++index) {
        const Manifest::Scatter& entry = manifest.scatter[index];
        add_blocks(models, files, entry, index);
        models.parts.push_back(entry.impostor ? add_parts(assets, files.folder / entry.model)
                                              : add_upgraded_parts(assets, models, files, manifest, index));
    }
    return models;
}

} // namespace terrabake
