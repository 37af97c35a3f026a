#include "model/materials.hpp"

#include "base/fail.hpp"
#include "formats/embedded.hpp"
#include "model/draft.hpp"
#include "model/paint.hpp"
#include "model/parts.hpp"
#include "model/textures.hpp"

#include <map>

namespace terrabake {
namespace {

/// Such as `image 2 (bark.png)`.
std::string image_title(const GltfFile& file, std::size_t index) {
    const nlohmann::json& image = file.json.at("images").at(index);
    const std::string uri = image.value("uri", "data:");
    const std::string name = printable_name(uri.starts_with("data:") ? image.value("name", "") : uri);
    return name.empty() ? fmt::format("image {}", index + 1) : fmt::format("image {} ({})", index + 1, name);
}

std::shared_ptr<const OpenImage> open_image(const GltfFile& file, std::size_t index,
                                            const std::filesystem::path& path) {
    Bytes bytes;
    try {
        bytes = image_bytes(file, index);
    } catch (const std::invalid_argument&) {
        bad_input("{}: its {} {}", path.string(), image_title(file, index), embedded_is_damaged);
    } catch (const Error& error) {
        bad_input("{}: its image {} cannot be read: {}", path.string(), index + 1, printable_name(error.what()));
    }
    try {
        return std::make_shared<const OpenImage>(OpenImage{decode_embedded(bytes)});
    } catch (const std::invalid_argument& cause) {
        bad_input("{}: its {} {}", path.string(), image_title(file, index), cause.what());
    }
}

/// Leaves out the maps that the one UV set of its parts cannot serve.
void keep_one_uv_set(MaterialDraft& draft, const std::string& title, std::vector<std::string>& warnings) {
    constexpr std::array names{"colour", "normal", "roughness", "occlusion", "emission"};
    const std::size_t set = uv_set_of(draft.stated);
    bool has_map = false;
    for (int slot = 0; slot < map_slots; ++slot) {
        if (const std::optional<GltfMap>& map = draft.stated.maps[slot]; map && map->uv_set != set) {
            warnings.push_back(fmt::format("the {} map of {} is left out, since it has UVs of its own; put all of its "
                                           "maps on one UV set",
                                           names[slot], title));
            drop_map(draft, slot);
            // All of the surface would glow.
            draft.stated.factors.emission = slot == emission_slot ? Float3{} : draft.stated.factors.emission;
            draft.stated.factors.metallic = slot == surface_slot ? 0 : draft.stated.factors.metallic;
        }
        has_map = has_map || draft.stated.maps[slot];
    }
    if (has_map && std::ranges::any_of(draft.parts, [](const ModelPart* part) { return part->uvs.empty(); })) {
        warnings.push_back(fmt::format("{} has a map, but its mesh has no UVs for it; unwrap it", title));
    }
    for (ModelPart* part : draft.parts) {
        part->uvs.resize(has_map ? part->positions.size() : 0);
    }
}

/// Beside the colour map, a map of one value becomes a factor, which saves a lookup.
void fold_constant_maps(MaterialDraft& draft) {
    ModelMaterial& factors = draft.stated.factors;
    const auto constant = [&](int slot, int channel) -> std::optional<int> {
        const OpenImage* image = draft.images[slot].get();
        // A lossy image wavers by a step or two.
        return image != nullptr && image->range.high[channel] - image->range.low[channel] <= 2
                   ? std::optional((image->range.high[channel] + image->range.low[channel] + 1) / 2)
                   : std::nullopt;
    };
    const auto is_level = [&](int channel) { return std::abs(constant(normal_slot, channel).value_or(0) - 128) <= 2; };
    if (factors.normal_scale == 0 || (is_level(0) && is_level(1))) {
        drop_map(draft, normal_slot);
    }
    factors.normal_scale = draft.images[normal_slot] ? factors.normal_scale : 1;
    if (constant(surface_slot, 1) && constant(surface_slot, 2)) {
        factors.roughness *= *constant(surface_slot, 1) / 255.0;
        factors.metallic *= *constant(surface_slot, 2) / 255.0;
        drop_map(draft, surface_slot);
    }
    if (draft.stated.occlusion_strength == 0 || constant(occlusion_slot, 0) >= 253) {
        drop_map(draft, occlusion_slot);
    }
    if (constant(emission_slot, 0) && constant(emission_slot, 1) && constant(emission_slot, 2)) {
        for (int channel = 0; channel < 3; ++channel) {
            factors.emission[channel] *= linear_of_srgb(*constant(emission_slot, channel));
        }
        drop_map(draft, emission_slot);
    }
}

/// Where all maps lie alike, the vertices take over their transform.
void move_transform_to_uvs(ModelMaterial& material, std::span<ModelPart* const> parts) {
    std::vector<ModelMap*> maps;
    for (const auto member : maps_by_slot) {
        if (std::optional<ModelMap>& map = material.*member) {
            maps.push_back(&*map);
        }
    }
    if (std::ranges::any_of(maps, [&](const ModelMap* map) { return map->transform != maps[0]->transform; })) {
        return;
    }
    for (ModelPart* part : parts) {
        part->uvs.resize(maps.empty() ? 0 : part->uvs.size());
        for (Float2& uv : part->uvs) {
            uv = to_float2(mapped_uv(maps[0]->transform, uv));
        }
    }
    for (ModelMap* map : maps) {
        map->transform = ModelMap().transform;
    }
}

/// Returns its place among them, which is that of an equal one if there is any.
int add_material_once(std::vector<ModelMaterial>& materials, ModelMaterial material, const std::string& name) {
    for (int index = 0; index < std::ssize(materials); ++index) {
        material.name = materials[index].name;
        if (material == materials[index]) {
            return index;
        }
    }
    material.name = name;
    materials.push_back(std::move(material));
    return static_cast<int>(materials.size()) - 1;
}

/// `places` has the new material for each old one, or nothing if it is dropped.
void renumber_materials(ModelSource& model, std::span<const std::optional<int>> places) {
    for (ModelMesh& level : model.levels) {
        ModelMesh merged;
        for (ModelPart& part : level) {
            if (const std::optional<int> place = places[part.material]) {
                part.material = *place;
                add_to_mesh(merged, part);
            }
        }
        for (ModelPart& part : merged) {
            const auto is_white = [](const auto& colour) { return std::ranges::min(colour) > 0.998F; };
            if (std::ranges::all_of(part.colours, is_white)) {
                part.colours.clear();
            }
            part = welded(part);
        }
        std::ranges::sort(merged, {}, &ModelPart::material);
        level = std::move(merged);
    }
}

} // namespace

void add_materials(ModelSource& model, std::span<const NamedMaterial> stated, const GltfFile& file,
                   const std::filesystem::path& path, int longest_side) {
    std::vector<std::vector<ModelPart*>> parts(stated.size());
    for (ModelMesh& level : model.levels) {
        for (ModelPart& part : level) {
            parts[part.material].push_back(&part);
        }
    }
    std::map<std::size_t, std::size_t> last_users; // by image, so that each is open no longer than it is needed
    for (std::size_t index = 0; index < stated.size(); ++index) {
        for (const std::optional<GltfMap>& map : stated[index].stated.maps) {
            if (map) {
                last_users[map->image] = index;
            }
        }
    }
    std::map<std::size_t, std::shared_ptr<const OpenImage>> open;
    TextureMaker maker{model.textures, longest_side};
    std::vector<std::optional<int>> places(stated.size());
    for (std::size_t index = 0; index < stated.size(); ++index) {
        MaterialDraft draft{stated[index].stated, {}, parts[index]};
        keep_one_uv_set(draft, fmt::format("{}'s material '{}'", path.filename().string(), stated[index].name),
                        model.warnings);
        for (int slot = 0; slot < map_slots; ++slot) {
            if (const std::optional<GltfMap>& map = draft.stated.maps[slot]) {
                std::shared_ptr<const OpenImage>& image = open[map->image];
                draft.images[slot] = image = image ? image : open_image(file, map->image, path);
            }
        }
        std::erase_if(open, [&](const auto& entry) { return last_users.at(entry.first) == index; });
        convert_specular(draft);
        fold_constant_maps(draft);
        if (!settle_opacity(draft)) {
            continue;
        }
        rebuild_palette(draft, longest_side);
        ModelMaterial material = with_textures(draft, maker);
        move_transform_to_uvs(material, draft.parts);
        places[index] = add_material_once(model.materials, material, stated[index].name);
    }
    renumber_materials(model, places);
}

} // namespace terrabake
