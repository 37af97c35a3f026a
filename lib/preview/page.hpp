#pragma once

#include "base/file.hpp"
#include "base/json.hpp"
#include "gltf/scene.hpp"

namespace terrabake {

/// The elements that hold bytes for the page's script.
using Assets = std::vector<std::string>;

/// Returns the id by which the script finds them.
[[nodiscard]] std::string add_asset(Assets& assets, ByteView bytes);

constexpr int page_vertex_bytes = 40;

/// Its vertices as page/gpu.js expects them, and then its indices. Returns what the script must know of it.
[[nodiscard]] Json add_part(Assets& assets, const Part& part);

/// Everything but the assets, which may follow it. page/data.js describes `data`.
[[nodiscard]] std::string page_start(const Json& data);

/// The line that goes before all these parts of a page. It holds their digest, so that an edit shows.
[[nodiscard]] std::string page_seal(std::span<const ByteView> parts);

/// Whether it is a page of ours that nobody has edited.
[[nodiscard]] bool is_own_page(const Bytes& content);

} // namespace terrabake
