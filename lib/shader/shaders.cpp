#include "shader/shaders.hpp"

#include "settings/paths.hpp"
#include "shader/lighting.hpp"

namespace terrabake {

std::vector<Shader> make_shaders(const MaterialSettings& settings, const ShadingSettings& shading,
                                 const LandscapeSettings& landscape, const Material& material, const Heightfield& field,
                                 const UvLayout& layout, const Double3& grass_box_m) {
    const auto ground = [&](Geometry geometry, const ShadingSettings& its, GroundRange range, bool sides = false) {
        MaterialSettings projected = settings;
        projected.triplanar = sides;
        return with_lighting(ground_surface(geometry, projected, its, material, field, layout, range), its,
                             landscape.weather, material);
    };
    const GroundRange nearest = material.far_ground_m ? GroundRange::near : GroundRange::all;
    std::vector shaders{ground(Geometry::chunk, shading, nearest)};
    if (settings.triplanar) {
        shaders.push_back(ground(Geometry::chunk, shading, nearest, true));
    }
    if (material.far_ground_m) {
        shaders.push_back(ground(Geometry::chunk, shading, GroundRange::far));
    }

    // Nothing that is baked for the ground fits another mesh.
    ShadingSettings unbaked = shading;
    unbaked.maps.clear();
    unbaked.lighting = is_baked(shading.lighting) ? Lighting::lambert : shading.lighting;
    // Before all but the ground's, since they too morph with a tile.
    for (const Texture& texture : material.textures) {
        if (is_road_material(texture.name)) {
            shaders.push_back(with_lighting(road_surface(texture, unbaked), unbaked, landscape.weather, material));
        }
    }
    // Liquids and grass have no normal to give a highlight or a rim.
    ShadingSettings matte = shading;
    matte.specular = matte.rim = std::nullopt;
    const ActorSettings* actors = landscape.actors.count ? &landscape.actors : nullptr;
    Surroundings around{material,
                        matte,
                        wind_of(landscape.weather),
                        {field.size_x_m, field.size_z_m},
                        actors,
                        !settings.palettes.empty()};
    for (const Look& look : looks_of(landscape)) {
        const bool water = look.kind == LookKind::water;
        WeatherSettings weather = is_liquid(look) ? landscape.weather : WeatherSettings{};
        weather.cloud_shadows = water ? weather.cloud_shadows : std::nullopt;
        around.actors = water ? actors : nullptr;
        around.has_rivers = water && !landscape.rivers.empty();
        shaders.push_back(with_lighting(liquid_surface(look, around), matte, weather, material));
    }
    if (landscape.grass.density) {
        around.actors = actors;
        Shader grass = grass_surface(landscape.grass, grass_box_m, around);
        add_colour_map_to_grass(grass, settings, material, field, landscape.grass.layers.front() - 1);
        shaders.push_back(with_lighting(std::move(grass), matte, landscape.weather, material));
    }
    if (find_texture(material, surround_colour_name) != nullptr) {
        shaders.push_back(with_lighting(surround_surface(around), unbaked, landscape.weather, material));
    }
    if (landscape.props.contains(Prop::terrain)) {
        shaders.push_back(ground(Geometry::prop, unbaked, GroundRange::all));
    }
    return shaders;
}

} // namespace terrabake
