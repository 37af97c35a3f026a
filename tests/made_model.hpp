#pragma once

// A glTF file that a test puts together, as an artist's tool would.

#include "fixtures.hpp"
#include "model/read.hpp"

#include <nlohmann/json.hpp>

namespace terrabake::tests {

struct MadeModel : ScratchFolder { // NOLINT(bugprone-exception-escape): inside nlohmann::json's noexcept constructor
    nlohmann::json json{{"asset", {{"version", "2.0"}}}};
    Bytes binary;
    fs::path file = path / "made.glb";

    // Each of these returns the index of what it adds.

    int add(const std::string& list, const nlohmann::json& entry);
    int view(ByteView bytes);
    int accessor(const std::vector<float>& numbers, const std::string& type);
    /// With an image of its own.
    int texture(const Bytes& encoded, const nlohmann::json& sampler = {});
    int mesh(const nlohmann::json& primitive);
    /// With a mesh of that many cards, and the first material if there is any.
    int node(const std::string& name, int count = 1);

    /// A primitive of upright squares of 2 m, in a row along z from the origin. Each shows all of its maps.
    [[nodiscard]] nlohmann::json cards(int count = 1);

    /// One card with a new material of that text, whose colour map is this image.
    void painted_card(const Image8& image, const std::string& material = "{}", const nlohmann::json& sampler = {});

    const fs::path& saved();
    [[nodiscard]] ModelSource read(int longest_side = 1024);
};

[[nodiscard]] Image8 plain_image(const Texel& texel);

} // namespace terrabake::tests
