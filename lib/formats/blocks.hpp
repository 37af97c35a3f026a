#pragma once

// Direct3D's block compression, BC1 to BC7, which DDS files hold. A block is 4 x 4 texels.

#include <array>
#include <cstdint>

namespace terrabake {

/// Row by row. Channels that the format lacks are 0.
using BlockTexels = std::array<std::array<std::uint8_t, 4>, 16>;

/// A block of eight bytes has only the first word.
using BlockWords = std::array<std::uint64_t, 2>;

using DecodeBlock = BlockTexels(const BlockWords& block);

[[nodiscard]] DecodeBlock decode_bc1;
[[nodiscard]] DecodeBlock decode_bc2;
[[nodiscard]] DecodeBlock decode_bc3;
/// BC4 is the first word alone.
[[nodiscard]] DecodeBlock decode_bc5;
/// From -1 as 0 to 1 as 255.
[[nodiscard]] DecodeBlock decode_signed_bc5;
[[nodiscard]] DecodeBlock decode_bc7;

} // namespace terrabake
