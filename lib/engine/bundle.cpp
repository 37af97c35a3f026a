#include "engine/bundle.hpp"

#include "engine/emit.hpp"
#include "engine/godot/unread.hpp"

namespace terrabake {

Files make_bundle(const Manifest& manifest, std::span<const Shader> shaders) {
    Files files;
    // Whatever the engines, since the preview draws with these.
    emit_gles(files, manifest, shaders);
    for (const Engine engine : manifest.materials[0].engines) {
        if (engine == Engine::three) {
            emit_three(files, manifest, shaders);
        } else if (engine == Engine::unity) {
            emit_unity(files, manifest, shaders);
        } else if (engine != Engine::gles) {
            emit_godot(files, manifest, shaders, engine);
        }
    }
    skip_unread_in_godot(files, manifest);
    return files;
}

std::size_t shader_bytes(const Shader& shader, Engine engine, bool tiles) {
    return (engine == Engine::gles    ? gles_fragment(shader)
            : engine == Engine::three ? three_fragment(shader)
            : engine == Engine::unity ? unity_shader(shader, tiles)
                                      : godot_shader(shader, engine, tiles))
        .size();
}

} // namespace terrabake
