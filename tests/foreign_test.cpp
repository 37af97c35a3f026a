// `check` on glTF that other tools might have written.

#include "fixtures.hpp"
#include "gltf/meshopt.hpp"

#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

namespace terrabake::tests {
namespace {

using Json = nlohmann::json;

/// A .gltf with its buffer in a file beside it.
struct Document {
    ScratchFolder scratch;
    Json json{{"asset", {{"version", "2.0"}}}, {"scenes", {{{"nodes", Json::array()}}}}};
    std::string bytes;

    template <typename Value>
    std::size_t view(const std::vector<Value>& values) {
        json["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", bytes.size()}, {"byteLength", values.size() * sizeof(Value)}});
        bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
        return json["bufferViews"].size() - 1;
    }

    std::size_t accessor(Json spec) {
        json["accessors"].push_back(std::move(spec));
        return json["accessors"].size() - 1;
    }

    template <std::size_t Width>
    std::size_t floats(const std::vector<std::array<float, Width>>& values) {
        return accessor({{"bufferView", view(values)},
                         {"componentType", 5126},
                         {"count", values.size()},
                         {"type", fmt::format("VEC{}", Width)}});
    }

    /// Returns the node's index. It is a root unless `parent` is given.
    std::size_t node(Json spec, std::optional<std::size_t> parent = {}) {
        json["nodes"].push_back(std::move(spec));
        (parent ? json["nodes"][*parent]["children"] : json["scenes"][0]["nodes"]).push_back(json["nodes"].size() - 1);
        return json["nodes"].size() - 1;
    }

    std::size_t mesh(const Json& primitive) {
        json["meshes"].push_back({{"primitives", {primitive}}});
        return json["meshes"].size() - 1;
    }

    /// A triangle fan over these corners, which go anticlockwise from above.
    std::size_t fan(const std::vector<Float3>& corners) {
        return mesh({{"attributes", {{"POSITION", floats(corners)}}}, {"mode", 6}});
    }

    fs::path saved() {
        json["buffers"] = {{{"uri", "the%20data.bin"}, {"byteLength", bytes.size()}}};
        write_text(scratch.path / "the data.bin", bytes);
        // Windows editors put a byte order mark first.
        write_text(scratch.path / "terrain.gltf", "\xEF\xBB\xBF" + json.dump());
        return scratch.path / "terrain.gltf";
    }
};

std::vector<Float3> rectangle(float left, float right, float y = 0, float far = 64) {
    return {{left, y, 0}, {left, y, far}, {right, y, far}, {right, y, 0}};
}

float just_below(float value) {
    return std::nextafter(value, 0.0F);
}

} // namespace

TEST_CASE_FIXTURE(Document, "an uncentred 100 m piece moves 6.25 cm under truncation and 3.125 cm under rounding") {
    node({{"mesh", fan(rectangle(99.03125F, just_below(100)))}});
    const CheckReport report = check_of(saved());
    CHECK(model(report, "half_truncated").position_error_m == doctest::Approx(0.0625));
    CHECK(model(report, "half_nearest").position_error_m == 0.03125);
    CHECK(model(report, "half").position_error_m == doctest::Approx(0.0625));
    CHECK(model(report, "godot3").position_error_m == 0);
}

TEST_CASE_FIXTURE(Document, "a frame draws each node's primitives, instances at once, and holds each mesh once") {
    const std::size_t square = fan(rectangle(0, 64));
    node({{"mesh", square}});
    node({{"mesh", square}, {"translation", {0, 0, 64}}});
    const Json attributes{{"TRANSLATION", floats<3>({{64, 0, 0}, {64, 0, 64}, {64, 0, 128}})}};
    node({{"mesh", square}, {"extensions", {{"EXT_mesh_gpu_instancing", {{"attributes", attributes}}}}}});
    write_png(scratch.path / "ground.png", make_image(2, 2, [](int, int) { return Texel{0}; }));
    json["images"] = {{{"uri", "ground.png"}}};
    const FrameReport frames = check_of(saved()).frames;
    REQUIRE(frames.engines.size() == 2);
    const FrameCost worst = std::ranges::max(frames.engines[0].costs, {}, &FrameCost::triangles);
    CHECK(worst.draw_calls == 3);
    CHECK(worst.triangles == 10);
    CHECK(worst.gpu_bytes == (4 + 3) * 12 + (4 + 1) * 4);
    CHECK(worst.download_bytes == fs::file_size(saved()) + bytes.size() + fs::file_size(scratch.path / "ground.png"));
    CHECK(check_of(saved(), [](CheckSettings& asked) { asked.budgets.target = Target::unity; })
              .frames.engines.at(0)
              .engine == "unity");
}

TEST_CASE_FIXTURE(Document, "a 2 km mesh moves by up to 1 m, and a node's scale counts") {
    node({{"mesh", fan(rectangle(0, just_below(2000)))}});
    CHECK(model(check_of(saved()), "half").position_error_m == doctest::Approx(1).epsilon(1e-3));
    json["nodes"][0]["scale"] = {3, 1, 1};
    CHECK(model(check_of(saved()), "half").position_error_m == doctest::Approx(3).epsilon(1e-3));
}

TEST_CASE_FIXTURE(Document, "UV2 over ±512, multiplied by 0.05, is about 6 texels off on 512 pixels") {
    node({{"mesh", fan(rectangle(0, 64))}});
    Json& primitive = json["meshes"][0]["primitives"][0];
    primitive["attributes"]["TEXCOORD_1"] = floats<2>({{-512, -512}, {-512, 512}, {512, 512}, {512, -512}});
    const auto error = [&](const std::function<void(CheckSettings&)>& ask) {
        return model(check_of(saved(), ask), "half_nearest").detail_uv_error_texels;
    };
    // The varying loses 1/8, which is 3.2 texels once scaled, and the product's rounding as much again.
    CHECK(error([](CheckSettings& asked) { asked.layer_scale = 0.05; }) == doctest::Approx(6.4));
    CHECK(error({}) == 64);

    write_png(scratch.path / "ground.png", make_image(256, 256, [](int, int) { return Texel{0}; }));
    json["images"] = {{{"uri", "ground.png"}}};
    json["textures"] = {{{"source", 0}}};
    json["materials"][0]["normalTexture"] = {
        {"index", 0}, {"texCoord", 1}, {"extensions", {{"KHR_texture_transform", {{"scale", {0.05, 0.05}}}}}}};
    primitive["material"] = 0;
    CHECK(error({}) == doctest::Approx(3.2));
    CHECK(error([](CheckSettings& asked) { asked.layer_texels = 1024; }) == doctest::Approx(12.8));
}

TEST_CASE_FIXTURE(Document, "overflow fails with no budget, on the targets where it happens") {
    node({{"mesh", fan(rectangle(0, 70000))}});
    node({{"mesh", fan(rectangle(70000, 80000))}});
    CHECK(check_of(saved()).failures.at(0).message.find("infinity") != std::string::npos);
    CHECK(check_of(saved(), [](CheckSettings& asked) { asked.budgets.target = Target::godot3; }).failures.empty());
    json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = floats<2>({{0, 0}, {0, 1}, {1e5, 1}, {1e5, 0}});
    CHECK(check_of(saved(), [](CheckSettings& asked) { asked.budgets.target = Target::godot3; }).failures.size() == 1);
}

TEST_CASE_FIXTURE(Document, "seams are found through nested, turned and mirrored transforms") {
    const std::size_t root =
        node({{"name", "Landscape"}, {"rotation", {0, 0.258819, 0, 0.965926}}, {"translation", {700, 3, -40}}});
    const std::size_t group = node({{"matrix", {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 100.01, 0, 0, 1}}}, root);
    node({{"name", "Plane.001"}, {"mesh", fan(rectangle(0, 100.01F))}}, root);
    // Mirrored, it reaches from 100.01 to 164.01.
    node({{"name", "Plane.002"}, {"mesh", fan(rectangle(-64, 0))}, {"scale", {-1, 1, 1}}}, group);
    const CheckReport report = check_of(saved(), [](CheckSettings& asked) { asked.budgets.max_seam_gap_m = 0.001; });
    CHECK(report.shared_vertices == 2);
    CHECK(model(report, "float").seam_gap_m < 1e-5);
    CHECK(model(report, "half").seam_gap_m == doctest::Approx(0.01).epsilon(1e-3).scale(0));
    CHECK(report.failures.at(0).message.starts_with("Plane.001 and Plane.002 at ("));
}

TEST_CASE_FIXTURE(Document, "T-junctions and cracks count, and a rim, a skirt or a far piece does not") {
    node({{"mesh", fan(rectangle(-64, 0))}});
    double expected_m = 0;
    SUBCASE("a vertex above the other's edge") {
        node({{"mesh", fan({{64, 0, 0}, {0, 0, 0}, {0, 0.25, 20}, {0, 0, 64}, {64, 0, 64}})}});
        expected_m = 0.25;
    }
    SUBCASE("a vertex beside it") {
        node({{"mesh", fan({{64, 0, 0}, {0, 0, 0}, {0.5, 0, 20}, {0, 0, 64}, {64, 0, 64}})}});
        expected_m = 0.5;
    }
    SUBCASE("a vertex on it") {
        node({{"mesh", fan({{64, 0, 0}, {0, 0, 0}, {0, 0, 20}, {0, 0, 64}, {64, 0, 64}})}});
    }
    SUBCASE("a crack all along") {
        node({{"mesh", fan(rectangle(0.125, 64))}});
        expected_m = 0.125;
    }
    SUBCASE("a step") {
        node({{"mesh", fan(rectangle(0, 64, 9))}});
        expected_m = 9;
    }
    SUBCASE("a narrow strip") {
        node({{"mesh", fan(rectangle(0, 0.25))}});
    }
    SUBCASE("a skirt") {
        node({{"mesh", fan({{0, 0, 0}, {0, -5, 0}, {0, -5, 64}, {0, 0, 64}, {64, 0, 64}, {64, 0, 0}})}});
    }
    SUBCASE("a far piece") {
        node({{"mesh", fan(rectangle(30, 64))}});
        CHECK(check_of(saved()).warnings.at(0).find("no seam") != std::string::npos);
    }
    CHECK(model(check_of(saved()), "float").seam_gap_m == expected_m);
}

TEST_CASE_FIXTURE(Document, "an upright face closes the gap that it fills, in one primitive or between two") {
    // West and east meet along x = 0, where the east has a vertex 3 m above the west's edge.
    const Float3 near{0, 0, 0};
    const Float3 far{0, 0, 64};
    const Float3 peak{0, 3, 20};
    std::vector<Float3> west{{-64, 0, 0}, far, near};
    std::vector<Float3> east{{64, 0, 0}, near, peak, {64, 0, 0}, peak, far};
    const auto add = [](std::vector<Float3>& side, const std::vector<Float3>& corners) {
        side.insert(side.end(), corners.begin(), corners.end());
    };
    const auto hang = [&](std::vector<Float3>& side, const Float3& from, const Float3& to, float depth_m) {
        const Float3 below_from{from[0], from[1] - depth_m, from[2]};
        const Float3 below_to{to[0], to[1] - depth_m, to[2]};
        add(side, {to, from, below_from, to, below_from, below_to});
    };
    double expected_m = 0;
    SUBCASE("nothing fills it") {
        expected_m = 3;
    }
    SUBCASE("a sliver of the west") {
        add(west, {near, far, peak});
    }
    SUBCASE("a sliver of the east") {
        add(east, {near, far, peak});
    }
    SUBCASE("a sliver that fills a part") {
        add(west, {near, far, {0, 1, 20}});
        expected_m = 2;
    }
    SUBCASE("skirts behind it") {
        hang(west, far, near, 5);
        hang(east, near, peak, 5);
        hang(east, peak, far, 5);
        expected_m = 3;
    }
    SUBCASE("the wall of a terrace") {
        east = {{64, 9, 0}, {0, 9, 0}, {0, 9, 64}};
        hang(east, east[1], east[2], 9);
    }
    SUBCASE("a wall that stops short") {
        east = {{64, 9, 0}, {0, 9, 0}, {0, 9, 64}};
        hang(east, east[1], east[2], 8);
        expected_m = 9;
    }
    const auto gap_m = [&](const std::vector<std::vector<Float3>>& primitives) {
        json["scenes"][0]["nodes"] = Json::array();
        for (const std::vector<Float3>& corners : primitives) {
            node({{"mesh", mesh({{"attributes", {{"POSITION", floats(corners)}}}})}});
        }
        return model(check_of(saved()), "float").seam_gap_m;
    };
    CHECK(gap_m({west, east}) == expected_m);
    add(west, east);
    CHECK(gap_m({west}) == expected_m);
}

TEST_CASE_FIXTURE(Document, "each instance is a chunk, up to a limit") {
    node({{"name", "tile"}, {"mesh", fan(rectangle(0, 64))}});
    Json& places = json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"];
    places = floats<3>({{0, 0, 0}, {64, 2, 0}});
    const CheckReport report = check_of(saved(), [](CheckSettings& asked) { asked.budgets.max_seam_gap_m = 1; });
    CHECK(model(report, "float").seam_gap_m == 2);
    CHECK(report.failures.at(0).message.starts_with("tile instance 0 and tile instance 1 at ("));
    places = floats(std::vector<Float3>(100'001));
    CHECK_THROWS_WITH(std::ignore = check_of(saved()), doctest::Contains("over 100000 instances"));
}

TEST_CASE("a meshopt stream of version 1 is decoded and filtered, and refused when it is cut or padded") {
    // Two colours of 8 bits. Luma's deltas are literal, +0 and +10; the other three bytes stay as in the baseline.
    Bytes packed{0xA1, 0b10'10'10'11, 0, 20};
    packed.resize(packed.size() + 19);
    packed.insert(packed.end(), {100, 20, 0xF6, 0xFF, 0});
    const auto decode = [](std::span<const unsigned char> bytes, const char* filter) {
        return decode_meshopt({bytes, 2, 4, "ATTRIBUTES", filter});
    };
    CHECK(decode(packed, "NONE") == Bytes{100, 20, 0xF6, 0xFF, 110, 20, 0xF6, 0xFF});
    CHECK(decode(packed, "COLOR") == Bytes{130, 90, 90, 255, 140, 100, 100, 255});
    CHECK_THROWS_AS(decode(packed, "QUATERNION"), std::invalid_argument);
    for (std::size_t size = 0; size < packed.size(); ++size) {
        CHECK_THROWS_AS(decode(std::span(packed).first(size), "NONE"), std::invalid_argument);
    }
    packed.push_back(0);
    CHECK_THROWS_AS(decode(packed, "NONE"), std::invalid_argument);
}

TEST_CASE_TEMPLATE("octahedral normals are within a step of those that meshoptimizer decodes", Component, std::int8_t,
                   std::int16_t) {
    constexpr std::size_t count = 500;
    constexpr std::size_t stride = 4 * sizeof(Component);
    std::vector<float> normals(4 * count);
    for (int i = 0; i < std::ssize(normals); ++i) {
        normals[i] = static_cast<float>(2 * hashed(i, 0, 3) - 1);
    }
    for (const int bits : {6, 8 * static_cast<int>(sizeof(Component))}) {
        std::vector<Component> expected(4 * count);
        meshopt_encodeFilterOct(expected.data(), count, stride, bits, normals.data());
        Bytes packed(meshopt_encodeVertexBufferBound(count, stride));
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), expected.data(), count, stride));
        meshopt_decodeFilterOct(expected.data(), count, stride);
        std::vector<Component> found(4 * count);
        std::memcpy(found.data(), decode_meshopt({packed, count, stride, "ATTRIBUTES", "OCTAHEDRAL"}).data(),
                    count * stride);
        CHECK(std::ranges::equal(found, expected, [](int a, int b) { return std::abs(a - b) <= 1; }));
    }
}

TEST_CASE_FIXTURE(Document, "interleaved, quantized, sparse and strip geometry is read as its numbers say") {
    // A plane that rises 1 in 4 along +X, against its own heightmap.
    const BuildSettings settings =
        settings_for(make_field(9, 9, 64, 32, 16, [](int x, int) { return x / 8.0; }), scratch.path);
    const std::size_t shared = view<std::uint16_t>(
        {0, 0, 0, 0, 0, 0, 0, 0, 65535, 0, 0, 65535, 65535, 65535, 0, 0, 65535, 0, 65535, 0, 65535, 0, 65535, 65535});
    json["bufferViews"][shared]["byteStride"] = 12;
    const Json layout{{"bufferView", shared}, {"componentType", 5123}, {"normalized", true}, {"count", 4}};
    Json positions = layout;
    positions["type"] = "VEC3";
    positions["sparse"] = {{"count", 1},
                           {"indices", {{"bufferView", view<std::uint8_t>({3, 0, 0, 0})}, {"componentType", 5121}}},
                           {"values", {{"bufferView", view<std::uint16_t>({65535, 65535, 65535, 0})}}}};
    Json uvs = layout;
    uvs.update({{"type", "VEC2"}, {"byteOffset", 8}});
    node({{"scale", {64, 16, 32}},
          {"mesh",
           mesh({{"attributes", {{"POSITION", accessor(positions)}, {"TEXCOORD_0", accessor(uvs)}}}, {"mode", 5}})}});
    const auto ask = [&](CheckSettings& asked) {
        asked.heightmap = settings.heightmap;
        asked.max_error_m = 0.001;
    };
    const CheckReport report = check_of(saved(), ask);
    CHECK(report.failures.empty());
    CHECK(report.triangles == 2);
    CHECK(model(report, "half").splat_uv_error_texels == 512.0 / 4096);
    json["accessors"][0].erase("sparse");
    CHECK(model(check_of(saved(), ask), "float").max_error_m == doctest::Approx(16));
}

TEST_CASE_FIXTURE(Document, "any value of the document replaced by nonsense gives a result or a clear error") {
    const std::size_t root = node({{"translation", {1, 2, 3}}, {"rotation", {0, 0, 0, 1}}, {"scale", {1, 1, 1}}});
    node({{"name", "a"}, {"mesh", fan(rectangle(0, 64))}}, root);
    json["meshes"][0]["primitives"][0]["indices"] = accessor(
        {{"bufferView", view<std::uint8_t>({0, 1, 2, 3})}, {"componentType", 5121}, {"count", 4}, {"type", "SCALAR"}});
    const fs::path path = saved();
    const BuildSettings settings = settings_for(make_field(9, 9, 64, 64, 16, hills), scratch.path);
    const Json leaves = json.flatten();
    int refused = 0;
    for (const auto& leaf : leaves.items()) {
        for (const Json& nonsense : {Json(-1), Json(0), Json(1), Json(4000000000), Json(1e25), Json(1e300), Json("x"),
                                     Json(), Json::array()}) {
            INFO(leaf.key(), " = ", nonsense.dump());
            Json broken = json;
            broken[Json::json_pointer(leaf.key())] = nonsense;
            write_text(path, broken.dump());
            try {
                std::ignore = check_of(path, [&](CheckSettings& asked) {
                    asked.heightmap = settings.heightmap;
                    asked.threads = 1;
                });
            } catch (const Error& error) {
                CHECK(error.kind() == ErrorKind::bad_input);
                ++refused;
            }
        }
    }
    CHECK(refused > 100);
    json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", 0}};
    CHECK_THROWS_WITH(std::ignore = check_of(saved()), doctest::Contains("Draco data is damaged"));
}

} // namespace terrabake::tests
