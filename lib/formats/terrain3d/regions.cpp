#include "formats/terrain3d/regions.hpp"

#include "base/fail.hpp"

#include <Imath/half.h>

#include <bit>
#include <cstring>

namespace terrabake {
namespace {

constexpr double newest_region_version = 0.93;
constexpr int largest_region_side = 2048;

/// The `data` of the image that a property names. It has no value if the region lacks that map.
const GodotValue& image_data(const GodotFile& file, const char* property) {
    const GodotResource* image = linked_in(file, property_of(file.back(), property));
    require_valid(image == nullptr || image->path.empty(), "one of its maps is in another file");
    return image != nullptr ? property_of(*image, "data") : no_godot_value;
}

const std::string& format_of_image(const GodotValue& data) {
    return held_as<std::string>(entry_of(data, "format"));
}

/// Without the mipmaps that may follow.
template <typename Value>
Raster<Value> texels_of_image(const GodotValue& data, const char* format, int side, int channels, Value otherwise) {
    Raster<Value> texels = make_raster<Value>(side, side, channels);
    if (std::holds_alternative<std::monostate>(data.held)) {
        std::ranges::fill(texels.values, otherwise);
        return texels;
    }
    const auto& bytes = held_as<Bytes>(entry_of(data, "data"));
    require_valid(format_of_image(data) == format, "one of its maps has an unknown format");
    require_valid(number_or(entry_of(data, "width"), 0) == side && number_or(entry_of(data, "height"), 0) == side &&
                      bytes.size() >= bytes_of(texels.values).size(),
                  "one of its maps is not of its size");
    std::memcpy(texels.values.data(), bytes.data(), bytes_of(texels.values).size());
    return texels;
}

Raster<float> heights_of_image(const GodotValue& data, int side) {
    if (format_of_image(data) != "RHalf") {
        return texels_of_image<float>(data, "RFloat", side, 1, 0);
    }
    Raster<float> heights_m = make_raster<float>(side, side, 1);
    std::ranges::transform(texels_of_image<std::uint16_t>(data, "RHalf", side, 1, 0).values, heights_m.values.begin(),
                           [](std::uint16_t bits) { return Imath::half(Imath::half::FromBits, bits); });
    return heights_m;
}

/// A cell is a list of its transforms and their colours.
void add_instances_of_cell(int mesh, const GodotValue::List& cell, std::vector<Terrain3dInstance>& instances) {
    require_valid(cell.size() >= 2, "its instances have an unknown form");
    const auto& colours = held_as<GodotValue::Numbers>(cell[1]);
    for (std::size_t first = 0; const GodotValue& transform : held_as<GodotValue::List>(cell[0])) {
        const auto& rows = held_as<GodotValue::Numbers>(transform);
        require_valid(rows.size() == 12 && std::ranges::all_of(rows, [](double part) { return std::abs(part) < 1e7; }),
                      "an instance has no place");
        const auto axis = [&](std::size_t column) { return Double3{rows[column], rows[3 + column], rows[6 + column]}; };
        const bool is_tinted =
            first + 4 <= colours.size() && std::min({colours[first], colours[first + 1], colours[first + 2]}) < 0.98;
        instances.push_back({mesh, {axis(0), axis(1), axis(2)}, {rows[9], rows[10], rows[11]}, is_tinted});
        first += 4;
    }
}

/// They are kept by mesh, and then by cell.
std::vector<Terrain3dInstance> instances_of_region(const GodotResource& region) {
    std::vector<Terrain3dInstance> instances;
    const auto& meshes = held_as<GodotValue::List>(property_of(region, "instances"));
    for (std::size_t i = 0; i + 1 < meshes.size(); i += 2) {
        const double mesh = number_or(meshes[i], -1);
        require_valid(mesh >= 0 && mesh < 1e6, "its instances are of no mesh");
        const auto& cells = held_as<GodotValue::List>(meshes[i + 1]);
        for (std::size_t cell = 1; cell < cells.size(); cell += 2) {
            add_instances_of_cell(static_cast<int>(mesh), held_as<GodotValue::List>(cells[cell]), instances);
        }
    }
    return instances;
}

Terrain3dRegion region_in(const std::filesystem::path& path, const GodotFile& file, Terrain3dMaps wanted) {
    const GodotResource& own = file.back();
    require_valid(own.type == "Terrain3DRegion", "it holds no region");
    if (const double version = number_or(property_of(own, "version"), 0); version > newest_region_version + 1e-4) {
        bad_input("{}: it is a region of version {:.3g}, and terrabake reads up to {}; upgrade terrabake",
                  path.string(), version, newest_region_version);
    }
    const double side = number_or(property_of(own, "region_size"), 0);
    if (side > largest_region_side) {
        bad_input("{}: it has {} samples a side, over the limit of {}; lower the terrain's Region Size", path.string(),
                  side, largest_region_side);
    }
    Terrain3dRegion region{side >= 2 ? static_cast<int>(side) : 0, number_or(property_of(own, "vertex_spacing"), 1)};
    require_valid(std::has_single_bit<unsigned>(region.side), "its size is no power of two");
    require_valid(region.spacing_m >= 0.001 && region.spacing_m <= 1000, "its samples have no usual spacing");
    if (wanted.heights) {
        region.heights_m = heights_of_image(image_data(file, "height_map"), region.side);
    }
    if (wanted.controls) {
        region.controls = texels_of_image<std::uint32_t>(image_data(file, "control_map"), "RFloat", region.side, 1, 1);
    }
    if (wanted.colours) {
        region.colours = texels_of_image<std::uint8_t>(image_data(file, "color_map"), "RGBA8", region.side, 4, 255);
    }
    region.instances = instances_of_region(own);
    region.has_old_instances = !held_as<GodotValue::List>(property_of(own, "multimeshes")).empty();
    return region;
}

} // namespace

std::vector<Terrain3dFile> terrain3d_regions_in(const std::filesystem::path& folder) {
    std::vector<Terrain3dFile> files;
    std::error_code no_folder;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder, no_folder)) {
        // As in terrain3d_00-01.res: a number that is not negative has an underscore for its sign.
        const std::string name = file.filename().string();
        const auto is_number = [&](std::size_t at) {
            return name.find_first_of("_-", at) == at && name.find_first_not_of("0123456789", at + 1) == at + 3;
        };
        const auto number = [&](std::size_t at) {
            return (name[at] == '-' ? -1 : 1) * std::stoi(name.substr(at + 1, 2));
        };
        if (name.starts_with("terrain3d") && is_number(9) && is_number(12) && name.substr(15) == ".res") {
            files.push_back({file, {number(9), number(12)}});
        }
    }
    std::ranges::sort(files, {}, &Terrain3dFile::path);
    return files;
}

Terrain3dRegion read_terrain3d_region(const std::filesystem::path& path, Terrain3dMaps wanted) try {
    std::vector<std::string> maps{wanted.heights ? "height_map" : "", wanted.controls ? "control_map" : "",
                                  wanted.colours ? "color_map" : ""};
    return region_in(path, read_binary_resource(path, std::move(maps)), wanted);
} catch (const std::invalid_argument& fault) {
    bad_input("{}: it is damaged, as {}; save it again in Godot, or put back a copy", path.string(), fault.what());
}

} // namespace terrabake
