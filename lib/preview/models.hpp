#pragma once

#include "manifest/files.hpp"
#include "preview/page.hpp"

namespace terrabake {

/// The scattered models, as page/scatter.js draws them.
struct PageModels {
    Json parts = Json::array();           ///< of each model
    std::map<std::string, Bytes> files{}; ///< for the page to carry, in the place of any of the output's with that name
};

/// For an output that has no shaders for its models, it makes some, and adds their materials to the manifest.
[[nodiscard]] PageModels add_models(Assets& assets, const OutputFiles& files, Manifest& manifest);

} // namespace terrabake
