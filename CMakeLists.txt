cmake_minimum_required(VERSION 3.22)
project(terrabake VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Turns a heightmap into game-ready terrain for phones and the web")

option(TERRABAKE_DEVELOP "Also build the tests, the benchmark, the example generator and the renderer" OFF)
option(TERRABAKE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TERRABAKE_FUZZ "With both of those and clang, also build the fuzzer" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

include(cmake/CompilerOptions.cmake)
include(cmake/Dependencies.cmake)
include(cmake/EmbedText.cmake)

add_subdirectory(lib)
add_subdirectory(tools)
include(cmake/Package.cmake)
if(TERRABAKE_DEVELOP)
    enable_testing()
    add_subdirectory(tests)
endif()
