// The HLSL of scattered models, on data flipped as glTFast flips it, against their GLSL on the data as it is.

#include "unity/project.hpp"
#include "unity/stand_in.hpp"

#include "engine/emit.hpp"
#include "shader/model.hpp"

#include <regex>

namespace terrabake::tests {
namespace {

using support::Drawing;

constexpr int picture_px = 128;

/// Three axes and an origin.
using Placement = std::array<Float3, 4>;

constexpr Placement terrain_in_world{{{0.6F, 0, -0.8F}, {0, 1, 0}, {0.8F, 0, 0.6F}, {20, 3, -9}}};
/// Turned and tilted, at a scale of 1.25.
constexpr Placement instance_in_terrain{{{0.72F, 0.21F, -1}, {-0.35F, 1.2F, 0}, {0.96F, 0.28F, 0.75F}, {7, 2, 11}}};

Placement instance_in_world() {
    Placement both{{{}, {}, {}, terrain_in_world[3]}};
    for (std::size_t i = 0; i < 36; ++i) {
        both[i / 9][i % 3] += terrain_in_world[i / 3 % 3][i % 3] * instance_in_terrain[i / 9][i / 3 % 3];
    }
    return both;
}

Float3 flipped(const Float3& vector) {
    return {-vector[0], vector[1], vector[2]};
}

Placement flipped(const Placement& own) {
    return {Float3{own[0][0], -own[0][1], -own[0][2]}, flipped(own[1]), flipped(own[2]), flipped(own[3])};
}

struct Pass {
    Double2 degrees{}; ///< from where the camera looks
    bool is_parallel = false;
    bool is_upside_down = false; ///< as Unity draws into a texture
    float viewer_m = 40;         ///< from the instance to the camera that the levels are chosen for
};

constexpr std::array<Pass, 4> model_passes{
    {{{20, 8}}, {{130, 50}, true}, {{215, 25}, false, true, 25}, {{290, 15}, false, false, 300}}};

/// No two frames are alike, and none is its own mirror image.
std::vector<Texture> model_textures() {
    const auto colours = [](int x, int y) {
        const bool is_covered = x % 32 > 3 && y % 32 > 2 && y % 32 < 30 && x % 32 < 8 + y % 32 * 2 / 3;
        return Texel{60 + x / 32 * 25, 60 + y / 32 * 25, 40 + x % 32 * 6, is_covered ? 255 : 0};
    };
    const auto normals = [](int x, int y) { return Texel{20 + x % 32 * 7, 240 - y % 32 * 5, 200}; };
    return {{"colours", make_image(256, 256, colours)}, {"normals", make_image(256, 256, normals)}};
}

/// A quad of 6 by 8 m that fades in at 20 m, with the four bytes of a card that widens on a slope.
ChunkMesh model_quad(float second_v) {
    ChunkMesh quad;
    quad.positions = {{-3, 0, 0}, {3, 0, 0}, {3, 8, 0}, {-3, 8, 0}};
    quad.normals = {{-0.6F, 0, 0.8F}, {0.8F, 0, 0.6F}, {0, 0.6F, 0.8F}, {0, 0, 1}};
    quad.splat_uvs = {{0.1F, 0.4F}, {0.35F, 0.45F}, {0.4F, 0.1F}, {0.15F, 0.15F}};
    quad.uv2s.assign(4, {20, second_v});
    quad.colours.assign(4, {200, 12, 150, 100});
    quad.indices = {0, 1, 2, 0, 2, 3};
    return quad;
}

/// The camera of the pass, and what a script gives the material.
support::View aimed(Drawing& drawing, const Pass& pass) {
    const Float3 foot = instance_in_world()[3];
    const Float3 back = to_float3(sun_direction(pass.degrees));
    const float level = std::hypot(back[0], back[2]);
    const Float3 right{back[2] / level, 0, -back[0] / level};
    const Float3 middle{foot[0], foot[1] + 5, foot[2]};
    const Float3 eye{middle[0] + 30 * back[0], middle[1] + 30 * back[1], middle[2] + 30 * back[2]};
    drawing.uniforms = {{"u_view_x", right},
                        {"u_view_y", {back[1] * right[2], level, -back[1] * right[0]}},
                        {"u_view_z", back},
                        {"u_pass", {pass.is_parallel ? 1.0F : 0.0F, pass.is_upside_down ? -1.0F : 1.0F, picture_px}},
                        {"u_terrain_position", terrain_in_world[3]},
                        {"u_viewer", {foot[0] + pass.viewer_m, foot[1], foot[2]}},
                        {"u_detail", {1, 100, 1000}}};
    return {support::in_perspective(eye, middle, 30, 1), picture_px, picture_px, eye, {}, 7};
}

Image8 drawn_in_glsl(const Shader& shader, Drawing drawing, const Pass& pass) {
    AttributeSources sources{};
    sources.fill("");
    const Fields fields = wrapper_fields(shader, sources);
    drawing.shader = {expand(read_text(stub_file("model.vert")), fields),
                      expand(read_text(stub_file("model.frag")), fields)};
    const support::View view = aimed(drawing, pass);
    for (std::size_t i = 0; const char* name : {"u_axis_x", "u_axis_y", "u_axis_z", "u_foot"}) {
        drawing.uniforms[name] = instance_in_world()[i++];
    }
    return draw(std::span(&drawing, 1), view);
}

/// Gives the flipped quad the vertices that CardBatch.cs makes of it, in the streams that the stage has.
void make_card(Drawing& drawing) {
    ChunkMesh& quad = drawing.chunks[0];
    const Placement own = flipped(instance_in_terrain);
    std::vector<std::string> corners;
    for (std::size_t i = 0; i < 4; ++i) {
        corners.push_back(fmt::format("vec4({})", literals(std::array{quad.positions[i][0], quad.positions[i][1],
                                                                      quad.uv2s[i][0], quad.uv2s[i][1]})));
        quad.positions[i] = own[3];
        quad.normals[i] = own[1];
        quad.splat_uvs[i] = {own[0][0], own[0][1]};
        quad.uv2s[i] = {own[0][2], static_cast<float>(i)};
    }
    for (const auto& [pattern, stream] : std::vector<std::array<std::string, 2>>{
             {R"(\ba_foot\b)", "a_position"},
             {R"(\ba_up\b)", "a_normal"},
             {R"(\ba_far\b)", "a_color"},
             {R"((layout\(.*\) )?in vec4 a_across;)", "in vec2 a_splat_uv, a_detail_uv;"},
             {R"(\ba_across\b)", "vec4(a_splat_uv, a_detail_uv)"},
             {R"(layout\(.*\) in )", "in "},
             {R"(uniform (highp )?vec4 u_corners\[4\])",
              fmt::format("const vec4 u_corners[4] = vec4[]({})", fmt::join(corners, ", "))}}) {
        drawing.shader.vertex = std::regex_replace(drawing.shader.vertex, std::regex(pattern), stream);
    }
}

Image8 drawn_in_hlsl(const Shader& shader, Drawing drawing, const Pass& pass) {
    const ScratchFolder scratch;
    fs::create_directories(scratch.path / "shaders/unity");
    write_text(scratch.path / "shaders/unity/Model.hlsl", terrabake::unity_shader(shader, false));
    drawing.shader = unity_shader(scratch.path, "model");
    flip_as_imported(drawing);
    const bool is_card = shader.attributes.contains(Attribute::instance_far);
    if (is_card) {
        make_card(drawing);
    }
    support::View view = aimed(drawing, pass);
    for (const char* name : {"u_view_x", "u_view_y", "u_view_z", "u_terrain_position", "u_viewer"}) {
        drawing.uniforms[name] = flipped(drawing.uniforms[name]);
    }
    view.eye_m = flipped(view.eye_m);
    for (std::size_t i = 0; i < 4; ++i) {
        view.view_projection[i] *= -1;
        view.view_projection[4 * i + 1] *= pass.is_upside_down ? -1 : 1;
    }
    if (pass.is_upside_down) {
        // Unity turns its winding round with the picture.
        std::ranges::reverse(drawing.chunks[0].indices);
    }
    Placement object = flipped(is_card ? terrain_in_world : instance_in_world());
    for (std::size_t i = 0; const char* name : {"u_turn_x", "u_turn_y", "u_turn_z"}) {
        object[i][i] -= 1;
        drawing.uniforms[name] = object[i++];
    }
    drawing.chunks[0].origin_m = moved_by({}, object[3]);
    const Image8 picture = draw(std::span(&drawing, 1), view);
    return pass.is_upside_down ? upside_down(picture) : picture;
}

void check_same_pictures(Shader shader, const ChunkMesh& quad) {
    shader.takes_light = true;
    Drawing drawing{.chunks = {quad}, .shader = {}, .two_sided = true};
    for (const Texture& texture : model_textures()) {
        drawing.samplers[sampler_of(texture)] = {texture.image};
    }
    for (const Pass& pass : model_passes) {
        INFO("from ", pass.degrees[0]);
        const Image8 right = drawn_in_glsl(shader, drawing, pass);
        const Image8 unity = drawn_in_hlsl(shader, drawing, pass);
        int covered = 0;
        int wrong = 0;
        for (std::size_t i = 0; i < right.values.size(); ++i) {
            covered += right.values[i] > 0 ? 1 : 0;
            wrong += std::abs(right.values[i] - unity.values[i]) > 3 ? 1 : 0;
        }
        CHECK(covered > 600);
        CHECK(wrong <= covered / 50);
    }
}

} // namespace

TEST_CASE("in Unity a model's meshes and impostors sway, fade, face and take the light as their GLSL does") {
    const ModelSource source{.bounds_m = {{-3, 0, -3}, {3, 8, 3}}, .width_m = 6};
    const std::vector<Texture> textures = model_textures();
    const ModelLook look{source, textures, {{0.6, 0.8}, 5}, 2, 7};
    check_same_pictures(
        model_surface(
            "model",
            {.colour_map = ModelMap{0}, .normal_map = ModelMap{1}, .opacity = Opacity::cut_out, .two_sided = true},
            true, look),
        model_quad(500));
    const Impostor impostor{.colours = {}, .normals = {}, .middle_y_m = 4, .half_size_m = {3, 4}};
    check_same_pictures(impostor_surface("model", impostor, look), model_quad(1));
}

} // namespace terrabake::tests
