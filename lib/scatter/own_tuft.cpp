#include "scatter/own_tuft.hpp"

#include "base/fail.hpp"
#include "gltf/scene.hpp"
#include "material/pack.hpp"

namespace terrabake {
namespace {

// Thousands are drawn at once.
constexpr std::size_t most_tuft_triangles = 256;

} // namespace

TuftShape read_tuft_shape(const std::filesystem::path& path, bool needs_uvs) {
    TuftShape shape;
    std::vector<Double3> world_m;
    double top_m = 0;
    for (const Part& part : read_scene(path)) {
        if (needs_uvs && part.uvs[0].empty()) {
            bad_input("{}: it has no UVs for --grass-texture; unwrap it, or leave one of the two out", path.string());
        }
        for (const std::uint32_t index : part.indices) {
            shape.indices.push_back(static_cast<std::uint32_t>(world_m.size()) + index);
        }
        for (std::size_t i = 0; i < part.positions.size(); ++i) {
            top_m = std::max(top_m, world_m.emplace_back(to_world_m(part, part.positions[i]))[1]);
            shape.uvs.push_back(needs_uvs ? part.uvs[0][i] : Float2{0.5F, 0});
        }
    }
    if (shape.indices.size() / 3 > most_tuft_triangles) {
        bad_input("{}: it has {} triangles, and a tuft may have {}; simplify it, or place it with --scatter",
                  path.string(), shape.indices.size() / 3, most_tuft_triangles);
    }
    for (const auto& [x_m, y_m, z_m] : world_m) {
        // The engines cull with a margin of four times a tuft's height.
        if (!(std::hypot(x_m, y_m, z_m) < 3 * top_m)) {
            bad_input("{}: a tuft must stand on its origin with y up, and reach less than three times its height from "
                      "there",
                      path.string());
        }
        shape.positions.push_back(to_float3({x_m / top_m, y_m / top_m, z_m / top_m}));
    }
    return shape;
}

TuftShape crossed_cards(const Image8& image) {
    const float half = std::min(static_cast<float>(image.width) / static_cast<float>(image.height), 4.0F) / 2;
    // The foot is a little sunk, so that it meets a slope.
    constexpr float foot = -0.0625F;
    TuftShape shape{{}, {}, {0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7}};
    for (int corner = 0; corner < 8; ++corner) {
        const bool is_right = corner % 2 == 1;
        const bool is_top = corner % 4 >= 2;
        const float across = is_right ? half : -half;
        shape.positions.push_back({corner < 4 ? across : 0, is_top ? 1 : foot, corner < 4 ? 0 : across});
        shape.uvs.push_back({is_right ? 1.0F : 0.0F, is_top ? 0.0F : 1.0F});
    }
    return shape;
}

ChunkMesh tuft_mesh(const TuftShape& shape) {
    return {.name = "tuft",
            .positions = shape.positions,
            .normals = std::vector(shape.positions.size(), Float3{0, 1, 0}),
            .splat_uvs = shape.uvs,
            .indices = shape.indices};
}

Image8 to_cut_out(const Image16& image, const std::filesystem::path& path) {
    const Image8 rgb = to_rgb(image);
    Image8 result = make_raster<std::uint8_t>(image.width, image.height, 4);
    Double3 sum{};
    double solid = 0;
    for (std::size_t i = 0; i < texel_count(image); ++i) {
        const int alpha = image.channels % 2 == 0 ? (image.values[(i + 1) * image.channels - 1] + 128) / 257 : 255;
        std::copy_n(&rgb.values[3 * i], 3, &result.values[4 * i]);
        result.values[4 * i + 3] = static_cast<std::uint8_t>(alpha);
        for (std::size_t channel = 0; alpha >= 128 && channel < 3; ++channel) {
            sum[channel] += rgb.values[3 * i + channel];
        }
        solid += alpha >= 128 ? 1 : 0;
    }
    if (solid == 0 || solid == static_cast<double>(texel_count(image))) {
        bad_input("{}: it is {} all over; save the blades on a transparent background", path.string(),
                  solid == 0 ? "transparent" : "opaque");
    }
    for (std::size_t i = 0; i < result.values.size(); i += 4) {
        for (std::size_t channel = 0; result.values[i + 3] < 128 && channel < 3; ++channel) {
            result.values[i + channel] = static_cast<std::uint8_t>(std::lround(sum[channel] / solid));
        }
    }
    return result;
}

} // namespace terrabake
