#include "shader/shader.hpp"

#include <fmt/format.h>

namespace terrabake {

std::string glsl_type(int width) {
    return width == 1 ? "float" : "vec" + std::to_string(width);
}

void use(Shader& shader, std::initializer_list<Attribute> attributes, std::initializer_list<Global> globals) {
    shader.attributes.insert(attributes);
    shader.globals.insert(globals);
}

std::string add_varying(Shader& shader, const std::string& name, Varying varying, const std::string& value) {
    if (shader.varyings.emplace(name, varying).second && !value.empty()) {
        shader.vertex += fmt::format("    {} = {};\n", name, value);
    }
    return name;
}

std::string add_mesh_normal(Shader& shader) {
    use(shader, {Attribute::normal});
    return add_varying(shader, "v_normal", {3}, "a_normal");
}

std::string add_uniform(Shader& shader, const std::string& name, const Rgb& value, ShaderStage stage) {
    shader.uniforms.try_emplace(name, Uniform{value}).first->second.stages.insert(stage);
    return name;
}

std::string add_sampler(Shader& shader, const Texture& texture, std::optional<UvPath> path, ShaderStage stage) {
    const ShaderTexture declared{
        file_of(texture),  texture.repeats, texture.nearest || texture.name == "actors", texture.anisotropy > 1, {},
        texture.slices > 0};
    shader.samplers.try_emplace(sampler_of(texture), declared).first->second.stages.insert(stage);
    if (path) {
        path->texels = {texture.image.width, texture.image.height / std::max(texture.slices, 1)};
    }
    shader.fetches.push_back({stage, path});
    return sampler_of(texture);
}

std::string add_fetch(Shader& shader, const Texture& texture, const std::string& uv, std::optional<UvPath> path,
                      ShaderStage stage) {
    const std::string sampler = add_sampler(shader, texture, path, stage);
    return stage == ShaderStage::vertex ? fmt::format("textureLod({}, {}, 0.0)", sampler, uv)
                                        : fmt::format("texture({}, {})", sampler, uv);
}

bool needs_es3(const Shader& shader) {
    return shader.geometry == Geometry::model ||
           std::ranges::any_of(shader.samplers, [](const auto& sampler) { return sampler.second.is_array; });
}

int fragment_fetches(const Shader& shader) {
    return static_cast<int>(std::ranges::count(shader.fetches, ShaderStage::fragment, &Fetch::stage));
}

std::vector<UvPath> uv_paths(const Shader& shader) {
    std::vector<UvPath> paths;
    for (const Fetch& fetch : shader.fetches) {
        if (fetch.path && std::ranges::find(paths, *fetch.path) == paths.end()) {
            paths.push_back(*fetch.path);
        }
    }
    return paths;
}

} // namespace terrabake
