#pragma once

// The regions in the data folder of a Terrain3D terrain. They share no edge, and need not fill a rectangle.

#include "base/geometry.hpp"
#include "base/image.hpp"
#include "formats/godot/resource.hpp"

namespace terrabake {

struct Terrain3dFile {
    std::filesystem::path path;
    std::array<int, 2> location{}; ///< along x and z, in regions from the world's origin
};

/// In the order of their names. None if it is no folder.
[[nodiscard]] std::vector<Terrain3dFile> terrain3d_regions_in(const std::filesystem::path& folder);

[[nodiscard]] inline bool is_terrain3d(const std::filesystem::path& folder) {
    return !terrain3d_regions_in(folder).empty();
}

/// One copy of a mesh.
struct Terrain3dInstance {
    int mesh = 0;
    std::array<Double3, 3> axes{};
    Double3 at_m{}; ///< from the region's first sample, at the region's own spacing
    bool is_tinted = false;
};

/// What a control texel says.
struct ControlTexel {
    int base = 0; ///< a texture's id, like the next
    int overlay = 0;
    int blend = 0; ///< of the overlay, up to 255
    bool has_own_uv = false;
    bool is_hole = false;
    bool is_navigable = false;
    bool is_automatic = false;
};

[[nodiscard]] inline ControlTexel decode_control(std::uint32_t bits) {
    return {static_cast<int>(bits >> 27U),
            static_cast<int>(bits >> 22U & 31U),
            static_cast<int>(bits >> 14U & 255U),
            (bits >> 7U & 127U) != 0,
            (bits & 4U) != 0,
            (bits & 2U) != 0,
            (bits & 1U) != 0};
}

/// A map that was not asked for is empty, and one that the file lacks has Terrain3D's default.
struct Terrain3dRegion {
    int side = 0; ///< in samples
    double spacing_m = 1;
    Raster<float> heights_m{};
    Raster<std::uint32_t> controls{};
    Image8 colours{}; ///< RGBA. The alpha changes the roughness, and is no opacity
    std::vector<Terrain3dInstance> instances{};
    bool has_old_instances = false; ///< in the form of Terrain3D 0.9.2, which is not read
};

struct Terrain3dMaps {
    bool heights = false;
    bool controls = false;
    bool colours = false;
};

/// Throws a bad-input error that names the file, if it is damaged, too large or of a later version.
[[nodiscard]] Terrain3dRegion read_terrain3d_region(const std::filesystem::path& path, Terrain3dMaps wanted);

} // namespace terrabake
