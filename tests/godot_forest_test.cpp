// Looks at a forest in a game that Godot 4 has exported, and in its editor.

#include "flights.hpp"

#include "manifest/manifest.hpp"
#include "model/model_file.hpp"

namespace terrabake::tests {
namespace {

void add_card(ModelPart& part, const Double3& middle_m, const Double3& normal, Double2 half_m) {
    const double run = std::hypot(normal[0], normal[2]);
    const Double3 right{normal[2] / run, 0, -normal[0] / run};
    const Double3 up{normal[1] * right[2], run, -normal[1] * right[0]};
    for (const std::uint32_t corner : {0, 1, 3, 0, 3, 2}) {
        part.indices.push_back(static_cast<std::uint32_t>(part.positions.size()) + corner);
    }
    for (const auto& [u, v] : {Double2{0, 1}, {1, 1}, {0, 0}, {1, 0}}) {
        Double3 at_m = middle_m;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            at_m[axis] += (2 * u - 1) * half_m[0] * right[axis] + (1 - 2 * v) * half_m[1] * up[axis];
        }
        part.positions.push_back(to_float3(at_m));
        part.normals.push_back(to_float3(normal));
        part.uvs.push_back(to_float2({u, v}));
    }
}

/// A trunk, and from 3 to 10 m up a crown of cards whose leaves are cut out.
void write_tree(const fs::path& folder) {
    ModelMesh mesh{{.material = 0}, {.material = 1}};
    for (const double side : {0, 90, 180, 270}) {
        const Double3 out = sun_direction({side, 0});
        add_card(mesh[0], {0.3 * out[0], 2.5, 0.3 * out[2]}, out, {0.3, 3});
    }
    for (int card = 0; card < 160; ++card) {
        const Double3 way = sun_direction({360 * hashed(card, 0, 3), 160 * hashed(card, 1, 3) - 80});
        const double out = std::sqrt(hashed(card, 2, 3));
        add_card(mesh[1], {2.4 * out * way[0], 6.5 + 3 * out * way[1], 2.4 * out * way[2]},
                 sun_direction({360 * hashed(card, 3, 3), 70 * hashed(card, 4, 3)}), {0.7, 0.7});
    }
    const std::array textures{ModelTexture{make_image(64, 64, [](int x, int y) {
        const int shade = static_cast<int>(60 * hashed(x / 16, y / 16, 4));
        return Texel{50 + shade, 120 + shade, 30, std::hypot(x % 16 - 7.5, y % 16 - 7.5) < 6 ? 255 : 0};
    })}};
    const std::array materials{
        ModelMaterial{.name = "bark", .colour = {0.2F, 0.1F, 0.03F, 1}},
        ModelMaterial{.name = "leaves", .colour_map = ModelMap{}, .opacity = Opacity::cut_out, .two_sided = true}};
    write_png(folder / "leaves.png", textures[0].image);
    write_file(folder / "tree.glb", write_model_file(std::array{ModelNode{"Tree", mesh}}, materials, textures,
                                                     std::array{std::string("leaves.png")}, ""));
}

/// Over some pairs of pictures: the terrain's forest as a share of the whole one, and how far their mean colours
/// differ.
struct Match {
    double cover = 0;
    double shade = 0;
    double colour_steps = 0;
};

Match match_of(const Json& pairs) {
    const auto sum = [&](const std::string& pointer) {
        double all = 0;
        for (const Json& pair : pairs) {
            all += pair.at(Json::json_pointer(pointer)).get<double>();
        }
        return all;
    };
    REQUIRE(sum("/whole/cover") > 300);
    Match match{sum("/drawn/cover") / sum("/whole/cover"), sum("/drawn/shade") / std::max(sum("/whole/shade"), 1.0)};
    for (const std::string channel : {"0", "1", "2"}) {
        match.colour_steps =
            std::max(match.colour_steps, std::abs(sum("/drawn/colour/" + channel) / sum("/drawn/cover") -
                                                  sum("/whole/colour/" + channel) / sum("/whole/cover")));
    }
    return match;
}

struct Forest : Flights {
    static constexpr Double3 middle_m{60, 9, 45};
    /// Of the tree in the terrain `lone`.
    static constexpr Double3 foot_m{60, 10, 45};

    Forest() {
        write_tree(scratch.path / "project");
        write_text(scratch.path / "lone.csv", fmt::format("x,y,z\n{}\n", fmt::join(foot_m, ",")));
        const std::string flags = "--height 8 --engine godot4 --lighting engine --scatter project/tree.glb ";
        bake("grove", flags + "--scatter-density 0.008 --scatter-detail 0.4 --hlod --archive --compress-textures");
        bake("lone", flags + "--scatter-places lone.csv --scatter-wind 2 --scatter-detail 0.4");
    }

    /// It looks at the target from that direction, which is like the sun's.
    static Json camera_at(const Double3& target_m, Double2 degrees, double away_m) {
        const auto [x, y, z] = sun_direction(degrees);
        return {target_m[0] + away_m * x, target_m[1] + away_m * y, target_m[2] + away_m * z, -x, -y, -z};
    }

    void add_likeness(double away_m, double elevation_degrees, Json trial = Json::object()) {
        for (const double azimuth_degrees : {20, 140, 260}) {
            trial["cameras"].push_back(camera_at(middle_m, {azimuth_degrees, elevation_degrees}, away_m));
        }
        trial.update({{"model", "res://tree.glb"}, {"rows", away_m < 500 ? 126 : 72}});
        add("likeness", "grove", trial, [=](const Json& pairs) {
            const Match match = match_of(pairs);
            INFO(away_m, " m away and ", elevation_degrees, " degrees up");
            MESSAGE(away_m, " ", elevation_degrees, " ", match.cover, " ", match.colour_steps, " ",
                    match.shade); // TEMP
            CHECK(match.cover > 0.8);
            CHECK(match.cover < 1.25);
            if (trial.contains("shadows")) {
                CHECK(match.shade > 0.8);
                CHECK(match.shade < 1.25);
            } else {
                CHECK(match.colour_steps < 12);
            }
        });
    }

    [[nodiscard]] double card_from_m() const {
        return read_manifest(folder_of("lone")).scatter[0].impostor.from_m;
    }

    /// Its foot is in the lowest rows, and its crown in the highest.
    static Json lone_trial(Json trial) {
        trial.update({{"cameras", {camera_at(moved_by(foot_m, Double3{0, 5, 0}), {160, 0}, 90)}}, {"rows", 81}});
        return trial;
    }

    /// In steps of a hundredth, from the whole mesh to the impostor.
    void add_approach() {
        Json viewers;
        for (int step = -130; step <= 20; ++step) {
            viewers.push_back(camera_at(foot_m, {160, 0}, card_from_m() * std::pow(1.01, step)));
        }
        add("approach", "lone", lone_trial({{"viewers", viewers}, {"moved", true}}), [](const Json& steps) {
            const double whole = steps[0].at("cover");
            CHECK(whole > 500);
            CHECK(most_of(steps, "changed") > 0);
            CHECK(most_of(steps, "changed") < 0.2 * whole);
            for (const Json& step : steps) {
                CHECK(std::abs(step.at("cover").get<double>() / whole - 1) < 0.2);
            }
            CHECK(steps.front().at("batches")[0] == "lod0");
            CHECK(steps.back().at("batches").back() == "impostor");
            CHECK(steps.back().at("batches").dump().find("lod") == std::string::npos);
        });
    }

    void add_sway(double viewer_m) {
        add("sway", "lone", lone_trial({{"viewer", camera_at(foot_m, {160, 0}, viewer_m)}, {"times", {0, 1.5}}}),
            [](const std::vector<int>& rows) {
                CHECK(std::accumulate(rows.begin(), rows.begin() + 40, 0) > 200);
                CHECK(std::accumulate(rows.end() - 12, rows.end(), 0) <= 2);
            });
    }
};

} // namespace

TEST_CASE("godot4 draws a forest") {
    if (!is_installed(Renderer::godot4)) {
        return;
    }
    Forest forest;
    for (const double away_m : {70, 150, 300, 600, 1200}) {
        forest.add_likeness(away_m, 2);
        forest.add_likeness(away_m, 30);
    }
    forest.add_likeness(300, 30, {{"fog_density", 0.002}, {"moved", true}});
    forest.add_likeness(90, 60, {{"shadows", true}});
    forest.add_approach();
    forest.add_sway(1);
    forest.add_sway(2 * forest.card_from_m());
    const Json far_off = Forest::camera_at(Forest::foot_m, {0, 0}, 3 * forest.card_from_m());
    forest.add("split", "lone", Forest::lone_trial({{"viewer", far_off}}), [](const Json& changed) {
        CHECK(changed[1] > 200);
        CHECK(changed[2] == 0);
    });
    for (const std::string& error : forest.play()) {
        FAIL_CHECK(error);
    }

    const fs::path project = forest.scratch.path / "project";
    write_text(project / "level.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://art/grove/shaders/godot4/terrain.tscn" id="1"]
[ext_resource type="Script" path="res://edit.gd" id="2"]
[node name="Level" type="Node3D"]
[node name="Terrain" parent="." instance=ExtResource("1")]
[node name="Edit" type="Node" parent="."]
script = ExtResource("2")
places = PackedVector3Array(60, 9, 45, 900, 9, 45)
[editable path="Terrain"]
)");
    const Snapshot before = snapshot(forest.folder_of("grove"));
    const std::string log = run_engine(project, {godot_editor(Renderer::godot4), "--headless", "-e", "level.tscn"});
    INFO(log);
    CHECK(log.find("\ndraws lod0 ") != std::string::npos);
    CHECK(log.find("\ndraws impostor\n") != std::string::npos);
    CHECK(log.find("SCRIPT ERROR") == std::string::npos);
    const std::string saved = read_text(project / "level.tscn");
    CHECK(saved.find("uid://") != std::string::npos);
    CHECK(saved.find("Mesh") == std::string::npos);
    CHECK(snapshot(forest.folder_of("grove")) == before);
}

} // namespace terrabake::tests
