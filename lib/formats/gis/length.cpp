#include "base/fail.hpp"
#include "formats/gis/quirks.hpp"
#include "formats/gis/stored_bytes.hpp"

#include <utility>

namespace terrabake {
namespace {

/// Of a classic netCDF file. Beyond the file's end, every number is 0.
struct CdfHeader {
    const StoredBytes& bytes;
    std::uint64_t place = 0;
    int count_size = 4;
};

std::uint64_t next_number(CdfHeader& header, int size) {
    std::array<std::byte, 8> digits{};
    std::ignore = header.bytes.read(std::exchange(header.place, header.place + size), std::span(digits).last(size));
    std::uint64_t value = 0;
    for (const std::byte digit : digits) {
        value = value << 8U | std::to_integer<unsigned>(digit);
    }
    return value;
}

/// A count, and that many values filled up to four bytes.
void skip_values(CdfHeader& header, int value_size) {
    const std::uint64_t count = std::min(next_number(header, header.count_size), header.bytes.size);
    header.place += (count * value_size + 3) / 4 * 4;
}

/// Every item of a list starts with its name, which is skipped.
void for_each_item(CdfHeader& header, const std::function<void()>& read_rest) {
    header.place += 4;
    for (std::uint64_t left = next_number(header, header.count_size); left > 0 && header.place < header.bytes.size;
         --left) {
        skip_values(header, 1);
        read_rest();
    }
}

void skip_attributes(CdfHeader& header) {
    constexpr std::array sizes_of_types{1, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    for_each_item(header, [&] { skip_values(header, sizes_of_types[next_number(header, 4) % sizes_of_types.size()]); });
}

/// Where its last variable ends; 0 for a file of the later kind, which checks itself.
double netcdf_length(const StoredBytes& bytes) {
    CdfHeader header{bytes};
    if (constexpr unsigned cdf = 0x434446; next_number(header, 3) != cdf) {
        return 0;
    }
    const std::uint64_t version = next_number(header, 1);
    header.count_size = version == 5 ? 8 : 4;
    header.place += header.count_size;
    for_each_item(header, [&] { header.place += header.count_size; });
    skip_attributes(header);
    auto end = static_cast<double>(header.place);
    for_each_item(header, [&] {
        skip_values(header, header.count_size);
        skip_attributes(header);
        header.place += 4;
        // It is rounded up to four bytes, which the file need not be.
        const double size = static_cast<double>(next_number(header, header.count_size)) - 3;
        // One without any record starts at the file's end.
        const std::uint64_t start = next_number(header, version == 1 ? 4 : 8);
        end = start < bytes.size ? std::max(end, static_cast<double>(start) + size) : end;
    });
    return end;
}

} // namespace

void require_whole_length(const GisFile& file, const std::string& container) {
    GDALDatasetH dataset = file.dataset.get();
    if (file.format != "netcdf" && (file.format != "envi" || item_of(dataset, "file_compression", "ENVI") == "1")) {
        return;
    }
    const StoredBytes bytes(container);
    const double of_samples = 1.0 * file.columns * file.rows * file.bands * std::stoi(file.type.substr(1)) / 8;
    const double needed = file.format == "envi"
                              ? std::atof(item_of(dataset, "header_offset", "ENVI").c_str()) + of_samples
                              : netcdf_length(bytes);
    if (needed > 0 && static_cast<double>(bytes.size) < std::max(needed, of_samples)) {
        bad_input("{}: it is truncated, with {} bytes for {} x {} samples; export or copy it again", file.name,
                  bytes.size, file.columns, file.rows);
    }
}

} // namespace terrabake
