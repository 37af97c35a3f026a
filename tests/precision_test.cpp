#include "fixtures.hpp"

#include "manifest/layout.hpp"
#include "precision/storage.hpp"

namespace terrabake::tests {

TEST_CASE("half conversions agree with plain arithmetic at every half value and rounding boundary") {
    int disagreements = 0;
    for (int bits = 0; bits < 0x7C00; ++bits) {
        const int exponent = bits >> 10;
        const float step = std::ldexp(1.0F, std::max(exponent, 1) - 25);
        const float value = step * static_cast<float>((bits & 1023) + (exponent > 0 ? 1024 : 0));
        for (const float edge : {value, value + step / 2, value + step, -value, -value - step / 2}) {
            for (const float x : {std::nextafter(edge, -HUGE_VALF), edge, std::nextafter(edge, HUGE_VALF)}) {
                disagreements += stored(x, Storage::half_nearest) == half_nearest(x) ? 0 : 1;
                disagreements += stored(x, Storage::half_truncated) == half_truncated(x) ? 0 : 1;
            }
        }
    }
    CHECK(disagreements == 0);
    CHECK(stored(2049, Storage::half_nearest) == 2048);
    CHECK(stored(2051, Storage::half_nearest) == 2052);
    CHECK(stored(-99.99F, Storage::half_truncated) == -99.9375F);
    CHECK(std::isinf(stored(65520, Storage::half_nearest)));
    CHECK(stored(65535, Storage::half_truncated) == 65504);
}

TEST_CASE("the unity model leaves meshes alone, as Unity does with readable ones") {
    const ScratchFolder scratch;
    BuildSettings settings = settings_for(make_field(31, 31, 201, 201, 30, hills), scratch.path);
    settings.detail_size_m = 3;
    build(settings);
    const CheckReport report = check_of(settings.output_dir);
    const StorageReport unity = model(report, "unity");
    CHECK(unity.position_error_m == 0);
    CHECK(unity.splat_uv_error_texels == model(report, "float").splat_uv_error_texels);
    CHECK(unity.detail_uv_error_texels == model(report, "float").detail_uv_error_texels);
    CHECK(model(report, "half").splat_uv_error_texels > 0.1);
}

TEST_CASE("the report's half-float figures are those of the file") {
    const ScratchFolder scratch;
    // Too tall for half floats to keep this bound, so that no figure is zero.
    const Heightfield field = make_field(90, 70, 267, 207, 2500, hills);
    BuildSettings settings = settings_for(field, scratch.path);
    settings.max_error_m = 0.03;
    settings.detail_size_m = 3;
    const Report report = build(settings);
    CHECK(warns(report, "need float32"));

    for (const bool truncate : {false, true}) {
        const auto store = truncate ? half_truncated : half_nearest;
        std::vector<ChunkMesh> chunks = read_chunks(settings.output_dir / level_file(0));
        StorageReport expected;
        const auto raise = [](double& worst, double value) { worst = std::max(worst, std::abs(value)); };
        for (ChunkMesh& chunk : chunks) {
            for (std::size_t i = 0; i < chunk.positions.size(); ++i) {
                const auto [x, y, z] = chunk.positions[i];
                raise(expected.position_error_m, std::hypot(store(x) - x, store(y) - y, store(z) - z));
                chunk.positions[i] = {store(x), store(y), store(z)};
                for (int axis = 0; axis < 2; ++axis) {
                    const double splat = store(chunk.splat_uvs[i][axis]) - chunk.splat_uvs[i][axis];
                    const double detail = store(chunk.uv2s[i][axis]) - chunk.uv2s[i][axis];
                    raise(expected.splat_uv_error_texels, splat * 512);
                    raise(expected.detail_uv_error_texels, detail * 512);
                }
            }
        }
        const StorageReport& measured = truncate ? report.levels[0].half_truncated : report.levels[0].half_nearest;
        const auto is = [](double value) { return doctest::Approx(value).epsilon(1e-3).scale(0); };
        CHECK(measured.max_error_m == is(audit_heights(field, chunks).max_error_m));
        CHECK(measured.position_error_m == is(expected.position_error_m));
        // The varying adds half a step: at most 1/4096 for a splat UV below 1, and 1/128 for a UV2 below 32.
        CHECK(measured.splat_uv_error_texels >= expected.splat_uv_error_texels);
        CHECK(measured.splat_uv_error_texels <= expected.splat_uv_error_texels + 512.0 / 4096);
        CHECK(measured.detail_uv_error_texels == is(expected.detail_uv_error_texels + 512.0 / 128));
    }
}

} // namespace terrabake::tests
