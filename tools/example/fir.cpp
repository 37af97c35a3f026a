#include "fir.hpp"

#include "base/geometry.hpp"
#include "base/noise.hpp"
#include "base/small_png.hpp"
#include "gltf/glb.hpp"

#include <Imath/ImathVec.h>
#include <fmt/ranges.h>

namespace terrabake::example {
namespace {

using Imath::V2d;
using Imath::V3d;

constexpr int fir_texels = 256;
constexpr int bough_columns = 208; ///< the bough points up in these, and bark fills most of the rest
constexpr int first_bark_column = 224;
constexpr double fir_height_m = 8;

struct FirVertex {
    Float3 position{};
    Float3 normal{};
    std::array<std::uint16_t, 2> uv{};
    Rgba8 shade{};
};

struct FirMesh {
    std::vector<FirVertex> vertices;
    std::vector<std::uint16_t> indices;
};

void stroke(Image8& image, const V2d& from, const V2d& to, double radius, const Rgba8& colour) {
    const int steps = 1 + static_cast<int>(2 * (to - from).length());
    for (int step = 0; step <= steps; ++step) {
        const V2d centre = from + (to - from) * (1.0 * step / steps);
        for (int y = static_cast<int>(centre.y - radius); y <= centre.y + radius; ++y) {
            for (int x = static_cast<int>(centre.x - radius); x <= centre.x + radius; ++x) {
                if (std::min(x, y) >= 2 && x < bough_columns - 2 && y < fir_texels - 2 &&
                    (V2d(x + 0.5, y + 0.5) - centre).length() <= radius) {
                    std::ranges::copy(colour, texel_of(image, x, y).begin());
                }
            }
        }
    }
}

/// A shoot with needles on both sides, which are lighter where they are young.
void paint_shoot(Image8& image, const V2d& from, const V2d& to, int seed) {
    constexpr std::array<Rgba8, 5> greens{
        {{40, 80, 44, 255}, {50, 96, 48, 255}, {62, 112, 52, 255}, {80, 130, 58, 255}, {104, 150, 66, 255}}};
    const V2d along = (to - from).normalized();
    const int pairs = 2 + static_cast<int>((to - from).length() / 4);
    stroke(image, from, to, 3, greens[1]);
    for (int needle = 0; needle < 2 * pairs; ++needle) {
        const double fraction = (needle + 1.0) / (2 * pairs);
        const V2d foot = from + (to - from) * fraction;
        const V2d out = V2d(-along.y, along.x) * ((needle % 2 == 0 ? 1 : -1) * (1 - 0.6 * fraction * fraction));
        const auto age = static_cast<int>(3.4 * fraction * fraction + 1.5 * hashed(needle, seed, 1));
        stroke(image, foot, foot + (out + along * 0.8) * (6 + 2.5 * hashed(needle, seed, 2)), 1.3, greens[age]);
    }
}

Image8 paint_fir() {
    Image8 image = make_raster<std::uint8_t>(fir_texels, fir_texels, 4);
    for (int y = 0; y < fir_texels; ++y) {
        for (int x = 0; x < fir_texels; ++x) {
            constexpr std::array<Rgba8, 3> browns{{{72, 52, 40, 255}, {98, 72, 52, 255}, {118, 90, 66, 255}}};
            const double furrow = std::clamp(1.6 + 2.2 * noise(x / 1.7, y / 9.0, 5), 0.0, 2.0);
            const bool is_bark = x >= first_bark_column - 4;
            std::ranges::copy(is_bark ? browns[static_cast<int>(furrow)] : Rgba8{62, 112, 52, 0},
                              texel_of(image, x, y).begin());
        }
    }
    constexpr double middle = bough_columns / 2.0;
    for (int shoot = 0; shoot < 22; ++shoot) {
        const double fraction = shoot / 21.0;
        const V2d foot(middle, 238 - 192 * fraction);
        const double reach =
            std::min(40 + 210 * fraction, 20 + 112 * (1 - fraction)) * (0.85 + 0.17 * hashed(shoot, 0, 3));
        paint_shoot(image, foot, foot + V2d(shoot % 2 == 0 ? reach : -reach, -0.7 * reach), shoot);
    }
    paint_shoot(image, {middle, 200}, {middle, 12}, 99);
    stroke(image, {middle, 255}, {middle, 130}, 1.5, {72, 60, 40, 255});
    return image;
}

void add_fir_vertex(FirMesh& mesh, const V3d& point_m, const V3d& normal, const V2d& texel, double shade) {
    const V3d unit = normal.normalized();
    // Whole millimetres.
    const auto stored = [](double at_m) { return static_cast<float>(std::round(1024 * at_m) / 1024); };
    const auto fraction = [](double at) { return static_cast<std::uint16_t>(std::lround(at / fir_texels * 65535)); };
    const auto gray = static_cast<std::uint8_t>(std::lround(255 * shade));
    mesh.vertices.push_back({{stored(point_m.x), stored(point_m.y), stored(point_m.z)},
                             to_float3({unit.x, unit.y, unit.z}),
                             {fraction(texel.x), fraction(texel.y)},
                             {gray, gray, gray, 255}});
}

/// Joins the last vertices, which lie row by row.
void join_grid(FirMesh& mesh, int columns, int rows) {
    const int first = static_cast<int>(mesh.vertices.size()) - columns * rows;
    for (int row = 0; row + 1 < rows; ++row) {
        for (int column = 0; column + 1 < columns; ++column) {
            for (const int step : {0, 1, columns + 1, 0, columns + 1, columns}) {
                mesh.indices.push_back(static_cast<std::uint16_t>(first + row * columns + column + step));
            }
        }
    }
}

V3d compass(double degrees) {
    const auto [x, y, z] = sun_direction({-degrees, 0});
    return {x, y, z};
}

void add_trunk(FirMesh& mesh) {
    constexpr int spokes = 7;
    constexpr std::array<Double2, 5> radii_and_heights_m{
        {{0.34, -0.6}, {0.21, 0.35}, {0.16, 2}, {0.1, 4.6}, {0.015, 7.4}}};
    for (const auto& [radius_m, y_m] : radii_and_heights_m) {
        for (int spoke = 0; spoke <= spokes; ++spoke) {
            const V3d out = compass(360.0 * (spoke % spokes) / spokes);
            const V2d texel(mix(first_bark_column + 4, fir_texels - 8, 1.0 * spoke / spokes), 220 - 28 * y_m);
            add_fir_vertex(mesh, out * radius_m + V3d(0, y_m, 0), out, texel, y_m < 1 ? 1 : 0.6);
        }
    }
    join_grid(mesh, spokes + 1, radii_and_heights_m.size());
}

/// A card that is folded along its middle like a roof. It droops from the trunk and turns up at its tip.
void add_bough(FirMesh& mesh, double y_m, double degrees, double length_m, double droop) {
    const V3d out = compass(degrees);
    const V3d side = out.cross(V3d(0, -1, 0));
    for (const double along : {0.0, 0.55, 1.0}) {
        for (const int wing : {-1, 0, 1}) {
            const double fall = droop * along * (1.45 - 0.65 * along) + (wing == 0 ? 0 : 0.25 - 0.1 * along);
            const V3d point_m = V3d(0, y_m, 0) + (out * along + side * (-0.37 * wing) - V3d(0, fall, 0)) * length_m;
            // Its normals lean out of the crown, so that the tree is lit as one shape.
            add_fir_vertex(mesh, point_m, out * 0.7 + side * (-0.3 * wing) + V3d(0, 1, 0),
                           {bough_columns * (1 + wing) / 2.0, mix(fir_texels - 1, 1, along)}, mix(0.4, 1, along));
        }
    }
    join_grid(mesh, 3, 3);
}

/// An upright card for the tip.
void add_leader(FirMesh& mesh, double degrees) {
    const V3d side = compass(degrees);
    for (const int up : {0, 1}) {
        for (const int right : {0, 1}) {
            add_fir_vertex(mesh, side * (0.5 * right - 0.25) + V3d(0, fir_height_m - 1 + up, 0),
                           side.cross(V3d(0, 1, 0)) + V3d(0, 0.4, 0),
                           {1.0 * bough_columns * right, mix(fir_texels - 1, 1, up)}, 1);
        }
    }
    join_grid(mesh, 2, 2);
}

FirMesh shape_fir() {
    constexpr int boughs = 96;
    FirMesh mesh;
    add_trunk(mesh);
    add_leader(mesh, 20);
    add_leader(mesh, 110);
    // From the top down, so that the boughs in front are mostly drawn first.
    for (int bough = 0; bough < boughs; ++bough) {
        const double fraction = bough / (boughs - 1.0);
        const double down = fraction * (0.9 + 0.1 * fraction);
        add_bough(mesh, mix(7.45, 2.1, down), 137.5 * bough + 25 * hashed(bough, 0, 6),
                  mix(0.55, 2.35, down) * (0.82 + 0.3 * hashed(bough, 0, 7)),
                  0.4 + 0.15 * down + 0.2 * hashed(bough, 0, 8));
    }
    return mesh;
}

constexpr auto fir_json =
    R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],"nodes":[{{"name":"tree","mesh":0}}],)"
    R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2,"COLOR_0":3}},)"
    R"("indices":4,"material":0}}]}}],"materials":[{{"name":"fir","alphaMode":"MASK","doubleSided":true,)"
    R"("pbrMetallicRoughness":{{"baseColorTexture":{{"index":0}},"metallicFactor":0}}}}],)"
    R"("textures":[{{"source":0}}],"images":[{{"bufferView":2,"mimeType":"image/png"}}],"accessors":[)"
    R"({{"bufferView":0,"componentType":5126,"type":"VEC3","count":{0},"min":{1},"max":{2}}},)"
    R"({{"bufferView":0,"byteOffset":12,"componentType":5126,"type":"VEC3","count":{0}}},)"
    R"({{"bufferView":0,"byteOffset":24,"componentType":5123,"normalized":true,"type":"VEC2","count":{0}}},)"
    R"({{"bufferView":0,"byteOffset":28,"componentType":5121,"normalized":true,"type":"VEC4","count":{0}}},)"
    R"({{"bufferView":1,"componentType":5123,"type":"SCALAR","count":{3}}}],"bufferViews":[)"
    R"({{"buffer":0,"byteLength":{4},"byteStride":32,"target":34962}},)"
    R"({{"buffer":0,"byteOffset":{4},"byteLength":{5},"target":34963}},)"
    R"({{"buffer":0,"byteOffset":{6},"byteLength":{7}}}],"buffers":[{{"byteLength":{8}}}]}})";

} // namespace

Bytes make_fir() {
    const FirMesh mesh = shape_fir();
    const Bytes png = encode_texture_png(paint_fir());
    std::vector<Float3> positions(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, positions.begin(), &FirVertex::position);
    const Box box = bounds_of(positions);

    Bytes buffer;
    std::vector<std::size_t> sizes;
    for (const ByteView part : {bytes_of(mesh.vertices), bytes_of(mesh.indices), bytes_of(png)}) {
        std::ranges::transform(part, std::back_inserter(buffer),
                               [](auto byte) { return static_cast<std::uint8_t>(byte); });
        sizes.push_back(part.size());
    }
    return glb_of(fmt::format(fir_json, mesh.vertices.size(), box.min, box.max, mesh.indices.size(), sizes[0], sizes[1],
                              sizes[0] + sizes[1], sizes[2], buffer.size()),
                  bytes_of(buffer));
}

} // namespace terrabake::example
