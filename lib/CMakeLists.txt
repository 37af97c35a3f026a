foreach(folder IN ITEMS engine/gles engine/godot engine/three engine/unity preview/page shader/glsl)
    terrabake_embed_text(${folder})
endforeach()

file(GLOB_RECURSE every_file CONFIGURE_DEPENDS *)
set(source_hash "${PROJECT_BINARY_DIR}/generated/source_hash.cpp")
add_custom_command(OUTPUT "${source_hash}" DEPENDS ${every_file}
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" "-DSOURCE=${source_hash}"
            -P "${PROJECT_SOURCE_DIR}/cmake/HashSources.cmake")

set(dependencies stb_floats $<TARGET_NAME_IF_EXISTS:astcenc::astcenc>
    cereal::cereal meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenEXR::OpenEXR PNG::PNG
    pugixml::pugixml TBB::tbb TIFF::TIFF TinyGLTF::TinyGLTF tomlplusplus::tomlplusplus ZLIB::ZLIB
    PkgConfig::hwy PkgConfig::stb PkgConfig::webp PkgConfig::xxhash ${CMAKE_DL_LIBS})

# The hot files loop over samples, texels or triangles. One among them that parses text is cold all the same: optimising
# regular expressions or JSON takes longer than all the rest of its folder.
file(GLOB_RECURSE cold CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
set(hot ${cold})
list(FILTER hot INCLUDE REGEX "^(base|formats|heightmap|liquid|material|mesh|precision|scatter|shaping|tiles)/|^frames/(culling|scatter|views)|^sample/meshes|^preview/(maps|plan)")
list(FILTER hot EXCLUDE REGEX "^formats/gis/|^formats/stored|^heightmap/(sources|terrain_grid|tile_names)")
list(APPEND hot formats/gis/mosaic.cpp formats/gis/warp.cpp)
foreach(file IN LISTS hot)
    file(STRINGS ${file} parsers REGEX "^#include .*(<regex>|json\\.hpp)")
    if(parsers)
        list(REMOVE_ITEM hot ${file})
    endif()
endforeach()
list(REMOVE_ITEM cold ${hot})
if(astcenc_FOUND)
    list(REMOVE_ITEM hot material/no_astc.cpp)
else()
    list(REMOVE_ITEM hot material/astc.cpp)
endif()
foreach(heat IN ITEMS hot cold)
    set(part terrabake_${heat})
    add_library(${part} OBJECT ${${heat}})
    terrabake_compile_by_folder(${part} mesh base/platform.cpp)
    terrabake_compile_as(${heat} ${part})
    set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
    target_compile_definitions(${part} PRIVATE TERRABAKE_BUILDING)
    target_include_directories(${part} PRIVATE include . "${PROJECT_BINARY_DIR}/generated")
    target_include_directories(${part} SYSTEM PRIVATE "${utfcpp_folder}"
                               $<TARGET_PROPERTY:GDAL::GDAL,INTERFACE_INCLUDE_DIRECTORIES>)
    target_link_libraries(${part} PRIVATE fmt::fmt Imath::Imath ${dependencies})
endforeach()
target_sources(terrabake_cold PRIVATE "${source_hash}")
set(objects $<TARGET_OBJECTS:terrabake_hot> $<TARGET_OBJECTS:terrabake_cold>)

add_library(terrabake_lib STATIC ${objects})
target_include_directories(terrabake_lib PUBLIC include .)
target_link_libraries(terrabake_lib PUBLIC fmt::fmt Imath::Imath PRIVATE ${dependencies})
if(TERRABAKE_QUICK)
    # Of the copies of an inline function, the linker keeps the first, which should be an optimised one.
    target_link_options(terrabake_lib INTERFACE $<TARGET_OBJECTS:terrabake_hot>)
endif()

# What is installed: the same objects behind the few functions of include/, so users need none of our dependencies.
add_library(terrabake_shared SHARED ${objects})
set_target_properties(terrabake_shared PROPERTIES OUTPUT_NAME terrabake EXPORT_NAME library LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(terrabake_shared INTERFACE cxx_std_20)
target_link_libraries(terrabake_shared PRIVATE fmt::fmt Imath::Imath ${dependencies})
