#pragma once

#include "terrabake/api.hpp"
#include "terrabake/report.hpp"
#include "terrabake/settings.hpp"

namespace terrabake {

/// For an output folder, what is unset here is taken from its manifest.
struct CheckSettings {
    std::filesystem::path input; ///< an output folder, or any .glb or .gltf file
    Budgets budgets;
    std::optional<double> max_error_m; ///< against the heightmap after conversion, at level 0
    std::optional<int> max_triangles;  ///< in each chunk
    HeightmapSettings heightmap;       ///< its file may be empty

    std::optional<int> splat_texels;   ///< the side of the texture on the first UV set
    std::optional<int> layer_texels;   ///< the side of the layers
    std::optional<double> layer_scale; ///< what the fragment shader multiplies the layers' UV by

    std::filesystem::path json_file;  ///< to write; may be empty
    std::filesystem::path junit_file; ///< to write; may be empty
    std::optional<int> threads;

    std::optional<double> pixel_error{}; ///< that the game gives the tiles of `hlod`
    bool allow_edited = false;           ///< a shader or script that is not as the build wrote it draws only a warning
};

/// One chunk, or one view, over one budget.
struct Failure {
    std::string figure; ///< its key in the JSON result
    std::string chunk;
    int level = 0;
    std::array<double, 3> at_m{}; ///< world
    double value = 0;             ///< infinite after an overflow
    double budget = 0;            ///< infinite if none was set
    std::string message;          ///< all of the above in words
    std::string advice;           ///< the setting that would meet the budget
};

struct ModelReport {
    std::string name;
    StorageReport figures; ///< `max_error_m` is level 0's, and not a number where it is not known
};

struct CheckReport {
    std::string target;
    int levels = 0;
    int chunks = 0;             ///< at level 0, like the next two
    std::int64_t triangles = 0; ///< in all
    std::int64_t shared_vertices = 0;
    int most_triangles = 0; ///< in a chunk
    std::vector<ModelReport> models;
    std::vector<std::pair<std::string, double>> budgets; ///< those in force, by figure
    std::vector<Failure> failures;                       ///< by figure, worst first
    std::vector<std::string> warnings;
    std::optional<double> grass_gap_m; ///< the furthest that a root is from the ground on the target
    FrameReport frames{};
};

/// Measures what engines and GPUs will make of a terrain. Being over budget is a result, not an exception.
/// Throws `Error` for bad input or a failed write.
TERRABAKE_API CheckReport check(const CheckSettings& settings);

} // namespace terrabake
