// The meshes and nodes of an artist's file. Its materials are in model_materials_test.cpp.

#include "made_model.hpp"

#include "gltf/scene.hpp"
#include "model/model_file.hpp"
#include "model/parts.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

namespace terrabake::tests {
namespace {

using Counts = std::vector<int>;

Counts cards_by_level(const ModelSource& model) {
    Counts cards;
    for (const ModelMesh& level : model.levels) {
        cards.push_back(triangles_of(level) / 2);
    }
    return cards;
}

/// Of a file whose first node has one card, whose second has two, whose third has four, and so on.
ModelSource read_named(const std::vector<std::string>& names) {
    MadeModel made;
    for (std::size_t i = 0; i < names.size(); ++i) {
        made.node(names[i], 1 << i);
    }
    return made.read();
}

/// A node with two triangles: a slope up to (0, 8, 0), and one that lies on the ground.
void add_draco_node(MadeModel& made, int bits) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(2);
    const int colour = builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
    const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int normal = builder.AddAttribute(draco::GeometryAttribute::NORMAL, 3, draco::DT_FLOAT32);
    for (const draco::FaceIndex& face : {draco::FaceIndex(0), draco::FaceIndex(1)}) {
        const std::array<Float3, 3> corners{{{-2, 0, 1}, {2, 0, 1}, {0, face == 0 ? 8.0F : 0, face == 0 ? 0 : -3.0F}}};
        builder.SetAttributeValuesForFace(position, face, &corners[0], &corners[1], &corners[2]);
        builder.SetPerFaceAttributeValueForFace(normal, face, Float3{0.6F, 0, -0.8F}.data());
        builder.SetPerFaceAttributeValueForFace(colour, face, Rgba8{255, 51, 0, 255}.data());
    }
    draco::Encoder encoder;
    encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, bits);
    encoder.SetAttributeQuantization(draco::GeometryAttribute::NORMAL, bits);
    draco::EncoderBuffer buffer;
    REQUIRE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    nlohmann::json primitive;
    nlohmann::json packing{{"bufferView", made.view(bytes_of(*buffer.buffer()))},
                           {"attributes", {{"COLOR_0", colour}, {"POSITION", position}, {"NORMAL", normal}}}};
    primitive["extensions"]["KHR_draco_mesh_compression"] = packing;
    for (const char* name : {"POSITION", "NORMAL"}) {
        primitive["attributes"][name] =
            made.add("accessors", {{"componentType", 5126}, {"count", 4}, {"type", "VEC3"}});
    }
    primitive["attributes"]["COLOR_0"] =
        made.add("accessors", {{"componentType", 5121}, {"normalized", true}, {"count", 4}, {"type", "VEC4"}});
    made.json["extensionsRequired"] = {"KHR_draco_mesh_compression"};
    made.add("nodes", {{"mesh", made.mesh(primitive)}});
}

/// What the checks say of a model with these corners, in threes: their refusal, else their warning, else nothing.
std::string verdict_on(const std::vector<float>& corners, Double2 scale = {0.8, 1.2}) {
    MadeModel made;
    nlohmann::json primitive;
    primitive["attributes"]["POSITION"] = made.accessor(corners, "VEC3");
    made.add("nodes", {{"mesh", made.mesh(primitive)}});
    const ModelSource model = made.read();
    try {
        check_units_and_origin(model, "made.glb", scale);
    } catch (const Error& error) {
        return std::string("stop: ") + error.what();
    }
    return fmt::format("{}", fmt::join(model.warnings, ""));
}

/// An upright wedge, with its foot's middle at that place.
std::vector<float> wedge(float width, float height, Float3 at = {}) {
    const auto [x, y, z] = at;
    return {x - width / 2, y, z - width / 2, x + width / 2, y, z + width / 2, x, y + height, z};
}

TEST_CASE("a model's own levels are found by the names that artists' tools give them") {
    const auto levels = [](const std::vector<std::string>& names) { return cards_by_level(read_named(names)); };
    CHECK(levels({"Tree_LOD2", "Tree_LOD1", "Tree_LOD0"}) == Counts{4, 2, 1});
    CHECK(levels({"lod1", "lod0"}) == Counts{2, 1});
    CHECK(levels({"Tree.LOD1", "Tree.LOD0.001"}) == Counts{2, 1});
    CHECK(levels({"LOD_2", "LOD_1"}) == Counts{2, 1});
    CHECK(levels({"PineLod10", "PineLod02"}) == Counts{2, 1});
    CHECK(levels({"Oak_LOD1_Bark_0", "Oak_LOD0_Bark_0", "Oak_LOD0_Leaf_0"}) == Counts{6, 1});
    // A part without a number is in all, unless it is the one that the others are simpler versions of.
    CHECK(levels({"Leaves_LOD1", "Leaves_LOD0", "Trunk"}) == Counts{6, 5});
    CHECK(levels({"Leaves_LOD2", "Leaves_LOD1", "Trunk"}) == Counts{6, 5});
    CHECK(levels({"SM_Rock_LOD2", "SM_Rock_LOD1", "SM_Rock.001"}) == Counts{4, 2, 1});
    CHECK(levels({"Fir_LOD1", "Fir_LOD0", "Fir_Billboard"}) == Counts{2, 1});
    CHECK(levels({"lod1", "lod0", "impostor", "shadow"}) == Counts{2, 1});
    CHECK(levels({"Shop_LOD1", "Shop_LOD0", "Billboard"}) == Counts{6, 5});
    CHECK(levels({"clod1", "clod2", "Lodge_3", "LOD.001", "shadow"}) == Counts{31});
    CHECK(levels({"Rock_LOD3"}) == Counts{1});
}

TEST_CASE_FIXTURE(MadeModel, "a level may be named on a parent or a mesh, or listed by MSFT_lod") {
    const int far = node("a", 1);
    const int near = node("b", 4);
    SUBCASE("parents") {
        add("nodes", {{"name", "LOD1"}, {"children", {add("nodes", {{"children", {far}}})}}});
        add("nodes", {{"name", "LOD0"}, {"children", {near}}});
    }
    SUBCASE("meshes") {
        json["meshes"][far]["name"] = "Tree_LOD1";
        json["meshes"][near]["name"] = "Tree_LOD0";
    }
    SUBCASE("a node's name counts before that of the mesh which it was copied with") {
        json["nodes"][far]["name"] = "Tree_LOD1";
        json["meshes"][far]["name"] = json["nodes"][near]["name"] = "Tree_LOD0";
    }
    SUBCASE("MSFT_lod, with and without a scene") {
        json["nodes"][near]["extensions"]["MSFT_lod"]["ids"] = {far};
        CHECK(cards_by_level(read()) == Counts{4, 1});
        json["scenes"][0]["nodes"] = {near};
    }
    CHECK(cards_by_level(read()) == Counts{4, 1});
}

TEST_CASE_FIXTURE(MadeModel, "levels that were laid side by side stand in one place") {
    node("Tree_LOD0", 2);
    json["nodes"][node("Tree_LOD1")]["translation"] = {5, 0, 0};
    json["nodes"][node("Tree_LOD2")]["translation"] = {0.25, 0, 0};
    const ModelSource source = read();
    CHECK(bounds_of_mesh(source.levels[1]).min == Double3{-1, 0, 0});
    CHECK(bounds_of_mesh(source.levels[2]).min == Double3{-0.75, 0, 0});
    CHECK(source.bounds_m.max[0] == 1);
}

TEST_CASE("collider nodes collide, and are drawn only where their engine draws them") {
    struct Case {
        const char* name;
        int cards;
        std::size_t colliders;
        bool convex = false;
    };
    for (const Case& one : std::vector<Case>{{"Tree-colonly", 1, 1},
                                             {"Tree_ColOnly.001", 1, 1},
                                             {"Tree$colonly", 1, 1},
                                             {"Tree-convcolonly", 1, 1, true},
                                             {"Wall-col", 3, 1},
                                             {"Wall-convcol", 3, 1, true},
                                             {"Guide-noimp", 1, 0},
                                             {"Floor-navmesh", 1, 0},
                                             {"Wall-occonly", 1, 0},
                                             {"Wall-occ", 3, 0},
                                             {"UCX_Tree_01", 1, 2, true},
                                             {"UBX_Tree_LOD1_00", 1, 1, true},
                                             {"USP_Tree", 1, 1, true},
                                             {"UCP_Tree", 1, 1, true},
                                             {"Tree_Collider", 1, 1},
                                             {"Stone-column", 3, 0},
                                             {"Protocol", 3, 0}}) {
        INFO(std::string(one.name));
        const ModelSource source = read_named({"Tree", one.name});
        CHECK(cards_by_level(source) == Counts{one.cards});
        REQUIRE(source.colliders.size() == one.colliders);
        for (const CollisionMesh& collider : source.colliders) {
            CHECK(collider.convex == one.convex);
            CHECK(collider.positions.size() * one.colliders == 8);
            CHECK(collider.indices.size() * one.colliders == 12);
        }
    }
    const ModelSource each = read_named({"Rock_LOD1-col", "Rock_LOD0-col"});
    REQUIRE(each.colliders.size() == 1);
    CHECK(each.colliders[0].indices.size() == 12);
    CHECK_THROWS_WITH(std::ignore = read_named({"Tree-colonly"}), doctest::Contains("all of its meshes are colliders"));
}

TEST_CASE_FIXTURE(MadeModel, "what is not imported takes its children along, and a collider has no part in the size") {
    node("Tree");
    add("nodes", {{"name", "Guides-noimp"}, {"children", {node("Ruler", 2)}}});
    json["nodes"][node("Box-colonly")]["scale"] = {3, 3, 3};
    const ModelSource source = read();
    CHECK(cards_by_level(source) == Counts{1});
    CHECK(source.bounds_m.max[1] == 2);
    CHECK(source.width_m == 2);
    CHECK(bounds_of(source.colliders.at(0).positions).max[1] == 6);
}

TEST_CASE_FIXTURE(MadeModel, "nodes are merged by material, and a mirrored one keeps its front") {
    const int first = node("a");
    const int second = add("nodes", {{"mesh", 0}, {"scale", {1, 1, -1}}, {"translation", {0, 0, -1}}});
    add("nodes", {{"scale", {2, 2, 2}}, {"children", {first, second}}});
    const ModelSource source = read();
    REQUIRE(source.levels.at(0).size() == 1);
    const ModelPart& part = source.levels[0][0];
    REQUIRE(part.positions.size() == 8);
    CHECK(source.bounds_m.max[1] == 4);
    CHECK(part.normals.front() == Float3{0, 0, 1});
    CHECK(part.normals.back() == Float3{0, 0, -1});
    CHECK(part.uvs.empty());
    CHECK(source.materials.at(0).metallic == 0);
}

TEST_CASE_FIXTURE(MadeModel, "a skin stands in its stored pose, whatever its mesh's node says") {
    nlohmann::json primitive;
    primitive["attributes"] = {{"POSITION", accessor({-1, 0, 0, 1, 0, 0, 0, 8, 0}, "VEC3")},
                               {"NORMAL", accessor({0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3")},
                               {"JOINTS_0", accessor({0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}, "VEC4")},
                               {"WEIGHTS_0", accessor({1, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0}, "VEC4")}};
    const int tip = add("nodes", {{"translation", {0, 100, 0}}, {"rotation", {0, 1, 0, 0}}});
    const int root = add("nodes", {{"children", {tip}}});
    const int tree = add("nodes", {{"mesh", mesh(primitive)}, {"skin", 0}, {"translation", {700, 0, 0}}});
    add("nodes", {{"scale", {0.01, 0.01, 0.01}}, {"children", {root, tree}}});
    std::vector<float> binds(32);
    for (const int matrix : {0, 16}) {
        binds[matrix] = binds[matrix + 5] = binds[matrix + 10] = 100;
        binds[matrix + 15] = 1;
    }
    add("skins", {{"joints", {root, tip}}, {"inverseBindMatrices", accessor(binds, "MAT4")}});
    const ModelPart part = read().levels.at(0).at(0);
    CHECK(part.positions[0][0] == doctest::Approx(-1));
    CHECK(part.positions[1][0] == doctest::Approx(0));
    CHECK(part.positions[1][1] == doctest::Approx(0.5));
    CHECK(part.positions[2][1] == doctest::Approx(9));
    CHECK(part.normals[2][2] == doctest::Approx(-1));
    json["skins"][0]["joints"] = {root};
    CHECK_THROWS_WITH(std::ignore = read(), doctest::Contains("a joint that its skin lacks"));
}

TEST_CASE_FIXTURE(MadeModel, "morph targets have the weights of their node, or else of their mesh") {
    nlohmann::json primitive;
    primitive["attributes"]["POSITION"] = accessor(wedge(2, 4), "VEC3");
    primitive["targets"][0]["POSITION"] = accessor({0, 0, 0, 0, 0, 0, 0, 4, 0}, "VEC3");
    add("nodes", {{"mesh", mesh(primitive)}});
    CHECK(read().bounds_m.max[1] == 4);
    json["meshes"][0]["weights"] = {0.5};
    CHECK(read().bounds_m.max[1] == 6);
    json["nodes"][0]["weights"] = {1};
    CHECK(read().bounds_m.max[1] == 8);
}

TEST_CASE("a mesh that Draco compressed is read like any other") {
    // With no bits, Draco keeps the floats.
    for (const int bits : {14, 0}) {
        MadeModel made;
        add_draco_node(made, bits);
        const ModelSource source = made.read();
        const ModelPart& part = source.levels.at(0).at(0);
        CHECK(part.indices.size() == 6);
        CHECK(distance_m(source.bounds_m.min, {-2, 0, -3}) < 1e-3);
        CHECK(distance_m(source.bounds_m.max, {2, 8, 1}) < 1e-3);
        CHECK(distance_m(moved_by({}, part.normals.at(0)), {0.6, 0, -0.8}) < 1e-3);
        CHECK(part.colours.at(0)[1] == doctest::Approx(0.2));
        CHECK(read_scene(made.file).at(0).indices.size() == 6);
        made.json["bufferViews"][0]["byteLength"] = 30;
        CHECK_THROWS_WITH(std::ignore = made.read(), doctest::Contains("Draco data is damaged"));
    }
}

TEST_CASE("a model that cannot be in metres is refused, and an honest one is not") {
    CHECK(verdict_on(wedge(400, 800)) ==
          "stop: made.glb: it is 800 m high; export it in metres, or give a --scatter-scale such as 0.008,0.012");
    CHECK(verdict_on(wedge(400, 800), {0.008, 0.012}).empty());
    CHECK(verdict_on(wedge(400, 800), {1, 1}).starts_with("stop"));
    CHECK(verdict_on(wedge(400, 100)).starts_with("stop: made.glb: it is 400 m wide"));
    CHECK(verdict_on(wedge(9000, 20000)).ends_with("0.0008,0.0012"));
    CHECK(verdict_on(wedge(9000, 20000), {0.001, 0.001}).empty());
    CHECK(verdict_on(wedge(4, 8), {80, 120}).ends_with("and 800 m at its scale; give a smaller --scatter-scale"));
    CHECK(verdict_on(wedge(0.004F, 0.008F)).starts_with("stop: made.glb: it is 0.008 m high"));
    CHECK(verdict_on(wedge(1, 0.55F), {12, 12}).empty());
    CHECK(verdict_on(wedge(20, 150)).empty());
    CHECK(verdict_on(wedge(120, 330), {1, 1}).empty());
    CHECK(verdict_on(wedge(0.05F, 0.03F)).empty());
}

TEST_CASE("a model that stands beside its origin is refused, and one that leans, is sunk or floats is not") {
    CHECK(verdict_on(wedge(4, 8, {30, 0, 0})).starts_with("stop: made.glb: it stands 30 m beside its origin"));
    CHECK(verdict_on(wedge(0.5, 8, {0, -0.5, -3})).starts_with("stop: made.glb: it stands 3 m beside"));
    CHECK(verdict_on(wedge(4, 8, {30, 2, 0})).starts_with("stop"));
    const std::vector<float> palm{-0.2F, 0, 0, 0.2F, 0, 0, 7, 9, 0};
    CHECK(verdict_on(palm).empty());
    CHECK(verdict_on(wedge(20, 6, {10, 0, 10})).empty());
    CHECK(verdict_on(wedge(20, 6, {11, 0, 11})).empty());
    CHECK(verdict_on(wedge(4, 4, {0, -2, 0})).empty());
    CHECK(verdict_on(wedge(30, 8, {0, 100, 0})).starts_with("made floats over its origin"));
    CHECK(verdict_on(wedge(0.5, 0.2F, {8, 20, 0})).starts_with("made floats over its origin"));
    CHECK(verdict_on(wedge(4, 4, {0, -5, 0})).starts_with("made lies under its origin"));
    const std::vector<float> centred_palm{-3.7F, 0, 0, -3.3F, 0, 0, 3.5F, 9, 0};
    CHECK(verdict_on(centred_palm).starts_with("made has its foot 3.5 m beside its origin"));
}

TEST_CASE_FIXTURE(MadeModel, "the limit on triangles holds for each level") {
    node("Leaves_LOD0", 500);
    for (int copy = 1; copy < 60; ++copy) {
        add("nodes", {{"name", copy < 50 ? "Leaves_LOD0" : "Leaves_LOD1"}, {"mesh", 0}});
    }
    CHECK(cards_by_level(read()) == Counts{25'000, 5000});
    node("Trunk");
    CHECK_THROWS_WITH(std::ignore = read(), doctest::Contains("it has 50002 triangles, and the limit"));
}

TEST_CASE_FIXTURE(MadeModel, "nonsense anywhere in a model gives a model or a refusal") {
    painted_card(make_image(8, 8,
                            [](int x, int) {
                                return Texel{9, 200, 9, 36 * x};
                            }),
                 R"({"alphaMode": "BLEND", "name": "leaf",
        "emissiveFactor": [1, 0, 0], "normalTexture": {"index": 0, "scale": 2, "extensions": {"KHR_texture_transform":
        {"scale": [2, 2], "offset": [0, 0], "rotation": 1}}}, "occlusionTexture": {"index": 0, "strength": 0.5}})",
                 {{"wrapS", 33648}});
    json["materials"].push_back({{"alphaMode", "MASK"},
                                 {"alphaCutoff", 0.3},
                                 {"pbrMetallicRoughness", json["materials"][0]["pbrMetallicRoughness"]}});
    add_draco_node(*this, 10);
    json["nodes"][0].update({{"name", "a-col"}, {"scale", {1, 1, 1}}, {"extensions", {{"MSFT_lod", {{"ids", {1}}}}}}});
    json["meshes"][1]["primitives"][0]["material"] = 1;
    const nlohmann::json sound = json;
    const nlohmann::json leaves = sound.flatten();
    int refused = 0;
    for (const auto& leaf : leaves.items()) {
        for (const nlohmann::json& nonsense : nlohmann::json{-1, 0, 4000000000, 1e25, 1e300, "x", nullptr}) {
            INFO(leaf.key(), " = ", nonsense.dump());
            json = sound;
            json[nlohmann::json::json_pointer(leaf.key())] = nonsense;
            try {
                const ModelSource model = read();
                CHECK(triangles_of(model.levels.at(0)) > 0);
            } catch (const Error& error) {
                CHECK(std::string_view(error.what()).starts_with(file.string()));
                ++refused;
            }
        }
    }
    CHECK(refused > 200);
}

TEST_CASE_FIXTURE(MadeModel, "a model's file is read back as the same model") {
    json["asset"]["copyright"] = "\"theirs\"";
    const Image8 ramp = make_image(8, 8, [](int x, int y) { return Texel{30 * x, 30 * y, 9, x < 4 ? 0 : 255}; });
    painted_card(ramp, R"({"name": "leaf", "alphaMode": "MASK", "doubleSided": true, "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
        "normalTexture": {"index": 0, "scale": 0.5, "extensions": {"KHR_texture_transform": {"scale": [2, -3], "offset": [0.5, 0]}}}})");
    add("nodes", {{"mesh", mesh(cards(2))}});
    const ModelSource source = read();
    std::vector<std::string> uris;
    for (const ModelTexture& one : source.textures) {
        write_png(path / uris.emplace_back(fmt::format("{}.png", uris.size())), one.image);
    }
    const ModelMesh& whole = source.levels.at(0);
    const std::vector<ModelNode> nodes{
        {"lod0", whole, {0, 40}}, {"lod1", {whole[0]}, {40, 90}}, {"impostor", {whole[1]}}};
    write_file(path / "ours.glb",
               bytes_of(write_model_file(nodes, source.materials, source.textures, uris, source.copyright)));
    const ModelSource again = read_model_source(path / "ours.glb", 1024);
    CHECK(cards_by_level(again) == Counts{3, 1});
    CHECK((again.materials == source.materials));
    CHECK((again.textures == source.textures));
    CHECK(again.levels[0][0].uvs == whole[0].uvs);
    CHECK(again.copyright == "\"theirs\"");
    const std::vector<Part> parts = read_scene(path / "ours.glb");
    CHECK(parts.at(1).uvs[0].size() == 8);
    CHECK(parts.at(2).uvs[1] == std::vector<Float2>(4, {40, 90}));
}

} // namespace
} // namespace terrabake::tests
