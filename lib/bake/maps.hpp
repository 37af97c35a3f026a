#pragma once

// Every map that spans the terrain, as a source. A region bakes its own part of each.

#include "bake/inputs.hpp"
#include "material/terrain_maps.hpp"
#include "scatter/habitat.hpp"
#include "tiles/pages.hpp"

#include <climits>

namespace terrabake {

struct BuildPlan;

// Those that are no texture of the material.
constexpr const char* viewer_map_name = "viewer"; ///< the base colour of the glTF's own material
inline constexpr auto far_paint_names =
    std::to_array({"far_weights", "far_shade"}); ///< for the vertices of tiles above the regions

/// What is settled about the maps beforehand.
struct MapPlan {
    SideLimit limit{};
    std::optional<Paging> paging{};                ///< set if the maps that the ground samples are cut into pages
    std::set<std::string> paged{};                 ///< their names
    std::array<int, 2> viewer_sides{};             ///< 0 where no viewer can open the meshes, or they have no colour
    std::map<std::string, ColourRecipe> recipes{}; ///< by the name of the map
    int far_level = INT_MAX;                       ///< the lowest whose tiles are drawn as far ground
};

struct TerrainMaps {
    MapSource weights; ///< as they are drawn; empty without layers
    MapSource shade;   ///< empty unless the light is baked
    std::vector<TerrainTexture> baked;
};

/// The weights and the shade of the `kept` area are worked out at once and kept, since much else reads them.
[[nodiscard]] TerrainMaps terrain_maps(const BuildPlan& plan, const Sources& sources,
                                       const std::optional<Area>& kept = {});

/// It refers to the plan.
[[nodiscard]] MapInputs map_inputs(const BuildPlan& plan, const Sources& sources);

/// Unset for a map that stays whole.
[[nodiscard]] std::optional<Paging> paging_of(const MapPlan& plan, const std::string& map);

/// Whether any tile that takes its pages from this level reads the map.
[[nodiscard]] bool is_page_read(const BuildPlan& plan, const std::string& map, int level);

/// The sources and the maps must outlive it.
[[nodiscard]] HabitatReader habitat_reader(const BuildPlan& plan, const Sources& sources, const TerrainMaps& maps);

/// The first step of planning: gives the material a texture, with a shape and no texels, for each map that is one.
void plan_map_textures(BuildPlan& plan);

/// Once the shaders are known. If one of the maps that the ground samples is too large, they are all cut, since they
/// share a UV. Their textures then have the shape of the root's pages. Returns whether they are.
bool plan_pages(BuildPlan& plan);

/// The last step. It also gives the textures of layer sets their own shapes, in the place of the weights'.
void plan_viewer_map(BuildPlan& plan);

} // namespace terrabake
