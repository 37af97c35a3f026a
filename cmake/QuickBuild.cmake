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
    set(headers <algorithm> <array> <bit> <cmath> <filesystem> <fstream> <functional> <map> <mutex> <numeric> <optional>
                <regex> <set> <span> <sstream> <string> <vector> <fmt/ranges.h> <Imath/half.h> <nlohmann/json.hpp>)
    # -Og inlines the containers' small functions, which leaves g++ less to compile than -O0 does.
    set(least_optimisation $<IF:$<CXX_COMPILER_ID:GNU>,-Og,-O0>)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    foreach(kind IN ITEMS optimised unoptimised)
        add_library(${kind}_headers OBJECT "${PROJECT_BINARY_DIR}/empty.cpp")
        target_precompile_headers(${kind}_headers PRIVATE ${headers})
        target_link_libraries(${kind}_headers PRIVATE fmt::fmt Imath::Imath nlohmann_json::nlohmann_json)
    endforeach()
    set_target_properties(unoptimised_headers optimised_headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(unoptimised_headers PRIVATE ${least_optimisation})
endif()

# Under TERRABAKE_QUICK, the targets take the precompiled headers, and KIND says whether they are optimised or unoptimised.
function(terrabake_compile_as kind)
    if(TERRABAKE_QUICK)
        foreach(target IN LISTS ARGN)
            target_precompile_headers(${target} REUSE_FROM ${kind}_headers)
            target_compile_options(${target} PRIVATE $<$<STREQUAL:${kind},unoptimised>:${least_optimisation}>)
        endforeach()
    endif()
endfunction()
