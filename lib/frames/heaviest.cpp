#include "frames/heaviest.hpp"

#include "frames/views.hpp"
#include "settings/features.hpp"

namespace terrabake {
namespace {

constexpr std::size_t places_a_figure = 2;

/// Times that a mesh, tile or patch of grass is looked at for one engine. Where there are more than this allows, they
/// are so many that one place is much like the next.
constexpr std::size_t most_visits = 10'000'000;

/// Those of a phone.
constexpr FrameSettings search_settings{.pixel_error = 4,
                                        .grass_distance_m = 40,
                                        .shadow_distance_m = default_shadow_distance_m,
                                        .shadow_cascades = default_shadow_cascades};

/// Every so many of them, as the scene's size allows.
std::vector<Double3> affordable(const FrameScene& scene, std::span<const Double3> candidates_m) {
    const std::size_t visits = frame_directions * scene.meshes.size() + scene.tiles.size() + scene.grass.patches.size();
    std::vector<Double3> places_m;
    for (std::size_t i = 0; i < candidates_m.size(); i += 1 + visits * candidates_m.size() / most_visits) {
        places_m.push_back(candidates_m[i]);
    }
    return places_m;
}

} // namespace

void add_heaviest_places(FrameSubject& subject, std::span<const Double3> candidates_m, double camera_height_m) {
    for (const FrameScene& scene : subject.scenes) {
        const std::vector<Double3> places_m = affordable(scene, candidates_m);
        const std::vector<FrameCost> costs =
            frame_costs(scene, cameras_over(places_m, camera_height_m), search_settings);
        for (const auto figure : {&FrameCost::draw_calls, &FrameCost::triangles, &FrameCost::gpu_bytes}) {
            std::vector<std::pair<std::int64_t, Double3>> ranked;
            for (std::size_t place = 0; place < places_m.size(); ++place) {
                const auto around = std::span(costs).subspan(place * frame_directions, frame_directions);
                ranked.emplace_back(std::ranges::max(around, {}, figure).*figure, places_m[place]);
            }
            std::ranges::sort(ranked, std::greater());
            for (std::size_t i = 0; i < std::min(ranked.size(), places_a_figure); ++i) {
                if (ranked[i].first > ranked.back().first &&
                    std::ranges::count(subject.places_m, ranked[i].second) == 0) {
                    subject.places_m.push_back(ranked[i].second);
                }
            }
        }
    }
}

} // namespace terrabake
