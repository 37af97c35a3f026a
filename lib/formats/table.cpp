#include "formats/table.hpp"

#include "base/fail.hpp"
#include "base/number.hpp"
#include "base/text.hpp"
#include "formats/gis/csv.hpp"

#include <algorithm>

namespace terrabake {
namespace {

/// A title and notes may stand above the names of the columns.
constexpr int last_heading_line = 50;

struct TableHeading {
    char separator = ',';
    int line = 0;
    std::vector<std::string> columns{};
};

TableHeading find_heading(const std::filesystem::path& path, std::span<const std::string> required) {
    for (const char separator : {',', ';', '\t', '|'}) {
        std::optional<TableHeading> found;
        read_csv(path, separator, [&](const CsvRow& row) {
            TableHeading heading{separator, row.line};
            std::ranges::transform(row.cells, std::back_inserter(heading.columns), column_name);
            if (std::ranges::all_of(required,
                                    [&](const auto& name) { return std::ranges::count(heading.columns, name) > 0; })) {
                found = std::move(heading);
            }
            return !found && row.line < last_heading_line;
        });
        if (found) {
            return *found;
        }
    }
    bad_input("{}:1: no line names the columns {}; start the file with one like {}, in which z runs down the map",
              path.string(), fmt::join(required, " and "), fmt::join(required, ","));
}

/// The cells of those columns, in each row that is neither empty nor a comment.
std::vector<CsvRow> rows_under(const std::filesystem::path& path, const TableHeading& heading,
                               std::span<const std::string> columns) {
    std::vector<CsvRow> rows;
    read_csv(path, heading.separator, [&](const CsvRow& row) {
        if (row.has_stray_quote) {
            bad_input("{}:{}: a quote is not closed; take it out, or put the whole cell in quotes and write it twice",
                      path.string(), row.line);
        }
        std::size_t used = row.cells.size();
        while (used > 0 && row.cells[used - 1].empty()) {
            --used;
        }
        if (row.line <= heading.line || used == 0 || (used == 1 && row.cells[0].starts_with('#'))) {
            return true;
        }
        if (used > heading.columns.size()) {
            bad_input("{}:{}: it has {} cells for {} columns; write numbers like 12.5, and put text in quotes",
                      path.string(), row.line, used, heading.columns.size());
        }
        if (rows.size() == most_table_rows) {
            bad_input("{}: it has over {} rows, which is the limit; give fewer", path.string(), most_table_rows);
        }
        CsvRow& own = rows.emplace_back(CsvRow{row.line, {}});
        for (const std::string& name : columns) {
            const std::size_t column = std::ranges::find(heading.columns, name) - heading.columns.begin();
            own.cells.push_back(column < used ? row.cells[column] : "");
        }
        return true;
    });
    return rows;
}

/// Without the marks between thousands, and with a point. Unset if those marks are not three digits apart.
std::optional<std::string> with_decimal_point(std::string text, char decimal_mark) {
    const char thousands_mark = decimal_mark == '.' ? ',' : '.';
    std::size_t end = std::min(text.find(decimal_mark), text.size());
    for (std::size_t mark = 0; (mark = text.rfind(thousands_mark)) != std::string::npos; end = mark) {
        const std::size_t first = text.find_first_not_of("+-");
        const bool is_first = text.find(thousands_mark) == mark;
        if (mark + 4 != end || mark == first || text[first] == '0' || (is_first && mark > first + 3)) {
            return std::nullopt;
        }
        text.erase(mark, 1);
    }
    std::ranges::replace(text, ',', '.');
    return text;
}

/// That which some number shows it to be. Unset if all could be read either way, as 1,250 can.
std::optional<char> shown_decimal_mark(std::span<const CsvRow> rows) {
    for (const CsvRow& row : rows) {
        for (const std::string& cell : row.cells) {
            if (const bool point = with_decimal_point(cell, '.').has_value();
                point != with_decimal_point(cell, ',').has_value()) {
                return point ? '.' : ',';
            }
        }
    }
    return std::nullopt;
}

double number_of_cell(const std::string& cell, std::optional<char> decimal_mark, const auto& where) {
    if (!decimal_mark && cell.find(',') != std::string::npos) {
        bad_input("{} is \"{}\", whose comma may mark thousands or a fraction; write it like 1250 or 1.25", where(),
                  cell);
    }
    const std::optional<double> number =
        parsed_number(with_decimal_point(cell, decimal_mark.value_or('.')).value_or(""));
    if (!number) {
        bad_input("{} is \"{}\", which is not a number; write it like 12{}5, with no unit", where(), cell.substr(0, 60),
                  decimal_mark.value_or('.'));
    }
    return *number;
}

} // namespace

std::string column_name(const std::string& heading) {
    // NumPy writes the names as a comment.
    const std::string name = heading.substr(heading.starts_with('#') ? 1 : 0);
    return lower_case(trimmed(name.substr(0, name.find_first_of("(["))));
}

NumberTable read_number_table(const std::filesystem::path& path, std::span<const std::string> columns,
                              std::size_t required) {
    const TableHeading heading = find_heading(path, columns.first(required));
    for (const std::string& name : columns) {
        const auto is_mistyped = [&](const std::string& own) {
            return own != name && std::ranges::is_permutation(own, name);
        };
        if (const auto mistyped = std::ranges::find_if(heading.columns, is_mistyped);
            mistyped != heading.columns.end() && std::ranges::count(heading.columns, name) == 0) {
            bad_input("{}:{}: it has a column {} and none called {}; rename it", path.string(), heading.line, *mistyped,
                      name);
        }
        if (std::ranges::count(heading.columns, name) > 1) {
            bad_input("{}:{}: two columns are named {}; rename one", path.string(), heading.line, name);
        }
    }
    const std::vector<CsvRow> rows = rows_under(path, heading, columns);
    const std::optional<char> decimal_mark = shown_decimal_mark(rows);
    NumberTable table{heading.columns, {}};
    for (const CsvRow& row : rows) {
        NumberRow& own = table.rows.emplace_back(NumberRow{row.line, {}});
        for (const std::string& cell : row.cells) {
            const std::size_t column = own.numbers.size();
            const auto where = [&] { return fmt::format("{}:{}: {}", path.string(), row.line, columns[column]); };
            if (cell.empty() && column < required) {
                bad_input("{} is missing; give a number, or take the row out", where());
            }
            own.numbers.push_back(cell.empty() ? std::nullopt
                                               : std::optional(number_of_cell(cell, decimal_mark, where)));
        }
    }
    return table;
}

} // namespace terrabake
