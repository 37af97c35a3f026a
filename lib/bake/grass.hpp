#pragma once

#include "bake/levels.hpp"
#include "scatter/scatter.hpp"

namespace terrabake {

/// Throws a bad-input error for too much grass.
[[nodiscard]] GrassField make_grass_field(const BuildPlan& plan, std::span<const Flood> floods);

/// Takes a chunk's run-time grass from the earlier output, if that has it. From any thread.
[[nodiscard]] bool keep_cover(Bake& bake, const GrassField& field, int index, const Digest& mesh_key);

/// Returns the tufts, unless no file needs them later. From any thread.
[[nodiscard]] std::vector<Tuft> bake_grass(Bake& bake, const GrassField& field, int index, const Digest& mesh_key,
                                           const Ground& ground);

/// `held` are by chunk. Throws a bad-input error if there is no grass.
void finish_grass(Bake& bake, std::span<const std::vector<Tuft>> held);

} // namespace terrabake
