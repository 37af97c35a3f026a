// The half of draw.hpp that reads an output folder.

#include "support/draw.hpp"

#include "engine/gles/actors.h"
#include "support/terrain_files.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include <set>

namespace terrabake::support {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

Json manifest_in(const fs::path& folder) {
    return Json::parse(read_text(folder / "manifest.json"));
}

const Json& named(const Json& list, const std::string& name) {
    const auto found = std::find_if(list.begin(), list.end(), [&](const Json& entry) { return entry["name"] == name; });
    return found != list.end() ? *found : throw std::runtime_error("the manifest has no " + name);
}

Drawing without_meshes(const fs::path& folder, const Json& material, std::string shader) {
    const fs::path stages = folder / "shaders/gles";
    shader += fs::exists(stages / (shader + ".vert")) ? "" : "_es3";
    Drawing drawing{{},
                    {read_text(stages / (shader + ".vert")), read_text(stages / (shader + ".frag"))},
                    {},
                    material["uniforms"].get<std::map<std::string, Float3>>(),
                    false,
                    material.value("two_sided", false),
                    material["name"]};
    for (const Json& texture : material["textures"]) {
        if (!texture["uniform"].is_null()) {
            drawing.samplers[texture["uniform"]] = {
                read_image(folder / texture["file"].get<std::string>()), texture["wrap"] == "repeat",
                shader.ends_with("_es3") || texture.value("mipmaps", true), texture.value("slices", 0)};
        }
    }
    return drawing;
}

std::vector<ChunkMesh> chunks_in_material(const fs::path& glb, const Json& manifest, const std::string& material) {
    std::set<std::string> others;
    for (const Json& chunk : manifest["chunks"]) {
        if (chunk.value("material", "terrain") != material) {
            others.insert(chunk["name"].get<std::string>());
        }
    }
    std::vector<ChunkMesh> chunks = read_chunks(glb);
    std::erase_if(chunks, [&](const ChunkMesh& chunk) { return others.contains(chunk.name); });
    return chunks;
}

/// Of liquids, roads and all beyond the rim.
std::vector<ChunkMesh> sheets_in_material(const fs::path& folder, const Json& manifest, const std::string& material) {
    std::map<std::string, std::set<std::string>> names;
    for (const char* list : {"liquids", "scenery"}) {
        for (const Json& sheet : manifest.value(list, Json::array())) {
            if (sheet["material"] == material) {
                names[sheet["file"]].insert(sheet["name"].get<std::string>());
            }
        }
    }
    std::vector<ChunkMesh> sheets;
    for (const auto& file : names) {
        std::ranges::copy_if(read_chunks(folder / file.first), std::back_inserter(sheets),
                             [&](const ChunkMesh& mesh) { return file.second.contains(mesh.name); });
    }
    return sheets;
}

} // namespace

Drawing load_drawing(const fs::path& folder, const std::string& glb, const std::string& shader) {
    const Json manifest = manifest_in(folder);
    Drawing drawing = without_meshes(folder, manifest["materials"][0], shader);
    drawing.chunks = chunks_in_material(folder / glb, manifest, "terrain");
    return drawing;
}

Drawing load_material(const fs::path& folder, const std::string& name, bool es3, const std::string& glb) {
    const Json manifest = manifest_in(folder);
    Drawing drawing = without_meshes(folder, named(manifest["materials"], name), es3 ? name + "_es3" : name);
    drawing.chunks =
        name == "cliff" ? chunks_in_material(folder / glb, manifest, name) : sheets_in_material(folder, manifest, name);
    std::map<std::string, Bytes> files;
    for (const Json& chunk : manifest["chunks"]) {
        if (name == "grass" && chunk.contains("grass")) {
            const Json& grass = chunk["grass"];
            Bytes& file = files[grass["file"]];
            if (file.empty()) {
                file = read_file(folder / grass["file"].get<std::string>());
            }
            drawing.chunks.push_back(read_chunks(folder / "tuft.glb").at(0));
            drawing.chunks.back().name = chunk["name"];
            drawing.chunks.back().origin_m = chunk["origin_m"];
            std::vector<Tuft>& tufts = drawing.tufts.emplace_back(grass["count"].get<std::size_t>());
            std::memcpy(tufts.data(), &file.at(grass["offset"]), bytes_of(tufts).size());
        }
    }
    return drawing;
}

std::vector<Drawing> load_landscape(const fs::path& folder, bool es3, const std::string& glb) {
    std::vector<Drawing> drawings;
    for (const std::string name : {"cliff", "surround", "road1", "grass", "lava", "water"}) {
        if (fs::exists(folder / "shaders/gles" / (name + "_es3.vert"))) {
            drawings.push_back(load_material(folder, name, es3, glb));
        }
    }
    return drawings;
}

void set_actors(Drawing& drawing, const fs::path& folder, std::span<const std::array<double, 4>> actors) {
    const Json frame = manifest_in(folder).at("actors");
    unsigned char texels[2][20][4] = {};
    for (int slot = 0; const auto& [x, z, start_x, start_z] : actors) {
        terrabake_put_actor(texels, 0, slot, x, z, frame["start_m"], frame["span_m"]);
        terrabake_put_actor(texels, 1, slot++, start_x, start_z, frame["start_m"], frame["span_m"]);
    }
    Image8& image = drawing.samplers["u_actors"].image = make_raster<std::uint8_t>(20, 2, 4);
    std::memcpy(image.values.data(), texels, sizeof texels);
}

void use_palette(Drawing& drawing, const fs::path& folder, const std::string& name, float share) {
    const Json manifest = manifest_in(folder);
    const auto blend = [&](const std::string& uniform, const Json& value) {
        Float3& now = drawing.uniforms[uniform];
        std::ranges::transform(now, value.get<Float3>(), now.begin(),
                               [&](float from, float to) { return std::lerp(from, to, share); });
    };
    for (int layer = 0; const Json& tint : named(manifest["materials"][0]["palettes"], name)["tints"]) {
        blend("u_tint" + std::to_string(++layer), tint);
    }
    if (drawing.uniforms.contains("u_palette_shift")) {
        blend("u_palette_shift", named(named(manifest["materials"], drawing.material)["palettes"], name)["shift"]);
    }
}

} // namespace terrabake::support
