#include "base/fail.hpp"
#include "formats/gis/files.hpp"
#include "formats/gis/quirks.hpp"

#include <fstream>

namespace terrabake {
namespace {

/// Heights and photographs shrink to a tenth or so. What shrinks to a hundredth is mostly one byte over and over, and
/// may take minutes and gigabytes to show that it is no map.
void require_plausible(const std::filesystem::path& path, std::uint64_t unpacked_bytes, std::uint64_t harmless_bytes) {
    if (const std::uint64_t packed_bytes = std::filesystem::file_size(path);
        unpacked_bytes > harmless_bytes && unpacked_bytes / 100 > packed_bytes) {
        bad_input("{}: it is too large to be read packed, with {} MB in {} kB; unpack it if it really is a map",
                  path.string(), unpacked_bytes / 1'000'000, packed_bytes / 1000);
    }
}

constexpr std::uint64_t harmless_grid_bytes = 256'000'000;

} // namespace

void require_plausible_zip(const std::filesystem::path& path, const std::string& archive,
                           const std::vector<std::string>& entries) {
    // GDAL takes a sidecar into memory, in a form that is many times as large.
    constexpr std::uint64_t harmless_sidecar_bytes = 8'000'000;
    std::uint64_t all = 0;
    for (const std::string& entry : entries) {
        VSIStatBufL status{};
        // An entry without a size cannot be read either, which its reader will say.
        if (gdal().VSIStatL(fmt::format("{}/{}", archive, entry).c_str(), &status) != 0) {
            continue;
        }
        const auto bytes = static_cast<std::uint64_t>(status.st_size);
        require_plausible(path, bytes, is_sidecar(entry) ? harmless_sidecar_bytes : harmless_grid_bytes);
        require_plausible(path, all += bytes, harmless_grid_bytes);
    }
}

void require_plausible_gzip(const std::filesystem::path& path) {
    // It ends with its unpacked length, the lowest byte first.
    std::array<char, 4> digits{};
    std::ifstream(path, std::ios::binary).seekg(-4, std::ios::end).read(digits.data(), digits.size());
    std::uint64_t bytes = 0;
    std::for_each(digits.rbegin(), digits.rend(),
                  [&](char digit) { bytes = bytes << 8U | static_cast<unsigned char>(digit); });
    // In a file that is cut short, those are any bytes. Deflate packs no more than this into one.
    constexpr std::uint64_t most_in_a_byte = 1032;
    if (bytes / most_in_a_byte <= std::filesystem::file_size(path)) {
        require_plausible(path, bytes, harmless_grid_bytes);
    }
}

} // namespace terrabake
