include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The manual's generator cannot run in a cross build, and a library would suit only that compiler.
if(CMAKE_CROSSCOMPILING)
    install(TARGETS terrabake)
else()
    set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/terrabake")
    install(TARGETS terrabake terrabake_shared EXPORT terrabake INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(DIRECTORY lib/include/ TYPE INCLUDE)
    install(EXPORT terrabake NAMESPACE terrabake:: FILE terrabakeTargets.cmake DESTINATION "${config_folder}")
    write_basic_package_version_file(terrabakeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
    install(FILES cmake/terrabakeConfig.cmake "${PROJECT_BINARY_DIR}/terrabakeConfigVersion.cmake"
            DESTINATION "${config_folder}")

    set(manual "${PROJECT_BINARY_DIR}/manual")
    install(FILES "${manual}/terrabake.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
    install(FILES "${manual}/terrabake.bash" DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
            RENAME terrabake)
    install(FILES "${manual}/_terrabake" DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
    install(FILES "${manual}/terrabake.fish" DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")
endif()
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
# Without what playing an example leaves in it.
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS
        REGEX "/examples/[^/]+/(terrain|dist|node_modules|\\.godot|package-lock\\.json|.*\\.uid)$" EXCLUDE)

if(WIN32)
    # The libraries lie where GDAL does, and it and PROJ need their tables.
    cmake_path(GET gdal_path PARENT_PATH library_folder)
    install(DIRECTORY "${library_folder}/" TYPE BIN FILES_MATCHING PATTERN "*.dll")
    install(DIRECTORY "${library_folder}/../share/gdal" "${library_folder}/../share/proj" TYPE DATA)
    install(DIRECTORY "${library_folder}/../licences" TYPE DOC OPTIONAL)
    set(CPACK_GENERATOR ZIP)
else()
    set(CPACK_GENERATOR TGZ)
    find_program(dpkg_shlibdeps dpkg-shlibdeps)
endif()
if(dpkg_shlibdeps)
    list(APPEND CPACK_GENERATOR DEB)
    # dpkg-shlibdeps sees only what is linked. Debian names the package of libgdal.so.32 libgdal32.
    string(REPLACE ".so." "" CPACK_DEBIAN_PACKAGE_DEPENDS "${gdal_name}")
endif()
set(CPACK_PACKAGE_CONTACT "The terrabake project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
