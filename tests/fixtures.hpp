#pragma once

#include "base/noise.hpp"
#include "support/audit.hpp"
#include "support/process.hpp"
#include "support/terrain_files.hpp"
#include "terrabake/terrabake.hpp"

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <functional>
#include <map>
#include <ostream>

namespace terrabake::tests {

namespace fs = std::filesystem;
using namespace support;

/// From 0 for black to 1 for white.
using Shape = std::function<double(int column, int row)>;

[[nodiscard]] double hills(int column, int row);

[[nodiscard]] Heightfield make_field(int columns, int rows, double size_x_m, double size_z_m, double height_m,
                                     const Shape& shape, double offset_m = 0);

/// Saves the field as RAW in `folder`, and gives the settings that bake it into `folder`/out.
[[nodiscard]] BuildSettings settings_for(const Heightfield& field, const fs::path& folder);

using Texel = std::vector<int>;
[[nodiscard]] Image8 make_image(int width, int height, const std::function<Texel(int x, int y)>& texel);
[[nodiscard]] Texel texel_at(const Image8& image, int x, int y);

void write_text(const fs::path& path, std::string_view text);

/// The content of each file under the folder by its name there, and an empty text for each folder, named with a slash.
using Snapshot = std::map<std::string, std::string>;
[[nodiscard]] Snapshot snapshot(const fs::path& folder);

/// This build's, or the one that TERRABAKE_FOREIGN names, which was built for another system or with other libraries.
[[nodiscard]] std::string program();
[[nodiscard]] bool is_windows();

/// A launch of the program in `folder`, with the arguments split at spaces.
[[nodiscard]] Launch command(const fs::path& folder, const std::string& arguments);
[[nodiscard]] Outcome run(const fs::path& folder, const std::string& arguments);

/// The run must end with this status and an error of one or two lines that has each of the phrases.
void check_refusal(const Outcome& outcome, int status, const std::vector<std::string>& phrases);

/// The bound, sound meshes, and seams in float32 and in half floats. `corners_m` are as for `audit_heights`.
void check_promises(const Heightfield& field, std::span<const ChunkMesh> chunks, double bound_m,
                    std::span<const Double3> corners_m = {});

/// Those of the corners of the triangle that starts at this index, if it holds the place.
[[nodiscard]] std::optional<Double3> weights_in(const ChunkMesh& mesh, std::size_t first, double x_m, double z_m);

[[nodiscard]] std::optional<double> mesh_height_m(std::span<const ChunkMesh> chunks, double x_m, double z_m);

/// `ask` may change the settings first.
[[nodiscard]] CheckReport check_of(const fs::path& input, const std::function<void(CheckSettings&)>& ask = {});
[[nodiscard]] StorageReport model(const CheckReport& report, std::string_view name);

[[nodiscard]] bool warns(const Report& report, std::string_view phrase);

} // namespace terrabake::tests
