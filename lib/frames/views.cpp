#include "frames/views.hpp"

#include "base/parallel.hpp"

#include <algorithm>

namespace terrabake {
namespace {

constexpr double tan_half_fov_y = 1 / std::numbers::sqrt3;
constexpr double tan_half_fov_x = tan_half_fov_y * frame_pixels[0] / frame_pixels[1];
constexpr double focal_px = frame_pixels[1] / 2.0 / tan_half_fov_y;

/// As in GrassCell.cs and TerrainScatter.cs.
constexpr double unity_instances_a_call = 500;

/// What is drawn if its volume meets the frustum. That is a box or a sphere, and the other has no size.
struct Draw {
    Double3 centre_m{}; ///< from the eye
    Double3 half_m{};
    double radius_m = 0;
    double calls = 1;
    double triangles = 0;
    int tile = -1;
};

/// All round one place.
struct Surroundings {
    Double3 eye_m{};
    Load load;
    std::vector<Draw> draws{};
    std::vector<bool> has_texture{};
};

void add(Load& sum, const Load& more) {
    sum = {sum.gpu_bytes + more.gpu_bytes, sum.download_bytes + more.download_bytes};
}

Draw& add_draw(Surroundings& around, const Box& box, double margin_m, bool as_sphere, double triangles) {
    Draw draw{.triangles = triangles};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        draw.centre_m[axis] = (box.min[axis] + box.max[axis]) / 2 - around.eye_m[axis];
        draw.half_m[axis] = (box.max[axis] - box.min[axis]) / 2 + margin_m;
    }
    if (as_sphere) {
        draw.radius_m = distance_m(draw.half_m, {});
        draw.half_m = {};
    }
    return around.draws.emplace_back(draw);
}

void add_meshes(Surroundings& around, const FrameScene& scene) {
    for (const FrameMesh& mesh : scene.meshes) {
        const double far_m = distance_m(around.eye_m, centre_m(mesh.bounds_m));
        std::size_t level = 0;
        while (level + 1 < mesh.levels.size() && far_m >= mesh.levels[level + 1].from_m) {
            ++level;
        }
        add_draw(around, mesh.bounds_m, 0, scene.engine == Engine::three, mesh.levels[level].triangles);
    }
}

void add_tiles(Surroundings& around, const FrameScene& scene, double pixel_error) {
    std::vector<bool> reached(scene.tiles.size());
    for (std::size_t i = 0; i < scene.tiles.size(); ++i) {
        const FrameTile& tile = scene.tiles[i];
        const bool is_reached = i == 0 || reached[i];
        // A parent stays loaded under its children, and Unity holds every tile.
        if (is_reached || scene.engine == Engine::unity) {
            add(around.load, tile.load);
            for (const int map : tile.maps) {
                around.has_texture[map] = true;
            }
        }
        if (!is_reached) {
            continue;
        }
        if (tile.children.empty() ||
            tile.error_m * focal_px <= pixel_error * distance_to_box_m(around.eye_m, tile.bounds_m)) {
            add_draw(around, tile.bounds_m, 0, false, tile.triangles).tile = static_cast<int>(i);
            continue;
        }
        for (const int child : tile.children) {
            reached[child] = true;
        }
    }
}

void add_grass(Surroundings& around, const FrameScene& scene, double far_m) {
    const FrameGrass& grass = scene.grass;
    // Where it thins and fades are fixed shares of where it ends.
    const auto scaled_m = [&](const Box& box) {
        return std::max(distance_to_box_m(around.eye_m, box), 0.001) * (grass.far_m / far_m);
    };
    for (const FrameGrass::Patch& patch : grass.patches) {
        around.load.download_bytes +=
            scaled_m(patch.bounds_m) < grass.fetched_within * grass.far_m ? patch.download_bytes : 0;
        for (const FrameGrass::Cell& cell : patch.cells) {
            const double at_m = scaled_m(cell.bounds_m);
            if (!(at_m < grass.far_m)) {
                continue;
            }
            const double reach = grass.thinning_m / at_m * std::min((grass.far_m - at_m) / grass.fading_m, 1.0);
            const double tufts = reach * reach < 1 ? std::ceil(cell.tufts * (reach * reach)) : cell.tufts;
            around.load.gpu_bytes += cell.tufts * grass.tuft_bytes;
            add_draw(around, cell.bounds_m, grass.margin_m, false, tufts * grass.blades).calls =
                scene.engine == Engine::unity ? std::ceil(tufts / unity_instances_a_call) : 1;
        }
    }
}

void add_scatter(Surroundings& around, const FrameScene& scene) {
    for (const FrameScatter& scatter : scene.scatter) {
        around.load.download_bytes += download_around(scatter, around.eye_m);
        for (const ScatterBatch& batch : batches_around(scatter, around.eye_m)) {
            const ModelLevel& level = scatter.levels[batch.level];
            // A matrix, whose last row Godot leaves out.
            around.load.gpu_bytes += batch.instances * (scene.engine == Engine::godot4 ? 48 : 64);
            add_draw(around, batch.bounds_m, scatter.reach_m, false, batch.instances * level.triangles).calls =
                level.draws * (scene.engine == Engine::unity ? std::ceil(batch.instances / unity_instances_a_call) : 1);
        }
    }
}

/// With its mipmaps. A compressed one has 16 bytes for each block of 4 x 4.
double texture_bytes(const FrameTexture& texture, const FrameSettings& settings) {
    const auto side = [&](int axis) { return std::min<double>(texture.size[axis], settings.max_texture_side); };
    const bool compressed = texture.compressed || (settings.compress_textures && !texture.with_tiles);
    double bytes = 0;
    for (Double2 size{side(0), side(1)}; size[0] >= 1 || size[1] >= 1;
         size = {std::floor(size[0] / 2), std::floor(size[1] / 2)}) {
        const double width = std::max(size[0], 1.0);
        const double height = std::max(size[1], 1.0);
        bytes += compressed ? std::ceil(width / 4) * std::ceil(height / 4) * 16 : width * height * texture.texel_bytes;
    }
    return bytes;
}

Surroundings surroundings_of(const FrameScene& scene, const Double3& eye_m, const FrameSettings& settings) {
    Surroundings around{eye_m, scene.load};
    around.has_texture.resize(scene.textures.size());
    add_meshes(around, scene);
    add_tiles(around, scene, settings.pixel_error);
    add_grass(around, scene, settings.grass_distance_m);
    add_scatter(around, scene);
    for (std::size_t i = 0; i < scene.textures.size(); ++i) {
        if (const FrameTexture& texture = scene.textures[i]; !texture.with_tiles || around.has_texture[i]) {
            add(around.load, {texture_bytes(texture, settings), texture.download_bytes});
        }
    }
    return around;
}

struct Plane {
    Double3 inward{};
    double offset_m = 0;
};

/// About the eye.
std::array<Plane, 6> frustum_of(const Double3& ahead, double view_distance_m) {
    const auto side = [&](double tangent, const Double3& across) {
        const double length = std::sqrt(1 + tangent * tangent);
        const auto along = [&](int axis) { return (ahead[axis] * tangent + across[axis]) / length; };
        return Plane{{along(0), along(1), along(2)}};
    };
    return {side(tan_half_fov_x, {-ahead[2], 0, ahead[0]}),
            side(tan_half_fov_x, {ahead[2], 0, -ahead[0]}),
            side(tan_half_fov_y, {0, 1, 0}),
            side(tan_half_fov_y, {0, -1, 0}),
            Plane{ahead},
            Plane{{-ahead[0], 0, -ahead[2]}, view_distance_m}};
}

/// Plane by plane, as the engines do, which keeps a few volumes that lie just outside a corner.
bool meets(const std::array<Plane, 6>& frustum, const Draw& draw) {
    return std::ranges::all_of(frustum, [&](const Plane& plane) {
        const auto along = [&](int axis) {
            return plane.inward[axis] * draw.centre_m[axis] + std::abs(plane.inward[axis]) * draw.half_m[axis];
        };
        return along(0) + along(1) + along(2) + draw.radius_m + plane.offset_m >= 0;
    });
}

std::int64_t count_of(double sum) {
    return static_cast<std::int64_t>(sum < 0x1p53 ? sum : 0x1p53);
}

} // namespace

std::vector<FrameCamera> cameras_over(std::span<const Double3> places_m, double height_m) {
    constexpr double half = std::numbers::sqrt2 / 2;
    constexpr std::array<Double2, frame_directions> directions{
        {{1, 0}, {half, half}, {0, 1}, {-half, half}, {-1, 0}, {-half, -half}, {0, -1}, {half, -half}}};
    std::vector<FrameCamera> cameras;
    for (const Double3& place : places_m) {
        for (const auto& [x, z] : directions) {
            cameras.push_back({{place[0], std::round((place[1] + height_m) * 1000) / 1000, place[2]}, {x, 0, z}});
        }
    }
    return cameras;
}

std::vector<FrameCost> frame_costs(const FrameScene& scene, std::span<const FrameCamera> cameras,
                                   const FrameSettings& settings) {
    std::vector<FrameCost> costs(cameras.size());
    parallel_for(static_cast<int>(cameras.size() / frame_directions), [&](int place) {
        const std::size_t first = place * frame_directions;
        const Surroundings around = surroundings_of(scene, cameras[first].eye_m, settings);
        for (std::size_t i = first; i < first + frame_directions; ++i) {
            const std::array frustum = frustum_of(cameras[i].ahead, settings.view_distance_m);
            double calls = 0;
            double triangles = 0;
            for (const Draw& draw : around.draws) {
                if (meets(frustum, draw)) {
                    calls += draw.calls;
                    triangles += draw.triangles;
                }
            }
            costs[i] = {count_of(calls), count_of(triangles), count_of(around.load.gpu_bytes),
                        count_of(around.load.download_bytes)};
        }
    });
    return costs;
}

WorstView worst_view(const FrameReport& frames, std::int64_t FrameCost::*figure) {
    const auto most = [&](const EngineFrames& each) { return std::ranges::max(each.costs, {}, figure).*figure; };
    const EngineFrames& engine = *std::ranges::max_element(frames.engines, {}, most);
    const auto cost = std::ranges::max_element(engine.costs, {}, figure);
    return {engine.engine, frames.cameras[cost - engine.costs.begin()], *cost};
}

std::vector<int> tiles_in_view(const FrameScene& scene, const FrameCamera& camera, const FrameSettings& settings) {
    const std::array frustum = frustum_of(camera.ahead, settings.view_distance_m);
    std::vector<int> tiles;
    for (const Draw& draw : surroundings_of(scene, camera.eye_m, settings).draws) {
        if (draw.tile >= 0 && meets(frustum, draw)) {
            tiles.push_back(draw.tile);
        }
    }
    return tiles;
}

} // namespace terrabake
