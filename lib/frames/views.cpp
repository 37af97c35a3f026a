#include "frames/views.hpp"

#include "base/parallel.hpp"
#include "frames/culling.hpp"
#include "settings/engines.hpp"

#include <algorithm>
#include <numeric>

namespace terrabake {
namespace {

constexpr double focal_px = frame_pixels[1] / 2.0 / tan_half_fov_y;

/// What is drawn in each pass whose frustum its bounds meet.
struct Draw {
    CullBounds bounds; ///< from the eye
    double triangles = 0;
    double calls = 1;
    int part = 0;
    bool casts_shadow = false;
    int tile = -1;
    bool is_seen = true; ///< and not only in shadow maps
};

/// All round one place.
struct Surroundings {
    Double3 eye_m{};
    std::vector<double> gpu_bytes{}; ///< by part
    double fetched_bytes = 0;
    std::vector<Draw> draws{};
    std::vector<bool> has_texture{};
    std::vector<bool> has_tile{};
};

CullBounds bounds_from(const Double3& eye_m, const Box& box, double margin_m, bool as_sphere) {
    CullBounds bounds;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        bounds.centre_m[axis] = (box.min[axis] + box.max[axis]) / 2 - eye_m[axis];
        bounds.half_m[axis] = (box.max[axis] - box.min[axis]) / 2 + margin_m;
    }
    return as_sphere ? CullBounds{bounds.centre_m, {}, distance_m(bounds.half_m, {})} : bounds;
}

double instanced_calls(Engine engine, double instances) {
    const int most = traits_of(engine).frames.instances_a_call;
    return most > 0 ? std::ceil(instances / most) : 1;
}

void add_meshes(Surroundings& around, const FrameScene& scene) {
    for (const FrameMesh& mesh : scene.meshes) {
        const double far_m = distance_m(around.eye_m, centre_m(mesh.bounds_m));
        std::size_t lod = 0;
        while (lod + 1 < mesh.lods.size() && far_m >= mesh.lods[lod + 1].from_m) {
            ++lod;
        }
        around.draws.push_back(
            {.bounds = bounds_from(around.eye_m, mesh.bounds_m, 0, traits_of(scene.engine).frames.culls_by_sphere),
             .triangles = mesh.lods[lod].triangles,
             .part = mesh.part,
             .casts_shadow = scene.ground_casts_shadow && scene.parts[mesh.part].kind == PartKind::ground});
    }
}

void add_tiles(Surroundings& around, const FrameScene& scene, double pixel_error) {
    around.has_tile.resize(scene.tiles.size());
    std::vector<int> reached(scene.tiles.empty() ? 0 : 1);
    for (std::size_t next = 0; next < reached.size(); ++next) {
        const int index = reached[next];
        const FrameTile& tile = scene.tiles[index];
        // A damaged manifest may list a tile twice.
        if (around.has_tile[index]) {
            continue;
        }
        // A parent stays loaded under its children.
        around.has_tile[index] = true;
        around.gpu_bytes[0] += tile.load.gpu_bytes;
        around.fetched_bytes += tile.load.fetched_bytes;
        for (const int map : tile.maps) {
            around.has_texture[map] = true;
        }
        for (const FrameTile::Sheet& sheet : tile.sheets) {
            around.gpu_bytes[sheet.part] += sheet.gpu_bytes;
        }
        if (!tile.children.empty() &&
            !(tile.error_m * focal_px <= pixel_error * distance_to_box_m(around.eye_m, tile.bounds_m))) {
            reached.insert(reached.end(), tile.children.begin(), tile.children.end());
            continue;
        }
        around.draws.push_back({.bounds = bounds_from(around.eye_m, tile.bounds_m, 0, false),
                                .triangles = tile.triangles,
                                .casts_shadow = scene.ground_casts_shadow,
                                .tile = index});
        for (const FrameTile::Sheet& sheet : tile.sheets) {
            around.draws.push_back(
                {bounds_from(around.eye_m, sheet.bounds_m, 0, false), sheet.triangles, 1, sheet.part});
        }
    }
}

void add_grass(Surroundings& around, const FrameScene& scene, double far_m) {
    const FrameGrass& grass = scene.grass;
    // Where it thins and fades are fixed fractions of where it ends.
    const auto scaled_m = [&](const Box& box) {
        return std::max(distance_to_box_m(around.eye_m, box), 0.001) * (grass.far_m / far_m);
    };
    for (const FrameGrass::Patch& patch : grass.patches) {
        const double patch_m = distance_to_box_m(around.eye_m, patch.bounds_m);
        if (patch_m < grass.fetched_within * far_m) {
            const bool lacks_tile = patch.tile >= 0 && !around.has_tile[patch.tile];
            around.fetched_bytes += patch.fetched_bytes + (lacks_tile ? scene.tiles[patch.tile].load.fetched_bytes : 0);
        }
        if (!(patch_m < far_m + grass.overhang_m)) {
            continue;
        }
        for (const FrameGrass::Cell& cell : patch.cells()) {
            const double at_m = scaled_m(cell.bounds_m);
            if (!(at_m < grass.far_m)) {
                continue;
            }
            const double reach = grass.thinning_m / at_m * std::min((grass.far_m - at_m) / grass.fading_m, 1.0);
            const double tufts = reach * reach < 1 ? std::ceil(cell.tufts * (reach * reach)) : cell.tufts;
            around.gpu_bytes[grass.part] += cell.tufts * grass.tuft_bytes;
            around.draws.push_back({bounds_from(around.eye_m, cell.bounds_m, grass.margin_m, false),
                                    tufts * grass.blades, instanced_calls(scene.engine, tufts), grass.part});
        }
    }
}

void add_scatter(Surroundings& around, const FrameScene& scene, const FrameScatter& scatter) {
    const FrameTraits& traits = traits_of(scene.engine).frames;
    for (std::size_t index = 0; const MeshBatch& batch : mesh_batches(scatter.cells, scatter.rules, around.eye_m)) {
        if (const ModelLevel& level = scatter.rules.levels[index++]; batch.instances > 0) {
            around.gpu_bytes[scatter.part] += batch.instances * traits.model_instance_bytes;
            around.draws.push_back({bounds_from(around.eye_m, batch.feet_m, scatter.reach_m, false),
                                    batch.instances * level.triangles,
                                    level.draws * instanced_calls(scene.engine, batch.instances), scatter.part,
                                    scatter.rules.mesh_shadows});
        }
    }
    const FarBatch far = far_batch(scatter.cells, scatter.rules, around.eye_m);
    around.fetched_bytes += fetched_for(scatter, far);
    // Both are all round the eye.
    const CullBounds everywhere{{}, {1e6, 1e6, 1e6}};
    for (const auto& [cards, is_shadow] : {std::pair{far.cards, false}, {far.shadow_cards, true}}) {
        if (scatter.has_cards && cards > 0) {
            around.gpu_bytes[scatter.part] += cards * traits.card_bytes;
            around.draws.push_back({everywhere, 2 * cards, 1, scatter.part, is_shadow, -1, !is_shadow});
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
    Surroundings around{.eye_m = eye_m, .fetched_bytes = scene.first_bytes.value_or(0)};
    std::ranges::transform(scene.parts, std::back_inserter(around.gpu_bytes), &ScenePart::gpu_bytes);
    around.has_texture.resize(scene.textures.size());
    add_meshes(around, scene);
    add_tiles(around, scene, settings.pixel_error);
    add_grass(around, scene, settings.grass_distance_m);
    for (const FrameScatter& scatter : scene.scatter) {
        add_scatter(around, scene, scatter);
    }
    for (std::size_t i = 0; i < scene.textures.size(); ++i) {
        if (const FrameTexture& texture = scene.textures[i]; !texture.with_tiles || around.has_texture[i]) {
            around.gpu_bytes[texture.part] += texture_bytes(texture, settings);
            around.fetched_bytes += texture.fetched_bytes;
        }
    }
    return around;
}

std::int64_t count_of(double sum) {
    return static_cast<std::int64_t>(sum < 0x1p53 ? sum : 0x1p53);
}

/// Of one part, or with none of them all.
FrameCost cost_of(const FrameScene& scene, const Surroundings& around, const Double3& ahead,
                  const FrameSettings& settings, std::optional<int> part) {
    const Frustum view = view_frustum(ahead, settings.view_distance_m);
    const std::vector<Frustum> shadow_maps =
        scene.towards_sun ? shadow_frustums(scene.engine, ahead, settings.view_distance_m,
                                            {*scene.towards_sun, settings.shadow_distance_m, settings.shadow_cascades})
                          : std::vector<Frustum>();
    Double2 calls{};
    Double2 triangles{};
    for (const Draw& draw : around.draws) {
        if (part.value_or(draw.part) != draw.part) {
            continue;
        }
        const auto is_in = [&](const Frustum& frustum) { return meets(frustum, draw.bounds); };
        const double shadow_passes =
            draw.casts_shadow ? static_cast<double>(std::ranges::count_if(shadow_maps, is_in)) : 0;
        const double passes = shadow_passes + (draw.is_seen && is_in(view) ? 1 : 0);
        calls = {calls[0] + passes * draw.calls, calls[1] + shadow_passes * draw.calls};
        triangles = {triangles[0] + passes * draw.triangles, triangles[1] + shadow_passes * draw.triangles};
    }
    FrameCost cost{.draw_calls = count_of(calls[0]),
                   .triangles = count_of(triangles[0]),
                   .shadow_draw_calls = count_of(calls[1]),
                   .shadow_triangles = count_of(triangles[1])};
    if (part) {
        cost.gpu_bytes = count_of(around.gpu_bytes[*part]);
    } else {
        cost.gpu_bytes = count_of(std::accumulate(around.gpu_bytes.begin(), around.gpu_bytes.end(), 0.0));
        cost.download_bytes = count_of(scene.shipped_bytes);
        cost.fetched_bytes = scene.first_bytes ? count_of(around.fetched_bytes) : cost.download_bytes;
    }
    return cost;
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
            costs[i] = cost_of(scene, around, cameras[i].ahead, settings, std::nullopt);
        }
    });
    return costs;
}

std::vector<FramePart> frame_parts(const FrameScene& scene, const FrameCamera& camera, const FrameSettings& settings) {
    const Surroundings around = surroundings_of(scene, camera.eye_m, settings);
    std::vector<FramePart> parts(scene.parts.size());
    for (int part = 0; part < std::ssize(parts); ++part) {
        parts[part] = {scene.parts[part].name, cost_of(scene, around, camera.ahead, settings, part)};
    }
    return parts;
}

WorstView worst_view(const FrameReport& frames, std::int64_t FrameCost::*figure) {
    const auto most = [&](const EngineFrames& each) { return std::ranges::max(each.costs, {}, figure).*figure; };
    const EngineFrames& engine = *std::ranges::max_element(frames.engines, {}, most);
    const auto cost = std::ranges::max_element(engine.costs, {}, figure);
    return {engine.engine, frames.cameras[cost - engine.costs.begin()], *cost};
}

std::vector<int> tiles_chosen(const FrameScene& scene, const Double3& eye_m, double pixel_error) {
    Surroundings around{.eye_m = eye_m,
                        .gpu_bytes = std::vector<double>(scene.parts.size()),
                        .has_texture = std::vector<bool>(scene.textures.size())};
    add_tiles(around, scene, pixel_error);
    std::vector<int> tiles;
    for (const Draw& draw : around.draws) {
        if (draw.tile >= 0) {
            tiles.push_back(draw.tile);
        }
    }
    return tiles;
}

std::vector<int> tiles_in_view(const FrameScene& scene, const FrameCamera& camera, const FrameSettings& settings) {
    const Frustum frustum = view_frustum(camera.ahead, settings.view_distance_m);
    std::vector<int> tiles;
    for (const Draw& draw : surroundings_of(scene, camera.eye_m, settings).draws) {
        if (draw.tile >= 0 && meets(frustum, draw.bounds)) {
            tiles.push_back(draw.tile);
        }
    }
    return tiles;
}

} // namespace terrabake
