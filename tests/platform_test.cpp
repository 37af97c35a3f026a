// What differs between systems. `tools/dev windows` and `tools/dev arm64` run these on their programs too.

#include "gis_files.hpp"

#include <fstream>

namespace terrabake::tests {
namespace {

Outcome run_words(const fs::path& folder, const std::string& arguments, const std::vector<std::string>& whole_words) {
    Launch launch = command(folder, arguments);
    launch.arguments.insert(launch.arguments.end(), whole_words.begin(), whole_words.end());
    return run_process(launch);
}

/// In a folder with both programs' outputs.
void check_same_bytes(const fs::path& folder, const std::string& arguments) {
    INFO(arguments);
    Launch native = command(folder, "build -o native/out " + arguments);
    native.arguments[0] = PROGRAM;
    REQUIRE(run_process(native).status == 0);
    const Outcome outcome = run(folder, "build -o foreign/out " + arguments);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    for (const std::string job : {"preview ", "check --json result.json "}) {
        native = command(folder / "native/out", job + ".");
        native.arguments[0] = PROGRAM;
        CHECK(run_process(native).status == run(folder / "foreign/out", job + ".").status);
    }
    Snapshot foreign = snapshot(folder / "foreign");
    for (const auto& [name, bytes] : snapshot(folder / "native")) {
        const std::string file = name;
        CHECK_MESSAGE((foreign[name] == bytes), file);
        foreign.erase(name);
    }
    CHECK(foreign.empty());
    fs::remove_all(folder / "native");
    fs::remove_all(folder / "foreign");
}

/// Runs the program while another has that file open. Windows then lets nobody replace it.
Outcome run_while_open(const fs::path& folder, const std::string& arguments, const std::string& file) {
    const char* script = R"(
        file=$1; shift
        rm -f held go; mkfifo go
        if [ -n "$WINEPREFIX" ]; then
            wine "$WINEPREFIX/../hold_open.exe" "$file" <go >/dev/null 2>&1 &
        else
            (echo open >held; read -r line) <go 4<"$file" &
        fi
        exec 3>go
        until [ -s held ]; do sleep 0.1; done
        "$@" 3>&-; status=$?
        echo >&3; wait
        exit $status)";
    Launch launch = command(folder, arguments);
    launch.arguments.insert(launch.arguments.begin(), {"/usr/bin/timeout", "60", "/bin/sh", "-c", script, "sh", file});
    return run_process(launch);
}

} // namespace

TEST_CASE_FIXTURE(ScratchFolder, "another system's program bakes the examples to the same bytes") {
    if (program() == PROGRAM) {
        MESSAGE("SKIPPED: set TERRABAKE_FOREIGN to another build of the program");
        return;
    }
    fs::copy(SOURCE_DIR "/examples", path, fs::copy_options::recursive);
    for (const char* arguments :
         {"island/island.toml", "lava/lava.toml", "godot/island.toml", "three/island.toml",
          "lava/lava.toml --effort best --lods 3 --engine unity,godot3 --lighting baked-map --bake normals,ridges",
          "lava/lava.toml --effort fast --smooth --max-triangles 900 --lighting baked-vertex --split"}) {
        check_same_bytes(path, arguments);
    }
}

TEST_CASE_FIXTURE(ScratchFolder, "paths may have spaces and letters of any script") {
    const fs::path here = path / "Jörg's 地形";
    const std::string map = "höhen karte/высота";
    fs::create_directories(here / "höhen karte");
    const GisMap gis;
    write_gis(here / (map + ".tif"), "GTiff", gis);
    const Heightfield field = make_field(33, 33, 150, 150, 30, hills);
    write_png(here / (map + ".png"), field);
    write_file(here / (map + ".raw"), bytes_of(field.values));
    write_png(here / "grüne wiese.png", make_image(8, 8, [](int x, int y) { return Texel{9 * x, 200, 9 * y}; }));
    for (const std::string ending : {".png", ".raw", ".tif"}) {
        CAPTURE(ending);
        const std::string project = "mein gelände" + ending + ".toml";
        const std::string size = ending == ".tif" ? "" : " --size 150 --height 30";
        Outcome outcome = run_words(
            here, "init" + size, {map + ending, "--layer", "grüne wiese.png", "-o", project, "-o", "spiel/έδαφος 1"});
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        CHECK(read_text(here / project).find(map + ending) != std::string::npos);
        for (const char* job : {"build", "check", "preview"}) {
            outcome = run_words(here, job, {project});
            CHECK_MESSAGE(outcome.status == 0, outcome.err);
        }
        CHECK(read_text(here / "spiel/έδαφος 1/manifest.json").find("grüne wiese") != std::string::npos);
    }
    check_refusal(run_words(here, "info", {"fehlt ü.png"}), 2, {"fehlt ü.png"});
}

TEST_CASE_FIXTURE(ScratchFolder, "the far end of a RAW of over 4 GiB is read") {
    constexpr std::int64_t side = 47'000;
    constexpr int part = 41;
    const Heightfield corner = make_field(part, part, part - 1, part - 1, 30, hills);
    {
        // The rest is a hole in the file, and takes no room.
        std::ofstream raw(path / "world.raw", std::ios::binary);
        for (std::int64_t row = 0; row < part; ++row) {
            raw.seekp(2 * ((side - part + row + 1) * side - part));
            raw.write(reinterpret_cast<const char*>(&corner.values[row * part]), std::streamsize{2} * part);
        }
    }
    const Outcome outcome =
        run(path, fmt::format("build world.raw -o out --raw-type u16 --byte-order little --size {0} "
                              "--height 30 --crop {1},{1},{2},{2}",
                              side - 1, side - part, part - 1));
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    check_promises(corner, read_chunks(path / "out/terrain.glb"), 0.1);
}

TEST_CASE_FIXTURE(ScratchFolder,
                  "an output file that another program holds open is replaced or named, and nothing is lost") {
    write_png(path / "map.png", make_field(33, 33, 150, 150, 30, hills));
    const std::string bake = "build map.png --size 150 --height ";
    REQUIRE(run(path, bake + "30 -o game/out").status == 0);
    REQUIRE(run(path, bake + "30 --fog 500 -o foggy/out").status == 0);
    REQUIRE(run(path, bake + "20 -o lower/out").status == 0);

    // The build has no need to replace it.
    CHECK(run_while_open(path, bake + "30 --fog 500 -o game/out", "game/out/terrain.glb").status == 0);
    CHECK((snapshot(path / "game") == snapshot(path / "foggy")));

    const Outcome outcome = run_while_open(path, bake + "20 -o game/out", "game/out/terrain.glb");
    if (is_windows()) {
        check_refusal(outcome, 3, {"terrain.glb", "another program has it open"});
        CHECK((snapshot(path / "game") == snapshot(path / "foggy")));
    }
    CHECK((is_windows() ? run(path, bake + "20 -o game/out") : outcome).status == 0);
    CHECK((snapshot(path / "game") == snapshot(path / "lower")));
}

TEST_CASE_FIXTURE(ScratchFolder, "GIS files are read with their size, their place and their unit") {
    GisMap map;
    map.crs = "EPSG:2263";
    map.unit = "US survey foot";
    // On Long Island itself, where a foot of the map is one on the ground.
    map.transform = {1000000, 10, 0, 200000, 0, -10};
    for (const auto& [driver, name] :
         {std::pair{"GTiff", "a.tif"}, {"HFA", "b.img"}, {"EHdr", "c.bil"}, {"AAIGrid", "d.asc"}}) {
        const std::string file = name;
        CAPTURE(file);
        fs::create_directory(path / driver);
        write_gis(path / driver / name, driver, map);
        zip_folder(path / driver, path / "map.zip");
        const Outcome outcome = run(path, "info map.zip --json");
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        // 22 cells of ten feet.
        CHECK(outcome.out.find("67.056") != std::string::npos);
        CHECK(outcome.out.find("Long Island") != std::string::npos);
        fs::remove(path / "map.zip");
    }
}

} // namespace terrabake::tests
