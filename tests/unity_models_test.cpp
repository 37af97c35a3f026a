// What Unity's scripts make of scattered models, against the batches that the frames are predicted from.

#include "scattered.hpp"
#include "unity/project.hpp"

#include "manifest/files.hpp"
#include "manifest/layout.hpp"
#include "scatter/batches.hpp"

#include <numbers>

namespace terrabake::tests {
namespace {

struct Forest {
    Manifest::Scatter entry;
    ScatterBlocks blocks{};
    ScatterCells cells{};
};

Forest forest_in(const fs::path& folder) {
    const Manifest manifest = read_manifest(folder);
    const OutputFiles files = open_output(folder, manifest);
    Forest forest{manifest.scatter.at(0)};
    for (const Manifest::ScatterBlock& block : forest.entry.blocks) {
        forest.blocks[block.place] = read_block(read_output(files, block.file), forest.entry.scale);
    }
    forest.cells = scatter_cells(forest.blocks, forest.entry.rules);
    return forest;
}

/// The one whose foot is the first three numbers.
const Instance& instance_at(const Forest& forest, const std::vector<double>& at) {
    const double block_m = forest.entry.rules.block_m;
    const std::array place{static_cast<int>(at[0] / block_m), static_cast<int>(at[2] / block_m)};
    const auto away_m = [&](const Instance& each) {
        return distance_m(foot_of(each, place, block_m), {at[0], at[1], at[2]});
    };
    const Instance& nearest = *std::ranges::min_element(forest.blocks.at(place), {}, away_m);
    // A far block has coarser steps.
    CHECK(away_m(nearest) < 0.001 + block_m * (2 << forest.entry.rules.far_levels) / steps_a_block);
    return nearest;
}

/// Where an instance puts a point of its model, from its foot.
Double3 placed(const Instance& instance, const Double3& point) {
    const double turn = instance.turn * std::numbers::pi / 32768;
    const double x = point[0] * std::cos(turn) + point[2] * std::sin(turn);
    const double z = point[2] * std::cos(turn) - point[0] * std::sin(turn);
    const double up_x = instance.up_x / 127.0;
    const double up_z = instance.up_z / 127.0;
    const double up_y = std::sqrt(1 - up_x * up_x - up_z * up_z);
    const double along = x * up_x + z * up_z;
    const double lift = point[1] - along / (1 + up_y);
    return {instance.scale * (x + up_x * lift), instance.scale * (up_y * point[1] - along),
            instance.scale * (z + up_z * lift)};
}

/// The numbers are a foot, an up and an x axis.
const Instance& check_axes(const Forest& forest, const std::vector<double>& at) {
    const Instance& own = instance_at(forest, at);
    CHECK(distance_m({at[3], at[4], at[5]}, placed(own, {0, 1, 0})) < 0.002);
    CHECK(distance_m({at[6], at[7], at[8]}, placed(own, {1, 0, 0})) < 0.002);
    return own;
}

/// After its axes, each line has a card's four bytes, the number of feet among its vertices, how much of the quad its
/// triangles cover, and its second UV.
void check_cards(const Forest& forest, const std::vector<std::string>& lines, Double2 second_uv) {
    for (const std::string& line : lines) {
        const std::vector<double> at = numbers_in(line);
        const Instance& own = check_axes(forest, at);
        const std::array<double, 8> right{
            1.0 * own.last, 1.0 * own.widens_from, 1.0 * own.slope_x, 1.0 * own.slope_z, 1, 1,
            second_uv[0],   second_uv[1]};
        CHECK_MESSAGE(std::ranges::equal(std::span(at).subspan(9), right,
                                         [](double a, double b) { return std::abs(a - b) < 0.001; }),
                      line);
    }
}

/// The calls that Forest.cs must print, each with a mesh, the start of its material, its shadows and its instances.
std::multiset<std::string> calls_for(const Forest& forest, const Double3& eye_m, double zoom) {
    BatchRules rules = forest.entry.rules;
    rules.thinning_m *= zoom;
    for (ModelLevel& level : rules.levels) {
        level.from_m *= zoom;
        level.to_m *= zoom;
    }
    std::multiset<std::string> calls;
    for (int level = 0; const MeshBatch& batch : mesh_batches(forest.cells, rules, eye_m)) {
        for (int left = static_cast<int>(batch.instances); left > 0; left -= 500) {
            for (int part = 0; part < rules.levels[level].draws; ++part) {
                calls.insert(
                    fmt::format("lod{} model1_N {} {}", level, rules.mesh_shadows ? "On" : "Off", std::min(left, 500)));
            }
        }
        ++level;
    }
    const FarBatch far = far_batch(forest.cells, rules, eye_m);
    for (const auto& [call, cards] : {std::pair{"impostor model1_impostor Off", far.cards},
                                      {"shadow model1_impostor ShadowsOnly", far.shadow_cards}}) {
        if (cards > 0) {
            calls.insert(fmt::format("{} {:.0f}", call, cards));
        }
    }
    return calls;
}

void check_view(Printed& printed, const Forest& forest, const Double3& eye_m, double zoom) {
    const BatchRules& rules = forest.entry.rules;
    std::multiset<std::string> calls;
    for (std::string line : printed["call"]) {
        calls.insert(line.starts_with("lod") ? line.replace(line.find('_') + 1, 1, "N") : line);
    }
    CHECK(fmt::to_string(fmt::join(calls, ", ")) == fmt::to_string(fmt::join(calls_for(forest, eye_m, zoom), ", ")));
    for (const std::string& line : printed["uniforms"]) {
        const std::vector<double> set = numbers_in(line);
        CHECK(distance_m({set[0], set[1], set[2]}, eye_m) < 0.001);
        CHECK(distance_m({set[3], set[4] / rules.thinning_m, set[5] / rules.distance_m}, {zoom, zoom, 1}) < 0.001);
    }
    for (const std::string& line : printed["mesh"]) {
        check_axes(forest, numbers_in(line));
    }
    const double from_m = forest.entry.impostor.value().from_m;
    check_cards(forest, printed["impostor"], {from_m, 1});
    check_cards(forest, printed["shadow"], {rules.mesh_shadows ? from_m : 0, 0});
    CHECK(printed["warning"].empty());
}

std::vector<Printed> played(const fs::path& project, const std::string& platform, const ToolArguments& steps) {
    compile_player(project, project / "Assets/wood", "Forest.cs");
    std::vector<Printed> blocks =
        printed_blocks(use_tool(project, {"mono", "Play.exe", "Assets/wood", platform}, steps));
    REQUIRE(blocks.size() == steps.size() + 1);
    blocks.erase(blocks.begin());
    return blocks;
}

void bake_wood(const Stage& stage, const std::string& flags) {
    const Outcome outcome =
        run(stage.scratch.path, "build map.raw --raw-size 61x46 --raw-type u16 --byte-order little --height 60 "
                                "--engine unity -o project/Assets/wood " +
                                    flags);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
}

} // namespace

TEST_CASE("Unity draws a forest in the batches that are predicted, with one call for all its impostors") {
    const Stage stage;
    const fs::path project = stage.scratch.path / "project";
    const std::string flags =
        "--size 3000 --hlod --scatter " + tree_file + " --scatter-density 0.012 --scatter-spacing 4 --scatter-tilt 0,8";
    // Each has a camera's place, its lens, and the zoom that follows.
    const std::vector<std::tuple<Double3, double, double>> views{
        {{400, 40, 500}, 1.732, 1}, {{2700, 50, 1900}, 9, 2}, {{2700, 50, 1900}, 0.2, 0.5}, {{-900, 700, 1000}, 0, 1}};
    ToolArguments steps;
    for (const auto& [eye_m, lens, zoom] : views) {
        steps.push_back(fmt::format("look:{}:{}", place_text(eye_m), lens));
    }
    for (const std::string platform : {"web", "editor"}) {
        bake_wood(stage, flags + (platform == "web" ? " --archive" : ""));
        const Forest forest = forest_in(project / "Assets/wood");
        REQUIRE(forest.entry.rules.far_levels > 1);
        std::vector<Printed> blocks = played(project, platform, steps);
        for (std::size_t i = 0; i < views.size(); ++i) {
            INFO(platform, " view ", i);
            check_view(blocks[i], forest, std::get<0>(views[i]), std::get<2>(views[i]));
        }
        CHECK(blocks[0]["mesh"].size() > 0);
        CHECK(blocks[0]["shadow"].size() > 10);
        // Only a web server keeps the first frame waiting, and after that a game decodes a little in each.
        CHECK(blocks[0]["waited"].at(0).starts_with("0 ") == (platform != std::string("web")));
        CHECK(numbers_in(blocks[1]["waited"].at(0))[0] > 10);
    }

    // A far block that cannot be read takes only its own cards away.
    const Forest forest = forest_in(project / "Assets/wood");
    const FarBatch batch = far_batch(forest.cells, forest.entry.rules, {400, 40, 500});
    const auto [level, x, z] = batch.blocks.back();
    REQUIRE(level > 0);
    write_text(project / "Assets/wood" / scatter_block_file(0, level, {x, z}), "TBSC");
    Printed printed = played(project, "editor", {"glance:400,40,500:1.732"}).at(0);
    CHECK(printed["warning"].size() == 1);
    CHECK(printed["waited"].at(0) == "0 0");
    const std::string& call = printed["call"].at(printed["call"].size() - 2);
    const double whole = batch.cards;
    CHECK(std::stod(call.substr(call.rfind(' '))) < whole);
    CHECK(std::stod(call.substr(call.rfind(' '))) > whole / 2);
}

TEST_CASE("Unity turns and scales a model's box, hull or mesh with each instance, and keeps its faces outwards") {
    const Stage stage;
    const fs::path project = stage.scratch.path / "project";
    for (const std::string shape : {"box", "hull"}) {
        bake_wood(
            stage,
            fmt::format("--size 120 --hlod --collision --collision-distance 200 --scatter {} --scatter-density 0.003 "
                        "--scatter-align 1 --scatter-collision {}",
                        boulder_file, shape));
        const Forest forest = forest_in(project / "Assets/wood");
        const nlohmann::json manifest = nlohmann::json::parse(read_text(project / "Assets/wood/manifest.json"));
        const std::vector<Float3> points = manifest.at("scatter").at(0).at("colliders").at(0).at("points");
        const Double3 point = shape == "box" ? bounds_of(points).max : moved_by({}, points[0]);
        std::vector<Printed> blocks = played(project, "editor", {"stand:60,40,45", "look:60,40,45:1.732"});
        CHECK(std::ssize(blocks[0][shape]) == forest.entry.instances);
        CHECK(forest.entry.instances > 10);
        for (const std::string& line : blocks[0][shape]) {
            const std::vector<double> at = numbers_in(line);
            CHECK(distance_m({at[3] - at[0], at[4] - at[1], at[5] - at[2]}, placed(instance_at(forest, at), point)) <
                  0.001);
            CHECK(at[6] == 1);
        }
        CHECK(forest.entry.rules.mesh_shadows);
        check_view(blocks[1], forest, {60, 40, 45}, 1);
    }
}

} // namespace terrabake::tests
