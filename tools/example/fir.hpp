#pragma once

#include "base/file.hpp"

namespace terrabake::example {

/// The .glb of a fir, 8 m tall. Its boughs are cut-out cards, and its bark is in their texture, so it is one draw call.
[[nodiscard]] Bytes make_fir();

} // namespace terrabake::example
