// What a build does to meet its budgets, and what it does when it cannot.

#include "fixtures.hpp"

#include <regex>

namespace terrabake::tests {
namespace {

struct Terrain {
    ScratchFolder scratch;
    Heightfield field = make_field(201, 201, 200, 200, 60, hills);
    BuildSettings settings = settings_for(field, scratch.path);

    [[nodiscard]] std::vector<ChunkMesh> chunks() const {
        return read_chunks(settings.output_dir / "terrain.glb");
    }

    /// The message of a build that must be over budget, and must leave its output as it was.
    [[nodiscard]] std::string refusal() const {
        const auto all_but_the_draft = [&] {
            Snapshot files = snapshot(scratch.path);
            std::erase_if(files, [](const auto& file) { return file.first.starts_with(".out.terrabake-draft/"); });
            return files;
        };
        const Snapshot before = all_but_the_draft();
        std::string message;
        try {
            build(settings);
        } catch (const Error& error) {
            CHECK(error.kind() == ErrorKind::over_budget);
            message = error.what();
        }
        CHECK((all_but_the_draft() == before));
        return message;
    }
};

double number_in(const std::string& text, const char* pattern) {
    std::smatch match;
    REQUIRE_MESSAGE(std::regex_search(text, match, std::regex(pattern)), text);
    return std::stod(match[1]);
}

} // namespace

TEST_CASE_FIXTURE(Terrain, "islands halve the texel error for few more vertices") {
    settings.detail_size_m = 2;
    const LevelReport plain = build(settings).levels[0];
    CHECK(plain.half_truncated.detail_uv_error_texels >= 4);
    settings.budgets.max_texel_error = 2;
    const LevelReport cut = build(settings).levels[0];
    CHECK(model(check_of(settings.output_dir), "half").detail_uv_error_texels <= 2);
    CHECK(cut.vertices < plain.vertices * 13 / 10);
    check_promises(field, chunks(), 0.1);
}

TEST_CASE_FIXTURE(Terrain, "a budget that plain UV2 meets changes no byte of the mesh") {
    for (const Shape& shape : {Shape(hills), Shape([](int, int) { return 0.5; })}) {
        settings = settings_for(make_field(101, 101, 200, 200, 20, shape), scratch.path);
        build(settings);
        const std::string plain = read_text(settings.output_dir / "terrain.glb");
        for (const Budgets& budgets :
             {Budgets{Target::half, {}, {}, 2}, {Target::godot4, {}, {}, 0.25}, {Target::unity, {}, {}, 0.25}}) {
            settings.budgets = budgets;
            build(settings);
            CHECK((read_text(settings.output_dir / "terrain.glb") == plain));
        }
    }
}

TEST_CASE_FIXTURE(Terrain, "large triangles are split, and the more the tighter the budget") {
    // One cell, far wider than any island.
    field = make_field(2, 2, 200, 200, 60, [](int x, int) { return 0.3 * x; });
    settings = settings_for(field, scratch.path);
    settings.detail_size_m = 1.5;
    std::int64_t before = build(settings).levels[0].triangles;
    for (const double budget : {8.0, 3.0, 1.5, 0.4}) {
        settings.budgets.max_texel_error = budget;
        const LevelReport level = build(settings).levels[0];
        CHECK(level.half_truncated.detail_uv_error_texels <= budget);
        CHECK(level.triangles > before);
        check_promises(field, chunks(), 0.1);
        CHECK(audit_mesh(chunks()).gap_truncated_m == 0);
        before = level.triangles;
    }
}

TEST_CASE_FIXTURE(Terrain, "a centred splat UV halves the error, and is chosen when the budget needs it") {
    settings.detail_size_m = 100;
    const auto splat_error = [&] { return build(settings).levels[0].half_truncated.splat_uv_error_texels; };
    const double unit = splat_error();
    settings.budgets.max_texel_error = 0.55 * unit;
    CHECK(splat_error() == doctest::Approx(unit / 2).epsilon(0.02).scale(0));
    settings.splat_uv = SplatUv::unit;
    CHECK(refusal().find("--splat-uv centred") != std::string::npos);
}

TEST_CASE_FIXTURE(Terrain, "UV2 can be a padded lightmap layout, or absent") {
    settings.chunk_size_m = 150;
    settings.uv2 = Uv2::lightmap;
    build(settings);
    for (const ChunkMesh& chunk : chunks()) {
        Interval range{1, 0};
        bool unfolded = true;
        for (std::size_t i = 0; i < chunk.indices.size(); i += 3) {
            const auto uv = [&](int corner, int axis) { return chunk.uv2s[chunk.indices[i + corner]][axis]; };
            unfolded = unfolded &&
                       (uv(1, 1) - uv(0, 1)) * (uv(2, 0) - uv(0, 0)) > (uv(1, 0) - uv(0, 0)) * (uv(2, 1) - uv(0, 1));
        }
        for (const auto& [u, v] : chunk.uv2s) {
            range = {std::min<double>({range.low, u, v}), std::max<double>({range.high, u, v})};
        }
        CHECK(unfolded);
        CHECK(range.low == 1.0 / 64);
        CHECK(range.high == 63.0 / 64);
    }
    settings.uv2 = Uv2::none;
    build(settings);
    CHECK(chunks()[0].uv2s.empty());
    settings.budgets.max_texel_error = 1;
    CHECK(refusal().find("--uv2 detail") != std::string::npos);
}

TEST_CASE_FIXTURE(Terrain, "with a target, the bound holds after its conversion") {
    settings.max_error_m = 0.1;
    const auto converted_error_m = [&] {
        build(settings);
        return model(check_of(settings.output_dir,
                              [&](CheckSettings& asked) { asked.heightmap.file = settings.heightmap.file; }),
                     "godot4")
            .max_error_m;
    };
    CHECK(converted_error_m() > 0.1);
    settings.budgets.target = Target::godot4;
    const double error_m = converted_error_m();
    CHECK(error_m <= 0.1);
    CHECK(model(check_of(settings.output_dir), "godot4").max_error_m == error_m);
}

TEST_CASE_FIXTURE(Terrain, "a budget out of reach fails with the best figure, which can then be met") {
    build(settings);
    SUBCASE("texels") {
        settings.splat_uv = SplatUv::centred;
        settings.budgets.max_texel_error = 0.01;
        settings.detail_size_m = 7;
        settings.budgets.max_texel_error = number_in(refusal(), "layers' UV is ([0-9.]+) texels");
    }
    SUBCASE("seams") {
        settings.budgets = {Target::godot4, {}, 1e-5, {}};
        settings.budgets.max_seam_gap_m = number_in(refusal(), "seam opens ([0-9.]+) m");
    }
    SUBCASE("seams, by the advice") {
        settings.budgets = {Target::godot4, {}, 2e-4, {}};
        settings.chunk_size_m = number_in(refusal(), "--chunk-size ([0-9.]+)");
    }
    SUBCASE("positions, by the advice") {
        settings.budgets = {Target::godot4, 1e-3, {}, {}};
        settings.chunk_size_m = number_in(refusal(), "--chunk-size ([0-9.]+)");
    }
    CHECK_NOTHROW(build(settings));
}

TEST_CASE_FIXTURE(Terrain, "a triangle cap that leaves no room for islands fails the build") {
    settings.max_triangles = 4;
    settings.budgets.max_texel_error = 0.5;
    CHECK(refusal().find("--max-triangles") != std::string::npos);
}

} // namespace terrabake::tests
