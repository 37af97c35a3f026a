// The other tests trust the audit, so it must see each fault that it is there to find.

#include "fixtures.hpp"

namespace terrabake::tests {
namespace {

ChunkMesh level_square(double centre_x_m) {
    ChunkMesh mesh;
    mesh.origin_m = {centre_x_m, 0, 50};
    mesh.positions = {{-50, 0, -50}, {-50, 0, 50}, {50, 0, 50}, {50, 0, -50}};
    mesh.normals.assign(4, {0, 1, 0});
    mesh.indices = {0, 1, 2, 0, 2, 3};
    return mesh;
}

} // namespace

TEST_CASE("the audit finds planted faults") {
    Heightfield field = make_field(21, 11, 200, 100, 65535, [](int, int) { return 0; });
    std::vector chunks{level_square(50), level_square(150)};
    check_promises(field, chunks, 0);

    SUBCASE("a missed bump") {
        field.values[3 * 21 + 4] = 2;
        CHECK(audit_heights(field, chunks).max_error_m == 2);
        CHECK(audit_heights(field, chunks).rms_error_m == doctest::Approx(std::sqrt(4.0 / 231)));
    }
    SUBCASE("a hole") {
        chunks[0].indices.resize(3);
        CHECK(audit_heights(field, chunks).uncovered_samples == 45);
        CHECK(audit_mesh(chunks).unpaired_edges == 2);
    }
    SUBCASE("a triangle that faces down") {
        std::swap(chunks[0].indices[0], chunks[0].indices[1]);
        CHECK(audit_mesh(chunks).unsound_triangles == 1);
    }
    SUBCASE("a T-junction") {
        chunks[0].positions.push_back({50, 0, 0});
        chunks[0].normals.push_back({0, 1, 0});
        chunks[0].indices = {0, 1, 2, 0, 2, 4, 0, 4, 3};
        CHECK(audit_mesh(chunks).unpaired_edges == 3);
    }
    SUBCASE("a raised corner") {
        chunks[0].positions[2][1] = 0.5;
        chunks[0].normals[2] = {1, 0, 0};
        CHECK(audit_heights(field, chunks).overshoot_m == 0.5);
        CHECK(audit_mesh(chunks).gap_float32_m == 0.5);
        CHECK(audit_mesh(chunks).normal_step == 1);
    }
    SUBCASE("a seam that opens only in half floats") {
        chunks[0].origin_m[1] = -40.0234375;
        for (Float3& position : chunks[0].positions) {
            position[1] = 40.0234375F;
        }
        const MeshAudit audit = audit_mesh(chunks);
        CHECK(audit.gap_float32_m == 0);
        CHECK(audit.gap_nearest_m == 1.0 / 128);
        CHECK(audit.gap_truncated_m == 3.0 / 128);
        CHECK(audit.float32_vertices == 4);
    }
}

} // namespace terrabake::tests
