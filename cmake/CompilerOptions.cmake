if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion)
    # A fused multiply-add rounds once, not twice, so it would make the output depend on the processor.
    add_compile_options(-ffp-contract=off -fno-math-errno)
    # Where g++ 12 packs two numbers into one vector, it drops their rounding from a double to a float and back.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
endif()

if(MSVC)
    add_compile_options(/utf-8 /bigobj)
endif()
if(WIN32)
    add_compile_definitions(NOMINMAX _USE_MATH_DEFINES _CRT_SECURE_NO_WARNINGS)
endif()

if(TERRABAKE_DEVELOP)
    set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
endif()

if(TERRABAKE_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer -UNDEBUG)
    # Instrumented code draws false alarms from within <regex>. The plain build keeps the warning.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_link_options(${sanitizers})
endif()

if(TERRABAKE_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()
