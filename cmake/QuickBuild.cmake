# Most of the time to compile goes into the libraries' headers, and into optimising what their templates make.

# Under CMAKE_UNITY_BUILD, compiles each folder of TARGET as one file, but for the folders and files that follow.
function(terrabake_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(files ${target} SOURCES)
    foreach(file IN LISTS files)
        cmake_path(GET file PARENT_PATH folder)
        if(NOT folder IN_LIST ARGN AND NOT file IN_LIST ARGN)
            set_source_files_properties(${file} PROPERTIES UNITY_GROUP "all_${folder}")
        endif()
    endforeach()
endfunction()

if(TERRABAKE_QUICK)
    # A precompiled header serves only code with the same flags, so everything gets those of the library.
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    set(CMAKE_CXX_VISIBILITY_PRESET hidden)
    set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
    set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND TERRABAKE_SANITIZE)
        # A trap takes less code than a report, so that small functions are inlined again. vptr cannot trap.
        add_compile_options(-O2 -fsanitize-trap=undefined,float-cast-overflow -fno-sanitize-trap=vptr,function)
    endif()
    set(hot_headers <algorithm> <array> <bit> <cmath> <filesystem> <functional> <map> <numeric> <optional> <set> <span>
                    <string> <vector> <fmt/ranges.h> <Imath/half.h>)
    set(cold_headers ${hot_headers} <fstream> <mutex> <regex> <sstream> <nlohmann/json.hpp>)
    # -Og inlines the containers' small functions, which leaves g++ less to compile than -O0 does.
    set(cold_optimisation $<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O0>)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    foreach(heat IN ITEMS hot cold)
        add_library(${heat}_headers OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
        target_precompile_headers(${heat}_headers PRIVATE ${${heat}_headers})
        target_link_libraries(${heat}_headers PRIVATE fmt::fmt Imath::Imath nlohmann_json::nlohmann_json)
    endforeach()
    set_target_properties(cold_headers hot_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(cold_headers PRIVATE ${cold_optimisation})
endif()

# Under TERRABAKE_QUICK, the targets stay optimised if HEAT is hot, and do not if it is cold.
function(terrabake_compile_as heat)
    if(TERRABAKE_QUICK)
        foreach(target IN LISTS ARGN)
            target_precompile_headers(${target} REUSE_FROM ${heat}_headers)
            target_compile_options(${target} PRIVATE $<$<STREQUAL:${heat},cold>:${cold_optimisation}>)
        endforeach()
    endif()
endfunction()
