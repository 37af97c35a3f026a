#include "check/survey.hpp"

#include "base/parallel.hpp"
#include "check/seam_survey.hpp"
#include "settings/features.hpp"

#include <atomic>
#include <set>

namespace terrabake {
namespace {

struct SurveyContext {
    const CheckSettings& settings;
    const OwnUvs* uvs; ///< null for a lone file
    bool has_holes;
    const Heightfield* field;
    std::atomic<bool> assumed_texels = false;
    std::map<std::string_view, const Manifest::Material*> sides{}; ///< by the chunk's name, for those that are cliffs
};

/// The first UV set counts as the splat map's, and the second as the layers'.
std::vector<UvPath> paths_of_material(SurveyContext& context, const Part& part) {
    const CheckSettings& settings = context.settings;
    std::vector<UvPath> paths;
    for (int set = 0; set < 2; ++set) {
        std::vector<Lookup> lookups = part.lookups;
        std::erase_if(lookups, [&](const Lookup& lookup) { return lookup.set != set; });
        lookups.resize(std::max<std::size_t>(lookups.size(), 1));
        for (const Lookup& lookup : lookups) {
            paths.push_back({set == 1, set, lookup.texels.value_or(nominal_texels), lookup.scale, lookup.offset});
            if (!lookup.texels && !part.uvs[set].empty() &&
                !(set == 0 ? settings.splat_texels : settings.layer_texels)) {
                context.assumed_texels = true;
            }
        }
    }
    // A terrain with one UV set tiles its layers by that one.
    if (part.uvs[1].empty() && (settings.layer_scale || settings.layer_texels)) {
        paths.push_back({.is_layer = true, .texels = nominal_texels});
    }
    return paths;
}

std::vector<UvPath> paths_of(SurveyContext& context, const Part& part) {
    std::vector<UvPath> paths = context.uvs != nullptr ? context.uvs->paths : paths_of_material(context, part);
    if (const auto sides = context.sides.find(part.chunk); sides != context.sides.end()) {
        std::ranges::copy(side_paths(sides->second->uvs.paths), std::back_inserter(paths));
    }
    const CheckSettings& settings = context.settings;
    for (UvPath& path : paths) {
        if (path.scrolls) {
            continue;
        }
        if (const std::optional<int> side = path.is_layer ? settings.layer_texels : settings.splat_texels) {
            path.texels.fill(*side);
        }
        if (path.is_layer && settings.layer_scale) {
            path.scale.fill(*settings.layer_scale);
        }
    }
    return paths;
}

/// A lone sample can fall through the rounding of an exporter, so a hole is a whole cell with no corner covered.
std::optional<Peak> find_hole(const Heightfield& field, std::span<const std::uint8_t> covered) {
    std::optional<Peak> hole;
    for (int row = 0; row + 1 < field.rows; ++row) {
        for (int column = 0; column + 1 < field.columns; ++column) {
            const std::size_t i = static_cast<std::size_t>(row) * field.columns + column;
            if ((covered[i] | covered[i + 1] | covered[i + field.columns] | covered[i + field.columns + 1]) == 0) {
                hole =
                    hole ? hole
                         : Peak{0,
                                {column * spacing_x_m(field), height_m(field, column, row), row * spacing_z_m(field)}};
                ++hole->value;
            }
        }
    }
    return hole;
}

/// The first mesh of each file, row by row.
std::vector<const ListedMesh*> files_by_row(const LevelSurvey& level) {
    std::vector<const ListedMesh*> files;
    std::set<std::string_view> seen;
    for (const auto& [name, mesh] : level.listed) {
        if (seen.insert(*mesh.file).second) {
            files.push_back(&mesh);
        }
    }
    std::ranges::stable_sort(files, {}, &ListedMesh::row);
    return files;
}

/// `level` comes with what is listed.
LevelSurvey survey_level(SurveyContext& context, LevelSurvey level) {
    const std::filesystem::path& input = context.settings.input;
    std::vector<std::uint8_t> covered(context.field != nullptr ? sample_count(*context.field) : 0);
    const Baseline baseline{context.field, covered, context.uvs};
    const auto inspected = [&](const std::vector<Part>& parts) {
        std::vector<std::pair<Inspection, Outline>> found(parts.size());
        parallel_for(static_cast<int>(parts.size()),
                     [&](int i) { found[i] = inspect(parts[i], paths_of(context, parts[i]), baseline); });
        return found;
    };
    SeamSurvey seams = start_seam_survey(level, !context.has_holes);
    const std::vector<const ListedMesh*> files = files_by_row(level);
    if (files.size() <= 1) {
        read_scene_in_batches(files.empty() ? input : input / *files[0]->file,
                              [&](const std::vector<Part>& parts) { add_parts(seams, inspected(parts)); });
    }
    constexpr std::size_t batch = 256;
    for (std::size_t first = 0; files.size() > 1 && first < files.size(); first += batch) {
        std::vector<std::vector<std::pair<Inspection, Outline>>> found(std::min(batch, files.size() - first));
        parallel_for(static_cast<int>(found.size()),
                     [&](int i) { found[i] = inspected(read_scene(input / *files[first + i]->file)); });
        for (auto& parts : found) {
            add_parts(seams, std::move(parts));
        }
    }
    finish_seam_survey(seams);
    level.hole = context.field != nullptr && context.field->holes.empty() && !context.has_holes
                     ? find_hole(*context.field, covered)
                     : std::nullopt;
    return level;
}

/// Without the heightmap, a chunk that is just as the build wrote it still has the error that the build measured.
void take_listed_errors(LevelSurvey& level) {
    for (Inspection& chunk : *level.chunks) {
        const ListedMesh* listed = find_listed(level, chunk);
        Peaks peaks = peaks_of(chunk);
        for (std::size_t i = 0; i < devices.size(); ++i) {
            peaks[i][height_error] = {listed != nullptr ? listed_error_m(*listed, devices[i].positions) : NAN,
                                      centre_m(chunk.bounds_m)};
        }
        set_peaks(chunk, peaks);
    }
}

std::vector<LevelSurvey> survey_liquids(const std::filesystem::path& folder, const Manifest& manifest) {
    // The options for the terrain's textures do not apply, and the shore is the edge of a hole.
    CheckSettings plain;
    plain.input = folder;
    std::vector<LevelSurvey> liquids;
    for (const Manifest::Material& material : manifest.materials) {
        LevelSurvey liquid;
        liquid.material = material.name;
        for (const Manifest::Sheet& sheet : manifest.liquids) {
            if (sheet.material == material.name) {
                liquid.listed[sheet.name] = {&sheet.file, &sheet.checksum, &sheet.origin_m};
            }
        }
        if (SurveyContext context{plain, &material.uvs, true, nullptr}; !liquid.listed.empty()) {
            liquids.push_back(survey_level(context, std::move(liquid)));
        }
    }
    return liquids;
}

} // namespace

const ListedMesh* find_listed(const LevelSurvey& level, const Inspection& chunk) {
    const auto entry = level.listed.find(chunk.chunk);
    return entry != level.listed.end() && *entry->second.checksum == checksum_text(chunk.checksum) ? &entry->second
                                                                                                   : nullptr;
}

std::set<std::string> files_of(const LevelSurvey& level) {
    std::set<std::string> files;
    for (const auto& [name, mesh] : level.listed) {
        files.insert(*mesh.file);
    }
    return files;
}

Survey survey(const CheckSettings& settings, const Manifest* manifest, const Heightfield* field) {
    const bool own = manifest != nullptr;
    SurveyContext context{settings, own ? &manifest->materials[0].uvs : nullptr,
                          own && manifest->heightmap.hole_samples > 0, field};
    Survey result;
    result.levels.resize(own ? manifest->levels.size() : 1);
    for (const Manifest::Chunk& chunk : own ? std::span(manifest->chunks) : std::span<const Manifest::Chunk>()) {
        for (std::size_t level = 0; level < chunk.levels.size(); ++level) {
            const Manifest::Mesh& mesh = chunk.levels[level];
            result.levels[level].listed[chunk.name] = {&mesh.file, &mesh.checksum, &chunk.origin_m, &mesh.errors_m,
                                                       chunk.id.z};
        }
        for (const Manifest::Material& material : manifest->materials) {
            if (chunk.material == material.name) {
                context.sides[chunk.name] = &material;
            }
        }
    }
    for (LevelSurvey& level : result.levels) {
        level = survey_level(context, std::move(level));
        if (field == nullptr) {
            take_listed_errors(level);
        }
    }
    if (own) {
        result.liquids = survey_liquids(settings.input, *manifest);
        result.grass = survey_grass(settings.input, *manifest, target_of(settings.budgets));
    }
    result.assumed_texels = context.assumed_texels;
    return result;
}

} // namespace terrabake
