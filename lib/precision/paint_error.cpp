#include "precision/paint_error.hpp"

namespace terrabake {
namespace {

/// As the shader reads them: the fourth or fifth layer takes what the others leave.
PaintValues weights_in(const Rgba8& colour, int layers) {
    PaintValues values{};
    double left = 255;
    for (int i = 0; i < layers; ++i) {
        values[i] = layers > 3 && i == layers - 1 ? left : colour[i];
        left -= values[i];
    }
    return values;
}

} // namespace

std::array<double, 2> paint_errors(const Heightfield& field, const Paints& paints, const ChunkMesh& mesh) {
    std::array<double, 2> errors{};
    for (std::size_t kind = 0; kind < paints.size(); ++kind) {
        const Image8* map = paints[kind].map;
        const auto corner = [&](std::size_t index) {
            const std::uint32_t vertex = mesh.indices[index];
            const Rgba8& colour = mesh.colours[vertex];
            return PaintedCorner{mesh.origin_m[0] + mesh.positions[vertex][0],
                                 mesh.origin_m[2] + mesh.positions[vertex][2],
                                 kind == 0 ? weights_in(colour, map->channels) : PaintValues{1.0 * colour[3]}};
        };
        for (std::size_t i = 0; map != nullptr && i < mesh.indices.size(); i += 3) {
            errors[kind] =
                std::max(errors[kind], worst_texel(field, *map, {corner(i), corner(i + 1), corner(i + 2)}).error);
        }
    }
    return errors;
}

} // namespace terrabake
