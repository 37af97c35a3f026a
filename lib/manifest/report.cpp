#include "manifest/report.hpp"

#include "manifest/manifest.hpp"

namespace terrabake {
namespace {

constexpr int report_version = 1;

Json paint_json(const std::optional<PaintReport>& paint) {
    return paint ? Json{{"bound", paint->bound}, {"max_error", paint->max_error}} : Json();
}

Json material_json(const MaterialReport& material) {
    Json json{{"texture_fetches", material.texture_fetches},
              {"texture_bytes", material.texture_bytes},
              {"shader_bytes", material.shader_bytes}};
    if (material.cliff_fetches > 0) {
        json["cliff_fetches"] = material.cliff_fetches;
    }
    if (material.far_fetches > 0) {
        json["far_fetches"] = material.far_fetches;
    }
    if (material.dropped_weight) {
        json["dropped_weight"] = {{"fraction", *material.dropped_weight}, {"at_m", material.dropped_at_m}};
    }
    return json;
}

} // namespace

Json storage_json(const StorageReport& storage) {
    Json json{{"max_error_m", storage.max_error_m},
              {"position_error_m", storage.position_error_m},
              {"seam_gap_m", storage.seam_gap_m},
              {"splat_uv_error_texels", storage.splat_uv_error_texels},
              {"detail_uv_error_texels", storage.detail_uv_error_texels}};
    if (std::isnan(storage.max_error_m)) {
        json.erase("max_error_m");
    }
    return json;
}

Json frames_json(const FrameReport& frames) {
    Json worst = Json::object();
    Json split = Json::object();
    for (const auto& [engine, costs, parts] : frames.engines) {
        for (const auto& [name, cost] : parts) {
            split[engine].push_back({{"name", name},
                                     {"draw_calls", cost.draw_calls},
                                     {"triangles", cost.triangles},
                                     {"gpu_bytes", cost.gpu_bytes},
                                     {"shadow_draw_calls", cost.shadow_draw_calls},
                                     {"shadow_triangles", cost.shadow_triangles}});
        }
        for (const auto& [key, figure] : {std::pair{"draw_calls", &FrameCost::draw_calls},
                                          {"triangles", &FrameCost::triangles},
                                          {"gpu_bytes", &FrameCost::gpu_bytes},
                                          {"download_bytes", &FrameCost::download_bytes},
                                          {"fetched_bytes", &FrameCost::fetched_bytes}}) {
            const auto most = std::ranges::max_element(costs, {}, figure);
            const FrameCamera& camera = frames.cameras[most - costs.begin()];
            worst[engine][key] = {{"value", *most.*figure}, {"eye_m", camera.eye_m}, {"ahead", camera.ahead}};
        }
    }
    return {{"width_px", frame_pixels[0]},
            {"height_px", frame_pixels[1]},
            {"fov_y_degrees", frame_fov_y_degrees},
            {"camera_height_m", frames.camera_height_m},
            {"view_distance_m", or_null(frames.view_distance_m)},
            {"pixel_error", or_null(frames.pixel_error)},
            {"shadow_distance_m", frames.shadow_distance_m},
            {"shadow_cascades", frames.shadow_cascades},
            {"worst", std::move(worst)},
            {"parts", std::move(split)}};
}

Json cameras_json(const FrameReport& frames) {
    Json directions = Json::array();
    Json places = Json::array();
    for (std::size_t i = 0; i < frames.cameras.size(); ++i) {
        if (i < frame_directions) {
            directions.push_back(frames.cameras[i].ahead);
        }
        if (i % frame_directions == 0) {
            places.push_back({{"eye_m", frames.cameras[i].eye_m}});
        }
        for (const auto& [engine, costs, parts] : frames.engines) {
            Json& figures = places.back()[engine];
            figures["draw_calls"].push_back(costs[i].draw_calls);
            figures["triangles"].push_back(costs[i].triangles);
            figures["gpu_bytes"] = costs[i].gpu_bytes;
            figures["download_bytes"] = costs[i].download_bytes;
            figures["fetched_bytes"] = costs[i].fetched_bytes;
        }
    }
    return {{"directions", std::move(directions)}, {"places", std::move(places)}};
}

Json report_json(const Report& report) {
    Json levels = Json::array();
    for (const LevelReport& level : report.levels) {
        Json missed = Json::array();
        for (const MissedChunk& chunk : level.missed_chunks) {
            missed.push_back({{"name", chunk.name}, {"max_error_m", chunk.max_error_m}});
        }
        levels.push_back({{"bound_m", level.bound_m},
                          {"triangles", level.triangles},
                          {"vertices", level.vertices},
                          {"float32_vertices", level.float32_vertices},
                          {"max_error_m", level.float32.max_error_m},
                          {"rms_error_m", level.rms_error_m},
                          {"mask_error_m", or_null(level.mask_error_m)},
                          {"vertex_weights", paint_json(level.vertex_weights)},
                          {"vertex_shade", paint_json(level.vertex_shade)},
                          {"float32", storage_json(level.float32)},
                          {"half_nearest", storage_json(level.half_nearest)},
                          {"half_truncated", storage_json(level.half_truncated)},
                          {"missed_chunks", std::move(missed)}});
    }
    Json json{{"format", "terrabake-report"},
              {"version", report_version},
              {"heightmap", heightmap_json(report.heightmap)},
              {"chunks", report.chunks},
              {"splat_texels", report.splat_texels},
              {"detail_texels", report.detail_texels},
              {"material", material_json(report.material)},
              {"levels", std::move(levels)},
              {"warnings", report.warnings}};
    if (!report.frames.engines.empty()) {
        json["frames"] = frames_json(report.frames);
    }
    for (const auto& [key, count] :
         {std::pair{"liquid_triangles", report.liquid_triangles}, {"grass_instances", report.grass_instances}}) {
        if (count > 0) {
            json[key] = count;
        }
    }
    for (const ScatterReport& model : report.scatter) {
        Json drawn = Json::array();
        for (const ModelLevelReport& level : model.levels) {
            drawn.push_back({{"name", level.name},
                             {"triangles", level.triangles},
                             {"from_m", level.from_m},
                             {"side_cover", level.side_cover},
                             {"top_cover", level.top_cover},
                             {"colour_error", level.colour_error}});
        }
        json["scatter"].push_back({{"name", model.name},
                                   {"instances", model.instances},
                                   {"distance_m", model.distance_m},
                                   {"levels", std::move(drawn)}});
    }
    for (const TileLevelReport& level : report.tile_levels) {
        json["tile_levels"].push_back({{"size_m", level.size_m},
                                       {"bound_m", level.bound_m},
                                       {"max_error_m", level.max_error_m},
                                       {"tiles", level.tiles},
                                       {"triangles", level.triangles},
                                       {"float32_vertices", level.float32_vertices},
                                       {"bytes", level.bytes}});
    }
    for (const CompressionReport& texture : report.compressed_textures) {
        json["compressed_textures"].push_back({{"file", texture.file},
                                               {"bytes", texture.bytes},
                                               {"rms_error_steps", texture.rms_error_steps},
                                               {"max_error_steps", texture.max_error_steps}});
    }
    return json;
}

} // namespace terrabake
