#include "shader/shader.hpp"

#include "shader/sources.hpp"

#include <fmt/core.h>

#include <sstream>

namespace terrabake {
namespace {

/// Keeps the lines between `//#if layers`, `//#else` and `//#endif` that apply.
std::string select_lines(std::string_view source, bool layers) {
    std::istringstream lines{std::string(source)};
    std::string text;
    bool keep = true;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("//#")) {
            keep = line.starts_with("//#endif") || line.starts_with("//#if layers") == layers;
        } else if (keep) {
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

ShaderPair gles_shader(const Material& material) {
    const bool layers = !material.layers.empty();
    // Flat terrain is put a fifth of the way up, on the grass.
    const double relief_m = material.heights_m.high - material.heights_m.low;
    const double lowest_m = relief_m > 0 ? material.heights_m.low : material.heights_m.low - 1;
    std::string vertex = select_lines(sources::gles_terrain_vert, layers);
    vertex = filled(vertex, "@LOWEST@", literal(lowest_m));
    vertex = filled(vertex, "@PER_RELIEF@", literal(relief_m > 0 ? 1 / relief_m : 0.2));
    const std::string shading =
        filled(select_lines(sources::shading_glsl, layers), "@TINTED_SUM@", tinted_sum(material.layers));
    return {vertex, filled(select_lines(sources::gles_terrain_frag, layers), "@SHADING@", shading)};
}

} // namespace terrabake
