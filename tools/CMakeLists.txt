add_library(terrabake_grammar STATIC terrabake/grammar.cpp)
target_link_libraries(terrabake_grammar PUBLIC terrabake_lib CLI11::CLI11)
target_compile_definitions(terrabake_grammar PUBLIC TERRABAKE_VERSION="${PROJECT_VERSION}")

add_executable(terrabake terrabake/arguments.cpp terrabake/display.cpp terrabake/main.cpp
    terrabake/progress.cpp terrabake/summary.cpp terrabake/utf8.manifest terrabake/watch.cpp)
target_link_libraries(terrabake PRIVATE terrabake_grammar nlohmann_json::nlohmann_json Threads::Threads)
if(MINGW)
    # CMake embeds the manifest only with MSVC.
    target_sources(terrabake PRIVATE terrabake/utf8.rc)
endif()

add_executable(make_manual manual/completion.cpp manual/main.cpp manual/pages.cpp)
target_include_directories(make_manual PRIVATE .)
target_link_libraries(make_manual PRIVATE terrabake_grammar)
if(CMAKE_CROSSCOMPILING)
    set_target_properties(make_manual PROPERTIES EXCLUDE_FROM_ALL ON)
else()
    add_custom_command(TARGET make_manual POST_BUILD COMMAND make_manual "${PROJECT_BINARY_DIR}/manual")
endif()
terrabake_compile_as(optimised terrabake_grammar)
terrabake_compile_as(unoptimised terrabake make_manual)

if(NOT TERRABAKE_DEVELOP)
    return()
endif()

add_library(support_loops OBJECT support/audit.cpp support/draw.cpp support/half_device.cpp support/terrain_files.cpp)
target_include_directories(support_loops PRIVATE .)
target_link_libraries(support_loops PRIVATE terrabake_lib PkgConfig::gles PNG::PNG TinyGLTF::TinyGLTF)
terrabake_compile_as(optimised support_loops)

add_library(terrabake_support STATIC support/load.cpp support/process.cpp)
target_include_directories(terrabake_support PUBLIC .)
target_link_libraries(terrabake_support PUBLIC terrabake_lib PRIVATE support_loops nlohmann_json::nlohmann_json)
terrabake_compile_as(unoptimised terrabake_support)

# Nobody times or ships a sanitized build, so it needs only what the tests run.
if(TERRABAKE_SANITIZE)
    return()
endif()

add_executable(bench bench/compare.cpp bench/earlier.cpp bench/godot.cpp bench/main.cpp bench/parts.cpp bench/scale.cpp
    bench/stl.cpp bench/timing.cpp bench/tree.cpp)
target_compile_definitions(bench PRIVATE BENCH_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/bench")
target_link_libraries(bench PRIVATE terrabake_support CLI11::CLI11)
add_executable(bench_meshopt bench/meshopt_baseline.cpp bench/stl.cpp)
target_link_libraries(bench_meshopt PRIVATE terrabake_support meshoptimizer::meshoptimizer)
add_dependencies(bench bench_meshopt terrabake)

add_executable(make_example example/fir.cpp example/landscape.cpp example/layers.cpp example/main.cpp example/models.cpp)
target_link_libraries(make_example PRIVATE terrabake_support)

add_executable(render render/main.cpp)
target_link_libraries(render PRIVATE terrabake_support CLI11::CLI11)

add_executable(pixels pixels/main.cpp)
target_link_libraries(pixels PRIVATE terrabake_support PkgConfig::gles)
terrabake_compile_as(unoptimised bench bench_meshopt make_example pixels render)
