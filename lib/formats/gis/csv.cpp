#include "formats/gis/csv.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"
#include "formats/gis/gdal.hpp"
#include "formats/stored.hpp"

#include <algorithm>

namespace terrabake {

void read_csv(const std::filesystem::path& path, char separator, const std::function<bool(const CsvRow&)>& take) {
    if (first_bytes(path, 256).find('\0') != std::string::npos) {
        bad_input("{}: it is no plain text, or is in UTF-16; save it as CSV in UTF-8", path.string());
    }
    const GdalSession session(path.string());
    const auto file =
        owned(gdal().VSIFOpenL(std::filesystem::absolute(path).string().c_str(), "rb"), gdal().VSIFCloseL);
    const std::string separators(1, separator);
    for (int line = 1; file; ++line) {
        const auto cells =
            owned(gdal().CSVReadParseLine3L(file.get(), 0, separators.c_str(), /*bHonourStrings=*/true,
                                            /*bKeepLeadingAndClosingQuotes=*/true, false, /*bSkipBOM=*/true),
                  gdal().CSLDestroy);
        CsvRow row{line, texts_in(cells.get())};
        for (std::string& cell : row.cells) {
            cell = trimmed(cell);
            const bool is_quoted = cell.size() > 1 && cell.front() == '"' && cell.back() == '"';
            const auto breaks = static_cast<int>(std::ranges::count(cell, '\n'));
            line += breaks;
            row.has_stray_quote = row.has_stray_quote || (breaks > 0 && !is_quoted);
            cell = is_quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
        }
        if (!cells || !take(row)) {
            break;
        }
    }
    if (!file || !session.failure.empty()) {
        bad_input("{}: it cannot be read as CSV ({:.200}); save it again", path.string(), session.failure);
    }
}

} // namespace terrabake
