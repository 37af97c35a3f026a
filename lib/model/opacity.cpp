// Instances cannot be sorted, so a material is blended only if it must be, and cut out only if it has holes.

#include "model/draft.hpp"

#include <Imath/ImathVec.h>

namespace terrabake {
namespace {

/// From this alpha on, nobody sees through it.
constexpr double solid_alpha = 0.98;

/// Areas of the surface, by the alpha of the map times that of the factor.
struct AlphaAreas {
    double clear = 0;
    double faint = 0;
    double dense = 0; ///< what a cut-out may draw as opaque, the next included
    double solid = 0;
};

void add_alpha_areas(const MaterialDraft& draft, const ModelPart& part, AlphaAreas& areas) {
    const GltfMap& map = *draft.stated.maps[colour_slot];
    const int samples = std::max(15'000 / static_cast<int>(part.indices.size()), 16);
    for (std::size_t first = 0; first < part.indices.size(); first += 3) {
        const auto corner = [&](int i) {
            const auto [x, y, z] = part.positions[part.indices[first + i]];
            return Imath::V3d(x, y, z);
        };
        const auto uv = [&](int i) { return mapped_uv(map.transform, part.uvs[part.indices[first + i]]); };
        const std::array uvs{uv(0), uv(1), uv(2)};
        const double area = (corner(1) - corner(0)).cross(corner(2) - corner(0)).length() / samples;
        for (int sample = 0; sample < samples; ++sample) {
            // The R2 sequence spreads points evenly over a square, which is folded onto the triangle.
            const double count = static_cast<double>(first) + sample;
            Double2 along{std::fmod(0.5 + count * 0.7548776662, 1), std::fmod(0.5 + count * 0.5698402910, 1)};
            along = along[0] + along[1] > 1 ? Double2{1 - along[0], 1 - along[1]} : along;
            const auto at = [&](int i) {
                return uvs[0][i] + along[0] * (uvs[1][i] - uvs[0][i]) + along[1] * (uvs[2][i] - uvs[0][i]);
            };
            const double alpha = draft.stated.factors.colour[3] / 255.0 *
                                 texel_at_uv(draft.images[colour_slot]->rgba, map, {at(0), at(1)})[3];
            (alpha < 0.05 ? areas.clear : alpha < 0.7 ? areas.faint : areas.dense) += area;
            areas.solid += alpha >= solid_alpha ? area : 0;
        }
    }
}

double least_vertex_alpha(const MaterialDraft& draft) {
    double least = 1;
    for (const ModelPart* part : draft.parts) {
        for (const std::array<float, 4>& colour : part->colours) {
            least = std::min<double>(least, colour[3]);
        }
    }
    return least;
}

/// A blend is cut out if it is clear or opaque but for its edges, as leaves are. The part of an atlas that it does not
/// use may be anything.
Opacity opacity_of_used_texels(const MaterialDraft& draft) {
    AlphaAreas areas;
    for (const ModelPart* part : draft.parts) {
        add_alpha_areas(draft, *part, areas);
    }
    const double total = areas.clear + areas.faint + areas.dense;
    const double partial = areas.faint + areas.dense - areas.solid;
    if (areas.clear == 0) {
        return partial <= 1e-3 * total && least_vertex_alpha(draft) >= solid_alpha ? Opacity::opaque : Opacity::blend;
    }
    const bool has_edges = areas.faint < total / 3 && areas.faint < areas.clear && areas.faint < 5 * areas.dense;
    return has_edges ? Opacity::cut_out : Opacity::blend;
}

} // namespace

bool settle_opacity(MaterialDraft& draft) {
    GltfMaterial& stated = draft.stated;
    Opacity& opacity = stated.factors.opacity;
    float& factor = stated.factors.colour[3];
    const OpenImage* image = draft.images[colour_slot].get();
    const double least = factor * (image != nullptr ? image->range.low[3] / 255.0 : 1);
    const double most = factor * (image != nullptr ? image->range.high[3] / 255.0 : 1);
    if (opacity == Opacity::blend) {
        if (most == 0) {
            return false;
        }
        if (least * least_vertex_alpha(draft) >= solid_alpha) {
            opacity = Opacity::opaque;
        } else if (image != nullptr && most >= stated.cutoff) {
            opacity = opacity_of_used_texels(draft);
        }
    }
    if (opacity == Opacity::cut_out) {
        if (most < stated.cutoff) {
            return false;
        }
        opacity = least >= stated.cutoff ? Opacity::opaque : opacity;
    }
    stated.cutoff = opacity == Opacity::cut_out ? stated.cutoff / factor : 0;
    if (opacity == Opacity::blend) {
        return true;
    }
    factor = 1;
    for (ModelPart* part : draft.parts) {
        for (std::array<float, 4>& colour : part->colours) {
            colour[3] = 1;
        }
    }
    // Glass that refracts has an alpha of 1. Some of it must stay, to stand for what it reflects.
    if (opacity == Opacity::opaque && stated.transmission >= 0.5 && stated.factors.metallic < 0.5) {
        opacity = Opacity::blend;
        factor = static_cast<float>(1 - 0.7 * stated.transmission);
        if (image != nullptr && image->range.low[3] < 255) {
            Image8 solid = image->rgba;
            alpha_to_cover(solid, 0, true);
            replace_image(draft, colour_slot, std::move(solid));
        }
    }
    return true;
}

} // namespace terrabake
