#include "stand_in.hpp"

#include "../fixtures.hpp"
#include "../pictures.hpp"

#include <regex>

namespace terrabake::tests {
namespace {

std::string output_of(const fs::path& folder, std::vector<std::string> command) {
    command.insert(command.begin(), "/usr/bin/env");
    const Outcome outcome = run_process({command, folder});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.out, outcome.err);
    return outcome.out;
}

std::string stage_in_glsl(const fs::path& folder, const std::string& stage, const std::string& prefix) {
    std::vector<std::string> glslang{"glslangValidator",
                                     "-D",
                                     "-V",
                                     "--hlsl-dx9-compatible",
                                     "-S",
                                     stage,
                                     "-e",
                                     prefix + stage,
                                     "--auto-map-bindings",
                                     "--auto-map-locations",
                                     "-o",
                                     "stage.spv",
                                     "stand_in.hlsl"};
    // The branches for a project in linear light, and for packed normals, are only compiled.
    glslang.emplace_back("-D_GBUFFER_NORMALS_OCT");
    output_of(folder, glslang);
    glslang.back() = "-DUNITY_COLORSPACE_GAMMA";
    output_of(folder, glslang);
    std::string text = output_of(folder, {"spirv-cross", "stage.spv", "--es", "--version", "300"});
    // Back from a block of uniforms and the members of structs to the plain names.
    for (const auto& [pattern, plain] :
         {std::pair{R"(layout\(.*\) uniform _Global\n\{|\n\} _\d+;|layout\(row_major\) )", ""},
          {R"(\n    ((highp )?(float|vec3|vec4|mat4) u_\w+(\[4\])?;))", "\nuniform $1"},
          {R"(\b_\d+\.u_)", "u_"},
          {R"(SPIRV_Cross_Combined(u_\w+)sampleru_\w+)", "$1"},
          {R"(\b(given|_entryPointOutput)_(carried_)?([av]_))", "$3"}}) {
        text = std::regex_replace(text, std::regex(pattern), plain);
    }
    return text;
}

} // namespace

void flip_as_imported(Drawing& drawing) {
    for (ChunkMesh& chunk : drawing.chunks) {
        chunk.origin_m[0] *= -1;
        for (std::vector<Float3>* vectors : {&chunk.positions, &chunk.normals}) {
            std::ranges::for_each(*vectors, [](Float3& vector) { vector[0] *= -1; });
        }
        for (std::vector<Float2>* uvs : {&chunk.splat_uvs, &chunk.uv2s}) {
            std::ranges::for_each(*uvs, [](Float2& uv) { uv[1] = 1 - uv[1]; });
        }
    }
    for (auto& [name, sampler] : drawing.samplers) {
        // The slices of an array keep their order.
        Image8& image = sampler.image;
        const int rows = image.height / std::max(sampler.slices, 1);
        image = make_image(image.width, image.height,
                           [&](int x, int y) { return texel_at(image, x, y / rows * rows + rows - 1 - y % rows); });
    }
}

ShaderPair unity_shader(const fs::path& folder, std::string material, bool depth_normals) {
    const fs::path shaders = folder / "shaders/unity";
    material[0] = static_cast<char>(std::toupper(material[0]));
    // Many shots have the same shader, and each takes six launches.
    static std::map<std::pair<std::string, bool>, ShaderPair> known;
    ShaderPair& pair = known[{read_text(shaders / (material + ".hlsl")), depth_normals}];
    if (!pair.vertex.empty()) {
        return pair;
    }
    const bool lit = read_text(shaders / (material + ".hlsl")).find("struct TerrainSurface") != std::string::npos;
    write_text(shaders / "stand_in.hlsl", read_text(SOURCE_DIR "/tests/unity/stand_in.hlsl") + "#include \"" +
                                              material + ".hlsl\"\n" +
                                              (lit ? read_text(SOURCE_DIR "/tests/unity/light.hlsl") : ""));
    const std::string prefix = depth_normals ? "normals_" : lit ? "lit_" : "";
    pair = {stage_in_glsl(shaders, "vert", prefix), stage_in_glsl(shaders, "frag", prefix)};
    return pair;
}

void put_in_unity(std::span<Drawing> drawings, View& view, const fs::path& folder) {
    for (Drawing& drawing : drawings) {
        if (drawing.material == "grass") {
            std::string& text = drawing.shader.vertex;
            text = std::regex_replace(text, std::regex(R"(u_view_projection \* )"),
                                      "$& mat4(-1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1) * ");
            text = std::regex_replace(text, std::regex(R"(\(u_eye )"), "(u_eye * vec3(-1, 1, 1) ");
        } else {
            drawing.shader = unity_shader(folder, drawing.material);
            flip_as_imported(drawing);
        }
    }
    // A left-handed camera, which sees the mirrored terrain the right way round.
    view.eye_m[0] *= -1;
    view.view_projection[0] *= -1;
}

} // namespace terrabake::tests
