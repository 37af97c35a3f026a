#include "support/half_device.hpp"

#include <fmt/format.h>

namespace terrabake::support {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    const std::size_t at = text.find(from);
    if (at == std::string::npos) {
        throw std::runtime_error("the shader has no " + std::string(from));
    }
    return text.replace(at, from.size(), to);
}

Drawing on_half_device(Drawing drawing, Storage storage) {
    for (ChunkMesh& chunk : drawing.chunks) {
        for (Float3& position : chunk.positions) {
            position = stored(position, storage);
        }
        for (std::vector<Float2>* uvs : {&chunk.splat_uvs, &chunk.uv2s}) {
            for (Float2& uv : *uvs) {
                uv = {stored(uv[0], storage), stored(uv[1], storage)};
            }
        }
    }
    auto& [vertex, fragment] = drawing.shader;
    vertex = replaced(vertex, "#version 100", "#version 300 es\n#define attribute in\n#define varying out");
    fragment = replaced(fragment, "#version 100",
                        "#version 300 es\n#define varying in\n#define texture2D texture\nout mediump vec4 pixel;\n"
                        "highp vec2 in_half(highp vec2 value) { return unpackHalf2x16(packHalf2x16(value)); }");
    fragment = replaced(fragment, "gl_FragColor", "pixel");
    for (const std::string name : {"v_splat_uv", "v_detail_uv"}) {
        // Declared highp, a varying is rounded once, here, whatever Mesa would do with a mediump one.
        fragment = replaced(fragment, fmt::format("vec2 {}", name), fmt::format("highp vec2 {}", name));
        fragment = replaced(fragment, fmt::format(", {}", name), fmt::format(", in_half({})", name));
    }
    return drawing;
}

Drawing with_world_uvs(Drawing drawing, double detail_size_m) {
    for (ChunkMesh& chunk : drawing.chunks) {
        chunk.uv2s.clear();
        for (const auto& [x, y, z] : chunk.positions) {
            chunk.uv2s.push_back({static_cast<float>((chunk.origin_m[0] + x) / detail_size_m),
                                  static_cast<float>((chunk.origin_m[2] + z) / detail_size_m)});
        }
    }
    return drawing;
}

} // namespace terrabake::support
