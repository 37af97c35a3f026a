// Preloaded into the program to make one of its changes to the file system go wrong. FAULT_AT counts the calls from 1.
// With FAULT_KILLS the process dies there; without, the call fails as on a full disk.

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <string_view>

namespace {

std::atomic<int> calls = 0;

template <typename... Arguments>
int forward(const char* name, Arguments... arguments) {
    static constexpr std::string_view mark = "[fault]";
    const char* at = std::getenv("FAULT_AT");
    if (at != nullptr && ++calls == std::atoi(at) && write(2, mark.data(), mark.size()) > 0) {
        if (std::getenv("FAULT_KILLS") != nullptr) {
            std::_Exit(137);
        }
        errno = ENOSPC;
        return -1;
    }
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" {
int mkdir(const char* path, unsigned mode) {
    return forward("mkdir", path, mode);
}
int link(const char* from, const char* to) {
    return forward("link", from, to);
}
int rename(const char* from, const char* to) {
    return forward("rename", from, to);
}
int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) {
    return forward("renameat2", from_folder, from, to_folder, to, flags);
}
int remove(const char* path) {
    return forward("remove", path);
}
int unlinkat(int folder, const char* path, int flags) {
    return forward("unlinkat", folder, path, flags);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
