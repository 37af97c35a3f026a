#pragma once

// How a model stands on its origin. `check_units_and_origin` of read.hpp is the part that refuses.

#include "model/source.hpp"

namespace terrabake {

/// Of an origin that is odd, but may be meant.
[[nodiscard]] std::optional<std::string> origin_warning(const ModelSource& model, const std::filesystem::path& path);

} // namespace terrabake
