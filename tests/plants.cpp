#include "plants.hpp"

#include "base/noise.hpp"

#include <Imath/ImathVec.h>

namespace terrabake::tests {
namespace {

using Imath::V3d;

V3d random_in_ball(int index, std::uint32_t seed) {
    for (int attempt = 0;; attempt += 3) {
        const V3d in_cube(hashed(index, attempt, seed), hashed(index, attempt + 1, seed),
                          hashed(index, attempt + 2, seed));
        if (const V3d point = in_cube * 2.0 - V3d(1); point.length() < 1) {
            return point;
        }
    }
}

void add_plant_vertex(ModelPart& part, const V3d& point, const V3d& normal) {
    part.positions.push_back(to_float3({point.x, point.y, point.z}));
    part.normals.push_back(to_float3({normal.x, normal.y, normal.z}));
}

/// An open tube that bends a little and narrows to half.
void add_limb(ModelPart& part, const V3d& from, const V3d& to, double radius_m, int spokes, int lengths) {
    const V3d first = (to - from).cross(V3d(0.3, 0.1, 1)).normalized();
    const V3d second = (to - from).normalized().cross(first);
    const int base = static_cast<int>(part.positions.size());
    for (int ring = 0; ring <= lengths; ++ring) {
        const double along = 1.0 * ring / lengths;
        const V3d centre = from + (to - from) * along + first * (radius_m * std::sin(along * 2 * std::numbers::pi));
        for (int spoke = 0; spoke < spokes; ++spoke) {
            const double angle = 2 * std::numbers::pi * spoke / spokes;
            const V3d out = first * std::cos(angle) + second * std::sin(angle);
            add_plant_vertex(part, centre + out * (radius_m * (1 - along / 2)), out);
            const int a = base + ring * spokes + spoke;
            const int b = base + ring * spokes + (spoke + 1) % spokes;
            if (ring < lengths) {
                for (const int vertex : {a, b, b + spokes, a, b + spokes, a + spokes}) {
                    part.indices.push_back(vertex);
                }
            }
        }
    }
}

ModelSource wood_with(int twigs_a_branch) {
    ModelPart wood;
    add_limb(wood, {0, 0, 0}, {0, 7, 0}, 0.09, 10, 14);
    for (int branch = 0; branch < 7; ++branch) {
        const V3d from(0, 2.8 + 0.45 * branch, 0);
        const V3d along(1.8 * std::cos(2.4 * branch), 1.5, 1.8 * std::sin(2.4 * branch));
        add_limb(wood, from, from + along, 0.05, 6, 5);
        for (int twig = 0; twig < twigs_a_branch; ++twig) {
            const V3d fork = from + along * ((twig + 1.0) / (twigs_a_branch + 1));
            add_limb(wood, fork, fork + V3d(0, 0.5, 0) + random_in_ball(10 * branch + twig, 5), 0.025, 5, 4);
        }
    }
    return {.materials = {{.colour = {0.2F, 0.08F, 0.02F, 1}}}, .levels = {{wood}}};
}

Image8 disc_of_leaf() {
    Image8 image = make_raster<std::uint8_t>(32, 32, 4);
    for (int y = 0; y < 32; ++y) {
        for (int x = 0; x < 32; ++x) {
            const std::uint8_t alpha = std::hypot(x - 15.5, y - 15.5) < 14 ? 255 : 0;
            std::ranges::copy(Rgba8{60, 160, 40, alpha}, texel_of(image, x, y).begin());
        }
    }
    return image;
}

Double3 colour_in_view(const ModelSource& model, const ModelPart& part, const Double2& uv, bool& is_cut) {
    const ModelMaterial& material = model.materials[part.material];
    Double3 colour{material.colour[0], material.colour[1], material.colour[2]};
    if (material.colour_map) {
        const Image8& image = model.textures[material.colour_map->texture].image;
        const auto texel = texel_of(image, std::clamp(static_cast<int>(uv[0] * image.width), 0, image.width - 1),
                                    std::clamp(static_cast<int>(uv[1] * image.height), 0, image.height - 1));
        is_cut = material.opacity == Opacity::cut_out && texel[3] < 128;
        for (int channel = 0; channel < 3; ++channel) {
            colour[channel] *= std::pow(texel[channel] / 255.0, 2.2);
        }
    }
    return colour;
}

} // namespace

void measure_extent(ModelSource& model) {
    for (const ModelPart& part : model.levels.front()) {
        model.bounds_m = joined(model.bounds_m, bounds_of(part.positions));
        for (const auto& [x, y, z] : part.positions) {
            model.width_m = std::max<double>(model.width_m, 2 * std::hypot(x, z));
        }
    }
}

ModelSource bare_tree() {
    ModelSource model = wood_with(4);
    measure_extent(model);
    return model;
}

ModelSource leafy_tree(int leaves, Leaves kind) {
    ModelSource model = wood_with(0);
    model.textures.push_back({disc_of_leaf()});
    model.materials.push_back({.colour_map = ModelMap{},
                               .opacity = kind == Leaves::triangles ? Opacity::opaque : Opacity::cut_out,
                               .two_sided = kind != Leaves::back_to_back});
    ModelPart crown{.material = 1};
    const double half_m = 5 / std::sqrt(leaves);
    for (int leaf = 0; leaf < leaves; ++leaf) {
        const V3d out = random_in_ball(leaf, 1);
        const V3d across = random_in_ball(leaf, 2).normalized();
        const V3d up = across.cross(random_in_ball(leaf, 3)).normalized();
        for (const Float2 uv : {Float2{0, 0}, Float2{1, 0}, Float2{1, 1}, Float2{0, 1}}) {
            const V3d corner = (across * (2.0 * uv[0] - 1) + up * (2.0 * uv[1] - 1)) * half_m;
            add_plant_vertex(crown, V3d(0, 5.6, 0) + out * 2.2 + corner, (out + V3d(0, 1.5, 0)).normalized());
            crown.uvs.push_back(uv);
        }
        const std::array corners{0, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0};
        for (int k = 0; k < (kind == Leaves::triangles ? 3 : (kind == Leaves::cut_out ? 6 : 12)); ++k) {
            crown.indices.push_back(4 * leaf + corners[k]);
        }
    }
    model.levels.front().push_back(crown);
    measure_extent(model);
    return model;
}

ModelSource palette_rock(int rings, float centre_y_m) {
    const Image8 palette{4, 1, 3, {128, 128, 128, 255, 0, 255, 255, 0, 255, 40, 150, 40}};
    ModelPart rock;
    const auto point = [&](int ring, int spoke) {
        const double down = std::numbers::pi * ring / rings;
        const double round = std::numbers::pi * (spoke % (2 * rings)) / rings;
        return V3d(std::sin(down) * std::sin(round), std::cos(down), std::sin(down) * std::cos(round));
    };
    for (int ring = 0; ring < rings; ++ring) {
        for (int spoke = 0; spoke < 2 * rings; ++spoke) {
            for (const V3d& third : {point(ring + 1, spoke), point(ring, spoke + 1)}) {
                const V3d first = point(ring, spoke);
                const V3d second = point(ring + 1, spoke + 1);
                const V3d plane = (second - first).cross(third - first);
                const bool is_outward = plane.dot(first) > 0;
                const V3d centre = first + second + third;
                if (plane.length() < 1e-9) {
                    continue;
                }
                for (const V3d& corner : {first, is_outward ? second : third, is_outward ? third : second}) {
                    rock.indices.push_back(static_cast<std::uint32_t>(rock.positions.size()));
                    add_plant_vertex(rock, corner + V3d(0, centre_y_m, 0),
                                     plane.normalized() * (is_outward ? 1.0 : -1.0));
                    rock.uvs.push_back(
                        {noise(centre.x + 9, centre.y + centre.z / 2 + 9, 4) > 0 ? 0.125F : 0.875F, 0.5F});
                }
            }
        }
    }
    ModelSource model{.materials = {{.colour_map = ModelMap{}}}, .textures = {{palette}}, .levels = {{rock}}};
    measure_extent(model);
    return model;
}

ModelView view_along(int axis, const ModelSource& model, const ModelMesh& mesh) {
    const int across = std::array{2, 0, 0}[axis];
    const int up = std::array{1, 2, 1}[axis];
    const Double3 centre = centre_m(model.bounds_m);
    const double per_m = view_pixels / (1.1 * model_size_m(model));
    ModelView snapshot(view_pixels * view_pixels);
    std::vector<double> nearest(snapshot.size(), -HUGE_VAL);
    for (const ModelPart& part : mesh) {
        for (std::size_t first = 0; first < part.indices.size(); first += 3) {
            // With the depth in y, as `plan_areas` has it.
            std::array<Float3, 3> corners{};
            for (int k = 0; k < 3; ++k) {
                const Float3& at = part.positions[part.indices[first + k]];
                corners[k] = to_float3({(at[across] - centre[across]) * per_m + view_pixels / 2.0, at[axis],
                                        (at[up] - centre[up]) * per_m + view_pixels / 2.0});
            }
            const Box box = bounds_of(corners);
            for (int y = static_cast<int>(box.min[2]); y < box.max[2]; ++y) {
                for (int x = static_cast<int>(box.min[0]); x < box.max[0]; ++x) {
                    const Double3 areas = plan_areas(corners[0], corners[1], corners[2], x + 0.4, y + 0.4);
                    const double sum = areas[0] + areas[1] + areas[2];
                    bool is_cut = sum == 0 || (!model.materials[part.material].two_sided && (sum > 0) == (axis == 2));
                    double depth = 0;
                    Double2 uv{};
                    for (int k = 0; k < 3 && !is_cut; ++k) {
                        const Float2 own = part.uvs.empty() ? Float2{} : part.uvs[part.indices[first + k]];
                        is_cut = areas[k] / sum < 0;
                        depth += areas[k] / sum * corners[k][1];
                        uv = {uv[0] + areas[k] / sum * own[0], uv[1] + areas[k] / sum * own[1]};
                    }
                    const int pixel = y * view_pixels + x;
                    if (is_cut || depth < nearest.at(pixel)) {
                        continue;
                    }
                    if (const Double3 colour = colour_in_view(model, part, uv, is_cut); !is_cut) {
                        nearest[pixel] = depth;
                        snapshot[pixel] = colour;
                    }
                }
            }
        }
    }
    return snapshot;
}

} // namespace terrabake::tests
