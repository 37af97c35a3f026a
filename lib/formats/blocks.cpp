#include "formats/blocks.hpp"

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

namespace terrabake {
namespace {

using BlockColour = std::array<int, 4>;

/// To eight bits, by repeating its highest.
int widened(int value, int bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

/// `step` of `steps` of the way from one end to the other.
std::uint8_t between_ends(int from, int to, int step, int steps) {
    return static_cast<std::uint8_t>((from * (steps - step) + to * step + steps / 2) / steps);
}

/// Only BC1 `may_be_clear`, and says so by the order of its ends.
BlockTexels colour_block(std::uint64_t word, bool may_be_clear) {
    const auto end = [&](int shift) {
        const auto bits = static_cast<int>(word >> shift & 0xFFFF);
        return BlockColour{widened(bits >> 11, 5), widened(bits >> 5 & 63, 6), widened(bits & 31, 5), 255};
    };
    const BlockColour from = end(0);
    const BlockColour to = end(16);
    const int steps = may_be_clear && (word & 0xFFFF) <= (word >> 16 & 0xFFFF) ? 2 : 3;
    BlockTexels texels{};
    for (int i = 0; i < 16; ++i) {
        const auto index = static_cast<int>(word >> (32 + 2 * i) & 3);
        for (int channel = 0; channel < 4 && index <= steps; ++channel) {
            texels[i][channel] = between_ends(from[channel], to[channel], index < 2 ? index * steps : index - 1, steps);
        }
    }
    return texels;
}

void add_channel_block(BlockTexels& texels, int channel, std::uint64_t word, bool is_signed) {
    // In the order of their values, whether signed or not.
    const int first = static_cast<int>(word & 255) ^ (is_signed ? 128 : 0);
    const int second = static_cast<int>(word >> 8 & 255) ^ (is_signed ? 128 : 0);
    const auto end = [&](int stored) { return is_signed ? (std::max(stored - 1, 0) * 255 + 127) / 254 : stored; };
    const int steps = first > second ? 7 : 5;
    for (int i = 0; i < 16; ++i) {
        const auto index = static_cast<int>(word >> (16 + 3 * i) & 7);
        texels[i][channel] = index > steps
                                 ? (index - 6) * 255
                                 : between_ends(end(first), end(second), index < 2 ? index * steps : index - 1, steps);
    }
}

/// All but the first are counts of bits.
struct Bc7Mode {
    int subsets;
    int partition;
    int rotation;
    int selector;
    int colour;
    int alpha;
    int end_parity;    ///< a lowest bit for each end
    int subset_parity; ///< or for both ends of each subset
    int index;
    int second_index;
};

constexpr std::array<Bc7Mode, 8> bc7_modes{{{3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
                                            {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
                                            {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
                                            {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
                                            {1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
                                            {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
                                            {1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
                                            {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}}};

// The format's partitions: each texel's subset, in one bit or two, the first texel lowest.
constexpr std::array<std::uint16_t, 64> bc7_halves{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
constexpr std::array<std::uint32_t, 64> bc7_thirds{
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

// For each partition, a hexadecimal digit: the texel of a later subset whose index has a bit less, as the first has.
constexpr std::string_view bc7_half_anchors = "fffffffffffffffff282288f28228822ff6828ff28222ff66268ff22fffff22f";
constexpr std::array<std::string_view, 2> bc7_third_anchors{
    "33ff83ff88666533338f336a588685ff8f356a8ff3f5ffff3f55585a5a8dfc33",
    "f883ff38fffffff8f8f3f8f83f6affa8f3faa89a6f8f3668f3ffffffffff3ff8"};

/// Gives a block's fields in turn.
struct BlockBits {
    BlockWords words;

    int take(int count) {
        const auto value = static_cast<int>(words[0] & ((1U << count) - 1));
        if (count > 0) {
            words = {words[0] >> count | words[1] << (64 - count), words[1] >> count};
        }
        return value;
    }
};

/// Two for each subset.
std::array<BlockColour, 6> bc7_ends(BlockBits& bits, const Bc7Mode& mode) {
    std::array<BlockColour, 6> ends{};
    for (int channel = 0; channel < 4; ++channel) {
        for (int end = 0; end < 2 * mode.subsets; ++end) {
            ends[end][channel] = bits.take(channel < 3 ? mode.colour : mode.alpha);
        }
    }
    const int parity_bits = mode.end_parity + mode.subset_parity;
    int parity = 0;
    for (int end = 0; end < 2 * mode.subsets; ++end) {
        parity = end % 2 == 0 || mode.end_parity > 0 ? bits.take(parity_bits) : parity;
        for (int channel = 0; channel < 4; ++channel) {
            const int width = channel < 3 ? mode.colour : mode.alpha;
            int& value = ends[end][channel];
            value = width == 0 ? 255 : widened(value << parity_bits | parity, width + parity_bits);
        }
    }
    return ends;
}

/// For each texel, in 64ths of the way between its ends.
std::array<int, 16> bc7_weights(BlockBits& bits, int width, int subsets, int partition) {
    const int last = (1 << width) - 1;
    std::array<int, 16> weights{};
    for (int i = 0; i < 16; ++i) {
        const char digit = "0123456789abcdef"[i];
        const bool is_anchor =
            i == 0 || (subsets == 2 && bc7_half_anchors[partition] == digit) ||
            (subsets == 3 && (bc7_third_anchors[0][partition] == digit || bc7_third_anchors[1][partition] == digit));
        weights[i] = (64 * bits.take(width - (is_anchor ? 1 : 0)) + last / 2) / last;
    }
    return weights;
}

} // namespace

BlockTexels decode_bc1(const BlockWords& block) {
    return colour_block(block[0], true);
}

BlockTexels decode_bc2(const BlockWords& block) {
    BlockTexels texels = colour_block(block[1], false);
    for (int i = 0; i < 16; ++i) {
        texels[i][3] = 17 * (block[0] >> 4 * i & 15);
    }
    return texels;
}

BlockTexels decode_bc3(const BlockWords& block) {
    BlockTexels texels = colour_block(block[1], false);
    add_channel_block(texels, 3, block[0], false);
    return texels;
}

BlockTexels decode_bc5(const BlockWords& block) {
    BlockTexels texels{};
    add_channel_block(texels, 0, block[0], false);
    add_channel_block(texels, 1, block[1], false);
    return texels;
}

BlockTexels decode_signed_bc5(const BlockWords& block) {
    BlockTexels texels{};
    add_channel_block(texels, 0, block[0], true);
    add_channel_block(texels, 1, block[1], true);
    return texels;
}

BlockTexels decode_bc7(const BlockWords& block) {
    BlockTexels texels{};
    const auto number = static_cast<std::size_t>(std::countr_zero(block[0]));
    // The format says that a block of no mode is clear.
    if (number >= bc7_modes.size()) {
        return texels;
    }
    const Bc7Mode& mode = bc7_modes[number];
    BlockBits bits{block};
    bits.take(static_cast<int>(number) + 1);
    const int partition = bits.take(mode.partition);
    const int rotation = bits.take(mode.rotation);
    const bool swaps_indices = bits.take(mode.selector) != 0;
    const std::array ends = bc7_ends(bits, mode);
    std::array of_colour = bc7_weights(bits, mode.index, mode.subsets, partition);
    std::array of_alpha = mode.second_index > 0 ? bc7_weights(bits, mode.second_index, 1, 0) : of_colour;
    if (swaps_indices) {
        std::swap(of_colour, of_alpha);
    }
    for (int i = 0; i < 16; ++i) {
        const std::size_t subset = mode.subsets == 3   ? bc7_thirds[partition] >> 2 * i & 3U
                                   : mode.subsets == 2 ? bc7_halves[partition] >> i & 1U
                                                       : 0;
        for (int channel = 0; channel < 4; ++channel) {
            texels[i][channel] = between_ends(ends[2 * subset][channel], ends[2 * subset + 1][channel],
                                              channel < 3 ? of_colour[i] : of_alpha[i], 64);
        }
        if (rotation > 0) {
            std::swap(texels[i][3], texels[i][rotation - 1]);
        }
    }
    return texels;
}

} // namespace terrabake
