# Against an installed terrabake: cmake -S . -B build && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(game LANGUAGES CXX)

find_package(terrabake REQUIRED)

# Bakes into build/island, and again whenever the project file or one of its images changes.
terrabake_add_terrain(island INPUT ../island/island.toml OPTIONS --max-seam-gap 0)

# The same from a program of your own.
add_executable(bake bake.cpp)
target_link_libraries(bake PRIVATE terrabake::library)
