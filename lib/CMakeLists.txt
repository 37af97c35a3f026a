terrabake_embed_text("${PROJECT_BINARY_DIR}/generated/shader/sources.hpp" "${CMAKE_CURRENT_SOURCE_DIR}/shader"
    actors.glsl finish_fragment.glsl finish_vertex.glsl grass_fragment.glsl grass_vertex.glsl ground_fragment.glsl
    ground_vertex.glsl linear.glsl liquid_fragment.glsl liquid_vertex.glsl placement.glsl
    gles/actors.h gles/terrain.frag gles/terrain.vert
    godot/grass3.gd godot/grass4.gd godot/scene.import godot/terrain.gdshader godot/terrain.tres godot/terrain.tscn
    godot/terrain3.gd godot/terrain4.gd godot/texture.import
    three/grass.js three/terrain.frag three/terrain.js three/terrain.vert
    unity/Terrain.hlsl unity/Terrain.shader unity/TerrainLandscape.cs unity/TerrainSetup.cs)

terrabake_embed_text("${PROJECT_BINARY_DIR}/generated/preview/sources.hpp" "${CMAKE_CURRENT_SOURCE_DIR}/preview/page"
    camera.js data.js gpu.js landscape.js main.js page.html panel.js programs.js renderer.js)

file(GLOB_RECURSE every_file CONFIGURE_DEPENDS *)
set(source_hash "${PROJECT_BINARY_DIR}/generated/source_hash.hpp")
add_custom_command(OUTPUT "${source_hash}" DEPENDS ${every_file}
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" "-DHEADER=${source_hash}"
            -P "${PROJECT_SOURCE_DIR}/cmake/HashSources.cmake")
add_custom_target(hash_sources DEPENDS "${source_hash}")

add_library(terrabake_lib STATIC
    cache/digest.cpp
    cache/keys.cpp
    cache/ledger.cpp
    gltf/buffers.cpp
    gltf/encode.cpp
    gltf/glb.cpp
    gltf/scene.cpp
    heightmap/exr.cpp
    heightmap/formats.cpp
    heightmap/heightfield.cpp
    heightmap/raw.cpp
    heightmap/raw_guess.cpp
    heightmap/raw_layout.cpp
    heightmap/read.cpp
    heightmap/samples.cpp
    heightmap/terraces.cpp
    heightmap/tiff.cpp
    heightmap/tile_names.cpp
    heightmap/tiles.cpp
    heightmap/voids.cpp
    io/file.cpp
    io/image.cpp
    io/platform.cpp
    io/png.cpp
    landscape/flood.cpp
    landscape/ground.cpp
    landscape/looks.cpp
    landscape/noise.cpp
    landscape/patterns.cpp
    landscape/scatter.cpp
    landscape/tuft.cpp
    material/base_colour.cpp
    material/layers.cpp
    material/material.cpp
    material/pack.cpp
    material/relief.cpp
    material/rules.cpp
    material/splat.cpp
    mesh/attributes.cpp
    mesh/border.cpp
    mesh/cap.cpp
    mesh/cut_lines.cpp
    mesh/decimate.cpp
    mesh/fit.cpp
    mesh/grid.cpp
    mesh/holes.cpp
    mesh/islands.cpp
    mesh/paint.cpp
    mesh/paint_funnel.cpp
    mesh/patch.cpp
    mesh/refine.cpp
    mesh/scan.cpp
    mesh/simplify.cpp
    mesh/smear.cpp
    mesh/snap.cpp
    mesh/tolerance.cpp
    mesh/triangulation.cpp
    mesh/uv_limit.cpp
    pipeline/advice.cpp
    pipeline/borders.cpp
    pipeline/build.cpp
    pipeline/check.cpp
    pipeline/check_documents.cpp
    pipeline/chunk.cpp
    pipeline/documents.cpp
    pipeline/draft.cpp
    pipeline/grass_survey.cpp
    pipeline/info.cpp
    pipeline/inputs.cpp
    pipeline/judge.cpp
    pipeline/landscape.cpp
    pipeline/landscape_document.cpp
    pipeline/layout.cpp
    pipeline/levels.cpp
    pipeline/material_document.cpp
    pipeline/materials.cpp
    pipeline/output_folder.cpp
    pipeline/pack_files.cpp
    pipeline/parallel.cpp
    pipeline/preview.cpp
    pipeline/quadtree.cpp
    pipeline/record.cpp
    pipeline/reference.cpp
    pipeline/reuse.cpp
    pipeline/scene.cpp
    pipeline/shares.cpp
    pipeline/sheets.cpp
    pipeline/survey.cpp
    pipeline/validate.cpp
    pipeline/validate_landscape.cpp
    pipeline/validate_look.cpp
    pipeline/verdict.cpp
    precision/checksum.cpp
    precision/device.cpp
    precision/inspect.cpp
    precision/joints.cpp
    precision/measure.cpp
    precision/outline.cpp
    precision/paint_error.cpp
    precision/seams.cpp
    precision/texel_error.cpp
    precision/vertical_error.cpp
    preview/maps.cpp
    preview/page.cpp
    preview/plan.cpp
    project/depfile.cpp
    project/init.cpp
    project/landscape_options.cpp
    project/option.cpp
    project/options.cpp
    project/project.cpp
    project/values.cpp
    shader/blend.cpp
    shader/body.cpp
    shader/bundle.cpp
    shader/declare.cpp
    shader/landscape_bodies.cpp
    shader/template.cpp
)
terrabake_compile_by_folder(terrabake_lib mesh io/platform.cpp)
add_dependencies(terrabake_lib hash_sources)
set_target_properties(terrabake_lib PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                               VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(terrabake_lib PRIVATE TERRABAKE_BUILDING)
target_include_directories(terrabake_lib PUBLIC include . PRIVATE "${PROJECT_BINARY_DIR}/generated")
set(dependencies
    cereal::cereal meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenEXR::OpenEXR PNG::PNG TBB::tbb
    TIFF::TIFF TinyGLTF::TinyGLTF tomlplusplus::tomlplusplus ZLIB::ZLIB PkgConfig::hwy PkgConfig::stb PkgConfig::xxhash)
target_link_libraries(terrabake_lib PUBLIC fmt::fmt Imath::Imath PRIVATE ${dependencies})

# What is installed: the same objects behind the few functions of include/, so users need none of our dependencies.
add_library(terrabake_shared SHARED $<TARGET_OBJECTS:terrabake_lib>)
set_target_properties(terrabake_shared PROPERTIES OUTPUT_NAME terrabake EXPORT_NAME library LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(terrabake_shared INTERFACE cxx_std_20)
target_link_libraries(terrabake_shared PRIVATE fmt::fmt Imath::Imath ${dependencies})
