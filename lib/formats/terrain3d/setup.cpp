#include "formats/terrain3d/setup.hpp"

#include "formats/godot/resource.hpp"

#include <cmath>
#include <list>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

struct SetupReader {
    fs::path root; ///< what res:// stands for
    Terrain3dSetup setup{};
    std::list<GodotFile> opened{};
};

/// A resource, and the file in which its links count.
struct Located {
    const GodotFile* file = nullptr;
    const GodotResource* resource = nullptr;
};

/// The nearest folder with a project.godot, as a way from the data folder. Empty if there is none.
fs::path godot_root_of(const fs::path& folder) {
    std::error_code absent;
    for (fs::path way = folder / "."; fs::exists(way, absent); way /= "..") {
        if (fs::exists(way / "project.godot", absent)) {
            const fs::path plain = way.lexically_normal();
            return fs::equivalent(plain, way, absent) ? plain : fs::weakly_canonical(way);
        }
        if (fs::equivalent(way, way / "..", absent)) {
            break;
        }
    }
    return {};
}

fs::path file_at(const SetupReader& reader, const std::string& godot_path) {
    return (reader.root / godot_path.substr(godot_path.starts_with("res://") ? 6 : 0)).lexically_normal();
}

Located open_own_resource(SetupReader& reader, const fs::path& path) {
    const GodotFile& file = reader.opened.emplace_back(extension_of(path) == ".res" ? read_binary_resource(path)
                                                                                    : read_text_resource(path));
    reader.setup.files.push_back(path);
    return {&file, &file.back()};
}

/// Follows a link, also into a resource's own file. An image or a scene is left as the link to it.
Located follow_link(SetupReader& reader, const Located& from, const GodotValue& link) {
    const GodotResource* resource = from.file != nullptr ? linked_in(*from.file, link) : nullptr;
    const fs::path path = resource != nullptr && !resource->path.empty() ? file_at(reader, resource->path) : "";
    const bool is_resource = extension_of(path) == ".tres" || extension_of(path) == ".res";
    return is_resource && is_present(path) ? open_own_resource(reader, path) : Located{from.file, resource};
}

const GodotValue& property_at(const Located& found, std::string_view name) {
    return found.resource != nullptr ? property_of(*found.resource, name) : no_godot_value;
}

bool is_on(const Located& found, std::string_view name) {
    return number_or(property_at(found, name), 0) != 0;
}

double number_within(const GodotValue& value, double otherwise, double least, double most) {
    const double number = number_or(value, otherwise);
    return std::isnan(number) ? otherwise : std::clamp(number, least, most);
}

void read_terrain_material(const Located& material, Terrain3dSetup& setup) {
    setup.has_material = material.resource != nullptr && material.resource->path.empty();
    // Version 1.0 has these switches without their endings.
    const auto is_enabled = [&](const std::string& name) {
        return is_on(material, name) || is_on(material, name + "_enabled");
    };
    if (is_enabled("auto_shader")) {
        const GodotValue& values = property_at(material, "_shader_parameters");
        const AutomaticPaint usual;
        setup.automatic = {
            static_cast<int>(number_within(entry_of(values, "auto_base_texture"), usual.base, 0, 31)),
            static_cast<int>(number_within(entry_of(values, "auto_overlay_texture"), usual.overlay, 0, 31)),
            number_within(entry_of(values, "auto_slope"), usual.slope, 0, 1e3),
            number_within(entry_of(values, "auto_height_reduction"), usual.height_reduction, 0, 1e3)};
    }
    for (const char* effect : {"dual_scaling", "macro_variation", "shader_override"}) {
        setup.effects.insert(setup.effects.end(), is_enabled(effect) ? 1 : 0, effect);
    }
    setup.has_background = is_on(material, "world_background");
}

AssetImage read_asset_image(SetupReader& reader, const Located& asset, const char* property) {
    const Located texture = follow_link(reader, asset, property_at(asset, property));
    if (texture.resource == nullptr || !texture.resource->path.empty()) {
        return texture.resource == nullptr ? AssetImage()
                                           : AssetImage{file_at(reader, texture.resource->path), {}, true};
    }
    const GodotValue& data = property_at(follow_link(reader, texture, property_at(texture, "image")), "data");
    const auto& format = held_as<std::string>(entry_of(data, "format"));
    const auto& bytes = held_as<Bytes>(entry_of(data, "data"));
    const auto side = [&](const char* name) {
        return static_cast<int>(number_within(entry_of(data, name), 0, 0, 16384));
    };
    Image8 pixels{side("width"), side("height"), format == "RGBA8" ? 4 : format == "RGB8" ? 3 : 0, {}};
    if (const std::size_t count = texel_count(pixels) * pixels.channels; count <= bytes.size()) {
        pixels.values.assign(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(count));
    }
    return {{}, std::move(pixels), true};
}

TextureAsset read_texture_asset(SetupReader& reader, const Located& asset) {
    TextureAsset texture{held_as<std::string>(property_at(asset, "name")),
                         read_asset_image(reader, asset, "albedo_texture"),
                         read_asset_image(reader, asset, "normal_texture")};
    const auto& tint = held_as<GodotValue::Numbers>(property_at(asset, "albedo_color"));
    for (std::size_t channel = 0; channel < 3 && channel < tint.size(); ++channel) {
        texture.tint.at(channel) = static_cast<float>(std::round(255 * number_within({tint[channel]}, 1, 0, 1))) / 255;
    }
    // Where no scale is painted, its shader halves the UV.
    texture.tile_size_m = std::round(2000 / number_within(property_at(asset, "uv_scale"), 0.1, 1e-4, 100)) / 1000;
    texture.is_detiled =
        is_on(asset, "detiling_rotation") || is_on(asset, "detiling_shift") || is_on(asset, "detiling");
    texture.shifts_roughness = is_on(asset, "roughness");
    return texture;
}

void read_asset_list(SetupReader& reader, const Located& assets) {
    for (const GodotValue& link : held_as<GodotValue::List>(property_at(assets, "texture_list"))) {
        reader.setup.textures.push_back(read_texture_asset(reader, follow_link(reader, assets, link)));
    }
    for (const GodotValue& link : held_as<GodotValue::List>(property_at(assets, "mesh_list"))) {
        const Located asset = follow_link(reader, assets, link);
        const GodotResource* scene = linked_in(*asset.file, property_at(asset, "scene_file"));
        reader.setup.meshes.push_back({held_as<std::string>(property_at(asset, "name")),
                                       scene != nullptr ? file_at(reader, scene->path) : "",
                                       number_or(property_at(asset, "enabled"), 1) != 0,
                                       linked_in(*asset.file, property_at(asset, "material_override")) != nullptr});
    }
}

/// In the order of their names. Godot too passes over hidden folders, and those with a .gdignore.
std::vector<fs::path> scenes_under(const fs::path& root) {
    std::vector<fs::path> scenes;
    std::error_code unreadable;
    for (auto entry = fs::recursive_directory_iterator(root, fs::directory_options::skip_permission_denied, unreadable);
         entry != fs::recursive_directory_iterator(); entry.increment(unreadable)) {
        const fs::path& path = entry->path();
        if (path.filename().string().starts_with('.') ||
            (entry->is_directory(unreadable) && is_present(path / ".gdignore"))) {
            entry.disable_recursion_pending();
        } else if (extension_of(path) == ".tscn" && file_bytes(path) > 0) {
            scenes.push_back(path);
        }
    }
    std::ranges::sort(scenes);
    return scenes;
}

/// The first Terrain3D node that has this data folder.
Located find_terrain_node(SetupReader& reader, const fs::path& folder) {
    for (const fs::path& scene : reader.root.empty() ? std::vector<fs::path>() : scenes_under(reader.root)) {
        const std::string text = read_text_file(scene);
        constexpr std::string_view key = "\ndata_directory = \"";
        const auto is_folder = [&](const std::string& godot_path) {
            std::error_code absent;
            return !godot_path.empty() && fs::equivalent(file_at(reader, godot_path), folder, absent);
        };
        // Only the scene that names it is parsed, so that a fault in another does not count.
        bool names_it = false;
        for (std::size_t at = text.find(key); at != std::string::npos; at = text.find(key, at)) {
            at += key.size();
            names_it = names_it || is_folder(text.substr(at, text.find('"', at) - at));
        }
        const Located own = names_it ? open_own_resource(reader, scene) : Located();
        for (const GodotResource& node : names_it ? std::span(*own.file) : std::span<const GodotResource>()) {
            if (is_folder(held_as<std::string>(property_of(node, "data_directory")))) {
                return {own.file, &node};
            }
        }
    }
    return {};
}

/// The first .tres file of that type in the folder.
Located find_resource(SetupReader& reader, const fs::path& folder, const std::string& type) {
    std::error_code unreadable;
    std::vector<fs::path> files(fs::directory_iterator(folder, unreadable), {});
    std::ranges::sort(files);
    const auto found = std::ranges::find_if(files, [&](const fs::path& file) {
        return extension_of(file) == ".tres" && file_bytes(file) > 0 &&
               read_text_file(file).starts_with("[gd_resource type=\"" + type + '"');
    });
    return found != files.end() ? open_own_resource(reader, *found) : Located();
}

} // namespace

Terrain3dSetup read_terrain3d_setup(const fs::path& folder) {
    SetupReader reader{godot_root_of(folder)};
    const Located node = find_terrain_node(reader, folder);
    const auto find = [&](const char* property, const char* type) {
        const Located named = follow_link(reader, node, property_at(node, property));
        return named.resource != nullptr ? named : find_resource(reader, folder, type);
    };
    if (node.resource != nullptr) {
        reader.setup.spacing_m = number_within(property_at(node, "vertex_spacing"), 1, 0.001, 1000);
    }
    read_terrain_material(find("material", "Terrain3DMaterial"), reader.setup);
    read_asset_list(reader, find("assets", "Terrain3DAssets"));
    return std::move(reader.setup);
}

} // namespace terrabake
