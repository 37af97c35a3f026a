#pragma once

// What a Terrain3D terrain keeps outside its regions: in its node, its material and its list of assets.

#include "base/image.hpp"
#include "terrabake/look.hpp"

namespace terrabake {

/// Where the ground is automatic, the overlay's share is 1 + 2 slope (normal.y - 1) - height_reduction y / 100.
struct AutomaticPaint {
    int base = 0;
    int overlay = 1;
    double slope = 1;
    double height_reduction = 0.1;
};

/// With neither a file nor pixels, there is none, or Godot makes it.
struct AssetImage {
    std::filesystem::path file{};
    Image8 pixels{}; ///< if the asset list holds them itself
    bool is_given = false;
};

struct TextureAsset {
    std::string name{};
    AssetImage albedo{}; ///< with the height in its alpha
    AssetImage normal{}; ///< with the roughness in its alpha
    Rgb tint{1, 1, 1};
    double tile_size_m = 0;
    bool is_detiled = false;
    bool shifts_roughness = false;
};

struct MeshAsset {
    std::string name{};
    std::filesystem::path scene{}; ///< empty for a card that Terrain3D makes
    bool is_enabled = true;
    bool has_own_material = false;
};

struct Terrain3dSetup {
    std::vector<std::filesystem::path> files{}; ///< that it was read from
    std::optional<double> spacing_m{};          ///< the node's, if a scene has it
    bool has_material = false;
    std::optional<AutomaticPaint> automatic{};
    std::vector<std::string> effects{}; ///< those that the material has turned on, by its own names
    bool has_background = false;
    std::vector<TextureAsset> textures{}; ///< by their ids, like the next
    std::vector<MeshAsset> meshes{};
};

/// From a scene of the Godot project that names the data folder, or else from the resources in that folder. Throws a
/// bad-input error if one of those is damaged.
[[nodiscard]] Terrain3dSetup read_terrain3d_setup(const std::filesystem::path& folder);

} // namespace terrabake
