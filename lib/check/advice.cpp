#include "check/advice.hpp"

#include "mesh/grid.hpp"
#include "mesh/lattice.hpp"
#include "settings/flags.hpp"

#include <fmt/format.h>

namespace terrabake {
namespace {

constexpr const char* budget_too_tight = "no texture is small enough for that; raise --max-texel-error";

/// The setting that a mesh was cut by.
struct ChunkSetting {
    std::string flag = "--chunk-size";
    double size_m = HUGE_VAL;
};

/// A liquid has the ground's chunks, unless it was given its own.
ChunkSetting chunk_setting_of(const Manifest* manifest, const std::string& liquid) {
    if (manifest == nullptr) {
        return {};
    }
    if (!liquid.empty() && manifest->built_from) {
        const Flags& given = manifest->built_from->settings;
        if (const auto own = given.find(fmt::format("--{}-chunk-size", liquid));
            own != given.end() && !own->second.empty()) {
            return {own->first, flag_value<double>(given, own->first)};
        }
    }
    return {.size_m = manifest->settings.chunk_size_m};
}

struct Miss {
    const Inspection& chunk;
    Target target;
    double value;
    double budget;
    const Manifest* manifest;
    ChunkSetting cut;
};

/// Half floats lose half as much for each halving of the range.
double halvings_factor(const Miss& miss) {
    return 1 / floor_power_of_two(miss.budget / miss.value);
}

/// The widest and tallest chunk in which no vertex can move further than this.
double chunk_size_for(Target target, double move_m) {
    const double step_m = move_m / std::sqrt(3);
    return target == Target::godot4 ? floor_power_of_two(step_m * 65535) : floor_power_of_two(step_m) * 4096;
}

std::string for_positions(const Miss& miss, double move_m) {
    const double size_m = chunk_size_for(miss.target, move_m);
    const bool smaller_would_do = size_m >= 1 && size_m < miss.cut.size_m;
    if (miss.target == Target::godot4) {
        return fmt::format("import with meshes/force_disable_compression=true and use --target float{}",
                           smaller_would_do ? fmt::format(", or keep chunks under {0} m wide and tall ({1} {0})",
                                                          size_m, miss.cut.flag)
                                            : "");
    }
    if (miss.manifest == nullptr) {
        return fmt::format("bake it with terrabake build, which puts vertices on half floats{}",
                           smaller_would_do ? fmt::format(", or cut it into centred pieces of {} m", size_m) : "");
    }
    const double chunk_m = exact_chunk_size_m(miss.cut.size_m);
    const Box& box = miss.chunk.bounds_m;
    const auto rim_m = [&](int axis) { return box.max[axis] - box.min[axis] - chunk_m / 2; };
    if (round_to_half(rim_m(0)) != rim_m(0) || round_to_half(rim_m(2)) != rim_m(2)) {
        return "build with a --size in whole metres, so that the rim lies on half floats";
    }
    const double bound_m = std::max(2 * miss.manifest->settings.max_error_m, half_step(box.max[1] - box.min[1]));
    return fmt::format("the bound holds vertices off the half floats; build with --max-error {}{}", rounded_up(bound_m),
                       smaller_would_do ? fmt::format(" or {} {}", miss.cut.flag, size_m) : " or more");
}

std::string for_splat(const Miss& miss) {
    const double factor = halvings_factor(miss);
    if (miss.manifest == nullptr) {
        return fmt::format("make the texture {0} times smaller, or bring the UVs {0} times nearer zero", factor);
    }
    const OwnUvs& uvs = miss.manifest->materials[0].uvs;
    const std::array texels = stated_texels(uvs)[0];
    for (const Manifest::Texture& texture : miss.manifest->materials[0].textures) {
        if (texture.uniform == "u_colour_map" && texture.size == texels) {
            return fmt::format("make the --colour-map {} times smaller", factor);
        }
    }
    if (std::ranges::any_of(uvs.paths, [&](const UvPath& path) { return path.is_baked && path.texels == texels; })) {
        return "the baked maps have a texel for each sample; do without --bake normals, ridges, occlusion and "
               "--lighting baked-map, or bake the terrain in smaller parts";
    }
    const bool would_help = uvs.mapping.splat_offset[0] >= 0;
    const double side = std::floor(std::ranges::max(texels) / (would_help ? factor / 2 : factor));
    if (would_help && factor <= 2) {
        return "build with --splat-uv centred";
    }
    if (side < 2) {
        return budget_too_tight;
    }
    return fmt::format("build with {}a splat map of {} pixels a side", would_help ? "--splat-uv centred and " : "",
                       side);
}

std::string for_layers(const Miss& miss) {
    const double factor = halvings_factor(miss);
    if (miss.manifest == nullptr) {
        return fmt::format("bring the UVs {} times nearer zero, or bake it with terrabake build --max-texel-error {}",
                           factor, miss.budget);
    }
    const Manifest& manifest = *miss.manifest;
    const OwnUvs& uvs = manifest.materials[0].uvs;
    const double size_m = uvs.mapping.detail_size_m;
    const bool one_size = std::ranges::all_of(
        uvs.paths, [&](const UvPath& path) { return !path.is_layer || path.tile_size_m == size_m; });
    const std::string larger =
        one_size ? fmt::format("--detail-size {}", size_m * factor) : fmt::format("tile sizes {} times larger", factor);
    if (manifest.settings.uv2 != Uv2::detail) {
        return fmt::format("build with --uv2 detail --max-texel-error {}, which allows islands, or with {}",
                           miss.budget, larger);
    }
    if (manifest.budgets.max_texel_error > miss.budget || !manifest.budgets.max_texel_error ||
        manifest.budgets.target != miss.target) {
        return fmt::format("build with --target {} --max-texel-error {}, which cuts UV2 into islands",
                           name_of(miss.target), miss.budget);
    }
    const double side = std::floor(std::ranges::max(stated_texels(uvs)[1]) / factor);
    if (side < 2) {
        return budget_too_tight;
    }
    return fmt::format("islands get no smaller{}; use layers of {} pixels a side",
                       manifest.budgets.max_triangles ? " under --max-triangles" : "", side);
}

std::string for_heights(const Miss& miss) {
    const Manifest* manifest = miss.manifest;
    if (manifest != nullptr && manifest->budgets.max_error_m && manifest->budgets.target == miss.target &&
        manifest->budgets.max_error_m <= miss.budget &&
        peak_on(miss.chunk, Target::float32, height_error).value <= miss.budget) {
        return miss.target == Target::godot4 ? for_positions(miss, 0)
                                             : "the ground is too steep here for half floats; lower --chunk-size, or "
                                               "leave --target out to keep the bound in float32";
    }
    return fmt::format("build with --target {} --max-error {}{}", name_of(miss.target), miss.budget,
                       manifest != nullptr && manifest->budgets.max_triangles ? " and a higher --max-triangles" : "");
}

} // namespace

std::string rounded_up(double value) {
    if (value <= 0 || std::isinf(value)) {
        return fmt::format("{}", value);
    }
    const double unit = std::pow(10.0, std::floor(std::log10(value)) - 2);
    return fmt::format("{:.6g}", std::ceil(value / unit - 1e-12) * unit);
}

std::string advice_for(Figure figure, const Inspection& chunk, Target target, double budget, const Manifest* manifest,
                       const std::string& liquid) {
    const Miss miss{chunk,  target,   peak_on(chunk, target, figure).value,
                    budget, manifest, chunk_setting_of(manifest, liquid)};
    if (figure == layer_error && !liquid.empty()) {
        return fmt::format("build with a larger --{}-tile-size or a smaller {}", liquid, miss.cut.flag);
    }
    if (std::isinf(miss.value)) {
        return figure == splat_error || figure == layer_error
                   ? "half floats end at 65504; take whole repeats off the UVs, or build with --max-texel-error"
                   : "half floats end at 65504; cut it into centred chunks, or lower " + miss.cut.flag;
    }
    if (figure == seam_gap && peak_on(chunk, Target::float32, seam_gap).value > budget) {
        return "the edges do not meet in the file itself; give both the same border vertices, as terrabake build does";
    }
    if (figure == seam_gap && target != Target::godot4 && manifest != nullptr) {
        return "bake it again with this terrabake, which keeps seams shut in half floats";
    }
    switch (figure) {
    case position_error:
        return for_positions(miss, budget);
    case seam_gap:
        return for_positions(miss, budget / 2);
    case splat_error:
        return for_splat(miss);
    case layer_error:
        return for_layers(miss);
    default:
        return for_heights(miss);
    }
}

} // namespace terrabake
