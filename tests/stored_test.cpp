// tests/stored has an output of each version of the formats, which every later release must read.

#include "fixtures.hpp"

#include "manifest/manifest.hpp"
#include "sample/sample.hpp"

namespace terrabake::tests {
namespace {

const fs::path stored_folder = SOURCE_DIR "/tests/stored";

TEST_CASE("every stored output can be checked, sampled and previewed") {
    const ScratchFolder scratch;
    int outputs = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(stored_folder)) {
        if (file.filename() != "manifest.json") {
            continue;
        }
        const std::string name = fmt::format("out{}", outputs++);
        INFO(file.string());
        fs::copy(file.parent_path(), scratch.path / name, fs::copy_options::recursive);
        CHECK(check_of(scratch.path / name).failures.empty());
        CHECK(sample_output(scratch.path / name, std::vector<Double2>{{1, 1}}).samples.at(0).found == Found::ground);
        CHECK(run(scratch.path, "preview " + name).status == 0);
    }
    CHECK(outputs >= 11);
}

TEST_CASE("outputs stored at manifest version 3, open and archived, match their projects and can be built over") {
    const ScratchFolder scratch;
    fs::copy(stored_folder / "manifest-3", scratch.path, fs::copy_options::recursive);
    for (const std::string form : {"open", "archived"}) {
        INFO(form);
        const Outcome checked = run(scratch.path, fmt::format("check {}.toml", form));
        CHECK_MESSAGE(checked.status == 0, checked.err);
        const CheckReport report = check_of(scratch.path / form);
        CHECK(report.chunks == 17);
        for (const FramePart& part : report.frames.engines.at(0).parts) {
            CHECK_MESSAGE(part.cost.gpu_bytes > 0, part.name);
        }
        CHECK(report.frames.engines.at(0).parts.size() == 4);

        const std::vector<GroundSample> samples =
            sample_output(scratch.path / (form + ".toml"), std::vector<Double2>{{4, 4}, {130, 4}}).samples;
        CHECK(samples.at(0).water_depth_m > 0.25);
        CHECK(samples.at(1).water_depth_m == 0);
        CHECK(samples.at(1).layer > 0);
        CHECK(run(scratch.path, fmt::format("sample {} --answers", form)).out.find(R"("tufts":[[)") !=
              std::string::npos);

        CHECK(run(scratch.path, fmt::format("build {}.toml --fog 90", form)).status == 0);
        CHECK_FALSE(fs::exists(scratch.path / form / "edited"));
    }
}

TEST_CASE("outputs stored at manifest version 4 match their projects, with their paths, models and origin") {
    const ScratchFolder scratch;
    fs::copy(stored_folder / "manifest-4", scratch.path, fs::copy_options::recursive);
    for (const std::string form : {"open", "archived"}) {
        INFO(form);
        const Outcome checked = run(scratch.path, fmt::format("check {}.toml", form));
        CHECK_MESSAGE(checked.status == 0, checked.err);
        const Manifest manifest = read_manifest(scratch.path / form);
        CHECK(world_origin_m(manifest) == Double2{-60, 10});
        CHECK(manifest.scatter.at(0).instances > 5);
        REQUIRE(manifest.paths.size() == 2);
        const auto [x_m, y_m, z_m] = manifest.paths[0].bridges.at(0).from_m;
        const std::vector<GroundSample> samples =
            sample_output(scratch.path / form, std::vector<Double2>{{x_m, z_m}, {90, 4}}).samples;
        CHECK(std::abs(samples[0].height_m - y_m) < 0.03);
        CHECK(samples[1].water_depth_m > 0.25);
        CHECK(Json::parse(read_text(scratch.path / form / "paths.json")).at("version") == 1);

        CHECK(run(scratch.path, fmt::format("build {}.toml --fog 90", form)).status == 0);
        CHECK_FALSE(fs::exists(scratch.path / form / "edited"));
    }
}

} // namespace
} // namespace terrabake::tests
