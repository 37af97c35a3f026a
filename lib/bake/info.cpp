#include "bake/info.hpp"

#include "heightmap/read.hpp"
#include "manifest/manifest.hpp"
#include "material/layer_files.hpp"
#include "settings/project.hpp"
#include "settings/validate.hpp"

namespace terrabake {

HeightmapInfo info(const HeightmapSettings& settings, std::optional<double> max_error_m) {
    validate(settings, max_error_m);
    return describe_heightmap(settings, max_error_m.value_or(default_max_error_m));
}

HeightmapInfo info_with_flags(const std::filesystem::path& heightmap, const Flags& flags) {
    BuildSettings given;
    given.heightmap.file = heightmap;
    apply_flags(flags, given);
    return info(given.heightmap, given.max_error_m);
}

std::string texture_sets_info(const std::filesystem::path& input, const Flags& flags) {
    BuildSettings settings = is_project(input) ? read_project(input) : BuildSettings();
    apply_flags(flags, settings);
    return texture_sets_text(settings);
}

std::string info_json(const HeightmapInfo& info) {
    Json json{{"format", "terrabake-info"}, {"version", 1}};
    json.update(heightmap_json(info));
    json["warnings"] = info.warnings;
    return text_of(json, 2) + '\n';
}

} // namespace terrabake
