// The keys of a rule that go by more than the ground's own shape at a place.

#include "fixtures.hpp"

#include "liquid/shore.hpp"
#include "material/rules.hpp"
#include "sample/sample.hpp"
#include "settings/values.hpp"

namespace terrabake::tests {
namespace {

Rule rule_from(const std::string& text) {
    return with_fades(value_of<Rule>("--rule", text), {0, 100});
}

/// 200 m wide, with its tip in the middle.
Heightfield cone_field() {
    return make_field(101, 101, 200, 200, 100,
                      [](int column, int row) { return 1 - std::hypot(column - 50, row - 50) / 71; });
}

} // namespace

TEST_CASE("a rule's text is read back as the same rule") {
    const auto rule = value_of<Rule>("--rule", "Aspect=315..45~10, shore=..20, noise=2~55, height=3..");
    CHECK(rule.noise_size_m == 55);
    CHECK(value_of<Rule>("--rule", value_text(rule)) == rule);
}

TEST_CASE("a rule that cannot be read is told what is wrong with it") {
    for (const std::pair<const char*, const char*>& text_and_advice : {std::pair{"aspect=north", "aspect=315..45"},
                                                                       {"shore<12", "shore=..30"},
                                                                       {"shore=12", "give a range"},
                                                                       {"heigth=50..", "goes by height, slope"},
                                                                       {"height=50.. noise=1", "a comma"},
                                                                       {"slope=5..,slope=..9", "slope twice"},
                                                                       {"noise=1", "the border of a range"}}) {
        CHECK_THROWS_WITH(std::ignore = rule_from(text_and_advice.first), doctest::Contains(text_and_advice.second));
    }
}

TEST_CASE("the rule nowhere holds nowhere, and is read back") {
    CHECK(rule_presence(cone_field(), rule_from("Nowhere"), 100, 50) == 0);
    CHECK(value_text(rule_from("nowhere")) == "nowhere");
}

TEST_CASE("aspect is the way that a slope faces, clockwise from the top of the map, and level ground has none") {
    const Heightfield cone = cone_field();
    const std::array<Double2, 4> north_east_south_west{{{100, 50}, {150, 100}, {100, 150}, {50, 100}}};
    for (int side = 0; const char* text : {"aspect=315..45", "aspect=45..135", "aspect=135..225", "aspect=-135..-45"}) {
        for (int other = 0; const auto& [x_m, z_m] : north_east_south_west) {
            CHECK(rule_presence(cone, rule_from(text), x_m, z_m) == (other++ == side ? 1 : 0));
        }
        ++side;
    }
    CHECK(rule_presence(cone, rule_from("aspect=315..45"), 140, 60) == doctest::Approx(0.5));
    CHECK(rule_presence(make_field(5, 5, 9, 9, 1, [](int, int) { return 0.5; }), rule_from("aspect=0..360"), 4, 4) ==
          0);
}

TEST_CASE("noise makes a line of height stray, by no more than so many fades") {
    const Heightfield cone = cone_field();
    Interval line_m{HUGE_VAL, -HUGE_VAL};
    const Rule rule = rule_from("height=55..~2,noise=5~20");
    for (int degrees = 0; degrees < 360; degrees += 3) {
        const Double3 way = sun_direction({1.0 * degrees, 0});
        double out_m = 0;
        while (rule_presence(cone, rule, 100 + out_m * way[0], 100 + out_m * way[2]) > 0.5) {
            out_m += 0.25;
        }
        const double at_m = surface_m(cone, 100 + out_m * way[0], 100 + out_m * way[2]);
        line_m = {std::min(line_m.low, at_m), std::max(line_m.high, at_m)};
    }
    CHECK(line_m.high - line_m.low > 8);
    CHECK(line_m.low > 44.5);
    CHECK(line_m.high < 65.5);
}

TEST_CASE("the distance to the shore is that to the nearest wet sample, across the blocks that it is worked out in") {
    const Heightfield field = make_field(300, 70, 598, 207, 30, hills);
    const Raster<float> found_m =
        read_whole(shore_distances_m(windowed(field), uniform_source(field.columns, field.rows, 1, 11.0F), 40));
    int near_water = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const auto column = static_cast<int>(300 * hashed(trial, 0, 1));
        const auto row = static_cast<int>(70 * hashed(trial, 1, 1));
        double least_m = 40;
        for (int z = std::max(row - 14, 0); z < std::min(row + 15, 70); ++z) {
            for (int x = std::max(column - 20, 0); x < std::min(column + 21, 300); ++x) {
                least_m = height_m(field, x, z) < 11 ? std::min(least_m, std::hypot(2 * (x - column), 3 * (z - row)))
                                                     : least_m;
            }
        }
        REQUIRE(texel_of(found_m, column, row)[0] == doctest::Approx(least_m));
        near_water += least_m > 0 && least_m < 40 ? 1 : 0;
    }
    CHECK(near_water > 30);
}

TEST_CASE("a layer by the shore lies so many metres from the water, whatever the slope") {
    const ScratchFolder scratch;
    // The water's edge is at x = 40.
    BuildSettings settings = settings_for(
        make_field(101, 41, 100, 40, 20, [](int x, int z) { return 0.4 + (x - 40) / (z < 20 ? 110.0 : 600.0); }),
        scratch.path);
    write_png(scratch.path / "soil.png", make_image(4, 4, [](int, int) { return Texel{128}; }));
    settings.material.layers = {{scratch.path / "soil.png"},
                                {.file = scratch.path / "soil.png", .rule = value_of<Rule>("", "shore=0..12")}};
    settings.landscape.water.level_m = 8;
    build(settings);
    const std::vector<Double2> places_m{{40, 8}, {49, 8}, {49, 32}, {54, 8}, {54, 32}};
    std::vector<int> layers;
    for (const GroundSample& sample : sample_output(settings.output_dir, places_m).samples) {
        layers.push_back(sample.layer);
    }
    CHECK(layers == std::vector{2, 2, 2, 1, 1});
}

} // namespace terrabake::tests
