#pragma once

// A material as a glTF file states it, before any image is opened.

#include "gltf/buffers.hpp"
#include "model/source.hpp"

namespace terrabake {

enum class Wrap { repeat, clamp, mirror };

struct GltfMap {
    std::size_t image = 0;
    std::size_t uv_set = 0;
    std::array<Wrap, 2> wrap{};
    bool nearest = false;
    std::array<double, 6> transform = ModelMap().transform;

    bool operator==(const GltfMap&) const = default;
};

/// The maps of a material. With specular-glossiness, `surface` has those two.
enum MapSlot { colour_slot, normal_slot, surface_slot, occlusion_slot, emission_slot, map_slots };

inline constexpr auto maps_by_slot =
    std::to_array({&ModelMaterial::colour_map, &ModelMaterial::normal_map, &ModelMaterial::surface_map,
                   &ModelMaterial::occlusion_map, &ModelMaterial::emission_map});

struct GltfMaterial {
    ModelMaterial factors{}; ///< without a name or maps, and with the opacity that it asks for
    std::array<std::optional<GltfMap>, map_slots> maps{};
    double cutoff = 0.5;
    double occlusion_strength = 1;
    double transmission = 0;
    std::optional<Float3> specular{}; ///< if set, its colour is a diffuse one, and its glossiness is 1 - roughness

    bool operator==(const GltfMaterial&) const = default;
};

/// Without the maps that cannot show. Throws as `read_accessor` does.
[[nodiscard]] GltfMaterial read_gltf_material(const GltfFile& file, std::size_t index);

/// That of its first map.
[[nodiscard]] std::size_t uv_set_of(const GltfMaterial& material);

[[nodiscard]] inline Double2 mapped_uv(const std::array<double, 6>& by, const Float2& uv) {
    return {by[0] * uv[0] + by[1] * uv[1] + by[2], by[3] * uv[0] + by[4] * uv[1] + by[5]};
}

} // namespace terrabake
