#include "terrabake/terrabake.hpp"

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "formats/texture.hpp"
#include "material/pack.hpp"

namespace terrabake {

void pack(const std::vector<std::filesystem::path>& images, const std::filesystem::path& output_png) {
    if (images.empty() || images.size() > max_packed_layers) {
        bad_input("pack was given {} images; one texture holds 1 to {}", images.size(), max_packed_layers);
    }
    if (extension_of(output_png) != ".png") {
        bad_input("--output {}: pack writes a PNG; give a name that ends in .png", output_png.string());
    }
    for (const std::filesystem::path& image : images) {
        if (std::error_code absent; std::filesystem::equivalent(image, output_png, absent)) {
            bad_input("--output {} is also an input, which would be lost; choose another name", output_png.string());
        }
    }
    std::vector<Image8> grays(images.size());
    parallel_for(static_cast<int>(images.size()), [&](int i) { grays[i] = to_gray(read_texture(images[i])); });
    replace_file(output_png, bytes_of(encode_png(pack_channels(grays))));
}

} // namespace terrabake
