#pragma once

// What engines and GPUs do to a mesh on its way to the screen. docs/precision.md says where each fact comes from.

#include "mesh/attributes.hpp"
#include "precision/storage.hpp"
#include "settings/names.hpp"

#include <span>

namespace terrabake {

struct Device {
    const char* name;
    Target target; ///< a target is the worst of its devices
    Storage positions;
    std::array<Storage, 2> uvs;
    bool half_fragment; ///< varyings and the fragment shader's arithmetic round to the nearest half float
};

/// The first three are `all_storages`.
inline constexpr std::array<Device, 6> devices{{
    {"float", Target::float32, Storage::float32, {Storage::float32, Storage::float32}, false},
    {"half_nearest", Target::half, Storage::half_nearest, {Storage::half_nearest, Storage::half_nearest}, true},
    {"half_truncated", Target::half, Storage::half_truncated, {Storage::half_truncated, Storage::half_truncated}, true},
    {"godot3", Target::godot3, Storage::float32, {Storage::half_truncated, Storage::half_truncated}, true},
    {"godot4", Target::godot4, Storage::unorm16, {Storage::unorm16, Storage::unorm16}, false},
    // glTFast leaves meshes readable, and Vertex Compression passes over those.
    {"unity", Target::unity, Storage::float32, {Storage::float32, Storage::float32}, false},
}};

[[nodiscard]] inline const char* name_of(Target target) {
    return name_in(target_names, target);
}

/// The ways to store positions, which are the first values of `Storage`.
constexpr std::size_t position_storages = 4;

[[nodiscard]] std::vector<Float3> stored_positions(std::span<const Float3> positions, Storage storage);

/// Calls `visit(positions)` as each of the target's devices stores them, unless the device before has the same.
void for_each_stored(std::span<const Float3> positions, Target target, const auto& visit) {
    std::vector<Float3> last;
    for (const Device& device : devices) {
        if (device.target != target) {
            continue;
        }
        if (std::vector<Float3> held = stored_positions(positions, device.positions); held != last) {
            last = std::move(held);
            visit(last);
        }
    }
}

/// Both sets at once, because in Godot 4 the range of one decides how the other is stored.
[[nodiscard]] std::array<std::vector<Float2>, 2> stored_uvs(std::array<std::span<const Float2>, 2> sets,
                                                            const Device& device);

} // namespace terrabake
