#include "engine/texture_units.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

struct UnitLimit {
    Engine engine;
    const char* where;
    int units;
    int kept_unlit; ///< by the engine, for any material
    int kept_lit;   ///< by the engine, for one that takes its shadows, its sky and its lightmaps
};

/// An engine's more common limit comes first. Godot counts its own units down from the last, used or not.
constexpr std::array<UnitLimit, 7> unit_limits{{
    {Engine::gles, "OpenGL ES 3 on many phones", 16, 0, 0},
    {Engine::gles, "OpenGL ES 2 on many phones", 8, 0, 0},
    {Engine::godot3, "Godot 3 on many phones and on the web", 16, 3, 7},
    {Engine::godot3, "Godot 3's GLES2 on old phones", 8, 2, 4},
    {Engine::godot4, "Godot 4 on many phones and on the web", 16, 2, 5},
    {Engine::unity, "Unity on Direct3D 11, Metal and many phones", 16, 0, 6},
    {Engine::three, "three.js in many browsers", 16, 0, 3},
}};

} // namespace

std::vector<std::string> texture_unit_warnings(std::span<const Shader> shaders, const std::set<Engine>& engines) {
    std::vector<std::string> warnings;
    std::set<Engine> unwarned = engines;
    for (const UnitLimit& limit : unit_limits) {
        for (const Shader& material : shaders) {
            const Shader& shader = limit.engine == Engine::gles ? material : in_engine(material);
            const int left = limit.units - (shader.takes_light ? limit.kept_lit : limit.kept_unlit);
            if (std::ssize(shader.samplers) > left && unwarned.erase(limit.engine) > 0) {
                warnings.push_back(fmt::format(
                    "the {} shader reads {} textures, and {} has units for {}; set some of the layers' maps to none, "
                    "or use one tile size, --layer-mode packed or fewer baked maps",
                    material.name, shader.samplers.size(), limit.where, left));
            }
        }
    }
    return warnings;
}

} // namespace terrabake
