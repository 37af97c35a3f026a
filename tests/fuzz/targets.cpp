// libFuzzer's entry, for the formats that the project parses itself. FUZZ_TARGET picks one. Each may refuse its input
// as bad, and do nothing else: no other exception, no crash, and nothing that the sanitizers see.

#include "support/process.hpp"
#include "terrabake/terrabake.hpp"

#include "base/image.hpp"
#include "formats/terrain3d/regions.hpp"
#include "formats/terrain3d/setup.hpp"
#include "formats/texture.hpp"
#include "heightmap/read.hpp"
#include "manifest/manifest.hpp"
#include "settings/project.hpp"

#include <cmath>
#include <cstdlib>
#include <map>
#include <sstream>

namespace {

using namespace terrabake;
namespace fs = std::filesystem;

/// The first two bytes pick the options, and are then gone from `input`.
HeightmapSettings options_from(std::string_view& input) {
    const unsigned bits =
        input.size() < 2 ? 0 : static_cast<unsigned char>(input[0]) | static_cast<unsigned char>(input[1]) << 8U;
    input.remove_prefix(std::min<std::size_t>(input.size(), 2));
    const auto is_set = [&](unsigned bit) { return (bits >> bit & 1U) != 0; };
    HeightmapSettings settings;
    settings.size_x_m = 100;
    settings.raw_type = (bits & 7U) < 6 ? std::optional(static_cast<RawType>(bits & 7U)) : std::nullopt;
    settings.byte_order = is_set(3) ? std::optional(is_set(4) ? ByteOrder::big : ByteOrder::little) : std::nullopt;
    settings.height_m = is_set(5) ? std::optional(50.0) : std::nullopt;
    settings.raw_header_bytes = is_set(6) ? std::optional<std::int64_t>(5) : std::nullopt;
    settings.voids = static_cast<Voids>((bits >> 7U & 3U) % 3);
    settings.smooth = is_set(9);
    settings.flip_rows = is_set(10);
    settings.flip_tiles = is_set(11);
    settings.tile_edges =
        is_set(12) ? std::optional(is_set(13) ? TileEdges::shared : TileEdges::unshared) : std::nullopt;
    settings.raw_channels = is_set(14) ? std::optional(3) : std::nullopt;
    settings.crop_m = is_set(15) ? std::optional(std::array{20.0, 10.0, 50.0, 30.0}) : std::nullopt;
    return settings;
}

/// No void may get through as a height.
void read_whole(const HeightmapSettings& settings) {
    const Heightfield field = read_heightmap(settings);
    if (field.values.size() + field.floats.size() != static_cast<std::size_t>(field.columns) * field.rows ||
        !std::ranges::all_of(field.floats, [](float value) { return std::isfinite(value); })) {
        std::abort();
    }
}

/// What follows "|json" is the sidecar.
void raw(const fs::path& folder, std::string_view input) {
    HeightmapSettings settings = options_from(input);
    const std::size_t sidecar = std::min(input.find("|json"), input.size());
    write_file(settings.file = folder / "map.raw", bytes_of(input.substr(0, sidecar)));
    write_file(folder / "map.json", bytes_of(input.substr(std::min(sidecar + 5, input.size()))));
    read_whole(settings);
}

void hgt(const fs::path& folder, std::string_view input) {
    HeightmapSettings settings;
    const HeightmapSettings picked = options_from(input);
    settings.voids = picked.voids;
    settings.smooth = picked.smooth;
    std::string name(input.substr(0, 7));
    std::ranges::replace_if(
        name, [](char letter) { return letter == '/' || letter == 0; }, '_');
    write_file(settings.file = folder / (name + ".hgt"), bytes_of(input.substr(name.size())));
    read_whole(settings);
}

/// The first line is the pattern. Each later one is a name, a space and that file's bytes.
void tiles(const fs::path& folder, std::string_view input) {
    HeightmapSettings settings = options_from(input);
    std::istringstream lines{std::string(input)};
    for (std::string line; std::getline(lines, line);) {
        const std::size_t space = std::min(line.find(' '), line.size());
        std::string name = line.substr(0, std::min<std::size_t>(space, 100)) + ".raw";
        std::ranges::replace_if(
            name, [](char letter) { return letter == '/' || letter == 0; }, '_');
        if (settings.file.empty()) {
            settings.file = folder / name;
        } else {
            write_file(folder / name, bytes_of(std::string_view(line).substr(std::min(space + 1, line.size()))));
        }
    }
    read_whole(settings);
}

void psd(const fs::path& folder, std::string_view input) {
    write_file(folder / "layer.psd", bytes_of(input));
    if (input.starts_with("8BPS")) {
        std::ignore = read_texture(folder / "layer.psd");
    }
}

void region(const fs::path& folder, std::string_view input) {
    write_file(folder / "region.res", bytes_of(input));
    std::ignore = read_terrain3d_region(folder / "region.res", {true, true, true});
}

/// Of a Terrain3D terrain whose data folder is that of its Godot project.
void scene(const fs::path& folder, std::string_view input) {
    write_file(folder / "project.godot", ByteView());
    write_file(folder / "level.tscn", bytes_of(input));
    std::ignore = read_terrain3d_setup(folder);
}

void check_on_one_thread(const fs::path& input, const HeightmapSettings& heightmap = {}) {
    CheckSettings settings;
    settings.input = input;
    settings.heightmap = heightmap;
    settings.budgets = {{}, 0, 0, 0};
    settings.threads = 1;
    check(settings);
}

void manifest(const fs::path& folder, std::string_view input) {
    // Not fs::copy, which fails when libFuzzer's timer interrupts it.
    for (const char* name : {"terrain.glb", "terrain_lod1.glb"}) {
        write_file(folder / name, bytes_of(read_file(fs::path(SOURCE_DIR "/tests/stored/manifest-1") / name)));
    }
    write_file(folder / "manifest.json", bytes_of(input));
    std::ignore = read_listing(folder);
    check_on_one_thread(folder);
}

void gltf(const fs::path& folder, std::string_view input) {
    HeightmapSettings heightmap;
    write_file(heightmap.file = folder / "map.r8", bytes_of(std::string_view("abcbcdcde")));
    heightmap.size_x_m = heightmap.height_m = 100;
    write_file(folder / "terrain.glb", bytes_of(input));
    check_on_one_thread(folder / "terrain.glb", heightmap);
}

void project(const fs::path& folder, std::string_view input) {
    write_file(folder / "a.toml", bytes_of(input));
    std::ignore = read_project(folder / "a.toml");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const std::map<std::string, void (*)(const fs::path&, std::string_view)> targets{
        {"raw", raw},   {"hgt", hgt},         {"tiles", tiles},   {"psd", psd},    {"manifest", manifest},
        {"gltf", gltf}, {"project", project}, {"region", region}, {"scene", scene}};
    static const auto target = targets.at(std::getenv("FUZZ_TARGET"));
    const support::ScratchFolder scratch;
    try {
        target(scratch.path, {data, size});
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::bad_input) {
            throw;
        }
    }
    return 0;
}
