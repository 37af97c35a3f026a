# What ctest runs. An entry fails if it has no test case, and `unlisted` fails if a test case has no entry.

set(environment "TERRABAKE=$<TARGET_FILE:terrabake>")
if(TERRABAKE_SANITIZE)
    set(prefix sanitized_)
    # The second option gives a trap of UBSan its stack trace.
    list(APPEND environment ASAN_OPTIONS=malloc_context_size=8:handle_sigill=1)
else()
    # Mesa takes far longer to compile a shader than to draw with it. The engines each get a HOME, but share its cache.
    list(APPEND environment GALLIVM_PERF=nopt "MESA_SHADER_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/mesa")
endif()

# The words after NAME are the command. The long entries start first, so that the short ones fill the end.
function(add_entry name)
    add_test(NAME ${prefix}${name} COMMAND ${ARGN})
    set_tests_properties(${prefix}${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${environment}")
    if(name MATCHES "^gles_draws_|promises")
        # The other renderers are held to the pictures of GLES, whose shaders they then find in the cache.
        set_tests_properties(${prefix}${name} PROPERTIES COST 200)
    elseif(name MATCHES "_draws_|_streams_|_plays_|^preview.*_js$|^(budgets|guides|mesher|output_folder|rebuild|regions|three_(page|example)_js)$")
        set_tests_properties(${prefix}${name} PROPERTIES COST 100)
    endif()
endfunction()

function(add_cases name filter)
    add_entry(${name} terrabake_tests "${filter}")
    set_tests_properties(${prefix}${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endfunction()

# Each NAME_test.cpp is one entry, but for those that start an engine, where each test case is.
set(suites ${sources})
list(FILTER suites INCLUDE REGEX "_test.cpp$")
list(TRANSFORM suites REPLACE "_test.cpp$" "")
list(REMOVE_ITEM suites engines godot godot_forest godot_play godot_tiles landscape_engines manual)
foreach(suite IN LISTS suites)
    add_cases(${suite} --source-file=*/${suite}_test.cpp)
    string(APPEND listed_files "*/${suite}_test.cpp,")
endforeach()

macro(add_engine_case name title)
    add_cases(${name} "--test-case=${title}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: ")
    string(APPEND listed_cases "${title},")
endmacro()

if(TERRABAKE_SANITIZE)
    # Each seed takes several times as long here.
    set_property(TEST ${prefix}promises APPEND PROPERTY ENVIRONMENT TERRABAKE_SEEDS=3)
else()
    foreach(version IN ITEMS 3 36 4)
        add_engine_case(godot${version} "Godot ${version} *")
    endforeach()
    add_engine_case(godot4_streams_tiles "godot4 streams tiles")
    add_engine_case(godot4_draws_forest "godot4 draws a forest")
    add_engine_case(godot4_plays_level "godot4 plays a level")
    add_engine_case(godot4_plays_exports "godot4 exports *")
    add_engine_case(godot4_plays_example "godot4 plays the example")
    add_engine_case(godot4_plays_tutorial "godot4 follows the tutorial")
    add_engine_case(readme "the README's commands *")
    add_engine_case(guides "the guides' commands *")
    set(renderers gles hlsl godot3_gles2 godot3_gles3 godot36 godot4 three)
    foreach(renderer IN LISTS renderers)
        add_engine_case(${renderer}_draws_terrain "${renderer} draws the terrain")
    endforeach()
    foreach(renderer IN LISTS renderers ITEMS godot4_mobile godot4_forward)
        add_engine_case(${renderer}_draws_landscape "${renderer} draws the landscape")
    endforeach()

    file(GLOB scripts CONFIGURE_DEPENDS js/*.test.js)
    foreach(script IN LISTS scripts)
        cmake_path(GET script STEM suite)
        add_entry(${suite}_js node --import "${CMAKE_CURRENT_SOURCE_DIR}/js/needs_a_case.js" "${script}")
    endforeach()

    add_entry(installed "${CMAKE_CURRENT_SOURCE_DIR}/installed" --from "${PROJECT_BINARY_DIR}")
    add_entry(bench_runs bench compare "${PROJECT_SOURCE_DIR}/examples/island/heightmap.png" --size 600 --height 100 --runs 1)
    set_tests_properties(bench_runs PROPERTIES PASS_REGULAR_EXPRESSION "effort best [^\n]*\\| 0\\.(09|1000)")
    # Against itself, the ratio of the triangles is known.
    add_entry(bench_earlier_runs bench earlier $<TARGET_FILE:terrabake> --runs 1 --
              "${PROJECT_SOURCE_DIR}/examples/island/heightmap.png" --size 600 --height 100 --max-error 1)
    set_tests_properties(bench_earlier_runs PROPERTIES PASS_REGULAR_EXPRESSION "best [^\n]*\\| 1\\.000 \\|")
endif()

add_entry(unlisted terrabake_tests --list-test-cases "--source-file-exclude=${listed_files}" "--test-case-exclude=${listed_cases}")
set_tests_properties(${prefix}unlisted PROPERTIES PASS_REGULAR_EXPRESSION "passing the current filters: 0\n")
