#include "scattered.hpp"

#include "manifest/archive.hpp"
#include "manifest/layout.hpp"
#include "manifest/manifest.hpp"

#include <random>

namespace terrabake::tests {
namespace {

ArchiveFiles some_files() {
    std::mt19937 random(7);
    Bytes noise(3000);
    std::ranges::generate(noise, [&] { return static_cast<unsigned char>(random()); });
    return {{"tiles/flat.glb", Bytes(50000, 3)}, {"tiles/noise.png", noise}, {"one.bytes", {9}}};
}

TEST_CASE("an archive gives back each of its files, and shrinks what can be shrunk") {
    const ScratchFolder scratch;
    const ArchiveFiles files = some_files();
    const std::filesystem::path path = scratch.path / "archive";
    write_file(path, bytes_of(make_archive(files)));
    CHECK(file_bytes(path) < 3500);
    CHECK(read_archive(path) == files);
    CHECK(read_archive_entry(path, "one.bytes") == Bytes{9});
    CHECK_THROWS_WITH(std::ignore = read_archive_entry(path, "two.bytes"),
                      doctest::Contains("does not hold two.bytes"));

    write_file(path, bytes_of(make_archive({})));
    CHECK(read_archive(path).empty());
}

TEST_CASE("an archive that is cut short, lengthened or changed is refused") {
    const ScratchFolder scratch;
    const Bytes whole = make_archive(some_files());
    const auto check_refused = [&](const Bytes& bytes) {
        write_file(scratch.path / "archive", bytes_of(bytes));
        CHECK_THROWS_WITH(std::ignore = read_archive(scratch.path / "archive"), doctest::Contains("is damaged"));
    };
    for (std::size_t at = 0; at < whole.size(); at += at < 20 ? 1 : 97) {
        CAPTURE(at);
        Bytes changed = whole;
        changed[at] ^= 0xFF;
        check_refused(changed);
        check_refused({whole.data(), whole.data() + std::max<std::size_t>(at, 1)});
    }
    Bytes longer = whole;
    longer.push_back(0);
    check_refused(longer);
}

/// Long enough for subtrees in files of their own.
struct OpenAndArchived : ScratchFolder {
    void bake(const std::string& flags) const {
        write_png(path / "map.png", make_field(201, 17, 400, 32, 12, hills));
        write_png(path / "layer.png", make_image(8, 8, [](int x, int y) { return Texel{x * y}; }));
        write_png(path / "colour.png", make_image(2100, 8, [](int x, int y) { return Texel{x % 256, 30 * y, 9}; }));
        for (const char* form : {"open", "archived --archive"}) {
            const Outcome outcome = run(
                path, fmt::format("build map.png --size 400x32 --height 12 --chunk-size 16 --hlod --layer layer.png "
                                  "--layer layer.png --colour-map colour.png --water-level 5 --grass-density 0.2 "
                                  "--scatter {} --scatter-distance 20 {} -o {}",
                                  boulder_file, flags, form));
            REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        }
    }

    [[nodiscard]] Json json_of(const std::string& arguments) const {
        const Outcome outcome = run(path, arguments);
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        return Json::parse(outcome.out);
    }
};

/// Reads what a script would, from the archives that it is told of. Adds the entries' names.
void read_as_a_script(const fs::path& folder, const Json& tile, const fs::path& base, std::set<std::string>& names) {
    const Json& extras = tile.at("extras");
    const auto read = [&](const char* key, const std::string& name) {
        names.insert(name);
        return read_archive_entry(folder / extras.at(key).get<std::string>(), name);
    };
    const fs::path file = base / tile.at("content").at("uri").get<std::string>();
    const Bytes content = read("archive", file.generic_string());
    if (file.extension() == ".json") {
        read_as_a_script(folder, Json::parse(content).at("root"), file.parent_path(), names);
        return;
    }
    CHECK(content.size() == extras.at("bytes"));
    for (const Json& page : extras.value("maps", Json::object())) {
        read("maps_archive", page);
    }
    if (extras.contains("grass")) {
        read("grass_archive", extras.at("grass").at("file"));
    }
    for (const Json& child : tile.value("children", Json::array())) {
        read_as_a_script(folder, child, base, names);
    }
}

/// Those that a script finds by their place alone.
void read_blocks(const fs::path& folder, const Json& extras, std::set<std::string>& names) {
    const auto read = [&](const std::string& archive, const std::string& name) {
        CHECK_FALSE(read_archive_entry(folder / archive, *names.insert(name).first).empty());
    };
    const Json& model = extras.at("scatter").at(0);
    for (int z = 0; z < model.at("block_grid").at(1); ++z) {
        for (int x = 0; x < model.at("block_grid").at(0); ++x) {
            read(scatter_archive(0, {x, z}, model.at("archive_blocks")), scatter_block_file(0, 0, {x, z}));
        }
    }
    const int side = extras.at("layer_map").at("block_texels");
    for (int z = 0; z * side < extras.at("layer_map").at("size").at(1); ++z) {
        for (int x = 0; x * side < extras.at("layer_map").at("size").at(0); ++x) {
            read(tile_archive(extras.at("settings").at("region_level"), {x, z}), layer_block_file({x, z}));
        }
    }
}

TEST_CASE_FIXTURE(OpenAndArchived, "a script finds every file of an open output in the archives, and no other") {
    bake("--engine three");
    const fs::path folder = path / "archived";
    const Json tileset = Json::parse(read_text(folder / tileset_file));
    std::set<std::string> found;
    read_as_a_script(folder, tileset.at("root"), "", found);
    read_blocks(folder, tileset.at("extras"), found);

    std::set<std::string> held;
    for (const fs::path& archive : fs::directory_iterator(folder / archive_folder)) {
        for (const auto& [name, entry] : read_archive_index(archive)) {
            CHECK(held.insert(name).second);
        }
    }
    CHECK(found == held);
    std::set<std::string> moved;
    for (const std::string& name : read_manifest(path / "open").files) {
        if (!fs::exists(folder / name) && !name.ends_with(".jpg") && !name.starts_with('.')) {
            moved.insert(name);
        }
    }
    CHECK(found == moved);
    CHECK(found.contains("tiles/tile_3_1_0.json"));
}

TEST_CASE_FIXTURE(OpenAndArchived, "check, sample and preview find in archives what they find in an open output") {
    bake("--engine gles");
    std::array<Json, 2> answers;
    std::array<Json, 2> checks;
    for (std::size_t i = 0; const char* form : {"open", "archived"}) {
        answers[i] = json_of(fmt::format("sample {} --answers", form));
        REQUIRE(run(path, fmt::format("check {} --heightmap map.png --json result.json", form)).status == 0);
        checks[i++] = Json::parse(read_text(path / "result.json"));
        REQUIRE(run(path, fmt::format("preview {}", form)).status == 0);
        CHECK(read_text(path / form / "preview.html").find(R"("sheets":[{"name":"water_5_0_0)") != std::string::npos);
    }
    CHECK(answers[1].at("cells") == answers[0].at("cells"));
    CHECK(answers[1].at("cameras") == answers[0].at("cameras"));
    for (std::size_t i = 0; i < answers[0].at("places").size(); ++i) {
        for (const char* key : {"height", "layer"}) {
            CHECK(answers[1].at("places").at(i).at(key) == answers[0].at("places").at(i).at(key));
        }
    }
    for (const char* key : {"/chunks", "/triangles", "/shared_vertices", "/grass_gap_m", "/models/godot4/seam_gap_m",
                            "/models/float/max_error_m", "/frames/worst/gles/triangles/value"}) {
        CHECK_MESSAGE(checks[1].at(Json::json_pointer(key)) == checks[0].at(Json::json_pointer(key)), key);
    }

    // The sheets in the tiles are held to the budgets.
    const CheckReport strict =
        check_of(path / "archived", [](CheckSettings& ask) { ask.budgets.max_texel_error = 1e-6; });
    CHECK(std::ranges::any_of(strict.failures,
                              [](const Failure& failure) { return failure.chunk.starts_with("water_0_"); }));

    const fs::path damaged = path / "archived" / tile_archive(3, {1, 0});
    fs::resize_file(damaged, fs::file_size(damaged) - 1);
    for (const char* job : {"check archived", "sample archived --answers", "preview archived"}) {
        check_refusal(run(path, job), 2, {damaged.filename().string(), "build again"});
    }
    fs::copy_file(path / "archived" / tile_archive(3, {0, 0}), damaged, fs::copy_options::overwrite_existing);
    check_refusal(run(path, "check archived"), 2, {"from another build", "build again"});
    fs::remove(damaged);
    check_refusal(run(path, "check archived"), 2, {damaged.filename().string(), "is missing; build again"});
}

TEST_CASE("the first file of a deep tree's tileset has only its top, and leads to all the rest") {
    const ScratchFolder scratch;
    BuildSettings settings = settings_for(make_field(201, 2, 2000, 10, 5, hills), scratch.path);
    settings.chunk_size_m = 10;
    settings.hlod = settings.archive = true;
    build(settings);
    const std::string text = read_text(settings.output_dir / tileset_file);
    CHECK(text.find("tile_5_6_0.json") != std::string::npos);
    CHECK(text.find("tile_4_") == std::string::npos);
    std::set<std::string> found;
    read_as_a_script(settings.output_dir, Json::parse(text).at("root"), "", found);
    CHECK(found.size() == read_manifest(settings.output_dir).tiles.size() + 7 + 25);
}

TEST_CASE("the long lists of a manifest come back whole from several archives") {
    const ScratchFolder scratch;
    BuildSettings settings = settings_for(make_field(35, 33, 340, 320, 5, hills), scratch.path);
    settings.chunk_size_m = 10;
    settings.hlod = settings.archive = true;
    build(settings);
    const Manifest manifest = read_manifest(settings.output_dir);
    CHECK(fs::exists(settings.output_dir / list_file(1)));
    REQUIRE(manifest.chunks.size() == 34 * 32);
    CHECK(manifest.chunks.back().name == "tile_0_33_31");
    CHECK(manifest.tiles.back().name == "tile_0_33_31");
    CHECK(manifest.quadtree.at(0).bounds_m.max[0] == 340);
    CHECK(read_text(settings.output_dir / manifest_file).find("tile_0_") == std::string::npos);
}

} // namespace
} // namespace terrabake::tests
