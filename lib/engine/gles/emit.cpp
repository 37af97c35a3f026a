#include "engine/emit.hpp"

#include "engine/gles/sources.hpp"

namespace terrabake {
namespace {

std::string gles_stage(std::string_view source, const Shader& shader, bool es3) {
    // The program binds each attribute by its own name.
    const AttributeSources none{"", "", "", "", "", "", "", "", ""};
    const std::string text =
        expand(source, with(wrapper_fields(shader, none), {{"ES3", flag(es3)},
                                                           {"ATTRIBUTE", es3 ? "in" : "attribute"},
                                                           {"VARYING_OUT", es3 ? "out" : "varying"},
                                                           {"VARYING_IN", es3 ? "in" : "varying"}}));
    return es3 ? text : translated(text, {{"texture", "texture2D"}, {"textureLod", "texture2DLod"}});
}

} // namespace

std::string gles_fragment(const Shader& shader) {
    return gles_stage(gles_sources::terrain_frag, shader, needs_es3(shader));
}

void emit_gles(Files& files, const Manifest& manifest, std::span<const Shader> shaders) {
    for (const Shader& shader : shaders) {
        for (const bool es3 : {false, true}) {
            if (!es3 && needs_es3(shader)) {
                continue;
            }
            const std::string stem = "shaders/gles/" + shader.name + (es3 ? "_es3" : "");
            files.push_back({stem + ".vert", gles_stage(gles_sources::terrain_vert, shader, es3)});
            files.push_back({stem + ".frag", gles_stage(gles_sources::terrain_frag, shader, es3)});
        }
    }
    if (manifest.actors) {
        files.push_back({"shaders/gles/actors.h", std::string(gles_sources::actors_h)});
    }
}

} // namespace terrabake
