#include "heightmap/formats.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

/// The lowest sample beside a white one in its row.
int lowest_beside_white(const Samples& samples) {
    int lowest = 65535;
    for (std::size_t i = 1; i < samples.integers.size(); ++i) {
        const auto [low, high] = std::minmax(samples.integers[i - 1], samples.integers[i]);
        lowest = high == 65535 && i % samples.columns != 0 ? std::min<int>(lowest, low) : lowest;
    }
    return lowest;
}

} // namespace

void settle_sign(Samples& samples) {
    // Below the Dead Sea's shore, only the usual marks of voids are taken for plainly signed.
    constexpr int deepest = -512;
    int highest_positive = 0;
    int lowest_positive = 32767;
    int lowest_negative = 0; // but for those marks
    std::size_t negatives = 0;
    for (const std::uint16_t bits : samples.integers) {
        const int value = static_cast<std::int16_t>(bits);
        if (value >= 0) {
            highest_positive = std::max(highest_positive, value);
            lowest_positive = std::min(lowest_positive, value);
        } else if (++negatives; value != -32768 && value != -32767 && value != -9999) {
            lowest_negative = std::min(lowest_negative, value);
        }
    }
    // Unsigned ground that gets so high has slopes on the way. A flat floor with walls may have none.
    const int empty_levels = (lowest_negative < 0 ? 65536 + lowest_negative : 49152) - highest_positive;
    if (negatives == 0 || empty_levels < 32768 || highest_positive - lowest_positive < 8) {
        return;
    }
    const bool only_white = lowest_negative == -1;
    // As -1, a white plateau would be a pit in ground that is higher than any in metres.
    if (only_white && lowest_beside_white(samples) > highest_m) {
        return;
    }
    if (lowest_negative < deepest || only_white || 4 * negatives > samples.integers.size()) {
        samples.info.warnings.push_back(fmt::format("{} of its samples stand far above all others, as negative ones "
                                                    "would; give --raw-type i16 if they are, or --raw-type u16",
                                                    negatives));
        return;
    }
    samples.floats.resize(samples.integers.size());
    std::ranges::transform(std::exchange(samples.integers, {}), samples.floats.begin(),
                           [](std::uint16_t bits) { return static_cast<std::int16_t>(bits); });
    samples.meaning = Meaning::either;
    samples.info.type = "i16";
    samples.info.warnings.push_back(
        fmt::format("read as --raw-type i16, since {} of its samples would otherwise stand far "
                    "above all others; give --raw-type u16 if they do",
                    negatives));
}

} // namespace terrabake
