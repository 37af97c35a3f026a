#include "preview/page.hpp"

#include "base/digest.hpp"
#include "engine/three/sources.hpp"
#include "preview/page/sources.hpp"
#include "shader/template.hpp"

#include <cereal/external/base64.hpp>
#include <fmt/format.h>

namespace terrabake {
namespace {

struct Vertex {
    Float3 position{};
    std::array<Float2, 2> uvs{};
    std::array<std::int16_t, 4> normal{};
    Rgba8 colour{255, 255, 255, 255};
};
static_assert(sizeof(Vertex) == page_vertex_bytes);

std::string base64(ByteView bytes) {
    return cereal::base64::encode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

/// A name with a tag in it must not end the script element.
std::string script_text(const Json& json) {
    std::string text;
    for (const char letter : text_of(json, -1)) {
        text += letter == '<' ? "\\u003c" : std::string(1, letter);
    }
    return text;
}

} // namespace

std::string add_asset(Assets& assets, ByteView bytes) {
    std::string id = fmt::format("asset-{}", assets.size());
    assets.push_back(fmt::format("<script type=\"text/plain\" id=\"{}\">{}</script>\n", id, base64(bytes)));
    return id;
}

Json add_part(Assets& assets, const Part& part) {
    std::vector<Vertex> vertices(part.positions.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        Vertex& vertex = vertices[i];
        vertex.position = part.positions[i];
        for (std::size_t set = 0; set < 2; ++set) {
            vertex.uvs[set] = i < part.uvs[set].size() ? part.uvs[set][i] : Float2{};
        }
        for (std::size_t axis = 0; i < part.normals.size() && axis < 3; ++axis) {
            vertex.normal[axis] =
                static_cast<std::int16_t>(std::lround(std::clamp(part.normals[i][axis], -1.0F, 1.0F) * 32767));
        }
        for (std::size_t channel = 0; i < part.colours.size() && channel < 4; ++channel) {
            vertex.colour[channel] =
                static_cast<std::uint8_t>(std::lround(std::clamp(part.colours[i][channel], 0.0F, 1.0F) * 255));
        }
    }
    const std::array streams{bytes_of(vertices), bytes_of(part.indices)};
    return {{"id", add_asset(assets, bytes_of(gathered(content_of(streams))))},
            {"vertices", vertices.size()},
            {"origin_m", part.axes[3]}};
}

std::string page_start(const Json& data) {
    // A page on disk may not load modules from beside it, but may from data URLs.
    Json imports;
    for (const auto& [name, source] : {std::pair{"camera", page_sources::camera_js},
                                       {"card", page_sources::card_js},
                                       {"data", page_sources::data_js},
                                       {"frames", page_sources::frames_js},
                                       {"gather", three_sources::gather_js},
                                       {"scatter", page_sources::scatter_js},
                                       {"gpu", page_sources::gpu_js},
                                       {"grass", page_sources::grass_js},
                                       {"ground", page_sources::ground_js},
                                       {"half", page_sources::half_js},
                                       {"landscape", page_sources::landscape_js},
                                       {"levels", page_sources::levels_js},
                                       {"main", page_sources::main_js},
                                       {"panel", page_sources::panel_js},
                                       {"points", page_sources::points_js},
                                       {"programs", page_sources::programs_js},
                                       {"renderer", page_sources::renderer_js},
                                       {"results", page_sources::results_js},
                                       {"steer", page_sources::steer_js},
                                       {"surface", three_sources::surface_js},
                                       {"tufts", three_sources::tufts_js},
                                       {"words", page_sources::words_js}}) {
        imports[fmt::format("preview/{}.js", name)] = "data:text/javascript;base64," + base64(bytes_of(source));
    }
    return expand(page_sources::page_html,
                  {{{"IMPORTS", script_text({{"imports", imports}})}, {"DATA", script_text(data)}}});
}

std::string page_seal(std::span<const ByteView> parts) {
    const Digest digest = digest_of(parts);
    return fmt::format("<!-- terrabake {:016x}{:016x} -->\n", digest[0], digest[1]);
}

bool is_own_page(const Bytes& content) {
    const std::string_view text(reinterpret_cast<const char*>(content.data()), content.size());
    const ByteView sealed = bytes_of(text.substr(text.find('\n') + 1));
    return text.starts_with(page_seal({&sealed, 1}));
}

} // namespace terrabake
