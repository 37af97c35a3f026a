#include "preview/publish.hpp"

#include "base/fail.hpp"
#include "base/platform.hpp"
#include "preview/maps.hpp"
#include "preview/page.hpp"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

/// Where one file is on its way. The hidden names are fixed, so that a run clears up after one that was killed.
struct Places {
    fs::path target;
    fs::path draft;
    fs::path previous;
};

Places places_of(const fs::path& path) {
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    const auto hidden = [&](const char* ending) {
        return target.parent_path() / fmt::format(".{}.terrabake-{}", target.filename().string(), ending);
    };
    return {target, hidden("new"), hidden("old")};
}

bool is_own(const fs::path& path) try {
    return path.extension() == ".html" ? is_own_page(read_file(path)) : is_own_map(path);
} catch (const Error&) {
    return false;
}

} // namespace

void refuse_foreign(const fs::path& path) {
    if (std::error_code ignored; is_present(path) && !(fs::is_regular_file(path, ignored) && is_own(path))) {
        write_failed(path, "it exists, and is not as terrabake's preview wrote it; move it");
    }
}

void publish_preview(const fs::path& folder, std::span<const PreviewFile> files) {
    FolderLock lock;
    std::vector<Places> places;
    std::vector<std::pair<fs::path, fs::path>> moved;
    const auto move = [&](const fs::path& from, const fs::path& to) {
        fs::rename(from, to);
        moved.emplace_back(from, to);
    };
    std::error_code ignored;
    fs::path current = folder;
    try {
        lock = lock_folder(folder);
        for (const PreviewFile& file : files) {
            refuse_foreign(file.path);
        }
        for (const PreviewFile& file : files) {
            current = file.path;
            write_file(places.emplace_back(places_of(file.path)).draft, file.parts);
        }
        // All of the old go before any of the new come, so not even a killed run leaves some of each.
        for (std::size_t i = 0; i < files.size(); ++i) {
            current = files[i].path;
            if (fs::exists(places[i].target)) {
                move(places[i].target, places[i].previous);
            }
        }
        for (std::size_t i = 0; i < files.size(); ++i) {
            current = files[i].path;
            move(places[i].draft, places[i].target);
        }
    } catch (const fs::filesystem_error& error) {
        for (; !moved.empty(); moved.pop_back()) {
            fs::rename(moved.back().second, moved.back().first, ignored);
        }
        for (const Places& file : places) {
            fs::remove(file.draft, ignored);
        }
        write_failed(current, error.code().message());
    }
    for (const Places& file : places) {
        fs::remove(file.previous, ignored);
    }
}

} // namespace terrabake
