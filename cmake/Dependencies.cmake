# vcpkg and conda-forge lack astcenc. Without it, a bake refuses --compress-textures for three.js and GLES.
find_package(astcenc QUIET)
if(NOT astcenc_FOUND)
    message(WARNING "astcenc was not found, so this build cannot do --compress-textures for three.js or GLES")
endif()
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(draco CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(Imath REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_path(utfcpp_folder utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_package(ZLIB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# Its own test of versions would refuse every later one.
if(GDAL_VERSION VERSION_LESS 3.6)
    message(FATAL_ERROR "GDAL 3.6 or later is needed")
endif()
# GDAL is not linked but loaded when a file needs it: by its name, or else from where the build found it.
get_target_property(gdal_path GDAL::GDAL LOCATION)
get_target_property(gdal_configurations GDAL::GDAL IMPORTED_CONFIGURATIONS)
list(GET gdal_configurations -1 gdal_configuration)
get_target_property(gdal_name GDAL::GDAL IMPORTED_SONAME_${gdal_configuration})
if(NOT gdal_name)
    cmake_path(GET gdal_path FILENAME gdal_name)
endif()
file(CONFIGURE OUTPUT generated/formats/gis/library_names.hpp @ONLY CONTENT [[
#pragma once
#include <array>
namespace terrabake {
constexpr std::array gdal_library_names{"@gdal_name@", "@gdal_path@"};
}
]])

find_path(stb_folder stb_image.h PATH_SUFFIXES stb REQUIRED)
function(terrabake_compile_headers name source)
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "${source}")
    add_library(${name} STATIC "${PROJECT_BINARY_DIR}/${name}.cpp")
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
    target_include_directories(${name} SYSTEM PUBLIC "${stb_folder}")
    target_compile_options(${name} PRIVATE -w $<$<BOOL:${TERRABAKE_SANITIZE}>:-fno-sanitize=undefined>)
endfunction()

# These two work in floats. A system's own build for arm64 fuses multiply-adds, and would give other bytes.
terrabake_compile_headers(stb_floats [[
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#if __has_include(<stb_image_resize.h>)
#include <stb_image_resize.h>
#else
#include <stb_image_resize2.h>
#endif
#include <stb_image_write.h>
]])

# Debian has these two as libraries, and others as headers alone.
pkg_check_modules(stb QUIET IMPORTED_TARGET stb)
if(stb_FOUND)
    find_package(TinyGLTF REQUIRED)
    # Debian's Draco exports another version of tinygltf. This makes every link name ours first.
    set_property(TARGET TinyGLTF::TinyGLTF APPEND PROPERTY INTERFACE_LINK_LIBRARIES draco::draco)
else()
    find_path(tinygltf_folder tiny_gltf.h REQUIRED)
    terrabake_compile_headers(header_only [[
#define STB_IMAGE_IMPLEMENTATION
#define TINYGLTF_IMPLEMENTATION
#include <tiny_gltf.h>
]])
    target_include_directories(header_only SYSTEM PUBLIC "${tinygltf_folder}")
    target_link_libraries(header_only PRIVATE nlohmann_json::nlohmann_json stb_floats)
    add_library(PkgConfig::stb ALIAS header_only)
    add_library(TinyGLTF::TinyGLTF ALIAS header_only)
endif()

if(TERRABAKE_DEVELOP)
    find_package(doctest REQUIRED)
    pkg_check_modules(gles REQUIRED IMPORTED_TARGET egl glesv2)
endif()
