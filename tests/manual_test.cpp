// The manual's commands and the example game, as they are written and installed.

#include "stage.hpp"

#include <nlohmann/json.hpp>

#include <regex>
#include <sstream>

namespace terrabake::tests {
namespace {

struct Block {
    std::string language;
    std::string text;
};

std::vector<Block> blocks_in(const fs::path& page) {
    std::vector<Block> blocks;
    std::istringstream lines(read_text(page));
    bool inside = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("```")) {
            inside = !inside;
            blocks.insert(blocks.end(), inside ? 1 : 0, {line.substr(3), ""});
        } else if (inside) {
            blocks.back().text += line + "\n";
        }
    }
    return blocks;
}

/// A package that is unpacked, and an empty folder to work in.
struct Reader : ScratchFolder {
    fs::path manual = path / "package/share/doc/terrabake";
    fs::path here = path / "my terrain";

    Reader() {
        REQUIRE(run_process({{"/usr/bin/env", "cmake", "--install", fs::path(PROGRAM).parent_path(), "--prefix",
                              path / "package"}})
                    .status == 0);
        fs::create_directory(here);
        // Where a user would play, a script does.
        write_text(path / "package/bin/godot", R"(#!/bin/sh
            case "$*" in *--headless*) exec "$GODOT4" "$@" ;; esac
            # Mesa's anisotropic filter would take minutes.
            export MESA_EXTENSION_OVERRIDE=-GL_EXT_texture_filter_anisotropic
            exec xvfb-run -a "$GODOT4" "$@" --rendering-method gl_compatibility --rendering-driver opengl3_es \
                --audio-driver Dummy --resolution 320x180 -s "$WALK" -- "$HOME/view.png")");
        fs::permissions(path / "package/bin/godot", fs::perms::owner_all);
    }

    /// What the commands printed.
    std::string shell(const std::string& commands) const { // NOLINT(modernize-use-nodiscard)
        const Outcome outcome = run_process(
            {{"/usr/bin/timeout", "400", "/bin/sh", "-ec", "PATH=$0:$PATH\n" + commands, path / "package/bin"},
             here,
             {"HOME=" + path.string(), "WALK=" SOURCE_DIR "/tests/godot/4/walk.gd"}});
        REQUIRE_MESSAGE(outcome.status == 0, commands, outcome.out, outcome.err);
        CHECK_MESSAGE(outcome.err.find("ERROR") == std::string::npos, commands, outcome.err);
        return outcome.out;
    }

    void check_walk(const std::string& printed) const {
        INFO(printed);
        const std::size_t at = printed.rfind("SEEN ");
        REQUIRE(at != std::string::npos);
        const auto seen = nlohmann::json::parse(printed.substr(at + 5, printed.find('\n', at) - at - 5));
        CHECK(seen.at("walked_m") > 4);
        CHECK(std::abs(seen.at("over_ground_m").get<double>()) < 0.2);
        CHECK(seen.at("at_rim_m")[0] > 0);
        CHECK(seen.at("at_rim_m")[1] > 1.5);
        CHECK(seen.at("keys").get<std::string>().find("W, A, S and D") != std::string::npos);
        const std::string counters = seen.at("counters");
        std::smatch counts;
        REQUIRE(std::regex_search(counters, counts, std::regex(R"(^(\d+) draw calls, (\d+) triangles)")));
        CHECK(std::stoi(counts[1]) > 10);
        CHECK(std::stoi(counts[1]) <= 100);
        CHECK(std::stoi(counts[2]) > 10'000);

        const Image8 view = read_image(path / "view.png");
        const auto count = [&](int top, int bottom, auto&& is_wanted) {
            int pixels = 0;
            for (int y = view.height * top / 4; y < view.height * bottom / 4; ++y) {
                for (int x = 0; x < view.width; ++x) {
                    pixels += is_wanted(texel_at(view, x, y)) ? 1 : 0;
                }
            }
            return 4.0 * pixels / view.width / view.height / (bottom - top);
        };
        CHECK(count(0, 1, [](const Texel& sky) { return sky[2] > sky[0] + 15; }) > 0.2);
        CHECK(count(2, 4, [](const Texel& grass) { return grass[1] > grass[2] + 20; }) > 0.3);
        CHECK(difference(view, read_image(path / "view.png.unshadowed.png")).mean > 0.5);
    }
};

} // namespace

TEST_CASE_FIXTURE(Reader, "the README's commands run as they are written, with layers of 1024 pixels") {
    write_png(here / "heights.png", make_field(33, 33, 500, 500, 60, hills));
    write_png(here / "grass.png", make_image(1024, 8, [](int x, int y) { return Texel{x % 256, 200, y}; }));
    fs::copy(manual / "examples/island/rock.png", here);
    for (const auto& [language, text] : blocks_in(manual / "README.md")) {
        if (text.starts_with("terrabake ")) {
            shell(text);
        }
    }
    CHECK(fs::exists(here / "heights/shaders/godot4/terrain.tscn"));
    CHECK(fs::exists(here / "heights/preview.html"));
}

TEST_CASE_FIXTURE(Reader, "the guides' commands run on the example island, and their links lead somewhere") {
    fs::copy(manual / "examples/island", here);
    fs::copy(manual / "examples/hooks", path / "hooks");
    const std::regex link(R"(\]\(([^:)#]*)(#[^)]*)?\))");
    const std::regex on_island(R"(^terrabake \w+ (heightmap\.png|island\.toml))");
    std::vector pages{manual / "README.md"};
    std::copy_if(fs::directory_iterator(manual / "docs"), {}, std::back_inserter(pages),
                 [](const fs::path& file) { return file.extension() == ".md"; });
    std::ranges::sort(pages);
    int commands = 0;
    for (const fs::path& page : pages) {
        INFO(page.filename().string());
        for (const auto& [language, text] : blocks_in(page)) {
            if (language == "sh" && std::regex_search(text, on_island)) {
                shell(text);
                ++commands;
            }
        }
        const std::string text = read_text(page);
        for (std::sregex_iterator found(text.begin(), text.end(), link); found != std::sregex_iterator(); ++found) {
            const fs::path target = found->length(1) == 0 ? page : page.parent_path() / found->str(1);
            REQUIRE_MESSAGE(fs::exists(target), found->str());
            // A heading's anchor lacks its punctuation.
            const std::string heading = std::regex_replace(found->str(2), std::regex("[^#]"), "[^a-z0-9\\n]*$&");
            const std::regex words(std::regex_replace(heading, std::regex(R"(\*-)"), "*[ -]") + "[^a-z0-9\\n]*\\n",
                                   std::regex::icase);
            CHECK_MESSAGE((found->length(2) == 0 || std::regex_search(read_text(target), words)), found->str());
        }
    }
    CHECK(commands > 10);
}

TEST_CASE_FIXTURE(Reader, "godot4 plays the example") {
    if (!is_installed(Renderer::godot4)) {
        return;
    }
    fs::copy(manual / "examples", here / "examples", fs::copy_options::recursive);
    check_walk(shell("examples/godot/play"));
}

TEST_CASE_FIXTURE(Reader, "godot4 follows the tutorial") {
    if (!is_installed(Renderer::godot4)) {
        return;
    }
    // What its first step has the reader gather, with the textures named as ambientCG names them.
    fs::copy(manual / "examples/godot", here / "game");
    fs::copy(manual / "examples/island/tree.glb", here);
    fs::copy(manual / "examples/island/heightmap.png", here / "heights.png");
    for (const std::string layer : {"grass", "rock"}) {
        const auto save = [&](const char* map, const Texel& mean) {
            write_png(here / layer / fmt::format("{}001_1K-PNG_{}.png", layer, map),
                      make_image(1024, 64, [&](int x, int y) {
                          Texel texel = mean;
                          texel[0] += x % 16 + y % 8 - 11;
                          return texel;
                      }));
        };
        fs::create_directory(here / layer);
        save("Color", layer == "grass" ? Texel{80, 130, 50} : Texel{120, 115, 110});
        save("NormalGL", {128, 128, 255});
        save("Roughness", {220});
        save("Displacement", {128});
    }
    std::string printed;
    for (const auto& [language, text] : blocks_in(manual / "docs/tutorial.md")) {
        if (language == "sh") {
            printed += shell(text);
        } else if (language == "toml") {
            write_text(here / "heights.toml", read_text(here / "heights.toml") + "\n" + text);
        }
    }
    // The last walk is in the exported game.
    CHECK(fs::exists(here / "walk.pck"));
    check_walk(printed);
    CHECK(read_text(here / "terrain.xml").find("failures=\"0\"") != std::string::npos);
}

} // namespace terrabake::tests
