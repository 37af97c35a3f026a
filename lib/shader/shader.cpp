#include "shader/shader.hpp"

#include "shader/sources.hpp"

#include <fmt/core.h>

#include <map>
#include <sstream>

namespace terrabake {
namespace {

/// Keeps the lines that apply: `//#if NAME`, `//#else` and `//#endif` may nest.
std::string select_lines(std::string_view source, const std::map<std::string, bool>& conditions) {
    std::istringstream lines{std::string(source)};
    std::string text;
    std::vector<bool> open;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("//#if ")) {
            open.push_back(conditions.at(line.substr(6)));
        } else if (line.starts_with("//#else")) {
            open.back().flip();
        } else if (line.starts_with("//#endif")) {
            open.pop_back();
        } else if (std::find(open.begin(), open.end(), false) == open.end()) {
            text += line + '\n';
        }
    }
    return text;
}

std::string filled(std::string text, std::string_view blank, std::string_view value) {
    const std::size_t at = text.find(blank);
    return at == std::string::npos ? text : text.replace(at, blank.size(), value);
}

/// GLSL ES takes no integer where a float belongs.
std::string literal(double value) {
    const std::string text = fmt::format("{}", static_cast<float>(value));
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string tinted_sum(const std::vector<Layer>& layers) {
    std::string sum;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        const Tint& tint = layers[i].tint;
        sum += fmt::format("{}amount.{} * vec3({}, {}, {})", i > 0 ? "\n         + " : "", "rgba"[i], literal(tint[0]),
                           literal(tint[1]), literal(tint[2]));
    }
    return sum;
}

} // namespace

ShaderPair gles_shader(const Material& material, const UvMapping& mapping, Uv2 uv2) {
    const std::map<std::string, bool> conditions{{"layers", !material.layers.empty()},
                                                 {"uv2", uv2 == Uv2::detail},
                                                 {"centred", material.splat_uv == SplatUv::centred}};
    // Flat terrain is put a fifth of the way up, on the grass.
    const double relief_m = material.heights_m.high - material.heights_m.low;
    const double lowest_m = relief_m > 0 ? material.heights_m.low : material.heights_m.low - 1;
    std::string vertex = select_lines(sources::gles_terrain_vert, conditions);
    vertex = filled(vertex, "@SIZE@", literal(mapping.detail_size_m));
    vertex = filled(vertex, "@START@", literal(mapping.detail_size_m / 2 - mapping.detail_anchor_m));
    vertex = filled(vertex, "@LOWEST@", literal(lowest_m));
    vertex = filled(vertex, "@PER_RELIEF@", literal(relief_m > 0 ? 1 / relief_m : 0.2));
    const std::string shading =
        filled(select_lines(sources::shading_glsl, conditions), "@TINTED_SUM@", tinted_sum(material.layers));
    return {vertex, filled(select_lines(sources::gles_terrain_frag, conditions), "@SHADING@", shading)};
}

} // namespace terrabake
