// A terrain that stands somewhere else in the game's world.

#include "building_site.hpp"
#include "scattered.hpp"

namespace terrabake::tests {

TEST_CASE("with an origin, the user's places are in the world, the engines move the terrain, and its meshes stay") {
    BuildingSite site(6);
    site.settings.engines = {Engine::godot4, Engine::unity};
    site.landscape.roads.push_back({.points = {{20, 90}, {220, 100}}});
    site.landscape.scatter.push_back({.model = boulder_file, .places = site.path / "stones.csv"});
    write_text(site.path / "stones.csv", "x,z\n30,40\n");
    build(site.settings);
    const Snapshot at_zero = snapshot(site.settings.output_dir);
    const std::vector<Standing> stones = standing_in(site.settings.output_dir);

    site.settings.heightmap.origin_m = {-1000, 250};
    CHECK_THROWS_WITH(
        build(site.settings),
        doctest::Contains(
            "point 1, at x = 20, z = 90, is off the terrain; give x from -1000 to -760 and z from 250 to 430"));
    site.landscape.roads[0].points = {{-980, 340, 0}, {-780, 350, 90}};
    CHECK_THROWS_WITH(build(site.settings), doctest::Contains("90 m at x = -780, z = 350"));
    site.landscape.roads[0].points = {{-980, 340}, {-780, 350}};
    CHECK_THROWS_WITH(build(site.settings), doctest::Contains("stones.csv:2: x = 30, z = 40 is off the terrain"));
    write_text(site.path / "stones.csv", "x,z\n-970,290\n");
    build(site.settings);
    const Snapshot moved = snapshot(site.settings.output_dir);
    CHECK((moved.at("terrain.glb") == at_zero.at("terrain.glb")));
    CHECK((standing_in(site.settings.output_dir) == stones));
    CHECK(moved.at("shaders/godot4/terrain.tscn").find("Transform3D( 1, 0, 0, 0, 1, 0, 0, 0, 1, -1000, 0, 250 )") !=
          std::string::npos);
    CHECK(Json::parse(moved.at("shaders/unity/terrabake.json")).at("origin") ==
          Json{{"x", 1000}, {"y", 0}, {"z", 250}});
    CHECK(check_of(site.settings.output_dir).failures.empty());

    const Outcome sampled =
        run_process({{"/bin/sh", "-c", "printf -- '-970,290\\n30,40\\n' | \"$0\" sample out", PROGRAM}, site.path});
    CHECK(sampled.out.find(fmt::format("\n-970,290,ground,{:.4f},", stones.at(0).at_m[1])) != std::string::npos);
    CHECK(sampled.out.find("\n30,40,outside") != std::string::npos);
}

} // namespace terrabake::tests
