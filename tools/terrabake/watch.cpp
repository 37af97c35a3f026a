#include "watch.hpp"

#include <map>
#include <thread>
#include <utility>

namespace terrabake::cli {
namespace fs = std::filesystem;
namespace {

using Stamps = std::map<fs::path, std::pair<fs::file_time_type, std::uintmax_t>>;

Stamps stamps_of(const std::vector<fs::path>& files) {
    Stamps stamps;
    for (const fs::path& file : files) {
        std::error_code absent;
        stamps[file] = {fs::last_write_time(file, absent), fs::file_size(file, absent)};
    }
    return stamps;
}

} // namespace

// Asking works on every system and file system, and with editors that save by renaming.
void watch(const std::function<std::vector<fs::path>()>& files, const std::function<void()>& work) {
    for (Stamps now = stamps_of(files());;) {
        const Stamps built = now;
        work();
        for (Stamps before; now == built || now != before;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(150));
            before = std::exchange(now, stamps_of(files()));
        }
    }
}

} // namespace terrabake::cli
