#include "pictures.hpp"

#include <doctest/doctest.h>

#include <numeric>

namespace terrabake::tests {

Difference difference(const Image8& a, const Image8& b) {
    REQUIRE(a.values.size() == b.values.size());
    std::vector<int> steps(a.values.size());
    std::ranges::transform(a.values, b.values, steps.begin(), [](int x, int y) { return std::abs(x - y); });
    const auto most = steps.end() - 1 - std::ssize(steps) / 1000;
    std::nth_element(steps.begin(), most, steps.end());
    return {std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size()), *most};
}

bool same_texel(const Image8& a, const Image8& b, int x, int y) {
    return std::ranges::equal(texel_of(a, x, y), texel_of(b, x, y));
}

int brightest(const Image8& picture, int channel) {
    std::uint8_t most = 0;
    for (std::size_t i = channel; i < picture.values.size(); i += picture.channels) {
        most = std::max(most, picture.values[i]);
    }
    return most;
}

Image8 upside_down(Image8 picture) {
    for (int y = 0; y < picture.height / 2; ++y) {
        std::uint8_t* row = texel_of(picture, 0, y).data();
        std::swap_ranges(row, row + picture.width * picture.channels,
                         texel_of(picture, 0, picture.height - 1 - y).data());
    }
    return picture;
}

} // namespace terrabake::tests
