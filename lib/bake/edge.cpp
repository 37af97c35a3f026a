#include "bake/edge.hpp"

#include "bake/liquids.hpp"
#include "edge/land.hpp"
#include "edge/strips.hpp"
#include "manifest/layout.hpp"

namespace terrabake {

void plan_surround(BuildPlan& plan) {
    Material& material = plan.inputs.material;
    const std::optional<double> surround_m = plan.settings.heightmap.surround_m;
    material.goes_beyond_rim = surround_m || plan.settings.landscape.water.horizon;
    if (!surround_m) {
        return;
    }
    // With texels as wide as the terrain, each layer has its mean colour.
    const ColourRecipe recipe = make_recipe(material, plan.settings.material, 0, HUGE_VAL);
    const MapInputs inputs = map_inputs(plan, plan.inputs.sources);
    LandMaps maps = paint_land(plan.inputs.surround, *surround_m,
                               base_colour_map(inputs, weights_map(inputs), recipe, sides_of(terrain_of(plan))));
    material.textures.push_back({surround_colour_name, std::move(maps.colour)});
    if (plan.settings.shading.lighting != Lighting::unlit) {
        material.textures.push_back({surround_normals_name, std::move(maps.normals)});
    }
}

void write_edge(Bake& bake) {
    const BuildPlan& plan = bake.plan;
    const double surround_m = plan.settings.heightmap.surround_m.value_or(0);
    std::vector<EncodedChunk> meshes;
    const auto add = [&](const char* material, const std::vector<ChunkMesh>& strips) {
        for (const ChunkMesh& strip : strips) {
            meshes.push_back(encode_chunk(strip, MeshEncoding::plain, plan.meshing.float_colours));
            bake.manifest.scenery.push_back(describe_sheet({material, meshes.back()}, edge_file));
        }
    };
    if (surround_m > 0) {
        add(surround_material, land_strips(plan.inputs.sources.heights, plan.inputs.surround, surround_m));
    }
    if (plan.settings.landscape.water.horizon) {
        add("water", sea_strips(liquid_sources(plan, plan.inputs.sources).front(), plan.inputs.surround, surround_m));
    }
    if (!meshes.empty()) {
        put_glb(bake.draft, edge_file, meshes);
    }
}

} // namespace terrabake
