#pragma once

#include "terrabake/error.hpp"

#include <fmt/ranges.h>

#include <filesystem>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace terrabake {

template <typename... Args>
[[noreturn]] void bad_input(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(ErrorKind::bad_input, fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] inline void write_failed(const std::filesystem::path& path, std::string_view cause) {
    throw Error(ErrorKind::write_failed, fmt::format("cannot write {}: {}", path.string(), cause));
}

/// For a parser whose caller catches `std::invalid_argument` and names the file.
inline void require_valid(bool holds, const char* otherwise) {
    if (!holds) {
        throw std::invalid_argument(otherwise);
    }
}

} // namespace terrabake
