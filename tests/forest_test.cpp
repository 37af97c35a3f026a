#include "scattered.hpp"

#include "manifest/files.hpp"
#include "scatter/ranges.hpp"
#include "scatter/thinning.hpp"

namespace terrabake::tests {
namespace {

constexpr double forest_block_m = 400;
constexpr double forest_square_m = 12.5;

/// One tree in each square of 3.2 km by 3.2 km that `grows`, on a plane that rises along x.
ScatterBlocks forest_where(const auto& grows) {
    ScatterBlocks blocks;
    constexpr int steps = steps_a_block / 32;
    for (int row = 0; row < 256; ++row) {
        for (int column = 0; column < 256; ++column) {
            const auto x = static_cast<int>(steps * (column + hashed(column, row, 1)));
            const auto z = static_cast<int>(steps * (row + hashed(column, row, 2)));
            if (grows(column, row)) {
                blocks[{x / steps_a_block, z / steps_a_block}].push_back(
                    {static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(z),
                     static_cast<float>(0.25 * x * forest_block_m / steps_a_block),
                     static_cast<float>(1 + hashed(column, row, 3)), static_cast<std::uint16_t>(16384 * (row % 2))});
            }
        }
    }
    rank_for_thinning(blocks, forest_block_m, forest_square_m);
    return blocks;
}

BatchRules forest_rules() {
    return {.levels = {{1000, 2, 0, 12}, {250, 2, 12, 30}, {60, 2, 30, 30}},
            .distance_m = endless_m,
            .step_m = 2,
            .shadow_m = 150,
            .thinning_m = no_thinning_m,
            .block_m = forest_block_m,
            .block_grid = {9, 9}};
}

void for_each_tree(const ScatterBlocks& blocks, const auto& visit) {
    for (const auto& [place, instances] : blocks) {
        for (const Instance& instance : instances) {
            visit(instance, foot_of(instance, place, forest_block_m));
        }
    }
}

/// How many trees the cards stand for, this many steps beyond the start of thinning, by the shader's arithmetic.
double trees_shown(const ScatterBlocks& blocks, double steps) {
    double trees = 0;
    for_each_tree(blocks, [&](const Instance& tree, const Double3&) {
        const double size = std::clamp((tree.last - steps) / 2, 0.0, 1.0);
        trees += size * size * std::pow(4, std::max(steps - tree.widens_from, 0.0) / steps_an_octave);
    });
    return trees;
}

struct Heath : ScratchFolder {
    BuildSettings settings = settings_for(make_field(65, 65, 2400, 2400, 30, hills), path);

    Heath() {
        settings.max_error_m = 2;
        settings.chunk_size_m = 400;
    }
};

} // namespace

TEST_CASE("the cards of a thinned forest stand for as many trees as it has, thick or thin, at every distance") {
    for (const double fill : {1.0, 0.3, 0.02}) {
        const ScatterBlocks blocks = forest_where([&](int x, int z) { return hashed(x, z, 4) < fill; });
        for (int steps = 0; steps <= 4 * steps_an_octave; steps += 3) {
            CAPTURE(fill);
            CAPTURE(steps);
            const double fraction = trees_shown(blocks, steps) / trees_shown(blocks, -2);
            CHECK(fraction > 0.8);
            CHECK(fraction < 1.2);
        }
    }
}

TEST_CASE("a tree that stands alone stays, and stays one tree, and a row follows the slope") {
    const ScatterBlocks blocks = forest_where([](int x, int z) { return x < 128 || (x == 200 && z == 200); });
    int rows = 0;
    for_each_tree(blocks, [&](const Instance& tree, const Double3& at_m) {
        if (at_m[0] > 2000) {
            CHECK(tree.last > 7 * steps_an_octave);
            CHECK(tree.widens_from >= 7 * steps_an_octave);
        } else if (tree.last > 3 * steps_an_octave) {
            // A quarter turn takes its own z to the terrain's x.
            CHECK(std::abs((tree.turn == 0 ? tree.slope_x : tree.slope_z) - (128 + 16)) <= 1);
            CHECK(std::abs((tree.turn == 0 ? tree.slope_z : tree.slope_x) - 128) <= 1);
            ++rows;
        }
    });
    CHECK(rows > 400);
}

TEST_CASE("the batches hold all that the shaders show until they are gathered again, and few more") {
    const ScatterBlocks blocks = forest_where([](int, int) { return true; });
    const BatchRules rules = thinned_to(blocks, forest_rules(), 100, 12'000);
    const ScatterCells cells = scatter_cells(blocks, rules);
    CHECK(rules.far_levels >= 2);
    CHECK(most_cards(cells, rules) <= 12'000);
    CHECK(most_cards(cells, rules) > 9'000);
    for (int seed = 0; seed < 6; ++seed) {
        const double x_m = 3600 * hashed(seed, 0, 5) - 200;
        const Double3 eye_m{x_m, 0.25 * x_m + (seed < 4 ? 2 : 900), 3200 * hashed(seed, 1, 5)};
        double cards = 0;
        Double2 meshes{};
        for_each_tree(blocks, [&](const Instance& tree, const Double3& at_m) {
            const double away_m = distance_m(eye_m, at_m);
            const double nearest_m = std::max(away_m - forest_block_m / 16, 1.0);
            cards += tree.last > steps_an_octave * std::log2(nearest_m / rules.thinning_m) ? 1 : 0;
            meshes[0] += away_m - 2 < 12 * 1.06 * tree.scale ? 1 : 0;
            meshes[1] += away_m - 2 < 30 * 1.06 * tree.scale && away_m + 2 >= 12 * 0.94 * tree.scale ? 1 : 0;
        });
        CHECK(far_batch(cells, rules, eye_m).cards >= cards);
        CHECK(far_batch(cells, rules, eye_m).cards < 1.35 * cards);
        const std::vector<MeshBatch> batches = mesh_batches(cells, rules, eye_m);
        CHECK((std::array{batches[0].instances, batches[1].instances, batches[2].instances} ==
               std::array{meshes[0], meshes[1], 0.0}));
    }
}

TEST_CASE("a thick forest turns to cards sooner than a few rocks, which keep one mesh") {
    const MeshDemand pine{{{1600, 2}, {400, 2}, {100, 2}}, false, false, 8, 2, 0.012};
    const MeshDemand rock{{{250, 1}, {60, 1}, {16, 1}}, false, true, 4, 0.5, 0.001};
    MeshDemand own = rock;
    own.has_own_levels = true;
    const auto levels = with_ranges(std::array{pine, rock, own});
    const auto card_px = [&](int model, double size_m) { return size_m * model_focal_px / levels[model].back().to_m; };
    CHECK(card_px(0, 8) > 128);
    CHECK(card_px(0, 8) < 256);
    CHECK(card_px(1, 4) == doctest::Approx(32));
    CHECK(levels[0][0].to_m == levels[0][1].from_m);
    CHECK(levels[0][1].to_m == levels[0][2].to_m);
    CHECK(levels[1][0].to_m == levels[1][2].to_m);
    CHECK(std::ranges::all_of(levels[2], [](const ModelLevel& level) { return level.to_m > level.from_m; }));
    MeshDemand fine = pine;
    fine.detail = 2;
    CHECK(with_ranges(std::array{fine})[0].back().to_m ==
          doctest::Approx(2 * with_ranges(std::array{pine})[0].back().to_m));
}

TEST_CASE("a block of version 1 gives the same instances, and a damaged one is refused") {
    const Bytes old{'T', 'B', 'S', 'C', 1, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0xC0, 0x3F, 64, 255, 0xFF, 9};
    const std::vector<Instance> instances = read_block(old, {1, 3});
    REQUIRE(instances.size() == 1);
    CHECK((foot_of(instances[0], {1, 0}, 65536) == Double3{65536 + 513, 1.5, 1027}));
    CHECK((std::tuple(instances[0].turn, instances[0].scale, instances[0].up_x, instances[0].up_z) ==
           std::tuple(16384, 3, -1, 9)));
    Bytes file = block_file(instances);
    CHECK(block_file(read_block(file, {})) == file);
    file.pop_back();
    CHECK_THROWS_AS(std::ignore = read_block(file, {}), std::invalid_argument);
    CHECK_THROWS_AS(std::ignore = read_block({}, {}), std::invalid_argument);
}

TEST_CASE_FIXTURE(Heath, "a forest of 100,000 reaches the horizon in a few draw calls, and pebbles end") {
    const Report bare = build(settings);
    settings.landscape.scatter = {{.model = tree_file, .density = 0.02, .spacing_m = 3, .rule = Rule{}},
                                  {.model = boulder_file, .density = 0.001, .scale = Double2{0.1, 0.2}}};
    const Report wood = build(settings);
    CHECK(wood.scatter.at(0).instances > 100'000);
    CHECK(wood.scatter.at(0).distance_m > 100'000);
    CHECK(wood.scatter.at(1).distance_m < 300);
    // The evenly spread cameras, which both have.
    for (std::size_t i = 0; i < 64 * frame_directions; ++i) {
        const FrameCost& with = wood.frames.engines[0].costs[i];
        const FrameCost& without = bare.frames.engines[0].costs[i];
        CHECK(with.draw_calls - without.draw_calls <= 9);
        CHECK(with.triangles - without.triangles > 10'000);
        CHECK(with.triangles - without.triangles < 150'000);
    }
    const Manifest manifest = read_manifest(settings.output_dir);
    const OutputFiles files = open_output(settings.output_dir, manifest);
    REQUIRE(manifest.scatter[0].rules.far_levels >= 2);
    const auto count_in = [&](const char* name) { return std::ssize(read_block(read_output(files, name), {})); };
    // Each is twice as wide, with a quarter as many on a square metre.
    CHECK(count_in("scatter/model1_far2_0_0.bytes") ==
          doctest::Approx(count_in("scatter/model1_0_0.bytes")).epsilon(0.25));
}

} // namespace terrabake::tests
