#include "manifest/manifest.hpp"

#include "base/fail.hpp"
#include "formats/raw_layout.hpp"
#include "manifest/json_text.hpp"
#include "manifest/keys.hpp"
#include "manifest/layout.hpp"
#include "manifest/lists.hpp"
#include "manifest/quadtree.hpp"
#include "manifest/soundness.hpp"
#include "manifest/upgrade.hpp"

#include <fstream>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

/// Writes the top-level keys as text. The lists get a line for each entry, where a line for each number would treble
/// the file, and only one entry is ever held as text.
struct ManifestWriter {
    Sink sink;
    bool has_lists = true;
    const char* lead = "{\n ";

    void write(const std::string& text) const {
        sink(bytes_of(text));
    }

    template <typename Value>
    void operator()(const char* key, Value& value) {
        write(fmt::format("{}\"{}\": ", std::exchange(lead, ",\n "), key));
        if constexpr (is_list<Value> && !is_map<Value>) {
            for (const char* comma = "[\n  "; auto& entry : value) {
                write(std::exchange(comma, ",\n  ") + json_text(entry, has_lists));
            }
            write(value.empty() ? "[]" : "\n ]");
        } else if constexpr (std::is_same_v<Value, JsonWriter>) {
            write(text_of(value.json, -1));
        } else {
            write(json_text(value));
        }
    }

    void maybe(const char* key, auto& value) {
        if constexpr (requires { value.has_value(); }) {
            value ? (*this)(key, *value) : void();
        } else {
            value.empty() ? void() : (*this)(key, value);
        }
    }

    void long_list(const char* key, auto& value) {
        has_lists ? (*this)(key, value) : void();
    }

    void derived(const char* key, auto value) {
        (*this)(key, value);
    }

    void object(const char* key, const auto& list_fields) {
        JsonWriter inner;
        list_fields(inner);
        (*this)(key, inner);
    }
};

/// Reads the entries of the lists that grow with the chunks as they are parsed, and leaves those lists empty.
nlohmann::json parse_manifest(const fs::path& path, Manifest& lists, bool& lists_sound) {
    std::string list;
    const auto take = [&](int depth, Json::parse_event_t event, const nlohmann::json& parsed) {
        if (depth == 1 && event == Json::parse_event_t::key) {
            list = parsed.get<std::string>();
        }
        const auto taken = [&](const char* key, auto& entries) {
            if (depth != 2 || event != Json::parse_event_t::object_end || list != key) {
                return false;
            }
            JsonReader::read(parsed, entries.emplace_back());
            return true;
        };
        try {
            return !taken("chunks", lists.chunks) && !taken("quadtree", lists.quadtree) &&
                   !taken("tiles", lists.tiles) && !taken("liquids", lists.liquids);
        } catch (const Json::exception&) {
        } catch (const std::logic_error&) {
        }
        // Its version may yet say why.
        return lists_sound = false;
    };
    return nlohmann::json::parse(read_file(path), take);
}

void read_long_lists(const fs::path& folder, std::size_t parts, Manifest& manifest) {
    for (int part = 0; std::cmp_less(part, parts); ++part) {
        read_list_file(folder / list_file(part), manifest);
    }
    require_valid(!manifest.chunks.empty() &&
                      std::ssize(manifest.chunks) == std::int64_t{manifest.grid[0]} * manifest.grid[1],
                  "the chunks do not fill the grid");
    manifest.quadtree = make_quadtree(manifest.grid, manifest.chunks);
}

} // namespace

Json manifest_json(const Manifest& manifest) {
    // The keys are listed for reading too, but the writer changes nothing.
    return JsonWriter::written(const_cast<Manifest&>(manifest));
}

std::string paths_text(std::vector<Manifest::Path> paths) {
    return fmt::format(R"({{"format":"terrabake-paths","version":{},"paths":{}}})", paths_version, json_text(paths)) +
           '\n';
}

Json heightmap_json(HeightmapInfo info) {
    return JsonWriter::written(info);
}

void write_manifest(const Manifest& manifest, const Sink& sink) {
    Hasher hasher;
    ManifestWriter writer{[&](ByteView part) {
                              hasher.add(part);
                              sink(part);
                          },
                          !manifest.settings.archive};
    fields(writer, const_cast<Manifest&>(manifest));
    std::vector<std::string> lists = list_files(manifest);
    writer.maybe("lists", lists);
    sink(bytes_of(checksums_text(manifest.checksums, hasher.digest()) + "\n}\n"));
}

Manifest read_manifest(const fs::path& folder) {
    const fs::path path = folder / manifest_file;
    if (std::error_code ignored; !fs::exists(path, ignored)) {
        bad_input("{} has no {}; name a folder that terrabake built, or a .glb or .gltf file", folder.string(),
                  manifest_file);
    }
    try {
        Manifest lists;
        bool lists_sound = true;
        const nlohmann::json json = parse_manifest(path, lists, lists_sound);
        if (json.at("format") == manifest_format && json.at("version") > manifest_version) {
            bad_input("{}: its version {} is from a later terrabake; upgrade to check it", path.string(),
                      json.at("version").dump());
        }
        Manifest manifest;
        JsonReader::read(json, manifest);
        JsonReader{json}.maybe("checksums", manifest.checksums);
        manifest.chunks = std::move(lists.chunks);
        manifest.quadtree = std::move(lists.quadtree);
        manifest.tiles = std::move(lists.tiles);
        manifest.liquids = std::move(lists.liquids);
        if (manifest.settings.archive) {
            read_long_lists(folder, json.at("lists").size(), manifest);
        }
        if (json.at("version") == 1) {
            upgrade_version_1(json, manifest);
        } else if (manifest.checksums.empty()) {
            lists_sound = false;
        }
        if (json.at("version") < 4) {
            upgrade_scatter(manifest);
        }
        validate(manifest);
        if (lists_sound) {
            return manifest;
        }
    } catch (const Json::exception&) {
    } catch (const std::logic_error&) {
    }
    bad_input("{} is damaged, or not terrabake's; build again, or name the .glb file itself", path.string());
}

Manifest read_listing(const fs::path& folder) try {
    // Only a few keys are wanted of what may be a very large document.
    const auto wanted = [](int depth, Json::parse_event_t event, const nlohmann::json& key) {
        return depth != 1 || event != Json::parse_event_t::key || key == "format" || key == "files" ||
               key == "checksums" || key == "built_from" || key == "import_settings";
    };
    Manifest manifest;
    if (fs::is_regular_file(folder / manifest_file)) {
        const auto json = nlohmann::json::parse(std::ifstream(folder / manifest_file, std::ios::binary), wanted);
        if (const JsonReader io{json}; json.at("format") == manifest_format) {
            io("files", manifest.files);
            io.maybe("checksums", manifest.checksums);
            io.maybe("built_from", manifest.built_from);
            io.maybe("import_settings", manifest.import_settings);
        }
    }
    return manifest;
} catch (const Json::exception&) {
    return {};
}

bool is_foreign_json(const fs::path& path) {
    const nlohmann::json json = fs::is_regular_file(path)
                                    ? nlohmann::json::parse(std::ifstream(path, std::ios::binary), nullptr, false)
                                    : nlohmann::json();
    return json.is_object() && !json.empty() && json.value("format", nlohmann::json()) != manifest_format;
}

HeightmapSettings heightmap_as_read(const Manifest& manifest) {
    const HeightmapInfo& found = manifest.heightmap;
    HeightmapSettings map = manifest.settings.heightmap;
    // Under a crop, the size is that of the whole map, and is recorded if it was given.
    if (!map.crop_m) {
        map.size_x_m = manifest.settings.size_m[0];
        map.size_z_m = manifest.settings.size_m[1];
    }
    if (found.format == "raw") {
        map.raw_size =
            found.tiles == 1 ? std::optional(found.whole_samples.value_or(manifest.settings.samples)) : std::nullopt;
        map.raw_type =
            map.encoding ? RawType::u8 : choice_of<RawType>("the manifest's type", raw_type_names, found.type);
        if (!found.byte_order.empty()) {
            map.byte_order = choice_of<ByteOrder>("the manifest's byte order", byte_order_names, found.byte_order);
        }
    }
    return map;
}

} // namespace terrabake
