# shellcheck shell=bash disable=SC2154 # The lists of packages and the cache are those of tools/dev.
# The jobs of tools/dev that build for another system or with other libraries, and run the tests on that program.

# shellcheck source=tools/private-apt.sh
source tools/private-apt.sh

# usage: compile_release FOLDER [CMAKE OPTIONS]
compile_release() {
    cmake -S . -B "$1" -G Ninja -DCMAKE_UNITY_BUILD=ON --log-level=WARNING "${@:2}"
    compile "$1" --target terrabake
}

# usage: test_foreign FOLDER EXCLUDED_CASES COMMAND... The tests run here, and start COMMAND in place of their own program.
test_foreign() {
    printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "${@:3}")" >"$1/launcher"
    chmod +x "$1/launcher"
    configure_quick plain
    compile build-test/plain --target terrabake_tests
    # Those cases break the program's calls to the C library, through a shim for this system.
    TERRABAKE_FOREIGN=$PWD/$1/launcher build-test/plain/terrabake_tests \
        --source-file='*/command_line_test.cpp,*/output_folder_test.cpp,*/platform_test.cpp,*/project_test.cpp,*/rebuild_test.cpp' \
        --test-case-exclude="*at any step*,*a kill leaves*,$2"
}

job_windows() {
    install_packages "${build_packages[@]}" dpkg-dev g++-mingw-w64-x86-64-posix libz-mingw-w64-dev ninja-build sqlite3 \
        tcl unzip wine wine64
    tools/cross/windows-libraries "$cache/windows"
    compile_release build-windows --toolchain tools/cross/mingw.cmake -DCMAKE_FIND_ROOT_PATH="$cache/windows"
    rm -rf build-windows/package "build-windows/Prögram Files"
    cpack --config build-windows/CPackConfig.cmake -B build-windows/package
    unzip -q build-windows/package/*.zip -d "build-windows/Prögram Files"
    x86_64-w64-mingw32-g++-posix -static tests/windows/hold_open.cpp -o build-windows/hold_open.exe
    export WINEPREFIX=$PWD/build-windows/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
    mkdir -p "$WINEPREFIX"
    # Else each run of the program would start Wine anew.
    wineserver --kill || true
    wineserver --persistent
    trap 'wineserver --kill' EXIT
    wineboot --init
    # Windows has no limit on a file's size, and its links need rights that few users have.
    test_foreign build-windows '*cut short gives status 3*,*a link to a folder*' \
        wine "$PWD/build-windows/Prögram Files"/*/bin/terrabake.exe
    mkdir -p build/packages
    cp -v build-windows/package/*.zip build/packages
}

job_arm64() {
    local libraries=() package
    for package in "${build_packages[@]}"; do
        [[ $package == *-dev ]] && libraries+=("$package")
    done
    install_packages "${build_packages[@]}" dpkg-dev g++-aarch64-linux-gnu ninja-build qemu-user
    tools/cross/arm64-libraries "$cache/arm64" "${libraries[@]}"
    compile_release build-arm64 --toolchain tools/cross/arm64.cmake -DCMAKE_SYSROOT="$cache/arm64"
    test_foreign build-arm64 '' qemu-aarch64 -L "$cache/arm64" "$PWD/build-arm64/terrabake"
}

job_current() {
    local prefix=$cache/current
    install_packages "${build_packages[@]}"
    if [[ ! -d $prefix ]]; then
        micromamba create -y -q -p "$prefix" -c conda-forge gxx cmake ninja pkg-config cereal cli11 draco fmt imath \
            libgdal-core libgdal-jp2openjpeg libgdal-netcdf \
            libhwy libpng libtiff libwebp-base meshoptimizer nlohmann_json openexr pugixml tbb-devel tomlplusplus utfcpp \
            xxhash zlib zstd
        # conda-forge lacks these two.
        configure_private_apt "$prefix/apt" deb unstable
        (cd "$prefix/apt" && apt-get -qq -c apt.conf download libstb-dev libtinygltf-dev)
        find "$prefix/apt" -maxdepth 1 -name '*.deb' -exec dpkg-deb --extract {} "$prefix/apt" ';'
        cp -r "$prefix"/apt/usr/include/* "$prefix/include"
        # Debian keeps it, but stb and vcpkg have dropped it.
        rm -f "$prefix/include/stb/stb_image_resize.h"
    fi
    PATH=$prefix/bin:$PATH CC=gcc CXX=g++ PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig \
        compile_release build-current -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_IGNORE_PREFIX_PATH='/;/usr'
    # Those compare bytes with this system's, and other versions of the compressors give others.
    test_foreign build-current '*the same bytes*,every flag reaches*,shares merge*' env PROJ_DATA="$prefix/share/proj" "$PWD/build-current/terrabake"
}
