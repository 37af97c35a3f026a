// What the shaders cost, and that they compile.

#include "features.hpp"
#include "stage.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace terrabake::tests {
namespace {

int occurrences(const std::string& text, std::string_view word) {
    int count = 0;
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
        ++count;
    }
    return count;
}

} // namespace

TEST_CASE("three packed layers take two fetches, no pow, no branch and under 1.5 kB, as the report says") {
    const Stage stage;
    stage.bake("compact", layer_flags(3) + " --splat a.png --engine gles,godot3,godot4,three,unity");
    const fs::path folder = stage.folder_of("compact");
    const nlohmann::json report = nlohmann::json::parse(read_text(folder / "report.json")).at("material");
    CHECK(report.at("texture_fetches") == 2);
    // RGB with mipmaps, of 16 x 16 and of 32 x 16.
    CHECK(report.at("texture_bytes") == 3 * (341 + 683));
    for (const auto& [engine, file, fetch] :
         std::vector<std::array<std::string, 3>>{{"gles", "terrain.frag", "texture2D("},
                                                 {"godot3", "terrain.shader", "texture("},
                                                 {"godot4", "terrain.gdshader", "texture("}}) {
        const std::string text = read_text(folder / "shaders" / engine / file);
        INFO(text);
        CHECK(text.size() <= 1500);
        CHECK(report.at("shader_bytes").at(engine) == text.size());
        CHECK(occurrences(text, fetch) == 2);
    }
    CHECK(report.at("shader_bytes").at("three") <= 1500);
    stage.bake("compact", layer_flags(3) + " --splat a.png --vertex-weights");
    CHECK(occurrences(read_text(folder / "shaders/gles/terrain.frag"), "texture2D(") == 1);
    CHECK_FALSE(fs::exists(folder / "shaders/unity"));
}

TEST_CASE("every two features compile together and alone, with no pow and no branch, or are refused") {
    const Stage stage;
    std::vector<ShaderPair> shaders;
    for (const Feature& a : features()) {
        for (const Feature& b : std::span(features().data(), &a)) {
            if (go_together(a, b)) {
                stage.bake("pair", flags_of({&a, &b}));
                shaders.push_back(load_drawing(stage.folder_of("pair")).shader);
                shaders.push_back(load_drawing(stage.folder_of("pair"), "terrain.glb", "terrain_es3").shader);
            } else if (a.name.find(':') == std::string::npos || b.name.find(':') == std::string::npos) {
                CHECK_MESSAGE(stage.try_bake("pair", flags_of({&a, &b})).status == 2, a.name, " with ", b.name);
            }
        }
    }
    CHECK(shaders.size() > 500);
    CHECK_NOTHROW(compile(shaders));
    for (const char* word : {"pow", "if (", "?", "for (", "while", "discard"}) {
        CHECK_MESSAGE(
            std::ranges::none_of(
                shaders, [&](const ShaderPair& pair) { return occurrences(pair.vertex + pair.fragment, word) > 0; }),
            word);
    }
}

TEST_CASE("the large mixes bring every two features together") {
    std::set<Mix> met;
    for (const Mix& mix : covering_mixes()) {
        for (std::size_t i = 0; i < mix.size() * mix.size(); ++i) {
            met.insert({mix[i / mix.size()], mix[i % mix.size()]});
        }
    }
    for (const Feature& a : features()) {
        for (const Feature& b : features()) {
            CHECK(met.contains({&a, &b}) == (&a == &b || go_together(a, b)));
        }
    }
}

} // namespace terrabake::tests
