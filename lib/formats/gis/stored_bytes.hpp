#pragma once

// A file's bytes through GDAL, so that it may lie in an archive. Only within a `GdalSession`.

#include "base/text.hpp"
#include "formats/gis/gdal.hpp"

#include <algorithm>
#include <span>
#include <sstream>

namespace terrabake {

struct StoredBytes {
    std::unique_ptr<VSILFILE, decltype(Gdal::VSIFCloseL)> stream;
    std::uint64_t size = 0;

    explicit StoredBytes(const std::string& gdal_name)
        : stream(gdal().VSIFOpenL(gdal_name.c_str(), "rb"), gdal().VSIFCloseL) {
        if (VSIStatBufL status{}; stream && gdal().VSIStatL(gdal_name.c_str(), &status) == 0) {
            size = status.st_size;
        }
    }

    [[nodiscard]] std::size_t read(std::uint64_t place, std::span<std::byte> bytes) const {
        return stream && gdal().VSIFSeekL(stream.get(), place, SEEK_SET) == 0
                   ? gdal().VSIFReadL(bytes.data(), 1, bytes.size(), stream.get())
                   : 0;
    }
};

/// The name of the file beside it with that extension, in lower or upper case; or nothing.
[[nodiscard]] inline std::string name_beside(const std::string& gdal_name, const std::string& extension) {
    constexpr std::string_view gzip = "/vsigzip/";
    std::filesystem::path path = gdal_name.starts_with(gzip)
                                     ? std::filesystem::path(gdal_name.substr(gzip.size())).replace_extension()
                                     : std::filesystem::path(gdal_name);
    for (const std::string& ending : {extension, upper_case(extension)}) {
        if (!gdal_name.empty() && StoredBytes(path.replace_extension(ending).string()).size > 0) {
            return path.string();
        }
    }
    return "";
}

/// Nothing if the name is empty or there is no such file.
[[nodiscard]] inline std::string start_of_text(const std::string& gdal_name) {
    std::string text(4096, ' ');
    text.resize(gdal_name.empty() ? 0 : StoredBytes(gdal_name).read(0, std::as_writable_bytes(std::span(text))));
    return text;
}

/// What follows a key near the start of a text file, in lower case like the key; or nothing.
[[nodiscard]] inline std::string word_after(const std::string& gdal_name, std::string_view key) {
    std::string text = start_of_text(gdal_name);
    std::ranges::replace_if(
        text, [](char sign) { return sign == '=' || sign == ':'; }, ' ');
    std::istringstream words(lower_case(text));
    std::string word;
    while (words >> word && word != key) {
    }
    return words >> word ? word : "";
}

} // namespace terrabake
