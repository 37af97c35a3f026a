#include "fixtures.hpp"

#include "manifest/layout.hpp"

namespace terrabake::tests {
namespace {

struct Hills {
    ScratchFolder scratch;
    Heightfield field = make_field(161, 141, 250, 218.75, 40, hills);
    BuildSettings settings = settings_for(field, scratch.path);

    [[nodiscard]] std::vector<ChunkMesh> chunks(int level = 0) const {
        return read_chunks(settings.output_dir / level_file(level));
    }
};

/// Rough ground, with a flat pad where `on_pad` says.
Heightfield make_pad(double level, const std::function<bool(int, int)>& on_pad) {
    return make_field(201, 201, 200, 200, 60, [&](int x, int z) { return on_pad(x, z) ? level : hills(x, z); });
}

bool within_disc(double x, double z, double radius) {
    return std::hypot(x - 90, z - 105) < radius;
}

} // namespace

TEST_CASE_FIXTURE(Hills, "more effort gives fewer triangles, few of them slivers, on half-float vertices") {
    std::vector<std::int64_t> triangles;
    for (const Effort effort : {Effort::fast, Effort::standard, Effort::best}) {
        settings.effort = effort;
        build(settings);
        check_promises(field, chunks(), 0.1);
        const MeshAudit mesh = audit_mesh(chunks());
        CHECK(50 * mesh.slivers < mesh.triangles);
        CHECK(1000 * mesh.float32_vertices <= mesh.vertices);
        triangles.push_back(mesh.triangles);
    }
    CHECK(10 * triangles[1] < 7 * triangles[0]);
    CHECK(10 * triangles[2] < 9 * triangles[1]);
}

TEST_CASE_FIXTURE(Hills, "at the fast effort, inner vertices lie on gentle ground as closely as half floats allow") {
    settings.effort = Effort::fast;
    build(settings);
    double furthest_m = 0;
    for (const ChunkMesh& chunk : chunks()) {
        const Box box = bounds_of(chunk.positions);
        for (const auto& [x, y, z] : chunk.positions) {
            if (x > box.min[0] && x < box.max[0] && z > box.min[2] && z < box.max[2]) {
                const double ground_m = surface_m(field, chunk.origin_m[0] + x, chunk.origin_m[2] + z);
                furthest_m = std::max(furthest_m, std::abs(chunk.origin_m[1] + y - ground_m));
            }
        }
    }
    // Half a step of the half floats between 16 and 32.
    CHECK(furthest_m <= 1.0 / 128);
}

TEST_CASE("a plane takes two triangles a chunk, and has its true normal") {
    const ScratchFolder scratch;
    const Heightfield field = make_field(101, 101, 200, 400, 65535 / 64.0,
                                         [](int column, int row) { return (32.0 * column + 128.0 * row) / 65535; });
    const BuildSettings settings = settings_for(field, scratch.path);
    CHECK(build(settings).levels[0].triangles == 16);
    const double length = std::hypot(0.25, 1, 0.5);
    for (const ChunkMesh& chunk : read_chunks(settings.output_dir / level_file(0))) {
        for (const Float3& normal : chunk.normals) {
            CHECK(std::hypot(normal[0] + 0.25 / length, normal[1] - 1 / length, normal[2] + 0.5 / length) < 1e-6);
        }
    }
}

TEST_CASE("flat ground comes out level, and lit as level, right across chunk borders") {
    const ScratchFolder scratch;
    for (const double level : {0.1, 0.4873, 0.93}) {
        const Heightfield field = make_pad(level, [](int x, int z) { return within_disc(x, z, 60); });
        BuildSettings settings = settings_for(field, scratch.path);
        for (const Effort effort : {Effort::fast, Effort::standard, Effort::best}) {
            INFO("level ", level, ", effort ", static_cast<int>(effort));
            settings.effort = effort;
            build(settings);
            std::vector<ChunkMesh> chunks = read_chunks(settings.output_dir / level_file(0));
            const std::vector<double> errors_m = audit_heights(field, chunks).errors_m;

            // With each vertex as high as its normal is tilted, the "error" over zero is the blended tilt.
            for (ChunkMesh& chunk : chunks) {
                chunk.origin_m[1] = 0;
                for (std::size_t i = 0; i < chunk.positions.size(); ++i) {
                    chunk.positions[i][1] = std::hypot(chunk.normals[i][0], chunk.normals[i][2]);
                }
            }
            const std::vector<double> tilts =
                audit_heights(make_pad(0, [](int, int) { return true; }), chunks).errors_m;

            Interval range_m{HUGE_VAL, -HUGE_VAL};
            double steepest = 0;
            for (int i = 0; i < 201 * 201; ++i) {
                const auto [row, column] = std::div(i, 201);
                if (within_disc(column, row, 56)) {
                    range_m = {std::min(range_m.low, errors_m[i]), std::max(range_m.high, errors_m[i])};
                }
                steepest = std::max(steepest, within_disc(column, row, 54) ? tilts[i] : 0);
            }
            CHECK(range_m.high - range_m.low < 0.004);
            CHECK(steepest < 0.02);
        }
    }
}

TEST_CASE_FIXTURE(Hills, "each level keeps its own bound with fewer triangles, and meets every other level") {
    settings.lods = 4;
    settings.lod_factor = 3;
    const Report report = build(settings);
    for (int level = 1; level < 4; ++level) {
        const double bound_m = 0.1 * std::pow(3, level);
        CHECK(report.levels[level].bound_m == doctest::Approx(bound_m));
        CHECK(report.levels[level].triangles < report.levels[level - 1].triangles);
        for (int other = 0; other < level; ++other) {
            std::vector<ChunkMesh> mixed = chunks(level);
            const std::vector<ChunkMesh> finer = chunks(other);
            for (std::size_t i = 1; i < mixed.size(); i += 2) {
                mixed[i] = finer[i];
            }
            check_promises(field, mixed, bound_m);
            CHECK(audit_mesh(mixed).gap_truncated_m == 0);
        }
    }
}

TEST_CASE_FIXTURE(Hills, "a triangle cap holds in every chunk, and the chunks that miss the bound are named") {
    for (const int cap : {2, 3, 11, 60, 700}) {
        CAPTURE(cap);
        settings.max_triangles = cap;
        const Report report = build(settings);
        const std::vector<ChunkMesh> capped = chunks();
        check_promises(field, capped, 40);
        CHECK(audit_mesh(capped).gap_truncated_m == 0);
        std::map<std::string, double> missed;
        for (const MissedChunk& chunk : report.levels[0].missed_chunks) {
            missed[chunk.name] = chunk.max_error_m;
        }
        std::size_t most = 0;
        for (const ChunkMesh& chunk : capped) {
            most = std::max(most, chunk.indices.size() / 3);
            const double error_m = audit_heights(field, std::span(&chunk, 1)).max_error_m;
            CHECK(missed.contains(chunk.name) == (error_m > 0.1));
            CHECK((error_m <= 0.1 || missed[chunk.name] == doctest::Approx(error_m)));
        }
        CHECK(most <= cap);
        CHECK(most >= cap * 6 / 10);
        CHECK(warns(report, "chunk_"));
    }
}

TEST_CASE_FIXTURE(Hills, "a cap that no chunk reaches changes nothing") {
    build(settings);
    const std::string free = read_text(settings.output_dir / level_file(0));
    settings.max_triangles = 100000;
    CHECK(build(settings).levels[0].missed_chunks.empty());
    CHECK((read_text(settings.output_dir / level_file(0)) == free));
}

TEST_CASE_FIXTURE(Hills, "a detail mask tightens the bound where it is painted, and only there") {
    const std::int64_t plain = build(settings).levels[0].triangles;
    // Half the heightmap's size, so that texel x lies on column 2x. The path crosses a chunk border.
    settings.detail_mask = scratch.path / "path.png";
    write_png(settings.detail_mask, make_image(81, 71, [](int x, int) { return Texel{x >= 28 && x <= 35 ? 255 : 0}; }));
    settings.mask_error_m = 0.02;
    const Report report = build(settings);
    check_promises(field, chunks(), 0.1);
    const std::vector<double> errors_m = audit_heights(field, chunks()).errors_m;
    double on_path_m = 0;
    for (std::size_t i = 0; i < errors_m.size(); ++i) {
        on_path_m = std::max(on_path_m, i % 161 >= 56 && i % 161 <= 70 ? std::abs(errors_m[i]) : 0);
    }
    CHECK(on_path_m <= 0.02);
    CHECK(report.levels[0].mask_error_m.value() == doctest::Approx(on_path_m));
    CHECK(report.levels[0].triangles > plain);
    CHECK(report.levels[0].triangles < plain * 3 / 2);
}

TEST_CASE("vertices get onto half floats at the brink and foot of sheer walls") {
    const ScratchFolder scratch;
    // No sample but the first is on a half float, and the wall turns every way and crosses chunk borders.
    const Heightfield field = make_field(
        206, 206, 200, 200, 60, [](int x, int z) { return within_disc(x, z, 60) != within_disc(x, z, 25) ? 1 : 0.39; });
    BuildSettings settings = settings_for(field, scratch.path);
    for (const Effort effort : {Effort::fast, Effort::standard}) {
        settings.effort = effort;
        CHECK(build(settings).levels[0].float32_vertices == 0);
        check_promises(field, read_chunks(settings.output_dir / level_file(0)), 0.1);
    }
}

TEST_CASE_FIXTURE(ScratchFolder, "only the chunks around a peak too tall for half floats share an origin") {
    // The peak stands on the corner of four chunks, in a plain that is not level.
    const auto field_with = [](double bump) {
        return make_field(81, 81, 400, 400, 3000, [=](int x, int z) {
            return std::max(0.0, 0.99 - std::hypot(x - 20, z - 20) / 9) + 0.004 * hills(x, z) +
                   (x == 65 && z == 65 ? bump : 0);
        });
    };
    const auto settings_with = [&](const Heightfield& field) {
        BuildSettings settings = settings_for(field, path);
        settings.chunk_size_m = 50;
        return settings;
    };
    const Heightfield field = field_with(0);
    BuildSettings settings = settings_with(field);
    build(settings);
    const std::vector<ChunkMesh> chunks = read_chunks(settings.output_dir / level_file(0));
    check_promises(field, chunks, 0.1);
    for (const ChunkMesh& chunk : chunks) {
        const Box box = bounds_of(chunk.positions);
        if (std::max(chunk.origin_m[0], chunk.origin_m[2]) > 200) {
            CHECK(std::abs(box.min[1] + box.max[1]) < 1);
        }
    }
    CHECK(build(settings_with(field_with(0.0001))).work.meshed_chunks == 1);

    settings.max_triangles = 30;
    build(settings);
    const MeshAudit capped = audit_mesh(read_chunks(settings.output_dir / level_file(0)));
    CHECK(capped.gap_nearest_m == 0);
    CHECK(capped.gap_truncated_m == 0);
}

TEST_CASE_FIXTURE(ScratchFolder, "a plateau takes few triangles beside a drop of 50,000 bounds") {
    for (const double top : {0.3913, 0.7, 0.9371}) {
        const Heightfield field = make_field(61, 61, 120, 120, 1000, [=](int x, int z) { return x + z < 6 ? 0 : top; });
        BuildSettings settings = settings_for(field, path);
        settings.chunk_size_m = 40;
        settings.max_error_m = 0.01;
        CHECK(build(settings).levels[0].triangles < 400);
        check_promises(field, read_chunks(settings.output_dir / level_file(0)), 0.01);
    }
}

TEST_CASE("a chunk with more vertices than 16 bits can number is whole") {
    const ScratchFolder scratch;
    const Heightfield field = make_field(262, 262, 100, 100, 50, [](int x, int z) { return hashed(x, z, 3); });
    BuildSettings settings = settings_for(field, scratch.path);
    settings.effort = Effort::fast;
    CHECK(build(settings).levels[0].vertices > 65536);
    check_promises(field, read_chunks(settings.output_dir / level_file(0)), 0.1);
}

} // namespace terrabake::tests
