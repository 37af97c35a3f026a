add_executable(terrabake terrabake/arguments.cpp terrabake/display.cpp terrabake/look_arguments.cpp
    terrabake/main.cpp)
target_link_libraries(terrabake PRIVATE terrabake_lib CLI11::CLI11)
target_compile_definitions(terrabake PRIVATE TERRABAKE_VERSION="${PROJECT_VERSION}")

if(NOT TERRABAKE_DEVELOP)
    return()
endif()

add_library(terrabake_support STATIC
    support/audit.cpp support/draw.cpp support/half_device.cpp support/noise.cpp
    support/process.cpp support/terrain_files.cpp)
target_include_directories(terrabake_support PUBLIC .)
target_link_libraries(terrabake_support PUBLIC terrabake_lib PRIVATE nlohmann_json::nlohmann_json PkgConfig::gles PNG::PNG TinyGLTF::TinyGLTF)

# Nobody times or ships a sanitized build, so it needs only what the tests run.
if(TERRABAKE_SANITIZE)
    return()
endif()

add_executable(bench bench/compare.cpp bench/main.cpp bench/scale.cpp bench/stl.cpp bench/timing.cpp)
target_link_libraries(bench PRIVATE terrabake_support CLI11::CLI11)
add_executable(bench_meshopt bench/meshopt_baseline.cpp bench/stl.cpp)
target_link_libraries(bench_meshopt PRIVATE terrabake_support meshoptimizer::meshoptimizer)
add_dependencies(bench bench_meshopt terrabake)

add_executable(make_example example/landscape.cpp example/layers.cpp example/main.cpp)
target_link_libraries(make_example PRIVATE terrabake_support)

add_executable(render render/main.cpp)
target_link_libraries(render PRIVATE terrabake_support CLI11::CLI11 PkgConfig::stb)
