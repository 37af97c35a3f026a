// The materials and images of an artist's file.

#include "made_model.hpp"

#include "model/draft.hpp"

#include <webp/encode.h>

namespace terrabake::tests {
namespace {

ModelSource read_card(const Image8& image, const std::string& material = "{}", int longest_side = 1024) {
    MadeModel made;
    made.painted_card(image, material);
    return made.read(longest_side);
}

const Image8& map_image(const ModelSource& model, const std::optional<ModelMap>& map) {
    return model.textures.at(map.value().texture).image;
}

/// Green in a disc, whose alpha falls off over that many texels, and black where it is clear.
Image8 leaf_image(double soft_texels) {
    return make_image(64, 64, [=](int x, int y) {
        const double alpha = std::clamp(0.5 + (20 - std::hypot(x - 31.5, y - 31.5)) / soft_texels, 0.0, 1.0);
        const auto step = static_cast<int>(std::lround(255 * alpha));
        return Texel{0, step > 0 ? 200 : 0, 0, step};
    });
}

Image8 ramp_image(int width, int height) {
    return make_image(width, height, [](int x, int y) { return Texel{x * 9 % 256, y * 9 % 256, 40}; });
}

double mean_of_alpha(const Image8& image) {
    double sum = 0;
    for (std::size_t i = 3; i < image.values.size(); i += 4) {
        sum += image.values[i] / 255.0;
    }
    return sum / static_cast<double>(texel_count(image));
}

Bytes webp_of(const Image8& rgb) {
    std::uint8_t* webp = nullptr;
    const std::size_t length = WebPEncodeLosslessRGB(rgb.values.data(), rgb.width, rgb.height, 3 * rgb.width, &webp);
    Bytes bytes(webp, webp + length);
    WebPFree(webp);
    return bytes;
}

/// Gives the first mesh other UVs.
void set_uvs(MadeModel& made, const std::vector<float>& uvs, const char* set = "TEXCOORD_0") {
    const int accessor = made.accessor(uvs, "VEC2");
    made.json["meshes"][0]["primitives"][0]["attributes"][set] = accessor;
}

TEST_CASE("a cut-out covers what it did at the artist's cutoff, at any size, and has no dark fringe") {
    for (const auto [cutoff, factor] : {Double2{0.2, 1}, {0.8, 1}, {0.4, 0.5}}) {
        for (const int side : {64, 24, 8}) {
            const std::string title = fmt::format("{} {} {}", cutoff, factor, side);
            INFO(title);
            const ModelSource source = read_card(
                leaf_image(16),
                fmt::format(
                    R"({{"alphaMode": "MASK", "alphaCutoff": {}, "pbrMetallicRoughness": {{"baseColorFactor": [1, 1, 1, {}]}}}})",
                    cutoff, factor),
                side);
            CHECK(source.materials.at(0).opacity == Opacity::cut_out);
            CHECK(source.materials[0].colour[3] == 1);
            const Image8& image = source.textures.at(0).image;
            REQUIRE(image.width == side);
            const double radius = (20 - 16 * (cutoff / factor - 0.5)) / 64;
            CHECK(mean_of_alpha(image) == doctest::Approx(std::numbers::pi * radius * radius).epsilon(0.01).scale(0));
            CHECK(texel_range(image).low[1] == 200);
        }
    }
    const Image8 leaf = leaf_image(16);
    const Image8 cut = read_card(leaf, R"({"alphaMode": "MASK", "alphaCutoff": 0.2})").textures.at(0).image;
    int moved = 0;
    for (std::size_t i = 3; i < leaf.values.size(); i += 4) {
        moved += (leaf.values[i] >= 51) != (cut.values[i] >= 128) ? 1 : 0;
    }
    CHECK(moved == 0);
}

TEST_CASE("a material has the cheapest opacity that looks the same") {
    const auto opacity = [](const Image8& image, const std::string& mode, double factor = 1) {
        const ModelSource source = read_card(
            image, fmt::format(R"({{"alphaMode": "{}", "pbrMetallicRoughness": {{"baseColorFactor": [1, 1, 1, {}]}}}})",
                               mode, factor));
        const Opacity found = source.materials.at(0).opacity;
        CHECK((found != Opacity::opaque || source.textures.at(0).image.channels == 3));
        return found;
    };
    CHECK(opacity(plain_image({9, 9, 9, 255}), "MASK") == Opacity::opaque);
    CHECK(opacity(plain_image({9, 9, 9, 200}), "MASK") == Opacity::opaque);
    CHECK(opacity(plain_image({9, 9, 9, 254}), "BLEND") == Opacity::opaque);
    CHECK(opacity(leaf_image(2), "OPAQUE") == Opacity::opaque);
    CHECK(opacity(leaf_image(2), "BLEND") == Opacity::cut_out);
    CHECK(opacity(leaf_image(8), "BLEND", 0.9) == Opacity::cut_out);
    CHECK(opacity(leaf_image(50), "BLEND") == Opacity::blend);
    CHECK(opacity(leaf_image(2), "BLEND", 0.4) == Opacity::blend);
    CHECK(opacity(plain_image({9, 9, 9, 255}), "BLEND", 0.8) == Opacity::blend);
    const Image8 window = make_image(16, 16, [](int x, int y) { return Texel{9, 9, 9, x < 4 && y < 8 ? 90 : 255}; });
    CHECK(opacity(window, "BLEND") == Opacity::blend);
    const std::string refracts =
        R"({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})";
    const ModelMaterial glass = read_card(plain_image({9, 9, 9}), refracts).materials.at(0);
    CHECK(glass.opacity == Opacity::blend);
    CHECK(glass.colour[3] < 0.5);
    CHECK_THROWS_WITH(std::ignore = opacity(plain_image({9, 9, 9, 0}), "BLEND"), doctest::Contains("transparent"));
}

TEST_CASE_FIXTURE(MadeModel, "glass stays glass in an atlas of leaves, and where its vertices have the alpha") {
    Image8 atlas = leaf_image(2);
    for (int i = 0; i < 64; ++i) {
        texel_of(atlas, i % 8, i / 8)[3] = 100 + i;
    }
    painted_card(atlas, R"({"alphaMode": "BLEND"})");
    CHECK(read().materials.at(0).opacity == Opacity::cut_out);
    set_uvs(*this, {0, 0.1F, 0.1F, 0.1F, 0, 0, 0, 0, 0.1F, 0.1F, 0.1F, 0});
    CHECK(read().materials.at(0).opacity == Opacity::blend);
    set_uvs(*this, std::vector(12, 0.5F));
    CHECK(read().materials.at(0).opacity == Opacity::opaque);
    const int colours = accessor(std::vector(24, 0.5F), "VEC4");
    json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = colours;
    CHECK(read().materials.at(0).opacity == Opacity::blend);
}

TEST_CASE("textures shrink in linear light, to whole blocks") {
    const Image8 checks = make_image(16, 16, [](int x, int y) { return Texel(3, (x + y) % 2 * 255); });
    const ModelSource source = read_card(checks, R"({"occlusionTexture": {"index": 0}})", 8);
    CHECK(texel_at(map_image(source, source.materials.at(0).colour_map), 3, 3) == Texel(3, 188));
    CHECK(std::abs(texel_at(map_image(source, source.materials[0].occlusion_map), 3, 3)[0] - 127.5) < 1);
    const auto size_of = [](int width, int height, int longest) {
        const Image8 image = read_card(ramp_image(width, height), "{}", longest).textures.at(0).image;
        return std::pair(image.width, image.height);
    };
    CHECK(size_of(5000, 4, 512) == std::pair(512, 4));
    CHECK(size_of(301, 130, 258) == std::pair(256, 128));
    const Image8 odd = read_card(ramp_image(5, 6)).textures.at(0).image;
    CHECK((odd == make_image(20, 12, [](int x, int y) { return texel_at(ramp_image(5, 6), x / 4, y / 2); })));
    CHECK((read_card(ramp_image(32, 32)).textures.at(0).image == ramp_image(32, 32)));
}

TEST_CASE_FIXTURE(MadeModel, "a palette keeps each triangle's colour, however far it must shrink") {
    const Image8 palette = make_image(61, 61, [](int x, int y) { return Texel{x % 2 * 255, 4 * x, 4 * y}; });
    painted_card(palette, R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}})");
    // One triangle is a point in its texel, and the other fills half of its own.
    std::vector<float> uvs{7.5, 3.5, 7.5, 3.5, 7.5, 3.5, 8, 50, 9, 50, 8, 51};
    std::ranges::transform(uvs, uvs.begin(), [](float texels) { return texels / 61; });
    set_uvs(*this, uvs);
    const ModelSource source = read(16);
    REQUIRE(source.textures.size() == 1);
    const Image8& image = source.textures[0].image;
    CHECK(image.width <= 16);
    const ModelPart& part = source.levels.at(0).at(0);
    for (int corner = 0; corner < 6; ++corner) {
        const auto [u, v] = part.uvs.at(part.indices.at(corner));
        const Texel wanted = corner < 3 ? texel_at(palette, 7, 3) : texel_at(palette, 8, 50);
        for (int channel = 0; channel < 3; ++channel) {
            CHECK(texel_between(image, u * image.width - 0.5, v * image.height - 0.5, channel) == wanted[channel]);
        }
    }
}

TEST_CASE_FIXTURE(MadeModel, "specular-glossiness becomes metal-roughness") {
    painted_card(plain_image({200, 20, 20}));
    const auto converted = [&](const std::string& glossy) {
        json["materials"][0] = {
            {"extensions", {{"KHR_materials_pbrSpecularGlossiness", nlohmann::json::parse(glossy)}}}};
        return read();
    };
    const ModelSource bark = converted(R"({"diffuseTexture": {"index": 0}, "glossinessFactor": 0.25})");
    CHECK(texel_at(map_image(bark, bark.materials.at(0).colour_map), 0, 0) == Texel{200, 20, 20});
    CHECK(bark.materials[0].metallic == 0);
    CHECK(bark.materials[0].roughness == 0.75);
    const ModelMaterial gold =
        converted(R"({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.77, 0.34]})").materials.at(0);
    CHECK(gold.metallic == doctest::Approx(1).epsilon(0.001));
    CHECK(gold.colour[1] == doctest::Approx(0.77).epsilon(0.001));

    // Red paint on the left, and gold on the right.
    texture(encode_png(make_image(8, 4, [](int x, int) { return x < 4 ? Texel{200, 20, 20} : Texel{0, 0, 0}; })));
    texture(encode_png(make_image(4, 4, [](int x, int) {
        return x < 2 ? Texel{56, 56, 56, 55} : Texel{255, 226, 155, 255};
    })));
    const ModelSource both =
        converted(R"({"diffuseTexture": {"index": 1}, "specularGlossinessTexture": {"index": 2}})");
    const ModelMaterial& material = both.materials.at(0);
    CHECK(texel_at(map_image(both, material.colour_map), 0, 0) == Texel{200, 20, 20});
    CHECK(texel_at(map_image(both, material.colour_map), 7, 0) == Texel{255, 226, 155});
    CHECK(texel_at(map_image(both, material.surface_map), 0, 0) == Texel{255, 200, 0});
    CHECK(texel_at(map_image(both, material.surface_map), 7, 0) == Texel{255, 0, 255});
    CHECK(material.roughness * material.metallic == 1);
}

TEST_CASE_FIXTURE(MadeModel, "maps lie where their UV set, transform and sampler put them") {
    painted_card(ramp_image(8, 8), "{}", {{"wrapS", 33648}, {"wrapT", 33071}, {"magFilter", 9728}});
    nlohmann::json& info = json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"];
    const auto first_texel = [&] {
        const ModelSource source = read();
        const Double2 uv =
            mapped_uv(source.materials.at(0).colour_map.value().transform, source.levels[0][0].uvs.at(0));
        const Wrap wrap = source.textures.at(0).repeats ? Wrap::repeat : Wrap::clamp;
        CHECK(source.textures[0].nearest);
        const std::span texel = texel_at_uv(source.textures[0].image, {.wrap = {wrap, wrap}}, uv);
        return std::pair(texel[0] / 9, texel[1] / 9);
    };
    set_uvs(*this, {0.2F, 0.3F, 0.4F, 0.3F, 0.2F, 0.1F, 0.2F, 0.1F, 0.4F, 0.3F, 0.4F, 0.1F}, "TEXCOORD_2");
    CHECK(first_texel() == std::pair(0, 7));
    info["texCoord"] = 2;
    CHECK(first_texel() == std::pair(1, 2));
    info["extensions"]["KHR_texture_transform"] = {{"offset", {1, 0}}};
    CHECK(first_texel() == std::pair(6, 2));
    info["extensions"]["KHR_texture_transform"] = {
        {"offset", {0, 1}}, {"rotation", std::numbers::pi / 2}, {"scale", {2, 1}}};
    CHECK(first_texel() == std::pair(2, 4));

    CHECK(read().warnings.empty());
    json["materials"][0]["occlusionTexture"]["index"] = 0;
    const ModelSource source = read();
    CHECK_FALSE(source.materials.at(0).occlusion_map);
    CHECK(source.warnings.at(0).starts_with("the occlusion map of made.glb's material '1' is left out"));
}

TEST_CASE_FIXTURE(MadeModel, "what costs a draw call or a lookup and changes nothing is dropped") {
    painted_card(ramp_image(8, 8), R"({"name": "bark"})");
    painted_card(ramp_image(8, 8), R"({"name": "bark.001", "alphaMode": "MASK"})");
    json["materials"][1]["normalTexture"]["index"] = texture(encode_png(plain_image({127, 128, 255})));
    json["materials"][1]["occlusionTexture"]["index"] = texture(encode_png(plain_image({255, 255, 255})));
    json["materials"][1]["emissiveTexture"]["index"] = 0;
    add("materials", {{"normalTexture", {{"index", texture({1, 2, 3})}}}});
    const int white = accessor(std::vector(18, 1.0F), "VEC3");
    json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = white;
    const ModelSource source = read();
    REQUIRE(source.materials.size() == 1);
    CHECK(source.materials[0].name == "bark");
    CHECK(source.textures.size() == 1);
    REQUIRE(source.levels.at(0).size() == 1);
    CHECK(triangles_of(source.levels[0]) == 4);
    CHECK(source.levels[0][0].colours.empty());

    json["materials"][1]["pbrMetallicRoughness"]["metallicRoughnessTexture"]["index"] =
        texture(encode_png(plain_image({0, 51, 0})));
    json["materials"][0]["extensions"]["KHR_materials_unlit"] = nlohmann::json::object();
    const std::vector<ModelMaterial> two = read().materials;
    CHECK(two.at(0).unlit);
    CHECK_FALSE(two.at(1).surface_map);
    CHECK(two[1].roughness == doctest::Approx(0.2));
    CHECK(two[1].metallic == 0);
}

TEST_CASE_FIXTURE(MadeModel, "an image may be a PNG of any kind, a JPEG or a WebP, in the file or beside it") {
    painted_card(make_image(4, 4, [](int x, int) { return Texel{60 * x, 255}; }));
    CHECK(texel_at(read().textures.at(0).image, 2, 0) == Texel(3, 120));
    json["images"][0] = {{"bufferView", view(bytes_of(encode_jpeg(plain_image({200, 100, 50}))))}};
    CHECK(std::abs(texel_at(read().textures.at(0).image, 2, 0)[1] - 100) <= 2);
    write_file(path / "leaf one.webp", bytes_of(webp_of(ramp_image(8, 4))));
    json["textures"][0]["extensions"]["EXT_texture_webp"]["source"] = add("images", {{"uri", "leaf%20one.webp"}});
    CHECK((read().textures.at(0).image == ramp_image(8, 4)));

    const Bytes webp = webp_of(ramp_image(4, 8));
    std::string uri = "data:image/webp;base64,";
    for (std::size_t bit = 0; bit < 8 * webp.size(); bit += 6) {
        const int pair = webp[bit / 8] << 8 | (bit / 8 + 1 < webp.size() ? webp[bit / 8 + 1] : 0);
        uri += "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[pair >> (10 - bit % 8) & 63];
    }
    json["images"][1]["uri"] = uri;
    CHECK((read().textures.at(0).image == ramp_image(4, 8)));
}

TEST_CASE_FIXTURE(MadeModel, "an image that is broken or missing is refused, by its name and its model's") {
    const Image8 image = ramp_image(64, 64);
    painted_card(image);
    const auto refuses = [&](const Bytes& bytes, const char* cause) {
        json["images"][0]["bufferView"] = view(bytes_of(bytes));
        CHECK_THROWS_WITH(std::ignore = read(),
                          doctest::Contains(fmt::format("made.glb: its image 1 (paint) {}", cause).c_str()));
    };
    for (const Bytes& whole : {encode_png(image), encode_jpeg(image), webp_of(image)}) {
        for (const std::size_t length : {std::size_t{20}, whole.size() / 2, whole.size() - 13}) {
            refuses({whole.begin(), whole.begin() + length}, "is truncated or damaged");
        }
    }
    Bytes flipped = encode_png(image);
    flipped[flipped.size() / 2] ^= 1U;
    refuses(flipped, "is truncated or damaged");
    refuses({0xAB, 'K', 'T', 'X'}, "is damaged, or is no PNG, JPEG or WebP");
    refuses(encode_png(ramp_image(16385, 1)), "has 16385 x 1 pixels");
    json["images"][0] = {{"uri", "lost.png"}};
    CHECK_THROWS_WITH(std::ignore = read(), doctest::Contains("made.glb: its image 1 cannot be read"));
    CHECK_THROWS_WITH(std::ignore = read(), doctest::Contains("lost.png"));
}

} // namespace
} // namespace terrabake::tests
