#include "bake/terrain3d_project.hpp"

#include "base/text.hpp"
#include "formats/terrain3d/setup.hpp"
#include "formats/texture.hpp"
#include "heightmap/terrain3d.hpp"
#include "material/layer_sets.hpp"
#include "settings/engines.hpp"
#include "settings/features.hpp"
#include "tiles/pages.hpp"

#include <numeric>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

struct Carrier {
    Terrain3dSetup setup;
    fs::path image_folder;
    Terrain3dProject project;
    Texts effects{}; ///< all that terrabake has no match for, to be listed in one line
};

bool is_one_colour(const auto& image) {
    return std::equal(image.values.begin() + image.channels, image.values.end(), image.values.begin());
}

bool has_varied_alpha(const auto& image) {
    for (std::size_t i = 3; image.channels == 4 && i < image.values.size(); i += 4) {
        if (image.values[i] != image.values[3]) {
            return true;
        }
    }
    return false;
}

struct CarriedImage {
    fs::path file; ///< empty if it cannot be had
    bool has_alpha = false;
    bool is_plain = false;
};

/// `use` is albedo or normal.
CarriedImage carry_image(Carrier& carrier, int id, const AssetImage& image, const char* use) {
    const auto leave_out = [&](const std::string& cause) {
        carrier.project.left_out.push_back(
            fmt::format("The {} of texture {}, \"{}\": {}. Save it as a PNG, and name that in "
                        "[[layer]] {}.",
                        use, id, carrier.setup.textures[id].name, cause, id + 1));
        return CarriedImage();
    };
    if (!image.pixels.values.empty()) {
        const fs::path file = carrier.image_folder / fmt::format("texture{}_{}.png", id, use);
        carrier.project.images[file] = image.pixels;
        return {file, has_varied_alpha(image.pixels), is_one_colour(image.pixels)};
    }
    if (image.file.empty()) {
        return image.is_given ? leave_out("Godot makes it, or keeps it compressed") : CarriedImage();
    }
    try {
        const Image16 pixels = read_texture(image.file);
        return {image.file, has_varied_alpha(pixels), is_one_colour(pixels)};
    } catch (const Error& error) {
        const std::string_view message = error.what();
        return leave_out(std::string(message.substr(0, message.find_first_of(";\n"))));
    }
}

LayerSettings carry_texture(Carrier& carrier, int id) {
    const TextureAsset& texture = carrier.setup.textures[id];
    const CarriedImage albedo = carry_image(carrier, id, texture.albedo, "albedo");
    LayerSettings layer{albedo.file, texture.tint, texture.tile_size_m};
    if (layer.file.empty()) {
        // The paint goes by ids, so each texture needs its layer.
        layer.file = carrier.image_folder / "gray.png";
        carrier.project.images[layer.file] = {4, 4, 1, std::vector<std::uint8_t>(16, 128)};
    }
    layer.height_map = albedo.has_alpha ? "alpha" : "";
    // Terrain3D gives a flat normal map to a texture that has none.
    if (const CarriedImage normal = carry_image(carrier, id, texture.normal, "normal"); normal.is_plain) {
        carrier.project.images.erase(normal.file);
    } else if (!normal.file.empty()) {
        layer.normal_map = normal.file;
        layer.normal_convention = NormalConvention::opengl;
        layer.roughness_map = normal.has_alpha ? "alpha" : "";
    }
    const auto says_grass = [](const std::string& name) {
        // Blades would look wrong on a "grassy rock".
        const auto has = [&](const char* word) { return lower_case(name).find(word) != std::string::npos; };
        return has("grass") &&
               std::ranges::none_of(std::array{"rock", "cliff", "stone", "path", "road", "sand", "snow"}, has);
    };
    if (says_grass(texture.name + ' ' + texture.albedo.file.stem().string())) {
        carrier.project.grass_layers.push_back(id + 1);
    }
    return layer;
}

/// Up to four layers are all read on a cliff, from three sides, beside the weights, the colour map and the horizon.
void fit_normal_maps(Carrier& carrier, std::vector<LayerSettings>& layers, int most_fetches) {
    std::map<std::optional<double>, int> normals_by_size;
    for (const LayerSettings& layer : layers) {
        normals_by_size[layer.tile_size_m] += layer.normal_map.empty() ? 0 : 1;
    }
    auto textures = std::ssize(layers);
    for (const auto& [size_m, normals] : normals_by_size) {
        textures += (normals + 1) / 2;
    }
    if (std::ssize(layers) <= set_layers && 3 * textures + 3 > most_fetches) {
        for (LayerSettings& layer : layers) {
            carrier.project.images.erase(layer.normal_map);
            layer.normal_map = layer.roughness_map = "";
            layer.normal_convention = NormalConvention::automatic;
        }
        carrier.project.left_out.push_back(
            fmt::format("The normal maps, with which a cliff would take over {} fetches. To have "
                        "them, give each [[layer]] its normal-map, and raise max-fetches.",
                        most_fetches));
    }
}

void carry_paint(Carrier& carrier, const fs::path& folder, MaterialSettings& material,
                 std::optional<int> most_fetches) {
    const std::vector<TextureAsset>& textures = carrier.setup.textures;
    if (material.layers.empty()) {
        for (int id = 0; id < std::ssize(textures); ++id) {
            material.layers.push_back(carry_texture(carrier, id));
        }
        fit_normal_maps(carrier, material.layers, most_fetches.value_or(INT_MAX));
    }
    if (material.layers.empty()) {
        carrier.project.left_out.emplace_back("The paint, since no list of textures was found. Keep the data folder in "
                                              "its Godot project, and save the scene "
                                              "as .tscn, or the Assets as .tres in that folder.");
        return;
    }
    const auto has_weight_map = [](const LayerSettings& layer) { return !layer.weight_map.empty(); };
    if (material.splats.empty() && std::ranges::none_of(material.layers, has_weight_map)) {
        material.splats = {folder};
    }
    material.colour_map = material.colour_map.empty() ? folder : material.colour_map;
    carrier.project.flags.try_emplace("--layer-mode", Texts{"colour"});
    if (std::ranges::any_of(textures, &TextureAsset::is_detiled)) {
        carrier.project.left_out.emplace_back(
            "Detiling. For the like, at twice the fetches, add stochastic = true under [material].");
    }
    carrier.effects.insert(carrier.effects.end(),
                           std::ranges::any_of(textures, &TextureAsset::shifts_roughness) ? 1 : 0,
                           "each texture's change of roughness");
}

void carry_meshes(Carrier& carrier, const fs::path& folder, BuildSettings& settings) {
    const std::vector<Terrain3dInstance> instances = read_terrain3d_instances(folder);
    std::vector<MeshAsset> meshes = carrier.setup.meshes;
    std::map<int, int> counts;
    bool is_tinted = false;
    for (const Terrain3dInstance& instance : instances) {
        ++counts[instance.mesh];
    }
    meshes.resize(std::max<std::size_t>(meshes.size(), counts.empty() ? 0 : counts.rbegin()->first + 1));
    for (int id = 0; id < std::ssize(meshes); ++id) {
        const auto& [name, scene, is_enabled, has_own_material] = meshes[id];
        const bool is_gltf = extension_of(scene) == ".glb" || extension_of(scene) == ".gltf";
        const bool is_drawn = every_engine(settings.engines, &EngineTraits::draws_scatter);
        if (is_enabled && is_gltf && is_present(scene) && is_drawn) {
            settings.landscape.scatter.push_back({.model = scene, .places = folder, .mesh = id});
            is_tinted = is_tinted || std::ranges::any_of(instances, [&](const Terrain3dInstance& one) {
                            return one.mesh == id && one.is_tinted;
                        });
            carrier.effects.insert(carrier.effects.end(), has_own_material ? 1 : 0,
                                   fmt::format("the material override of \"{}\"", name));
        } else if (is_enabled && counts.contains(id)) {
            const std::string cause = !is_drawn       ? "Godot 3 draws no models"
                                      : is_gltf       ? scene.filename().string() + " is missing"
                                      : scene.empty() ? "it has no file"
                                                      : scene.filename().string() + " is a Godot scene";
            carrier.project.left_out.push_back(fmt::format(
                "The {} instances of mesh {}, \"{}\": {}. Export it as glTF, and add a [[scatter]] table with "
                "that as its model, the data folder as its places, and mesh = {}.",
                counts[id], id, name, cause, id));
        }
    }
    carrier.effects.insert(carrier.effects.end(), is_tinted ? 1 : 0, "the instances' colours");
}

/// What is painted in the regions, and is not read.
void list_unread_paint(Carrier& carrier, const fs::path& folder) {
    std::set<std::string> effects;
    bool is_automatic = false;
    bool has_old_instances = false;
    for (const Terrain3dFile& file : terrain3d_regions_in(folder)) {
        const Terrain3dRegion region = read_terrain3d_region(file.path, {.controls = true, .colours = true});
        const ControlTexel any = decode_control(
            std::reduce(region.controls.values.begin(), region.controls.values.end(), 0U, std::bit_or()));
        for (const auto& [effect, is_painted] : {std::pair{"painted UV angles and scales", any.has_own_uv},
                                                 {"painted navigation", any.is_navigable},
                                                 {"painted wetness", has_varied_alpha(region.colours)}}) {
            is_painted ? void(effects.insert(effect)) : void();
        }
        is_automatic = is_automatic || any.is_automatic;
        has_old_instances = has_old_instances || region.has_old_instances;
    }
    carrier.effects.insert(carrier.effects.end(), effects.begin(), effects.end());
    Texts& left_out = carrier.project.left_out;
    if (is_automatic && !carrier.setup.has_material && !carrier.setup.textures.empty()) {
        left_out.emplace_back("Automatic textures, if the material has them, since it was not found. Save the scene as "
                              ".tscn, or the Material as .tres in the data folder.");
    }
    if (has_old_instances) {
        left_out.emplace_back(
            "The instances, which are in an old form. Open the terrain in Terrain3D 1.0, and save it.");
    }
}

} // namespace

Terrain3dProject plan_terrain3d_project(const fs::path& project, BuildSettings settings, Flags flags,
                                        std::optional<int> most_fetches) {
    const fs::path folder = settings.heightmap.file;
    const std::string stem = fs::path(project).replace_extension().string();
    Carrier carrier{read_terrain3d_setup(folder), stem + "_textures", {std::move(flags)}};
    carry_paint(carrier, folder, settings.material, most_fetches);
    carry_meshes(carrier, folder, settings);
    list_unread_paint(carrier, folder);
    Terrain3dProject& made = carrier.project;
    if (carrier.setup.has_background && !settings.heightmap.surround_m) {
        made.left_out.emplace_back(
            "The world background. For land beyond the rim, add surround = 2000 under [heightmap].");
    }
    for (std::string effect : carrier.setup.effects) {
        std::ranges::replace(effect, '_', ' ');
        if (effect != "dual scaling") {
            carrier.effects.push_back(effect);
        } else if (!settings.material.far_tile_size_m) {
            made.left_out.emplace_back("Dual scaling. For the like, add far-tile-size = 100 under [material].");
        }
    }
    if (!carrier.effects.empty()) {
        made.left_out.push_back(
            fmt::format("These have no match here, so see that the terrain looks right without: {}.",
                        fmt::join(carrier.effects, ", ")));
    }
    for (auto& [flag, texts] : flags_of(settings)) {
        made.flags[flag] = std::move(texts);
    }
    if (std::error_code absent; fs::equivalent(stem, folder, absent)) {
        made.flags.try_emplace("--output", Texts{stem + "_baked"});
    }
    return std::move(made);
}

Texts settle_terrain3d_project(BuildSettings& settings, const Flags& given, const HeightmapInfo& map) {
    if (!has_highlights(settings.shading) && !given.contains("--layer")) {
        std::ranges::for_each(settings.material.layers, [](LayerSettings& layer) { layer.roughness_map.clear(); });
    }
    if (!settings.textures.max_side || given.contains("--max-texture-size") || given.contains("--max-map-size")) {
        return {};
    }
    // Larger maps are cut into pages, which are not compressed and take most of a phone's budget.
    settings.textures.max_map_side = most_uncut_pixels;
    if (std::max(map.columns, map.rows) <= most_uncut_pixels) {
        return {};
    }
    return {fmt::format(
        "Paint that is finer than {:.2g} m. For all of it, at some tens of megabytes more, give --max-map-size {}.",
        std::ranges::max(map.size_m.value()) / most_uncut_pixels, max_texture_side)};
}

} // namespace terrabake
