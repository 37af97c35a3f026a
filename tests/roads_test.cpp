// Roads and pads: the ground that they make, and what else sees it.

#include "building_site.hpp"
#include "scattered.hpp"

#include "bake/shards.hpp"
#include "gltf/tile_file.hpp"
#include "scatter/tuft.hpp"

namespace terrabake::tests {
namespace {

const std::vector<PathPoint> winding_road{{12, 20}, {70, 45}, {120, 30}, {175, 60}, {150, 120}, {225, 160}};

double steepest_degrees(const Manifest::Path& road) {
    double most = 0;
    for (std::size_t i = 1; i < road.points_m.size(); ++i) {
        const auto change_m = [&](int axis) { return road.points_m[i][axis] - road.points_m[i - 1][axis]; };
        most = std::max(most, std::atan2(std::abs(change_m(1)), std::hypot(change_m(0), change_m(2))));
    }
    return most * degrees_per_radian;
}

/// How far the tile's ground is under the middle of each triangle of its roads.
std::vector<double> decal_clearances_m(const EncodedTile& tile) {
    ChunkMesh ground = decode_chunk(tile.ground);
    ground.indices.resize(3 * ground.ground.value().triangles);
    std::vector<double> clearances_m;
    for (const EncodedSheet& sheet : tile.sheets) {
        const ChunkMesh decal = decode_chunk(sheet.mesh);
        for (std::size_t first = 0; first < decal.indices.size(); first += 3) {
            Double3 middle_m = decal.origin_m;
            for (std::size_t i = 0; i < 9; ++i) {
                middle_m[i % 3] += decal.positions[decal.indices[first + i / 3]][i % 3] / 3.0;
            }
            if (const std::optional<double> ground_m = mesh_height_m({&ground, 1}, middle_m[0], middle_m[2])) {
                clearances_m.push_back(middle_m[1] - *ground_m);
            }
        }
    }
    return clearances_m;
}

} // namespace

TEST_CASE("a road goes through its points, keeps its slope, and is level across, however far apart the samples are") {
    for (const auto& [spacing_m, bound_m] : {std::pair{1.0, 0.1}, {4.0, 1.0}, {30.0, 0.3}}) {
        const std::string name = fmt::format("samples {} m apart", spacing_m);
        INFO(name);
        BuildingSite site(spacing_m);
        site.settings.max_error_m = bound_m;
        site.settings.shading.maps = {BakedMap::heights};
        site.landscape.roads.push_back({.points = winding_road, .width_m = 5, .max_slope_degrees = 4});
        const std::string heightmap = read_text(site.settings.heightmap.file);
        const Manifest::Path road = site.built().at(0);
        for (const PathPoint& point : winding_road) {
            CHECK(away_from_path_m(road, {point.x_m, point.z_m}) < 0.05);
        }
        CHECK(steepest_degrees(road) < 4.02);
        CHECK(site.most_off_m(road) < 0.03);
        CHECK(read_text(site.settings.heightmap.file) == heightmap);
        CHECK(check_of(site.settings.output_dir).failures.empty());

        const std::vector<ChunkMesh> chunks = read_chunks(site.settings.output_dir / "terrain.glb");
        const Heightfield shaped = site.shaped_field();
        const MeshAudit mesh = audit_mesh(chunks);
        CHECK(mesh.unsound_triangles + mesh.unpaired_edges == 0);
        CHECK(mesh.gap_float32_m + mesh.gap_nearest_m + mesh.gap_truncated_m == 0);
        CHECK(audit_heights(shaped, chunks).max_error_m <= bound_m);
        CHECK(std::abs(surface_m(shaped, 0, 180) - surface_m(site.field, 0, 180)) < shaped.unit_m);
    }
}

TEST_CASE("a road that may follow the ground does, and its banks have their slope") {
    BuildingSite site(1, [](double x, double z) { return 20 + 0.05 * x + 0.3 * z; });
    site.settings.max_error_m = 0.03;
    site.landscape.roads.push_back({.points = {{20, 90}, {220, 90}}, .width_m = 10, .bank_slope_degrees = 45});
    const Manifest::Path road = site.built().at(0);
    for (const Double3& at_m : road.points_m) {
        CHECK(std::abs(at_m[1] - (47 + 0.05 * at_m[0])) < 0.1);
    }
    // Each bank starts 0.1 m beyond the edge, and meets the hillside 7.3 m from the middle.
    CHECK(site.most_off_m(std::vector<Double3>{{100, 52.9, 96}, {100, 51.1, 84}, {100, 54.7, 99}, {100, 49.3, 81}}) <
          0.08);
}

TEST_CASE("a road keeps the heights that it is given, or says where it cannot") {
    BuildingSite site;
    site.landscape.roads.push_back({.points = {{20, 90, 25}, {120, 100}, {220, 90, 45}}, .max_slope_degrees = 8});
    const Manifest::Path road = site.built().at(0);
    CHECK(road.points_m.front() == Double3{20, 25, 90});
    CHECK(road.points_m.back() == Double3{220, 45, 90});
    CHECK(site.most_off_m(road) < 0.03);
    site.landscape.roads[0].max_slope_degrees = 5;
    CHECK_THROWS_WITH(build(site.settings), doctest::Contains("[[road]] 1: no road within max-slope leads from"));
    CHECK_THROWS_WITH(build(site.settings), doctest::Contains("x = 220, z = 90"));
}

TEST_CASE("roads that cross or end on one another or on a pad meet at one height") {
    BuildingSite site;
    site.landscape.roads = {{.points = winding_road, .max_slope_degrees = 5},
                            {.points = {{60, 10}, {100, 90}, {230, 100}}, .width_m = 4},
                            {.points = {{100, 90}, {70, 130}, {40, 150}}, .width_m = 8}};
    site.landscape.pads.push_back({.points = {{20, 135}, {50, 135}, {50, 165}, {20, 165}}});
    const std::vector<Manifest::Path> paths = site.built();
    REQUIRE(paths.size() == 4);
    for (const Manifest::Path& path : paths) {
        CHECK_MESSAGE((path.kind == PathKind::pad ? site.most_off_m(along_path(path)) : site.most_off_m(path)) < 0.03,
                      path.name);
    }
}

TEST_CASE("a pad of any outline is level, at its height or where cut and fill are least") {
    BuildingSite site(6, [](double x, double /*z*/) { return 10 + 0.2 * x; });
    site.landscape.pads = {
        {.points = {{20, 20}, {60, 20}, {60, 50}, {20, 50}}},
        {.points = {{150, 100}, {150, 150}, {200, 150}, {200, 138}, {161, 138}, {161, 100}}, .height_m = 41.5}};
    const std::vector<Manifest::Path> pads = site.built();
    CHECK(std::abs(pads.at(0).points_m.at(0)[1] - 18) < 0.3);
    CHECK(site.most_off_m(along_path(pads[0])) < 0.03);
    CHECK(site.most_off_m(along_path(pads.at(1))) < 0.03);
    CHECK(site.most_off_m(std::vector<Double3>{{155, 41.5, 110}, {190, 41.5, 145}}) < 0.03);
    // In the crook of the L.
    CHECK(site.most_off_m(std::vector<Double3>{{192, 48.4, 108}}) < 0.2);

    site.landscape.water.level_m = 9;
    site.landscape.pads[0].height_m = 6;
    build(site.settings);
    CHECK(std::abs(site.under(std::vector<Double3>{{40, 0, 35}})[0].water_depth_m - 3) < 0.05);
}

TEST_CASE("roads, rivers and pads take their layers, and grass and models keep off them") {
    BuildingSite site;
    write_png(site.path / "soil.png", make_image(4, 4, [](int x, int /*y*/) { return Texel{90 + x}; }));
    site.settings.material.layers.assign(3, {.file = site.path / "soil.png"});
    write_png(site.settings.material.splats.emplace_back(site.path / "splat.png"), make_image(256, 256, [](int, int) {
                  return Texel{255, 0, 0};
              }));
    site.landscape.roads.push_back({.points = winding_road, .layer = 2});
    site.landscape.rivers.push_back({.points = {{10, 80}, {100, 110}}, .layer = 3});
    site.landscape.pads.push_back({.points = {{20, 135}, {50, 135}, {50, 165}, {20, 165}}});
    site.landscape.scatter.push_back({.model = boulder_file, .density = 0.05, .rule = Rule{}});
    site.landscape.grass.density = 0.5;
    site.landscape.grass.rule = Rule{};
    site.landscape.grass.placement = GrassPlacement::baked;
    const std::vector<Manifest::Path> paths = site.built();
    for (const int index : {0, 1}) {
        const std::vector<GroundSample> samples = site.under(along_path(paths.at(index), 1));
        CHECK(std::ranges::count(samples, 2 + index, &GroundSample::layer) > 0.98 * samples.size());
    }
    CHECK(site.under(std::vector<Double3>{{35, 0, 150}})[0].layer == 1);

    std::vector<Double3> roots_m;
    std::ranges::transform(standing_in(site.settings.output_dir), std::back_inserter(roots_m), &Standing::at_m);
    CHECK(roots_m.size() > 1000);
    const Manifest manifest = read_manifest(site.settings.output_dir);
    for (const Manifest::Chunk& chunk : manifest.chunks) {
        std::vector<Tuft> tufts(chunk.grass.value().count);
        std::copy_n(read_file(site.settings.output_dir / chunk.grass->file).begin() + chunk.grass->offset,
                    tufts.size() * sizeof(Tuft), reinterpret_cast<unsigned char*>(tufts.data()));
        std::ranges::transform(tufts, std::back_inserter(roots_m), [&](const Tuft& tuft) {
            return moved_by(chunk.origin_m, root_m(tuft, manifest.grass.value().box_m));
        });
    }
    Double3 nearest_m{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    for (const auto& [x_m, y_m, z_m] : roots_m) {
        // The road and the river end square.
        if (x_m < 16 || x_m > 96) {
            continue;
        }
        nearest_m = {std::min(nearest_m[0], away_from_path_m(paths[0], {x_m, z_m}) - 3),
                     std::min(nearest_m[1], away_from_path_m(paths[1], {x_m, z_m}) - 5),
                     std::min(nearest_m[2], std::max(std::abs(x_m - 35), std::abs(z_m - 150)) - 15)};
    }
    INFO(fmt::format("{}", nearest_m));
    CHECK(std::ranges::min(nearest_m) > -0.03);
    CHECK(std::ranges::max(nearest_m) < 2);
}

TEST_CASE("a road's texture lies on the ground of every tile, and covers the whole road at each level") {
    BuildingSite site;
    write_png(site.path / "road.png", make_image(8, 16, [](int x, int y) { return Texel{30 * x, 15 * y, 0}; }));
    site.settings.hlod = true;
    site.settings.chunk_size_m = 30;
    site.landscape.roads.push_back({.points = winding_road, .texture = site.path / "road.png"});
    const double area_m2 = 6 * 0.41 * static_cast<double>(along_path(site.built().at(0)).size());
    std::map<int, double> covered_m2;
    for (const Manifest::Tile& tile : read_manifest(site.settings.output_dir).tiles) {
        const EncodedTile file = read_tile_file(bytes_of(read_file(site.settings.output_dir / tile.file)));
        for (const double clearance_m : decal_clearances_m(file)) {
            CHECK_MESSAGE(std::abs(clearance_m) < 0.03 * (1 << tile.level), tile.name);
        }
        for (const EncodedSheet& sheet : file.sheets) {
            covered_m2[tile.level] += audit_mesh(std::vector{decode_chunk(sheet.mesh)}).area_m2;
        }
    }
    CHECK(covered_m2.size() == 4);
    for (const auto& level : covered_m2) {
        CHECK(level.second / covered_m2[0] == doctest::Approx(1).epsilon(0.02));
        CHECK(level.second / area_m2 == doctest::Approx(1).epsilon(0.1));
    }
}

TEST_CASE("a moved point meshes only the ground near it, and any way of building gives the same bytes") {
    BuildingSite site;
    write_png(site.path / "road.png", make_image(4, 4, [](int x, int y) { return Texel{30 * x, 15 * y, 0}; }));
    site.settings.chunk_size_m = 20;
    site.settings.hlod = true;
    site.landscape.roads.push_back(
        {.points = winding_road, .max_slope_degrees = 20, .texture = site.path / "road.png"});
    site.landscape.rivers.push_back({.points = {{10, 120}, {60, 130}, {100, 170}}});
    const int all = build(site.settings).work.meshed_chunks;
    const Snapshot before = snapshot(site.settings.output_dir);
    site.landscape.roads[0].points.back().z_m += 5;
    const int again = build(site.settings).work.meshed_chunks;
    CHECK(again > 0);
    CHECK(again < all / 2);
    for (const auto& file : snapshot(site.settings.output_dir)) {
        const std::string& name = file.first;
        // Up to x = 80 m, the road is more than two of its points from that one.
        if (name.starts_with("tiles/tile_0_") && name[14] == '_' && name[13] < '4') {
            CHECK_MESSAGE((before.at(name) == file.second), name);
        }
    }

    BuildSettings other = site.settings;
    other.output_dir = site.path / "shares";
    other.threads = 1;
    for (const int number : {1, 2}) {
        build_shard(other, {number, 2}, {});
    }
    merge({{other.output_dir}, site.path / "merged", {}}, {});
    const std::vector<std::string> files = read_manifest(site.settings.output_dir).files;
    CHECK(std::ranges::count(files, "paths.json") == 1);
    for (const std::string& file : files) {
        CHECK_MESSAGE((read_file(site.path / "merged" / file) == read_file(site.settings.output_dir / file)), file);
    }
}

} // namespace terrabake::tests
