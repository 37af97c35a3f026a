#pragma once

// Named columns of numbers from a CSV file, as a spreadsheet or a script saves it.

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace terrabake {

/// Of a table or a GIS file. It bounds the memory that the wrong file can take.
constexpr std::size_t most_table_rows = 2'000'000;

struct NumberRow {
    int line = 0;
    std::vector<std::optional<double>> numbers; ///< one for each column that was asked for; unset if its cell is empty
};

struct NumberTable {
    std::vector<std::string> columns; ///< all that the file has, as `column_name` gives them
    std::vector<NumberRow> rows;
};

/// In lower case and without a unit, so that "X (m)" is x.
[[nodiscard]] std::string column_name(const std::string& heading);

/// The first `required` of the columns must have a number in every row, and the others may be absent.
/// Throws a bad-input error that names the file and the line.
[[nodiscard]] NumberTable read_number_table(const std::filesystem::path& path, std::span<const std::string> columns,
                                            std::size_t required);

} // namespace terrabake
