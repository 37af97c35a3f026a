#pragma once

#include "model/source.hpp"

namespace terrabake {

/// A glTF file as an artist's tool saved it. Its textures are at most `longest_side` pixels wide and high, in whole
/// blocks of four. Throws a bad-input error for one that is missing, broken or far too heavy.
[[nodiscard]] ModelSource read_model_source(const std::filesystem::path& path, int longest_side);

/// Throws a bad-input error if, at that scale, it cannot be in metres, or if it would not stand where it is put.
void check_units_and_origin(const ModelSource& model, const std::filesystem::path& path, Double2 scale);

} // namespace terrabake
