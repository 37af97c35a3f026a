// The sea and the land beyond the rim.

#include "building_site.hpp"

namespace terrabake::tests {
namespace {

/// The sea, at 20 m, lies to the west.
double coast_m(double x_m, double z_m) {
    return 8 + 0.2 * x_m + 5 * std::sin(z_m / 30);
}

std::vector<ChunkMesh> edge_meshes(const BuildingSite& site, const std::string& material) {
    const std::vector<Manifest::Sheet> scenery = read_manifest(site.settings.output_dir).scenery;
    std::vector<ChunkMesh> meshes = read_chunks(site.settings.output_dir / "edge.glb");
    std::erase_if(meshes, [&](const ChunkMesh& mesh) {
        return std::ranges::find(scenery, mesh.name, &Manifest::Sheet::name)->material != material;
    });
    return meshes;
}

} // namespace

TEST_CASE("sea and land go on beyond the rim in 8 draw calls and 10,000 triangles, and change nothing inside it") {
    BuildingSite site(2, coast_m);
    site.landscape.water.level_m = 20;
    build(site.settings);
    const std::string ground = read_text(site.settings.output_dir / "terrain.glb");
    site.landscape.water.horizon = true;
    site.settings.heightmap.surround_m = 500;
    build(site.settings);
    CHECK((read_text(site.settings.output_dir / "terrain.glb") == ground));
    CHECK(site.under(std::vector<Double3>{{250, 0, 90}})[0].found == Found::outside);
    CHECK(check_of(site.settings.output_dir).failures.empty());

    const std::vector<ChunkMesh> all = read_chunks(site.settings.output_dir / "edge.glb");
    CHECK(all.size() <= 8);
    CHECK(audit_mesh(all).triangles <= 10'000);
    const std::vector<ChunkMesh> sea = edge_meshes(site, "water");
    const std::vector<ChunkMesh> land = edge_meshes(site, "surround");
    for (const Double2 at_m : {Double2{-0.3, 91}, {-3001, 77}, {9001, -8003}, {121, 5003}}) {
        CHECK(mesh_height_m(sea, at_m[0], at_m[1]).value() == doctest::Approx(20));
    }
    for (int step = 0; step < 18; ++step) {
        const double z_m = 10 * step + 1.3;
        CHECK(std::abs(mesh_height_m(land, 240.01, z_m).value() - coast_m(240, z_m)) < 0.5);
        CHECK(mesh_height_m(land, 739, z_m).value() < 20);
        CHECK_FALSE(mesh_height_m(land, 741, z_m));
        CHECK_FALSE(mesh_height_m(land, 239, z_m));
    }
}

TEST_CASE("the land around a crop is the real land") {
    BuildingSite site(2, coast_m);
    site.settings.heightmap.crop_m = {80, 60, 60, 60};
    site.settings.heightmap.surround_m = 200;
    build(site.settings);
    const std::vector<ChunkMesh> land = edge_meshes(site, "surround");
    for (const auto& [x_m, z_m] : {Double2{-50.3, 11}, {101, 30.7}, {33, -41.1}, {90.2, 101}}) {
        CHECK(std::abs(mesh_height_m(land, x_m, z_m).value() - coast_m(80 + x_m, 60 + z_m)) < 1);
    }
}

TEST_CASE("check follows the land around a crop, if the surround shows it") {
    for (const bool has_surround : {false, true}) {
        BuildingSite site(6, coast_m);
        write_png(site.path / "land.png", site.field);
        write_text(site.path / "site.toml",
                   std::string("version = 1\n[heightmap]\nfile = \"land.png\"\nsize = 240\nheight = 100\n"
                               "crop = [84, 60, 60, 60]\n") +
                       (has_surround ? "surround = 200\n" : ""));
        REQUIRE(run(site.path, "build site.toml").status == 0);
        CHECK(run(site.path, "check site.toml").status == 0);
        site.field.values[2 * site.field.columns + 2] += 900;
        write_png(site.path / "land.png", site.field);
        CHECK(run(site.path, "check site.toml").status == (has_surround ? 1 : 0));
    }
}

TEST_CASE("a preset carries the sea to the horizon where it touches the rim, and leaves a lake alone") {
    for (const bool is_lake : {false, true}) {
        const BuildingSite site(6, [&](double x_m, double z_m) {
            return is_lake ? 10 + std::hypot(x_m - 120, z_m - 90) / 3 : coast_m(x_m, z_m);
        });
        write_png(site.path / "land.png", site.field);
        const Outcome outcome =
            run(site.path, "init land.png -o site.toml --size 240 --height 100 --water-level 20 --preset mobile");
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        CHECK((read_text(site.path / "site.toml").find("\nhorizon = true") == std::string::npos) == is_lake);
    }
}

} // namespace terrabake::tests
