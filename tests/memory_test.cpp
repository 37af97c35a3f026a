// What keeps a large terrain out of memory must lose nothing of it.

#include "fixtures.hpp"

#include "base/spool.hpp"
#include "gltf/packed_list.hpp"

#include <random>

namespace terrabake::tests {

TEST_CASE_FIXTURE(ScratchFolder, "a spool gives back each part, from its file or from memory") {
    Spool spool(path / "spool");
    std::mt19937 random(3);
    std::vector<std::pair<Extent, std::string>> parts;
    for (int i = 0; i < 40; ++i) {
        std::string part(i % 7 == 0 ? 0 : random() % (i == 20 ? 20'000'000 : 1'000'000), static_cast<char>(i));
        part += i % 7 == 0 ? "" : std::to_string(i);
        parts.emplace_back(spool.add(bytes_of(part)), part);
        const auto& [extent, earlier] = parts[random() % parts.size()];
        const Bytes read = spool.read(extent);
        REQUIRE((std::string(read.begin(), read.end()) == earlier));
    }
    CHECK(fs::file_size(path / "spool") > 8'000'000);

    SpooledText text{&spool};
    std::string whole;
    for (int i = 0; i < 50'000; ++i) {
        append(text, std::to_string(i));
        whole += std::to_string(i);
    }
    const Bytes read = gathered(content_of(text));
    CHECK((std::string(read.begin(), read.end()) == whole));
    CHECK(text.end.size() < whole.size() / 2);
}

TEST_CASE("a packed list gives back each entry, in any order") {
    PackedList list;
    constexpr std::size_t count = 1500;
    for (std::size_t i = 0; i < count; ++i) {
        add_packed(list, {{"index", i}, {"min", {0.1 * static_cast<double>(i), "é"}}});
    }
    REQUIRE(size_of(list) == count);
    CHECK(list.blocks.size() > 1);
    for (const std::size_t i : {1499, 0, 700, 701, 3, 1498}) {
        CHECK(entry_at(list, i) == nlohmann::json{{"index", i}, {"min", {0.1 * static_cast<double>(i), "é"}}});
    }
    CHECK_THROWS_AS(std::ignore = entry_at(list, count), nlohmann::json::exception);
}

TEST_CASE_FIXTURE(ScratchFolder, "seams that are measured band by band are those measured at once") {
    // 4,900 chunks, whose seams open a little in Godot 4's 16 bits.
    BuildSettings settings = settings_for(make_field(71, 71, 231, 231, 30, hills), path);
    settings.chunk_size_m = 3.3;
    settings.max_error_m = 2;
    build(settings);
    const CheckReport banded = check_of(settings.output_dir);
    const CheckReport whole = check_of(settings.output_dir / "terrain.glb");
    REQUIRE(banded.chunks == 4900);
    CHECK(banded.shared_vertices == whole.shared_vertices);
    CHECK(model(banded, "godot4").seam_gap_m > 0);
    CHECK(model(banded, "godot4").seam_gap_m == model(whole, "godot4").seam_gap_m);
}

} // namespace terrabake::tests
