#include "check/request.hpp"

#include "settings/features.hpp"
#include "settings/project.hpp"

namespace terrabake {

CheckRequest check_request(const std::filesystem::path& input, const Flags& flags) {
    BuildSettings given;
    given.output_dir = input;
    std::optional<BuildSettings> project;
    if (is_project(input)) {
        project = read_project(input);
        given.output_dir = project->output_dir;
        given.heightmap = project->heightmap;
        given.budgets = project->budgets;
        given.max_error_m = converted_bound_m(*project);
        given.max_triangles = project->max_triangles;
    }
    apply_flags(flags, given);
    return {{.input = given.output_dir,
             .budgets = given.budgets,
             .max_error_m = given.max_error_m,
             .max_triangles = given.max_triangles,
             .heightmap = given.heightmap,
             .splat_texels = flag_value<std::optional<int>>(flags, "--splat-texels"),
             .layer_texels = flag_value<std::optional<int>>(flags, "--layer-texels"),
             .layer_scale = flag_value<std::optional<double>>(flags, "--layer-scale"),
             .json_file = {},
             .junit_file = {},
             .threads = given.threads,
             .pixel_error = flag_value<std::optional<double>>(flags, "--pixel-error"),
             .allow_edited = flag_value<bool>(flags, "--allow-edited")},
            is_project(input) ? input : "",
            std::move(project),
            flags};
}

} // namespace terrabake
