// Streams the tiles of --hlod in a game that Godot 4 has exported.

#include "flights.hpp"
#include "scattered.hpp"
#include "tile_choice.hpp"

#include "manifest/layout.hpp"

#include <regex>

namespace terrabake::tests {
namespace {

/// From one frame to the next, in eight-bit steps on average.
struct Changes {
    int switches = 0;       ///< frames that show other tiles than the one before
    double at_switches = 0; ///< summed over those
    double most = 0;        ///< of any frame
};

Changes changes_in(const Json& frames) {
    Changes changes{.most = most_of(frames, "change")};
    for (const Json& frame : frames) {
        if (frame.at("switched")) {
            ++changes.switches;
            changes.at_switches += frame.at("change").get<double>();
        }
    }
    return changes;
}

/// Six levels, so that the tileset has subtrees. It is baked open as `world`, and with --archive as `packed`.
struct SmallWorld : Flights {
    Heightfield ground = make_field(409, 137, 816, 272, 60, hills);
    Manifest manifest;
    std::vector<std::string> pairs; ///< of pictures, with and without tiles

    SmallWorld() {
        write_file(scratch.path / "world.raw", bytes_of(ground.values));
        for (const std::string form : {"world", "packed --archive"}) {
            const Outcome outcome =
                run(scratch.path,
                    "build world.raw --raw-size 409x137 --raw-type u16 --byte-order little --size 816 --height 60 "
                    "--chunk-size 48 --max-error 0.1 --hlod --engine godot4 --collision --anisotropy 1 "
                    "--lighting baked-vertex -o project/art/" +
                        form);
            REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        }
        manifest = read_manifest(folder_of("world"));
        REQUIRE(fs::exists(folder_of("world") / "tiles/tile_3_0_0.json"));
    }

    [[nodiscard]] Json camera(double x_m, double z_m, double above_m = 2) const {
        return {x_m, surface_m(ground, x_m, z_m) + above_m, z_m, 1, 0, 0.2};
    }

    [[nodiscard]] TileNames chosen(const Json& place, double pixels = 2) const {
        return chosen_tiles(manifest, {place[0], place[1], place[2]}, pixels);
    }

    void add_views(const std::string& terrain, double pixels, bool moved) {
        const Json cameras{camera(31, 200), camera(790, 20), camera(400, 131, 300), camera(33, 203)};
        add("views", terrain,
            {{"cameras", cameras},
             {"moved", moved},
             {"settings", moved ? Json{{"pixel_error", pixels}} : Json::object()}},
            [=, this](const Json& views) {
                for (std::size_t i = 0; i < cameras.size(); ++i) {
                    CHECK((views[i].at("tiles").get<TileNames>() == chosen(cameras[i], pixels)));
                }
            });
    }

    /// Low and fast, with no pause for loading.
    void add_flight(const std::string& terrain, double budget_mb, bool fits) {
        Json cameras;
        for (int frame = 0; frame < 150; ++frame) {
            cameras.push_back(camera(40 + 4 * frame, 100 + 0.3 * frame, 12));
        }
        add("flight", terrain, {{"cameras", cameras}, {"settings", {{"memory_budget_mb", budget_mb}}}},
            [=, this](const Json& frames) {
                CHECK(most_of(frames, "sky_pixels") == 0);
                CHECK(most_of(frames, "draw_calls") <= 60);
                CHECK(most_of(frames, "triangles") <= 150000);
                CHECK(most_of(frames, "memory_mb") <= budget_mb);
                // The engine's own count, which includes what it holds for itself.
                CHECK(most_of(frames, "buffer_bytes") - frames[0].at("buffer_bytes").get<double>() <= budget_mb * 1e6);
                CHECK(std::ranges::all_of(frames, [](const Json& frame) { return frame.at("ground_pixels") > 1000; }));
                CHECK(frames[0].at("tiles").size() == 1);
                CHECK(frames.back().at("tiles").size() > 8);
                CHECK((frames.back().at("tiles").get<TileNames>() == chosen(cameras.back())) == fits);
            });
    }

    void add_switches(const std::string& terrain) {
        const auto unmorphed = std::make_shared<Changes>();
        Json trial{{"cameras", {camera(20, 100, 25)}}, {"rows", 144}, {"steps", 6}, {"factor", 0.8}};
        trial["settings"] = {{"pixel_error", 6}, {"morph_seconds", 0}};
        add("switches", terrain, trial, [=](const Json& frames) { *unmorphed = changes_in(frames); });
        trial["settings"].erase("morph_seconds");
        add("switches", terrain, trial, [=](const Json& frames) {
            const Changes morphed = changes_in(frames);
            CHECK(unmorphed->switches >= 4);
            CHECK(unmorphed->most > 0.02);
            CHECK(morphed.at_switches <= unmorphed->at_switches / 4);
            CHECK(morphed.most <= unmorphed->most / 4);
        });
    }

    void add_collision(const std::string& terrain) {
        const Json cameras{camera(31, 200), camera(400, 131, 300), camera(33, 203)};
        add("ground", terrain,
            {{"cameras", cameras}, {"ball", camera(700, 150, 1)}, {"settings", {{"collision_distance", 20}}}},
            [=, this](const Json& found) {
                for (std::size_t i = 0; i < cameras.size(); ++i) {
                    const double ground_m = surface_m(ground, cameras[i][0], cameras[i][2]);
                    CHECK(std::abs(found.at("heights")[i].get<double>() - ground_m) < 0.3);
                    CHECK(found.at("bodies")[i] <= 32);
                }
                CHECK(std::abs(found.at("ball").get<double>() - 0.5 - surface_m(ground, 700, 150)) < 0.5);
            });
    }

    /// Each chunk is in view, so the tiles must look as a plain bake does.
    void add_likeness(const std::string& name, const std::string& flags) {
        const std::string both =
            flags + layer_flags(2) + " --engine godot4 --anisotropy 1 --palette night=203050,a02040";
        bake(name, both);
        bake(name + "_tiles", both + " --hlod --pixel-error 0.25");
        bake(name + "_packed", both + " --hlod --archive --pixel-error 0.25");
        for (const std::string& terrain : {name, name + "_tiles", name + "_packed"}) {
            const Json trial{{"cameras", {{-20, 50, 20, 1, -0.4, 0.3}}},
                             {"moved", true},
                             {"palette", "night"},
                             {"sun", true},
                             {"picture", terrain}};
            add("views", terrain, trial, [](const Json& views) { CHECK(views[0].at("ground_pixels") > 3000); });
        }
        pairs.push_back(name);
    }

    /// A tile's lava is another mesh than a chunk's, so its crust differs. As much of it must glow.
    void add_lava() {
        const auto glowing = std::make_shared<double>();
        for (const auto& [terrain, flags] : {std::pair{"lava", ""}, {"lava_tiles", "--hlod --archive"}}) {
            bake(terrain, fmt::format("--lava-level 12 --engine godot4 {}", flags));
            add("views", terrain, {{"cameras", {{-20, 50, 20, 1, -0.4, 0.3}}}, {"picture", terrain}},
                [=, picture = scratch.path / fmt::format("{}1.png", terrain)](const Json& /*views*/) {
                    const Image8 image = read_image(picture);
                    int pixels = 0;
                    for (std::size_t at = 0; at < image.values.size(); at += image.channels) {
                        pixels += image.values[at] > image.values[at + 2] + 150 ? 1 : 0;
                    }
                    CHECK(pixels > 50);
                    CHECK((*glowing == 0 || std::abs(pixels / *glowing - 1) < 0.1));
                    *glowing = pixels;
                });
        }
    }

    /// A copy of the terrain lacks a subtree, and has half of a tile.
    void add_repair() {
        fs::copy(folder_of("world"), folder_of("torn"), fs::copy_options::recursive);
        const std::vector<std::string> files{"art/torn/tiles/tile_3_2_0.json", "art/torn/tiles/tile_0_15_0.glb"};
        for (const std::string& file : files) {
            fs::rename(scratch.path / "project" / file, scratch.path / fs::path(file).filename());
        }
        write_text(scratch.path / "project" / files[1], read_text(scratch.path / "tile_0_15_0.glb").substr(0, 2000));
        const Json place = camera(750, 20);
        add("repair", "torn", {{"cameras", {place}}, {"files", files}, {"settings", {{"collision", false}}}},
            [=, this](const Json& found) {
                CHECK(found.at("failed").get<TileNames>() == TileNames{"res://" + files[0], "res://" + files[1]});
                const auto broken = found.at("broken").at("tiles").get<TileNames>();
                CHECK(broken.contains("tile_4_1_0"));
                CHECK(broken.contains("tile_1_7_0"));
                CHECK(found.at("broken").at("sky_pixels") == 0);
                CHECK((found.at("mended").at("tiles").get<TileNames>() == chosen(place)));
            });
    }

    /// A copy lacks the archive of one region, and has only the start of another's.
    void add_archive_repair() {
        fs::copy(folder_of("packed"), folder_of("cut"), fs::copy_options::recursive);
        const std::vector files{"art/cut/" + tile_archive(3, {2, 0}), "art/cut/" + tile_archive(3, {1, 0})};
        for (const std::string& file : files) {
            fs::rename(scratch.path / "project" / file, scratch.path / fs::path(file).filename());
        }
        fs::remove(scratch.path / "project" / (files[0] + ".import"));
        write_text(scratch.path / "project" / files[1],
                   read_text(scratch.path / fs::path(files[1]).filename()).substr(0, 3000));
        const Json place = camera(750, 20);
        add("repair", "cut", {{"cameras", {place}}, {"files", files}, {"settings", {{"collision", false}}}},
            [=, this](const Json& found) {
                CHECK(found.at("failed").get<TileNames>() == TileNames{"res://" + files[0], "res://" + files[1]});
                CHECK(found.at("broken").at("tiles").get<TileNames>().contains("tile_3_1_0"));
                CHECK(found.at("broken").at("sky_pixels") == 0);
                CHECK((found.at("mended").at("tiles").get<TileNames>() == chosen(place)));
            });
    }

    /// Away from a shore and back. In every frame, the water over a place is that of one tile.
    void add_sheets(const std::string& terrain) {
        const Manifest wet = read_manifest(folder_of(terrain));
        Json cameras;
        for (int frame = 0; frame <= 80; ++frame) {
            cameras.push_back({60, 25 + 20 * (40 - std::abs(frame - 40)), 45, 1, -1, 0});
        }
        add("flight", terrain, {{"cameras", cameras}, {"rows", 18}}, [=](const Json& frames) {
            const auto owners_in = [](const Json& frame) {
                TileNames owners;
                for (const std::string sheet : frame.at("sheets")) {
                    owners.insert(std::regex_replace(sheet, std::regex(R"(water((_\d+){3}).*)"), "tile$1"));
                }
                return owners;
            };
            std::set<TileNames> seen;
            for (const Json& frame : frames) {
                const TileNames owners = *seen.insert(owners_in(frame)).first;
                for (const Manifest::Tile& tile : wet.tiles) {
                    CHECK((!owners.contains(tile.name) || std::ranges::none_of(tile.children, [&](int child) {
                        return owners.contains(wet.tiles[child].name);
                    })));
                }
            }
            CHECK(seen.size() > 1);
            const auto shown = frames.back().at("tiles").get<TileNames>();
            for (const Manifest::Tile& tile : wet.tiles) {
                CHECK(owners_in(frames.back()).contains(tile.name) ==
                      (shown.contains(tile.name) && !tile.sheets.empty()));
            }
        });
    }
};

} // namespace

TEST_CASE("godot4 streams tiles") {
    if (!is_installed(Renderer::godot4)) {
        return;
    }
    SmallWorld world;
    world.add_views("world", 2, false);
    world.add_views("packed", 5, true);
    world.add_answers("packed");
    world.add_flight("packed", 48, true);
    world.add_flight("world", 1.5, false);
    for (const char* terrain : {"world", "packed"}) {
        world.add_switches(terrain);
        world.add_collision(terrain);
    }
    world.add("damage", "world", {{"cameras", {world.camera(31, 200)}}, {"file", "tiles/tile_0_1_1.glb"}},
              [](const Json& meshes) {
                  CHECK(meshes == Json{1, 0, 0, 0});
              });
    world.add_repair();
    world.add_archive_repair();
    const std::string shore = layer_flags(2) + " --engine godot4 --anisotropy 1 --water-level 14 --grass-density 0.3";
    world.bake("chunks", "--lods 3 --grass-placement baked" + shore);
    world.add_prediction("chunks");
    world.bake("tiles", "--hlod --pixel-error 8 --grass-placement baked" + shore);
    world.add_prediction("tiles");
    world.add_answers("tiles");
    world.add_sheets("tiles");
    world.bake("shadowed", "--hlod --archive --pixel-error 8 --lighting engine --scatter " + tree_file +
                               " --scatter-distance 90" + shore);
    for (const char* shadows :
         {"", "--shadow-cascades 4 --shadow-distance 60", "--shadow-cascades 1 --shadow-distance 30"}) {
        world.add_prediction("shadowed", shadows);
    }
    // Its texels are square, like a page's, so that both are read from the same mipmap.
    write_png(world.scratch.path / "wide.png", make_image(2100, 1575, [](int x, int y) {
                  const auto share = static_cast<int>(127 + 120 * std::sin(x / 40.0) * std::cos(y / 120.0));
                  return Texel{share, 255 - share, 0};
              }));
    // This is about the pages, so the layers must not start to fade towards far ground, which a plain bake lacks.
    world.add_likeness("paged", "--splat wide.png --triplanar --gradient 808080,ffffff --far-ground layers");
    world.add_likeness("lit", "--lighting engine --vertex-weights --water-level 14");
    world.add_lava();
    const std::vector<std::string> errors = world.play();
    CHECK(!read_manifest(world.folder_of("paged_tiles")).tiles.back().maps.empty());
    for (const std::string& name : world.pairs) {
        const fs::path& home = world.scratch.path;
        for (const std::string form : {"_tiles1.png", "_packed1.png"}) {
            CHECK_MESSAGE(difference(read_image(home / (name + "1.png")), read_image(home / (name + form))).mean < 0.3,
                          name, form);
        }
    }
    CHECK(errors.size() == 4);
    for (const std::string& error : errors) {
        CHECK_MESSAGE(std::regex_search(error, std::regex("^ERROR: terrabake: res://art/(torn/tiles|cut/archives)/")),
                      error);
    }
}

} // namespace terrabake::tests
