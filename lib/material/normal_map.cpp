#include "material/normal_map.hpp"

#include "base/fail.hpp"
#include "base/geometry.hpp"
#include "material/pack.hpp"

namespace terrabake {
namespace {

Double3 vector_at(const Image16& image, std::size_t texel) {
    const std::uint16_t* value = &image.values[texel * image.channels];
    return {value[0] / 32767.5 - 1, value[1] / 32767.5 - 1, value[2] / 32767.5 - 1};
}

/// As in BC5, where the shader is to work it out.
bool lacks_blue(const Image16& image) {
    for (std::size_t i = 2; i < image.values.size(); i += image.channels) {
        if (image.values[i] > 4 * 257) {
            return false;
        }
    }
    return true;
}

/// In a photograph the three channels rise and fall together, and those of normals do not.
bool varies_in_brightness_alone(const Image16& image, const Double3& mean) {
    double variation = 0;
    double against_blue = 0;
    for (std::size_t i = 0; i < texel_count(image); ++i) {
        const Double3 normal = vector_at(image, i);
        for (int axis = 0; axis < 2; ++axis) {
            const double own = normal[axis] - mean[axis];
            const double apart = own - (normal[2] - mean[2]);
            variation += own * own;
            against_blue += apart * apart;
        }
    }
    // A map of one colour varies by its rounding.
    return 5 * against_blue < variation - 1e-5 * static_cast<double>(texel_count(image));
}

/// Most must point out of the surface. A map that was scaled down has short ones, and then they must be upright on
/// average, which the colours of a bluish photograph are not.
bool holds_normals(const Image16& image, bool has_blue) {
    std::size_t outward = 0;
    std::size_t whole = 0;
    Double3 sum{};
    for (std::size_t i = 0; i < texel_count(image); ++i) {
        auto [x, y, z] = vector_at(image, i);
        z = has_blue ? z : std::sqrt(std::max(1 - x * x - y * y, 0.0));
        const double square = x * x + y * y + z * z;
        outward += z > 0.1 && square < 2 ? 1 : 0;
        whole += has_blue && z > 0.3 && square > 0.4 && square < 1.7 ? 1 : 0;
        sum = {sum[0] + x, sum[1] + y, sum[2] + z};
    }
    const bool is_upright = std::max(std::abs(sum[0]), std::abs(sum[1])) < 0.15 * sum[2];
    // A light gray has the length of a normal.
    const bool is_gray = std::min(sum[0], sum[1]) > 0.7 * sum[2];
    const auto count = static_cast<double>(texel_count(image));
    return 10 * (is_upright ? outward : whole) > 7 * texel_count(image) && has_colour(image) && !is_gray &&
           !varies_in_brightness_alone(image, {sum[0] / count, sum[1] / count, sum[2] / count});
}

Image8 unit_normals(const Image16& image, bool has_blue) {
    // Rounding to eight bits leaves a unit normal longer than this, and such a one keeps its values.
    constexpr double short_length = 0.98;
    Image8 normals = make_raster<std::uint8_t>(image.width, image.height, 2);
    for (std::size_t i = 0; i < texel_count(image); ++i) {
        const Double3 normal = vector_at(image, i);
        // What is next to nothing has no direction, and stays nearly upright.
        const double length = std::max(distance_m(normal, {}), 0.1);
        for (int axis = 0; axis < 2; ++axis) {
            normals.values[2 * i + axis] = has_blue && length < short_length
                                               ? std::lround(127.5 * (normal[axis] / length + 1))
                                               : (image.values[i * image.channels + axis] + 128) / 257;
        }
    }
    return normals;
}

/// On any relief, the slope along x changes down the image as the slope down the image changes along x. Which way
/// green counts then decides whether red and green agree in that or oppose each other.
bool green_points_down(const Image8& normals) {
    std::int64_t agreement = 0;
    std::int64_t most = 0;
    for (int y = 1; y + 1 < normals.height; ++y) {
        for (int x = 1; x + 1 < normals.width; ++x) {
            const std::int64_t red = texel_of(normals, x, y + 1)[0] - texel_of(normals, x, y - 1)[0];
            const std::int64_t green = texel_of(normals, x + 1, y)[1] - texel_of(normals, x - 1, y)[1];
            agreement += 2 * red * green;
            most += red * red + green * green;
        }
    }
    return 4 * agreement > most;
}

} // namespace

Image8 normals_of(const Image16& image, const LayerSettings& found, std::vector<std::string>& warnings) {
    const bool has_blue = image.channels >= 3 && !lacks_blue(image);
    if (image.channels < 3 || !holds_normals(image, has_blue)) {
        bad_input("--normal-map {} is no normal map, which is mostly light blue; give one in tangent space, or none",
                  found.normal_map.string());
    }
    Image8 normals = unit_normals(image, has_blue);
    const bool seems_directx = found.normal_convention == NormalConvention::automatic && green_points_down(normals);
    if (seems_directx) {
        warnings.push_back(
            fmt::format("{} has the slopes of a DirectX normal map, and is read as one; settle that with "
                        "--normal-convention",
                        found.normal_map.filename().string()));
    }
    const bool flip = seems_directx || found.normal_convention == NormalConvention::directx;
    for (std::size_t i = 1; flip && i < normals.values.size(); i += 2) {
        normals.values[i] = 255 - normals.values[i];
    }
    return normals;
}

} // namespace terrabake
