#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace terrabake {

struct CsvRow {
    int line = 0;                   ///< of its start, from 1
    std::vector<std::string> cells; ///< without the quotes and spaces around each
    bool has_stray_quote = false;   ///< which has joined the lines after it to this row
};

/// Calls `take` with each row, as long as that returns true. Throws a bad-input error that names the file.
void read_csv(const std::filesystem::path& path, char separator, const std::function<bool(const CsvRow&)>& take);

} // namespace terrabake
