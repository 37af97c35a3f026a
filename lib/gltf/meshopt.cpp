// Three things are decoded here, by the appendices of KHR_meshopt_compression: version 1 of the attribute codec and the
// colour filter, which Debian 12's meshoptimizer is too old for, and the octahedral filter, which it does not round the
// same on every processor. The library does the rest.

#include "gltf/meshopt.hpp"

#include "base/fail.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace terrabake {
namespace {

using Packed = std::span<const unsigned char>;

constexpr const char* damaged = "a compressed view is damaged";
constexpr unsigned char attributes_v1 = 0xA1;
constexpr std::size_t group_elements = 16;
constexpr std::size_t most_block_elements = 256;

/// One byte of the delta of each element in a block.
using DeltaPlane = std::array<unsigned char, most_block_elements>;

Packed take_bytes(Packed& rest, std::size_t size) {
    require_valid(size <= rest.size(), damaged);
    const Packed taken = rest.first(size);
    rest = rest.subspan(size);
    return taken;
}

unsigned bit_pair(Packed bytes, std::size_t index) {
    return bytes[index / 4] >> (index % 4 * 2) & 3U;
}

void read_delta_group(Packed& rest, std::size_t bits, unsigned char* deltas) {
    const Packed fields = take_bytes(rest, bits * group_elements / 8);
    const unsigned full = (1U << bits) - 1;
    for (std::size_t i = 0; bits > 0 && i < group_elements; ++i) {
        // Single bits fill a byte from its low end, and wider fields from its high end.
        const std::size_t shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        const unsigned field = fields[i * bits / 8] >> shift & full;
        deltas[i] = field == full && bits < 8 ? take_bytes(rest, 1)[0] : static_cast<unsigned char>(field);
    }
}

DeltaPlane read_delta_plane(Packed& rest, unsigned control, std::size_t elements) {
    constexpr unsigned all_zero = 2;
    constexpr unsigned literal = 3;
    constexpr std::array<std::size_t, 5> widths{0, 1, 2, 4, 8};
    DeltaPlane plane{};
    if (control == literal) {
        std::ranges::copy(take_bytes(rest, elements), plane.begin());
    } else if (control != all_zero) {
        const std::size_t groups = (elements + group_elements - 1) / group_elements;
        const Packed header = take_bytes(rest, (groups + 3) / 4);
        for (std::size_t group = 0; group < groups; ++group) {
            read_delta_group(rest, widths[control + bit_pair(header, group)], &plane[group * group_elements]);
        }
    }
    return plane;
}

/// The next value of a channel, which is four bytes of an element.
std::uint32_t apply_delta(std::uint32_t before, std::uint32_t delta, unsigned char mode) {
    if ((mode & 15U) == 2) {
        return before ^ std::rotr(delta, mode >> 4U);
    }
    require_valid(mode < 2, damaged);
    const unsigned bits = mode == 0 ? 8 : 16;
    const std::uint32_t mask = (1U << bits) - 1;
    std::uint32_t after = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        const std::uint32_t zigzag = delta >> shift & mask;
        const std::uint32_t step = (zigzag & 1U) != 0 ? ~(zigzag >> 1U) : zigzag >> 1U;
        after |= (((before >> shift) + step) & mask) << shift;
    }
    return after;
}

void decode_attributes_v1(const MeshoptStream& stream, Bytes& bytes) {
    const std::size_t channels = stream.stride / 4;
    const std::size_t padded_tail = std::max<std::size_t>(stream.stride + channels, 24);
    require_valid(stream.packed.size() > padded_tail, damaged);
    Packed rest = stream.packed.subspan(1, stream.packed.size() - 1 - padded_tail);
    const Packed modes = stream.packed.last(channels);
    std::vector<std::uint32_t> values(channels);
    std::memcpy(values.data(), stream.packed.last(stream.stride + channels).data(), stream.stride);

    const std::size_t block = std::min(8192 / stream.stride / group_elements * group_elements, most_block_elements);
    for (std::size_t first = 0; first < stream.count; first += block) {
        const std::size_t elements = std::min(block, stream.count - first);
        const Packed controls = take_bytes(rest, channels);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            std::array<std::uint32_t, most_block_elements> deltas{};
            for (std::size_t byte = 0; byte < 4; ++byte) {
                const DeltaPlane plane = read_delta_plane(rest, bit_pair(controls, 4 * channel + byte), elements);
                for (std::size_t i = 0; i < elements; ++i) {
                    deltas[i] |= std::uint32_t{plane[i]} << (8 * byte);
                }
            }
            for (std::size_t i = 0; i < elements; ++i) {
                values[channel] = apply_delta(values[channel], deltas[i], modes[channel]);
                std::memcpy(&bytes[(first + i) * stream.stride + 4 * channel], &values[channel], 4);
            }
        }
    }
    require_valid(rest.empty(), damaged);
}

/// From YCoCg, with as many bits as the highest one of alpha marks, to RGBA.
template <typename Component>
void decode_colour_filter(Bytes& bytes) {
    std::array<Component, 4> colour{};
    for (std::size_t at = 0; at < bytes.size(); at += sizeof colour) {
        std::memcpy(colour.data(), &bytes[at], sizeof colour);
        require_valid(colour[3] != 0, damaged);
        const int full = (1 << std::bit_width(colour[3])) - 1;
        const int luma = colour[0];
        const auto orange = static_cast<std::make_signed_t<Component>>(colour[1]);
        const auto green = static_cast<std::make_signed_t<Component>>(colour[2]);
        const int alpha = colour[3] & full / 2;
        const std::array rgba{luma + orange - green, luma + green, luma - orange - green, 2 * alpha + alpha % 2};
        std::ranges::transform(rgba, colour.begin(), [&](int value) {
            return static_cast<Component>(std::lround(1.0 * value * std::numeric_limits<Component>::max() / full));
        });
        std::memcpy(&bytes[at], colour.data(), sizeof colour);
    }
}

/// The library's own rounds otherwise on arm64 than on x86-64.
template <typename Component>
void decode_octahedral_filter(Bytes& bytes) {
    std::array<Component, 4> stored{};
    for (std::size_t at = 0; at < bytes.size(); at += sizeof stored) {
        std::memcpy(stored.data(), &bytes[at], sizeof stored);
        const double z = stored[2] - std::abs(stored[0]) - std::abs(stored[1]);
        const auto unfolded = [&](double value) { return value + (value < 0 ? -1 : 1) * std::min(z, 0.0); };
        const std::array vector{unfolded(stored[0]), unfolded(stored[1]), z};
        const double length = std::max(std::sqrt(vector[0] * vector[0] + vector[1] * vector[1] + z * z), 1.0);
        std::ranges::transform(vector, stored.begin(), [&](double value) {
            return static_cast<Component>(std::lround(value * std::numeric_limits<Component>::max() / length));
        });
        std::memcpy(&bytes[at], stored.data(), sizeof stored);
    }
}

void decode_filter(const MeshoptStream& stream, Bytes& bytes) {
    const bool four_components = stream.stride == 4 || stream.stride == 8;
    const auto is = [&](const char* filter) { return stream.mode == "ATTRIBUTES" && stream.filter == filter; };
    if (is("EXPONENTIAL")) {
        meshopt_decodeFilterExp(bytes.data(), stream.count, stream.stride);
    } else if (is("OCTAHEDRAL") && four_components) {
        (stream.stride == 4 ? decode_octahedral_filter<std::int8_t> : decode_octahedral_filter<std::int16_t>)(bytes);
    } else if (is("QUATERNION") && stream.stride == 8) {
        meshopt_decodeFilterQuat(bytes.data(), stream.count, stream.stride);
    } else if (is("COLOR") && four_components) {
        (stream.stride == 4 ? decode_colour_filter<std::uint8_t> : decode_colour_filter<std::uint16_t>)(bytes);
    } else {
        require_valid(stream.filter == "NONE", "a filter does not suit its data");
    }
}

} // namespace

Bytes decode_meshopt(const MeshoptStream& stream) {
    const auto& [packed, count, stride, mode, filter] = stream;
    const bool attributes = mode == "ATTRIBUTES";
    // meshoptimizer asserts these.
    require_valid(attributes ? stride > 0 && stride <= 256 && stride % 4 == 0
                             : (stride == 2 || stride == 4) && (mode == "INDICES" || count % 3 == 0),
                  "a compressed view has a wrong stride or count");
    // At best, one byte says that four stay the same throughout a block.
    require_valid(!packed.empty() && count * stride <= 4 * most_block_elements * packed.size(),
                  "a compressed view is truncated");
    Bytes bytes(count * stride);
    if (attributes && packed[0] == attributes_v1) {
        decode_attributes_v1(stream, bytes);
    } else {
        using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
        const Decoder decode = attributes          ? meshopt_decodeVertexBuffer
                               : mode == "INDICES" ? Decoder{meshopt_decodeIndexSequence}
                                                   : Decoder{meshopt_decodeIndexBuffer};
        require_valid(decode(bytes.data(), count, stride, packed.data(), packed.size()) == 0, damaged);
    }
    decode_filter(stream, bytes);
    return bytes;
}

} // namespace terrabake
