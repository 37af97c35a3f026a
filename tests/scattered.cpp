#include "scattered.hpp"

#include "manifest/files.hpp"

#include <nlohmann/json.hpp>

#include <cstring>

namespace terrabake::tests {

std::vector<Standing> standing_in(const fs::path& folder, int model) {
    const Manifest manifest = read_manifest(folder);
    const OutputFiles files = open_output(folder, manifest);
    const nlohmann::json entry = manifest_json(manifest)["scatter"][model];
    const double block_m = entry["block_m"];
    std::vector<Standing> all;
    for (const nlohmann::json& block : entry["blocks"]) {
        const Bytes bytes = read_output(files, block["file"]);
        const std::string file(bytes.begin(), bytes.end());
        REQUIRE(file.size() == 776 + 20 * block["count"].get<std::size_t>());
        REQUIRE(file.starts_with("TBSC\2"));
        const Double2 place = block["place"];
        for (std::size_t at = 776; at < file.size(); at += 20) {
            const auto read = [&](std::size_t offset, auto value) {
                std::memcpy(&value, &file[at + offset], sizeof value);
                return static_cast<double>(value);
            };
            const double up_x = read(14, std::int8_t{}) / 127;
            const double up_z = read(15, std::int8_t{}) / 127;
            all.push_back({{(place[0] + read(0, std::uint16_t{}) / 65536) * block_m, read(4, 0.0F),
                            (place[1] + read(2, std::uint16_t{}) / 65536) * block_m},
                           read(12, std::uint16_t{}) * 360 / 65536,
                           read(8, 0.0F),
                           {up_x, std::sqrt(1 - up_x * up_x - up_z * up_z), up_z}});
        }
    }
    return all;
}

} // namespace terrabake::tests
