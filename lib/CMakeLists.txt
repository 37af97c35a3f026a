foreach(folder IN ITEMS engine/gles engine/godot engine/three engine/unity preview/page shader/glsl)
    terrabake_embed_text(${folder})
endforeach()

file(GLOB_RECURSE every_file CONFIGURE_DEPENDS *)
set(source_hash "${PROJECT_BINARY_DIR}/generated/source_hash.cpp")
add_custom_command(OUTPUT "${source_hash}" DEPENDS ${every_file}
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" "-DSOURCE=${source_hash}"
            -P "${PROJECT_SOURCE_DIR}/cmake/HashSources.cmake")

set(dependencies stb_floats $<TARGET_NAME_IF_EXISTS:astcenc::astcenc>
    cereal::cereal draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json OpenEXR::OpenEXR PNG::PNG
    pugixml::pugixml TBB::tbb TIFF::TIFF TinyGLTF::TinyGLTF tomlplusplus::tomlplusplus ZLIB::ZLIB
    PkgConfig::hwy PkgConfig::stb PkgConfig::webp PkgConfig::xxhash PkgConfig::zstd ${CMAKE_DL_LIBS})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
if(astcenc_FOUND)
    list(REMOVE_ITEM sources material/no_astc.cpp)
else()
    list(REMOVE_ITEM sources material/astc.cpp)
endif()
add_library(terrabake_objects OBJECT ${sources})
terrabake_compile_by_folder(terrabake_objects mesh base/platform.cpp)
terrabake_compile_as(optimised terrabake_objects)
set_target_properties(terrabake_objects PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                                   VISIBILITY_INLINES_HIDDEN ON)
target_sources(terrabake_objects PRIVATE "${source_hash}")
target_compile_definitions(terrabake_objects PRIVATE TERRABAKE_BUILDING)
target_include_directories(terrabake_objects PRIVATE include . "${PROJECT_BINARY_DIR}/generated")
target_include_directories(terrabake_objects SYSTEM PRIVATE "${utfcpp_folder}"
                           $<TARGET_PROPERTY:GDAL::GDAL,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(terrabake_objects PRIVATE fmt::fmt Imath::Imath ${dependencies})
set(objects $<TARGET_OBJECTS:terrabake_objects>)

add_library(terrabake_lib STATIC ${objects})
target_include_directories(terrabake_lib PUBLIC include .)
target_link_libraries(terrabake_lib PUBLIC fmt::fmt Imath::Imath PRIVATE ${dependencies})

# What is installed: the same objects behind the few functions of include/, so users need none of our dependencies.
add_library(terrabake_shared SHARED ${objects})
set_target_properties(terrabake_shared PROPERTIES OUTPUT_NAME terrabake EXPORT_NAME library LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(terrabake_shared INTERFACE cxx_std_20)
target_link_libraries(terrabake_shared PRIVATE fmt::fmt Imath::Imath ${dependencies})
