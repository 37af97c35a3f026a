# Writes HEADER with each text file under BASE as a constant in terrabake::sources, named after its path.
# Editing one of the files configures the project again.
function(terrabake_embed_text header base)
    set(constants "")
    foreach(name IN LISTS ARGN)
        file(READ "${base}/${name}" text)
        string(MAKE_C_IDENTIFIER "${name}" identifier)
        string(APPEND constants "constexpr std::string_view ${identifier} = R\"text(${text})text\";\n")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${base}/${name}")
    endforeach()
    file(CONFIGURE OUTPUT "${header}" @ONLY
         CONTENT "#pragma once\n#include <string_view>\nnamespace terrabake::sources {\n@constants@}\n")
endfunction()
