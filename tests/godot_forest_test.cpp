// Looks at a forest in a game that Godot 4 has exported, and in its editor.

#include "flights.hpp"
#include "scattered.hpp"

#include "manifest/manifest.hpp"
#include "model/paint.hpp"

namespace terrabake::tests {
namespace {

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
        const auto step = [&](const std::string& key) {
            return 255 * srgb_of_linear(sum(fmt::format("{}/colour/{}", key, channel)) / sum(key + "/cover"));
        };
        match.colour_steps = std::max(match.colour_steps, std::abs(step("/drawn") - step("/whole")));
    }
    return match;
}

struct ForestFlights : Flights {
    static constexpr Double3 middle_m{60, 9, 45};
    /// Of the tree in the terrain `lone`.
    static constexpr Double3 foot_m{60, 10, 45};

    ForestFlights() {
        fs::copy_file(tree_file, scratch.path / "project/tree.glb");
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
        return read_manifest(folder_of("lone")).scatter[0].impostor.value().from_m;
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
                const int crown = std::accumulate(rows.begin(), rows.begin() + 50, 0);
                CHECK(crown > 200);
                CHECK(std::accumulate(rows.end() - 10, rows.end(), 0) < crown / 20);
            });
    }
};

} // namespace

TEST_CASE("godot4 draws a forest") {
    if (!is_installed(Renderer::godot4)) {
        return;
    }
    ForestFlights forest;
    for (const double away_m : {70, 150, 300, 600, 1200}) {
        forest.add_likeness(away_m, 2);
        forest.add_likeness(away_m, 30);
    }
    forest.add_likeness(300, 30, {{"fog_density", 0.002}, {"moved", true}});
    forest.add_likeness(90, 60, {{"shadows", true}});
    forest.add_approach();
    forest.add_sway(1);
    forest.add_sway(2 * forest.card_from_m());
    const Json far_off = ForestFlights::camera_at(ForestFlights::foot_m, {0, 0}, 3 * forest.card_from_m());
    forest.add("split", "lone", ForestFlights::lone_trial({{"viewer", far_off}}), [](const Json& changed) {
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
