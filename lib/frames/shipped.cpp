#include "frames/shipped.hpp"

#include "engine/shipping.hpp"
#include "manifest/layout.hpp"
#include "settings/engines.hpp"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

// What Godot's import makes of a byte, as measured in packs of 4.6. It zips meshes,
// and stores a texture as lossless WebP or as zipped Basis Universal, with mipmaps.
constexpr double packed_mesh = 0.65;
constexpr double packed_texture = 1.1; ///< 1.0 and 1.2 for two bakes with photographs for layers
/// For a texel with its mipmaps: the most that Basis Universal takes.
constexpr double basis_texel_bytes = 1.3;
/// Its path, place and digest.
constexpr double pack_entry_bytes = 75;

double bytes_as(Shipped form, const fs::path& folder, const std::string& name, const Manifest& manifest) {
    const double bytes = file_bytes(folder / name);
    switch (form) {
    case Shipped::as_godot_texture: {
        const Manifest::Texture& texture =
            *std::ranges::find(manifest.materials[0].textures, name, &Manifest::Texture::file);
        return std::min(packed_texture * bytes,
                        texture.compressed ? basis_texel_bytes * texture.size[0] * texture.size[1] : HUGE_VAL);
    }
    case Shipped::as_godot_mesh:
        return packed_mesh * bytes;
    default:
        return bytes;
    }
}

} // namespace

double shipped_bytes(Engine engine, const fs::path& folder, const Manifest& manifest) {
    double bytes = 0;
    for (const std::string& name : manifest.files) {
        if (const Shipped form = shipped_in(engine, name, manifest); form != Shipped::no && name != manifest_file) {
            bytes +=
                bytes_as(form, folder, name, manifest) + (traits_of(engine).exports_resources ? pack_entry_bytes : 0);
        }
    }
    return bytes;
}

} // namespace terrabake
