#pragma once

// An artist's model in the one form that the bake works on, whatever its file held. It is in metres, y is up, and its
// origin is what stands on the ground.

#include "base/geometry.hpp"
#include "base/image.hpp"

#include <optional>
#include <string>

namespace terrabake {

struct ModelTexture {
    Image8 image; ///< RGBA if its alpha is used, and else RGB. Colours are sRGB
    bool repeats = true;
    bool nearest = false;

    bool operator==(const ModelTexture&) const = default;
};

struct ModelMap {
    int texture = 0; ///< among the model's
    /// From a vertex's UV to the map's: u' = [0] u + [1] v + [2], and v' = [3] u + [4] v + [5].
    std::array<double, 6> transform{1, 0, 0, 0, 1, 0};

    bool operator==(const ModelMap&) const = default;
};

enum class Opacity {
    opaque,
    cut_out, ///< where the colour map's alpha is under a half
    blend,   ///< glass. Its opacity is the product of the colour's, the map's and the vertex's alpha
};

/// Colours are linear, and each map multiplies its factors, as in glTF.
struct ModelMaterial {
    std::string name{};
    std::array<float, 4> colour{1, 1, 1, 1};
    Float3 emission{};
    double roughness = 1;
    double metallic = 0;
    double normal_scale = 1;
    std::optional<ModelMap> colour_map{};
    std::optional<ModelMap> normal_map{};
    std::optional<ModelMap> surface_map{};   ///< roughness in green, metallic in blue
    std::optional<ModelMap> occlusion_map{}; ///< in red
    std::optional<ModelMap> emission_map{};
    Opacity opacity = Opacity::opaque;
    bool two_sided = false;
    bool unlit = false;

    bool operator==(const ModelMaterial&) const = default;
};

/// The triangles of one material, which are one draw call.
struct ModelPart {
    int material = 0; ///< among the model's
    std::vector<Float3> positions{};
    std::vector<Float3> normals{};               ///< of unit length
    std::vector<Float2> uvs{};                   ///< empty only if the material has no map
    std::vector<std::array<float, 4>> colours{}; ///< linear; may be empty
    std::vector<std::uint32_t> indices{};        ///< anticlockwise from the front
};

/// At most one part for each material, and none that is empty.
using ModelMesh = std::vector<ModelPart>;

struct CollisionMesh {
    std::vector<Float3> positions{};
    std::vector<std::uint32_t> indices{}; ///< anticlockwise from outside
    bool convex = false;
};

struct ModelSource {
    std::vector<ModelMaterial> materials{};
    std::vector<ModelTexture> textures{};
    std::vector<ModelMesh> levels{};        ///< the whole model, and then any simpler ones that the artist made
    std::vector<CollisionMesh> colliders{}; ///< its collider nodes
    Box bounds_m{};                         ///< of the whole model
    double width_m = 0;                     ///< of the circle about its origin that holds its plan
    std::string copyright{};
    std::vector<std::string> warnings{};
};

[[nodiscard]] inline int triangles_of(const ModelMesh& mesh) {
    std::size_t indices = 0;
    for (const ModelPart& part : mesh) {
        indices += part.indices.size();
    }
    return static_cast<int>(indices / 3);
}

/// Its width or its height, whichever is more.
[[nodiscard]] inline double model_size_m(const ModelSource& model) {
    return std::max(model.width_m, model.bounds_m.max[1] - model.bounds_m.min[1]);
}

} // namespace terrabake
