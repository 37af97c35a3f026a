# shellcheck shell=bash
# The job of tools/dev that counts what a pixel costs on three GPUs of phones.

# Into DIR: Mesa's drivers for Mali and Adreno, with the shims that let them compile without the hardware.
build_phone_drivers() {
    local into=$1
    [[ ! -e $into/lib/libpanfrost_noop_drm_shim.so ]] || return 0
    install_packages bison dpkg-dev flex libdrm-dev libexpat1-dev meson python3-mako
    # shellcheck source=tools/private-apt.sh
    source tools/private-apt.sh
    configure_private_apt "$into/work/apt" deb-src bookworm
    (
        cd "$into/work" || exit
        apt-get -qq -c apt/apt.conf source mesa
        PATH=/usr/bin:$PATH meson setup drivers mesa-*/ --prefix "$into" --libdir lib --buildtype plain -Db_ndebug=true \
            -Dgallium-drivers=freedreno,panfrost -Dtools=drm-shim -Dplatforms= -Dvulkan-drivers= -Dglx=disabled \
            -Dgbm=disabled -Dllvm=disabled -Dshader-cache=disabled -Degl=enabled
        PATH=/usr/bin:$PATH ninja -C drivers install
    )
    rm -r "$into/work"
}

# Bakes the example's island in the ways that are measured, and leaves each shader in DIR under the name of its row.
bake_measured_shaders() {
    local into=$1 island=examples/island layers=() layer name
    local common=("$island/heightmap.png" --size 2000 --height 330 --max-error 1 --effort fast --hlod --pixel-error 4
        --engine godot4 --triplanar -o "$into/bake")
    for layer in {0..31}; do
        layers+=(--layer "$island/rock.png")
    done
    for layer in 9 32; do
        "$program" build "${common[@]}" "${layers[@]:0:2*layer}" --layer-mode colour --lighting engine >/dev/null 2>&1
        cp "$into/bake/shaders/godot4/cliff.gdshader" "$into/engine_cliff_$layer.gdshader"
    done
    "$program" build "${common[@]}" "${layers[@]:0:12}" --layer "$island/grass.png" --layer "$island/sand.png" \
        --lighting engine-diffuse --bake horizon --water-level 20 --water-style natural --grass-density 1 >/dev/null 2>&1
    for name in terrain cliff far_ground grass water; do
        cp "$into/bake/shaders/godot4/$name.gdshader" "$into/diffuse_$name.gdshader"
    done
}

# Prints the cost of each captured program in DIR over that of the standard material, on the GPU that the variables name.
print_pixel_costs() {
    local captured=$1 gpu=$2 unit=$3 driver=$4 file name
    mapfile -t lit < <(grep -l '^#define USE_ADDITIVE_LIGHTING' "$captured"/*.shader_test | xargs grep -L '^#define MODE_RENDER_DEPTH')
    env LD_LIBRARY_PATH="$drivers/lib" LIBGL_DRIVERS_PATH="$drivers/lib/dri" LD_PRELOAD="$drivers/lib/lib${driver}_noop_drm_shim.so" \
        "${@:5}" "$counter" "${lit[@]}" | sed -nE "s/^([^ ]+) .*[ :]([0-9.]+) $unit,.*/\\1 \\2/p" |
        while read -r file cost; do
            name=$(grep -om1 'measured_\w*' "$file" || echo standard)
            echo "${name#measured_} $cost"
        done | sort -k1,1 -k2,2gr | awk -v gpu="$gpu" '!($1 in most) { most[$1] = $2; names[++count] = $1 }
            END { for (i = 1; i <= count; i++) printf "%-11s %-22s %7.1f %5.2f\n", gpu, names[i], most[names[i]], most[names[i]] / most["standard"] }'
}

# usage: measure_pixels FILE.gdshader...
measure_pixels() {
    local captured
    captured=$(mktemp -d)
    printf '[rendering]\nshader_compiler/shader_cache/enabled=false\n' >"$captured/project.godot"
    MESA_SHADER_CACHE_DISABLE=true MESA_SHADER_CAPTURE_PATH=$captured xvfb-run -a "$GODOT4" --path "$captured" --resolution 64x64 \
        --rendering-method gl_compatibility --rendering-driver opengl3_es --audio-driver Dummy \
        -s "$PWD/tools/pixels/capture.gd" -- "$@" >/dev/null
    print_pixel_costs "$captured" Mali-G52 cycles panfrost PAN_GPU_ID=7212
    print_pixel_costs "$captured" Mali-G57 cycles panfrost PAN_GPU_ID=9093
    print_pixel_costs "$captured" Adreno-618 inst freedreno FD_GPU_ID=618 FD_MESA_DEBUG=shaderdb GALLIUM_THREAD=0 \
        MESA_LOADER_DRIVER_OVERRIDE=msm
    rm -r "$captured"
}

# The arguments are .gdshader files to measure, in the place of the usual ones.
job_pixels() {
    local drivers=${PHONE_GPUS:-${cache:?}/phone-gpus} program=build/terrabake counter=build/pixels shaders=$PWD/build/measured
    install_packages "${engine_packages[@]:?}"
    install_godots
    configure_develop -B build
    compile build --target terrabake pixels
    build_phone_drivers "$drivers"
    if (($# > 0)); then
        mapfile -t given < <(realpath "$@")
        measure_pixels "${given[@]}"
        return
    fi
    mkdir -p "$shaders"
    bake_measured_shaders "$shaders"
    measure_pixels "$shaders"/*.gdshader
}
