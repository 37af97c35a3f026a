#include "terrain3d_files.hpp"

#include <Imath/half.h>
#include <zstd.h>

namespace terrabake::tests {
namespace {

template <typename Number = std::uint32_t>
std::string res_numbers(std::initializer_list<std::type_identity_t<Number>> numbers) {
    return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

std::string res_count(std::size_t count) {
    return res_numbers({static_cast<std::uint32_t>(count)});
}

std::string res_text(const std::string& text) {
    return res_count(text.size() + 1) + text + '\0';
}

std::string int_value(int number) {
    return res_numbers<std::int32_t>({3, number});
}

std::string float_value(double number) {
    return res_count(4) + res_numbers<float>({static_cast<float>(number)});
}

std::string text_value(const std::string& text) {
    return res_count(5) + res_text(text);
}

using ResProperties = std::vector<std::pair<std::string, std::string>>;

const std::vector<std::string> property_names{"data",       "version",     "region_size", "vertex_spacing",
                                              "height_map", "control_map", "color_map",   "instances"};

std::string resource_bytes(const std::string& type, const ResProperties& properties) {
    std::string bytes = res_text(type) + res_count(properties.size());
    for (const auto& [name, value] : properties) {
        bytes += res_count(std::ranges::find(property_names, name) - property_names.begin()) + value;
    }
    return bytes;
}

std::string image_bytes(const SavedRegion& region, const char* format,
                        const std::function<std::string(double, double)>& texel) {
    std::string data;
    for (int i = 0; i < region.side * region.side; ++i) {
        const auto [row, column] = std::div(i, region.side);
        data += texel((region.location[0] * region.side + column) * region.spacing_m,
                      (region.location[1] * region.side + row) * region.spacing_m);
    }
    return resource_bytes("Image",
                          {{"data", res_numbers({26, 4}) + text_value("data") + res_count(31) + res_count(data.size()) +
                                        data + text_value("format") + text_value(format) + text_value("height") +
                                        int_value(region.side) + text_value("width") + int_value(region.side)}});
}

/// Each mesh has one cell.
std::string instances_value(const SavedRegion& region) {
    std::map<int, std::string> transforms;
    for (const SavedInstance& instance : region.instances) {
        transforms[instance.mesh] +=
            res_count(17) + std::string(reinterpret_cast<const char*>(instance.transform.data()), 48);
    }
    std::string bytes = res_count(26) + res_count(transforms.size());
    for (const auto& [mesh, all] : transforms) {
        bytes += int_value(mesh) + res_numbers({26, 1, 45, 0, 0, 30, 3, 30}) + res_count(all.size() / 52) + all +
                 res_numbers({36, 0, 2, 0});
    }
    return bytes;
}

/// Its images, and then itself.
std::vector<std::string> region_resources(const SavedRegion& region) {
    ResProperties own{{"version", float_value(region.version)},
                      {"region_size", int_value(region.stated_side.value_or(region.side))},
                      {"vertex_spacing", float_value(region.spacing_m)},
                      {"instances", instances_value(region)}};
    std::vector<std::string> resources;
    const auto add_map = [&](const char* name, const char* format, const auto& texel) {
        own.emplace_back(name, res_numbers({24, 2}) + res_count(resources.size()));
        resources.push_back(image_bytes(region, format, texel));
    };
    add_map("height_map", region.has_halves ? "RHalf" : "RFloat", [&](double x, double z) {
        const auto height_m = static_cast<float>(region.height_m(x, z));
        return region.has_halves ? res_numbers<std::uint16_t>({Imath::half(height_m).bits()})
                                 : res_numbers<float>({height_m});
    });
    if (region.control) {
        add_map("control_map", "RFloat", [&](double x, double z) { return res_numbers({region.control(x, z)}); });
    }
    if (region.colour) {
        add_map("color_map", "RGBA8", [&](double x, double z) { return res_numbers<Rgba8>({region.colour(x, z)}); });
    }
    resources.push_back(resource_bytes("Terrain3DRegion", own));
    return resources;
}

std::string in_zstd_blocks(const std::string& plain) {
    constexpr std::size_t block_bytes = 4096;
    std::string sizes;
    std::string blocks;
    for (std::size_t start = 0; start <= plain.size(); start += block_bytes) {
        std::string block(ZSTD_compressBound(block_bytes), '\0');
        block.resize(ZSTD_compress(block.data(), block.size(), plain.data() + start,
                                   std::min(block_bytes, plain.size() - start), 3));
        sizes += res_count(block.size());
        blocks += block;
    }
    return "RSCC" + res_numbers({2, block_bytes}) + res_count(plain.size()) + sizes + blocks + "RSCC";
}

} // namespace

std::string region_bytes(const SavedRegion& region) {
    const std::vector<std::string> resources = region_resources(region);
    std::string bytes = (region.is_compressed ? "" : "RSRC") + res_numbers({0, 0, 4, 4, region.godot_format}) +
                        res_text("Terrain3DRegion") + res_numbers({0, 0, 3, 0, 0}) + std::string(44, '\0') +
                        res_count(property_names.size());
    for (const std::string& name : property_names) {
        bytes += res_text(name);
    }
    bytes += res_count(0) + res_count(resources.size());
    const std::string name = res_text("local://a");
    for (std::uint64_t offset = bytes.size() + resources.size() * (name.size() + 8);
         const std::string& resource : resources) {
        bytes += name + res_numbers<std::uint64_t>({std::exchange(offset, offset + resource.size())});
    }
    bytes += fmt::format("{}RSRC", fmt::join(resources, ""));
    return region.is_compressed ? in_zstd_blocks(bytes) : bytes;
}

fs::path save_region(const fs::path& folder, const SavedRegion& region) {
    const auto number = [](int at) { return fmt::format("{}{:02}", at < 0 ? '-' : '_', std::abs(at)); };
    const fs::path path =
        folder / fmt::format("terrain3d{}{}.res", number(region.location[0]), number(region.location[1]));
    fs::create_directories(folder);
    write_text(path, region_bytes(region));
    return path;
}

} // namespace terrabake::tests
