#include "fixtures.hpp"

#include "manifest/layout.hpp"

namespace terrabake::tests {
namespace {

using Holes = std::function<bool(int column, int row)>;

/// The mesh must cover exactly the cells with no hole for a corner, and keep the bound on them.
void check_cut(const Heightfield& field, const Holes& is_hole, std::span<const ChunkMesh> chunks, double bound_m) {
    const auto is_ground = [&](int x, int z) {
        return x >= 0 && z >= 0 && x + 1 < field.columns && z + 1 < field.rows && !is_hole(x, z) &&
               !is_hole(x + 1, z) && !is_hole(x, z + 1) && !is_hole(x + 1, z + 1);
    };
    // Twice as fine, this has a sample in the middle of each cell.
    const std::vector<double> middles =
        audit_heights(make_field(2 * field.columns - 1, 2 * field.rows - 1, field.size_x_m, field.size_z_m, 1, hills),
                      chunks)
            .errors_m;
    int wrong_cells = 0;
    int cells = 0;
    for (int z = 0; z + 1 < field.rows; ++z) {
        for (int x = 0; x + 1 < field.columns; ++x) {
            cells += is_ground(x, z) ? 1 : 0;
            wrong_cells +=
                std::isnan(middles[(2 * z + 1) * (2 * field.columns - 1) + 2 * x + 1]) == is_ground(x, z) ? 1 : 0;
        }
    }
    CHECK(wrong_cells == 0);
    CHECK(audit_heights(field, chunks).max_error_m <= bound_m);
    const MeshAudit mesh = audit_mesh(chunks);
    CHECK(mesh.area_m2 / spacing_x_m(field) / spacing_z_m(field) == doctest::Approx(cells).epsilon(1e-4));
    CHECK(mesh.unsound_triangles == 0);
    CHECK(mesh.gap_nearest_m == 0);
    CHECK(mesh.gap_truncated_m == 0);
    CHECK(mesh.normal_step == 0);
}

void paint(BuildSettings& settings, const Heightfield& field, const Holes& is_hole) {
    settings.holes = settings.output_dir.parent_path() / "holes.png";
    write_png(settings.holes,
              make_image(field.columns, field.rows, [&](int x, int z) { return Texel{is_hole(x, z) ? 255 : 0}; }));
}

} // namespace

TEST_CASE("holes of any shape are cut cell for cell, at every level, wherever the borders fall") {
    const char* asked = std::getenv("TERRABAKE_SEEDS");
    for (int seed = 0; seed < (asked != nullptr ? std::stoi(asked) : 30); ++seed) {
        CAPTURE(seed);
        const ScratchFolder scratch;
        const double cells =
            4 + std::floor(20 * hashed(0, 0, seed)) + std::array{0.0, 1e-3, -1e-3, 0.5, hashed(1, 0, seed)}[seed % 5];
        const double spacing_m = 64 / cells;
        // The taller is too tall for half floats.
        const double height_m = seed % 2 == 0 ? 30 : 3000;
        const Heightfield field =
            make_field(41, 33, 40 * spacing_m, 32 * spacing_m * (seed % 4 == 0 ? 1.7 : 1), height_m,
                       [&](int x, int z) { return seed % 7 == 0 ? 0.5 : std::max(0.45, hills(3 * x, 3 * z)); });
        const Holes is_hole = [&](int x, int z) {
            return (x > 1 || z > 1) && (noise(x / 9.0, z / 9.0, seed) > 0.2 || hashed(x, z, seed) > 0.985);
        };
        BuildSettings settings = settings_for(field, scratch.path);
        paint(settings, field, is_hole);
        settings.chunk_size_m = 64;
        settings.effort = static_cast<Effort>(seed % 3);
        settings.lods = 2;
        settings.budgets.max_seam_gap_m = 0;
        const Report report = build(settings);
        CHECK(report.levels[0].half_truncated.seam_gap_m == 0);
        for (int level = 0; level < 2; ++level) {
            check_cut(field, is_hole, read_chunks(settings.output_dir / level_file(level)), 0.1 * (1 + level));
        }
    }
}

TEST_CASE("a chunk that is all hole has no mesh and no file, and the output passes its check") {
    const ScratchFolder scratch;
    const Heightfield field = make_field(61, 41, 300, 200, 30, hills);
    BuildSettings settings = settings_for(field, scratch.path);
    paint(settings, field, [](int x, int z) { return x >= 20 && x <= 40 && z <= 20; });
    for (const bool split : {false, true}) {
        settings.split = split;
        CHECK(build(settings).chunks == 5);
        CHECK_FALSE(fs::exists(settings.output_dir / "chunks/chunk_1_0.glb"));
        const CheckReport report = check_of(settings.output_dir, [&](CheckSettings& asked) {
            asked.heightmap.file = settings.heightmap.file;
            asked.max_error_m = 0.1;
        });
        CHECK(report.chunks == 5);
        CHECK(report.failures.empty());
    }
    settings.max_triangles = 10;
    CHECK_THROWS_WITH(build(settings), doctest::Contains("holes need that many"));
    paint(settings, field, [](int, int) { return true; });
    CHECK_THROWS_WITH(build(settings), doctest::Contains("no ground"));
}

TEST_CASE("a void never becomes a height: it is refused, filled or cut out") {
    const ScratchFolder scratch;
    const Holes is_void = [](int x, int z) { return (x == 0 && z == 0) || (x >= 9 && x < 14 && z >= 10 && z < 13); };
    const Heightfield plane =
        make_field(25, 25, 120, 120, 65535 / 16.0, [](int x, int z) { return (400 + 16.0 * x + 8 * z) / 65535; });
    for (const float marker : {NAN, -HUGE_VALF, -32768.0F, -9999.0F, -3.4e38F, 1e30F}) {
        CAPTURE(marker);
        std::vector<float> heights_m(625);
        for (int i = 0; i < 625; ++i) {
            heights_m[i] = is_void(i % 25, i / 25) ? marker : static_cast<float>(height_m(plane, i % 25, i / 25));
        }
        write_file(scratch.path / "map.r32", bytes_of(heights_m));
        const std::string arguments = "build map.r32 -o out --size 120";
        check_refusal(run(scratch.path, arguments), 2, {"16 of its samples are voids", "--voids fill"});
        REQUIRE(run(scratch.path, arguments + " --voids hole").status == 0);
        check_cut(plane, is_void, read_chunks(scratch.path / "out/terrain.glb"), 0.1);
        REQUIRE(run(scratch.path, arguments + " --voids fill").status == 0);
        // Inside, the fill continues the plane. The corner has neighbours on two sides only, 0.5 and 1 m above it.
        const std::vector<ChunkMesh> chunks = read_chunks(scratch.path / "out/terrain.glb");
        check_promises(plane, chunks, 0.85);
        CHECK(std::abs(audit_heights(plane, chunks).errors_m[11 * 25 + 11]) < 0.11);
        CHECK(run(scratch.path, "check out --heightmap map.r32 --max-error 0.1").status == 0);
    }
}

} // namespace terrabake::tests
