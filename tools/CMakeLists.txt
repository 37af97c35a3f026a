add_executable(terrabake terrabake/arguments.cpp terrabake/display.cpp terrabake/main.cpp)
target_link_libraries(terrabake PRIVATE terrabake_lib CLI11::CLI11)
target_compile_definitions(terrabake PRIVATE TERRABAKE_VERSION="${PROJECT_VERSION}")
