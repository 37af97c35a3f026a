file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp unity/*.cpp)
set(pixel_loops fixtures.cpp pictures.cpp reference.cpp)
if(TERRABAKE_SANITIZE)
    # Mesa keeps memory to the end, which the leak checker would blame on us.
    list(FILTER sources EXCLUDE REGEX "^(bundle|cliffs|engines|far_ground|godot|godot_forest|godot_play|godot_tiles|landscape_engines|landscape_shaders|layer_sets|manual|prediction|shading)_test|^film|^flights")
    list(REMOVE_ITEM sources reference.cpp)
    list(REMOVE_ITEM pixel_loops reference.cpp)
endif()
list(REMOVE_ITEM sources fault_shim.cpp ${pixel_loops})

# The shim is loaded before the sanitizers' runtime, so it must not use them.
add_library(fault_shim MODULE fault_shim.cpp)
set_target_properties(fault_shim PROPERTIES CXX_VISIBILITY_PRESET default)
target_compile_options(fault_shim PRIVATE -fno-sanitize=all)
target_link_options(fault_shim PRIVATE -fno-sanitize=all)

add_library(test_fixtures OBJECT ${pixel_loops})
target_link_libraries(test_fixtures PUBLIC terrabake_support doctest::doctest)
target_compile_definitions(test_fixtures PUBLIC PROGRAM="$<TARGET_FILE:terrabake>")
terrabake_compile_as(optimised test_fixtures)

add_executable(terrabake_tests ${sources})
target_link_libraries(terrabake_tests
    PRIVATE test_fixtures draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::hwy
            PkgConfig::stb OpenEXR::OpenEXR PNG::PNG PkgConfig::webp PkgConfig::zstd pugixml::pugixml TIFF::TIFF)
target_include_directories(terrabake_tests SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/generated"
                           $<TARGET_PROPERTY:GDAL::GDAL,INTERFACE_INCLUDE_DIRECTORIES>)
terrabake_compile_by_folder(terrabake_tests main.cpp)
terrabake_compile_as(unoptimised terrabake_tests)
target_compile_options(terrabake_tests PRIVATE $<$<NOT:$<BOOL:${TERRABAKE_QUICK}>>:-O0>)
target_compile_definitions(terrabake_tests PRIVATE FAULT_SHIM="$<TARGET_FILE:fault_shim>"
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" $<$<BOOL:${TERRABAKE_SANITIZE}>:SANITIZED>)
add_dependencies(terrabake_tests terrabake fault_shim make_manual)

# Without libFuzzer the targets are still compiled, so that they keep up with the library.
add_library(fuzz_targets OBJECT fuzz/targets.cpp)
target_link_libraries(fuzz_targets PUBLIC terrabake_support)
target_compile_definitions(fuzz_targets PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
terrabake_compile_as(unoptimised fuzz_targets)
if(TERRABAKE_FUZZ)
    add_executable(fuzzer)
    target_link_libraries(fuzzer PRIVATE fuzz_targets)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

include(entries.cmake)
