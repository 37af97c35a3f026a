#include "formats/gis/zipped_files.hpp"

#include "base/fail.hpp"
#include "base/file.hpp"
#include "formats/gis/quirks.hpp"

#include <random>

namespace terrabake {
namespace fs = std::filesystem;
namespace {

/// The 16-bit normal map of an 8K set fits.
constexpr double most_unzipped_bytes = 500e6;

/// To GDAL, a relative name may be an address.
std::string gdal_name_of_archive(const fs::path& archive) {
    return "/vsizip/" + fs::absolute(archive).string();
}

[[noreturn]] void refuse_archive(const fs::path& archive) {
    bad_input("{}: the archive is truncated, damaged, empty or locked; download it again, or unzip it",
              archive.string());
}

/// Only its owner may enter it, and it goes when this does.
struct UnzipFolder {
    fs::path path;

    UnzipFolder() {
        std::random_device random;
        while (path.empty() || !fs::create_directory(path)) {
            path = fs::temp_directory_path() / fmt::format("terrabake-{:08x}{:08x}", random(), random());
        }
        fs::permissions(path, fs::perms::owner_all);
    }
    UnzipFolder(const UnzipFolder&) = delete;
    UnzipFolder& operator=(const UnzipFolder&) = delete;
    ~UnzipFolder() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
};

void unzip(const fs::path& path, const fs::path& copy) {
    const fs::path archive = file_on_disk(path);
    const GdalSession session(archive.string());
    const std::string entry = path.lexically_relative(archive).generic_string();
    const std::string name = gdal_name_of_archive(archive) + '/' + entry;
    VSIStatBufL stated{};
    if (gdal().VSIStatL(name.c_str(), &stated) != 0) {
        bad_input("cannot read {}: the archive has no such file", path.string());
    }
    if (const auto bytes = static_cast<double>(static_cast<std::uint64_t>(stated.st_size));
        bytes > most_unzipped_bytes) {
        bad_input("{}: unzipped it is {:.0f} MB, which is over the limit of {:.0f} MB; take a smaller size of the set, "
                  "or unzip it",
                  path.string(), bytes / 1e6, most_unzipped_bytes / 1e6);
    }
    require_plausible_zip(archive, gdal_name_of_archive(archive), {entry});
    const auto file = owned(gdal().VSIFOpenL(name.c_str(), "rb"), gdal().VSIFCloseL);
    write_file(copy, [&](const Sink& sink) {
        Bytes part(1 << 20);
        for (auto left = static_cast<std::size_t>(stated.st_size); left > 0;) {
            const std::size_t size = std::min(left, part.size());
            if (!file || gdal().VSIFReadL(part.data(), 1, size, file.get()) != size || !session.failure.empty()) {
                refuse_archive(archive);
            }
            sink(bytes_of(part).first(size));
            left -= size;
        }
    });
}

} // namespace

bool is_archive(const fs::path& path) {
    std::error_code absent;
    return extension_of(path) == ".zip" && fs::is_regular_file(path, absent);
}

fs::path file_on_disk(const fs::path& path) {
    for (fs::path above = path.parent_path(); above.has_relative_path(); above = above.parent_path()) {
        if (is_archive(above)) {
            return above;
        }
    }
    return path;
}

std::vector<fs::path> files_in_archive(const fs::path& archive) {
    const GdalSession session(archive.string());
    std::vector<fs::path> files;
    for (const std::string& entry :
         texts_in(owned(gdal().VSIReadDirRecursive(gdal_name_of_archive(archive).c_str()), gdal().CSLDestroy).get())) {
        // A name that climbs out of the archive would stand for a file of the user's.
        const fs::path inner = fs::path(entry).lexically_normal();
        if (inner.has_filename() && !inner.has_root_path() && *inner.begin() != "..") {
            files.push_back(archive / inner);
        }
    }
    if (files.empty()) {
        refuse_archive(archive);
    }
    return files;
}

void with_unzipped(const fs::path& path, const std::function<void(const fs::path&)>& use) {
    try {
        const UnzipFolder folder;
        const fs::path copy = folder.path / ("unzipped" + extension_of(path));
        unzip(path, copy);
        try {
            use(copy);
        } catch (const Error& error) {
            std::string message = error.what();
            if (const std::size_t at = message.find(copy.string()); at != std::string::npos) {
                message.replace(at, copy.string().size(), path.string());
            }
            throw Error(error.kind(), message);
        }
    } catch (const fs::filesystem_error& error) {
        bad_input("{} cannot be unzipped into the folder for temporary files: {}; unzip the archive yourself",
                  path.string(), error.code().message());
    }
}

} // namespace terrabake
