terrabake_embed_text("${PROJECT_BINARY_DIR}/generated/shader/sources.hpp" "${CMAKE_CURRENT_SOURCE_DIR}/shader"
    fragment.glsl linear.glsl placement.glsl vertex.glsl
    gles/terrain.frag gles/terrain.vert
    godot/scene.import godot/terrain.gdshader godot/terrain.tres godot/terrain.tscn godot/terrain3.gd godot/terrain4.gd
    godot/texture.import
    three/terrain.frag three/terrain.js three/terrain.vert
    unity/Terrain.hlsl unity/Terrain.shader unity/TerrainSetup.cs)

add_library(terrabake_lib STATIC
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
    pipeline/info.cpp
    pipeline/inputs.cpp
    pipeline/judge.cpp
    pipeline/layout.cpp
    pipeline/material_document.cpp
    pipeline/materials.cpp
    pipeline/output_folder.cpp
    pipeline/pack_files.cpp
    pipeline/parallel.cpp
    pipeline/quadtree.cpp
    pipeline/record.cpp
    pipeline/reference.cpp
    pipeline/scene.cpp
    pipeline/survey.cpp
    pipeline/validate.cpp
    pipeline/validate_look.cpp
    pipeline/verdict.cpp
    precision/device.cpp
    precision/inspect.cpp
    precision/joints.cpp
    precision/measure.cpp
    precision/outline.cpp
    precision/paint_error.cpp
    precision/seams.cpp
    precision/texel_error.cpp
    precision/vertical_error.cpp
    shader/blend.cpp
    shader/body.cpp
    shader/bundle.cpp
    shader/template.cpp
)
set_target_properties(terrabake_lib PROPERTIES OUTPUT_NAME terrabake)
target_include_directories(terrabake_lib PUBLIC include . PRIVATE "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(terrabake_lib
    PUBLIC fmt::fmt Imath::Imath
    PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PNG::PNG TBB::tbb TinyGLTF::TinyGLTF
            OpenEXR::OpenEXR TIFF::TIFF ZLIB::ZLIB PkgConfig::hwy PkgConfig::stb)
