#include "fixtures.hpp"

#include <iterator>
#include <sstream>

namespace terrabake::tests {

double hills(int column, int row) {
    return 0.5 + 0.45 * fractal(column / 40.0, row / 40.0, 7, 5);
}

Heightfield make_field(int columns, int rows, double size_x_m, double size_z_m, double height_m, const Shape& shape,
                       double offset_m) {
    Heightfield field{columns, rows, {}, size_x_m, size_z_m, height_m / 65535, offset_m, height_m / 65535};
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            field.values.push_back(
                static_cast<std::uint16_t>(std::lround(65535 * std::clamp(shape(column, row), 0.0, 1.0))));
        }
    }
    return field;
}

BuildSettings settings_for(const Heightfield& field, const fs::path& folder) {
    BuildSettings settings;
    settings.heightmap.file = folder / "map.raw";
    write_file(settings.heightmap.file, bytes_of(field.values));
    settings.heightmap.raw_size = {field.columns, field.rows};
    settings.heightmap.raw_type = RawType::u16;
    settings.heightmap.byte_order = ByteOrder::little;
    settings.heightmap.size_x_m = field.size_x_m;
    settings.heightmap.size_z_m = field.size_z_m;
    settings.heightmap.height_m = field.unit_m * 65535;
    settings.heightmap.height_offset_m = field.offset_m;
    settings.output_dir = folder / "out";
    return settings;
}

Image8 make_image(int width, int height, const std::function<Texel(int x, int y)>& texel) {
    Image8 image{width, height, static_cast<int>(texel(0, 0).size()), {}};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            std::ranges::copy(texel(x, y), std::back_inserter(image.values));
        }
    }
    return image;
}

Texel texel_at(const Image8& image, int x, int y) {
    const auto first = image.values.begin() + (std::ptrdiff_t{y} * image.width + x) * image.channels;
    return {first, first + image.channels};
}

void write_text(const fs::path& path, std::string_view text) {
    replace_file(path, bytes_of(text));
}

Snapshot snapshot(const fs::path& folder) {
    Snapshot files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().lexically_relative(folder);
        files[entry.is_directory() ? name + "/" : name] = entry.is_directory() ? "" : read_text(entry);
    }
    return files;
}

std::string program() {
    const char* foreign = std::getenv("TERRABAKE_FOREIGN");
    return foreign != nullptr ? foreign : PROGRAM;
}

bool is_windows() {
    return program() != PROGRAM && std::getenv("WINEPREFIX") != nullptr;
}

Launch command(const fs::path& folder, const std::string& arguments) {
    Launch launch{{program()}, folder};
    std::istringstream words(arguments);
    std::copy(std::istream_iterator<std::string>(words), {}, std::back_inserter(launch.arguments));
    return launch;
}

Outcome run(const fs::path& folder, const std::string& arguments) {
    return run_process(command(folder, arguments));
}

void check_refusal(const Outcome& outcome, int status, const std::vector<std::string>& phrases) {
    INFO(outcome.err);
    CHECK(outcome.status == status);
    CHECK(outcome.err.starts_with("terrabake: "));
    CHECK(std::ranges::count(outcome.err, '\n') <= 2);
    for (const std::string& phrase : phrases) {
        CHECK_MESSAGE(outcome.err.find(phrase) != std::string::npos, phrase);
    }
}

void check_promises(const Heightfield& field, std::span<const ChunkMesh> chunks, double bound_m,
                    std::span<const Double3> corners_m) {
    const HeightAudit heights = audit_heights(field, chunks, corners_m);
    CHECK(heights.uncovered_samples == 0);
    CHECK(heights.max_error_m <= bound_m);
    CHECK(heights.overshoot_m <= bound_m);
    const MeshAudit mesh = audit_mesh(chunks);
    CHECK(mesh.unsound_triangles == 0);
    CHECK(mesh.unpaired_edges == 0);
    CHECK(mesh.area_m2 / (field.size_x_m * field.size_z_m) == doctest::Approx(1));
    CHECK(mesh.gap_float32_m == 0);
    CHECK(mesh.gap_nearest_m == 0);
    CHECK(mesh.gap_truncated_m == 0);
    CHECK(mesh.normal_step == 0);
}

std::optional<Double3> weights_in(const ChunkMesh& mesh, std::size_t first, double x_m, double z_m) {
    Double3 areas{};
    for (std::size_t i = 0; i < 3; ++i) {
        const Float3& a = mesh.positions[mesh.indices[first + (i + 1) % 3]];
        const Float3& b = mesh.positions[mesh.indices[first + (i + 2) % 3]];
        areas[i] = (b[2] - a[2]) * (x_m - mesh.origin_m[0] - a[0]) - (b[0] - a[0]) * (z_m - mesh.origin_m[2] - a[2]);
        if (areas[i] < 0) {
            return std::nullopt;
        }
    }
    const double sum = areas[0] + areas[1] + areas[2];
    return Double3{areas[0] / sum, areas[1] / sum, areas[2] / sum};
}

std::optional<double> mesh_height_m(std::span<const ChunkMesh> chunks, double x_m, double z_m) {
    for (const ChunkMesh& chunk : chunks) {
        for (std::size_t i = 0; i < chunk.indices.size(); i += 3) {
            if (const auto weights = weights_in(chunk, i, x_m, z_m)) {
                const auto part = [&](std::size_t k) {
                    return (*weights)[k] * chunk.positions[chunk.indices[i + k]][1];
                };
                return chunk.origin_m[1] + part(0) + part(1) + part(2);
            }
        }
    }
    return std::nullopt;
}

CheckReport check_of(const fs::path& input, const std::function<void(CheckSettings&)>& ask) {
    CheckSettings settings;
    settings.input = input;
    if (ask) {
        ask(settings);
    }
    return check(settings);
}

StorageReport model(const CheckReport& report, std::string_view name) {
    return report.models.at(std::ranges::find(report.models, name, &ModelReport::name) - report.models.begin()).figures;
}

bool warns(const Report& report, std::string_view phrase) {
    return std::ranges::any_of(report.warnings,
                               [&](const std::string& warning) { return warning.find(phrase) != std::string::npos; });
}

} // namespace terrabake::tests
