#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace terrabake::cli {

/// Does the work now, and again whenever one of the files has changed and come to rest.
[[noreturn]] void watch(const std::function<std::vector<std::filesystem::path>()>& files,
                        const std::function<void()>& work);

} // namespace terrabake::cli
