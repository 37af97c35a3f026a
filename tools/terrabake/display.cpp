#include "display.hpp"

#include "io/platform.hpp"

#include <fmt/core.h>

#include <chrono>

namespace terrabake::cli {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct ProgressLine {
    Clock::time_point due = Clock::now() + 300ms;
    bool drawn = false;

    ~ProgressLine() {
        if (drawn) {
            std::fputs("\r\033[K", stderr);
        }
    }
};

void print_storage_row(const Report& report, const std::string& label, double StorageReport::*figure, int decimals) {
    fmt::print("{:<32}", label);
    const LevelReport& level = report.levels.front();
    for (const StorageReport* storage : {&level.float32, &level.half_nearest, &level.half_truncated}) {
        fmt::print("{:>16.{}f}", storage->*figure, decimals);
    }
    fmt::print("\n");
}

} // namespace

void print_report(const Report& report) {
    fmt::print("{:<6}{:>8}{:>12}{:>12}{:>12}{:>15}{:>15}\n", "level", "chunks", "triangles", "vertices", "bound (m)",
               "max error (m)", "RMS error (m)");
    for (std::size_t i = 0; i < report.levels.size(); ++i) {
        const LevelReport& level = report.levels[i];
        fmt::print("{:<6}{:>8}{:>12}{:>12}{:>12.4f}{:>15.4f}{:>15.4f}\n", i, report.chunks, level.triangles,
                   level.vertices, level.bound_m, level.float32.max_error_m, level.rms_error_m);
    }
    fmt::print("\n{:<32}{:>16}{:>16}{:>16}\n", "level 0 stored as", "float32", "half, rounded", "half, truncated");
    print_storage_row(report, "vertical error (m)", &StorageReport::max_error_m, 4);
    print_storage_row(report, "position error (m)", &StorageReport::position_error_m, 4);
    print_storage_row(report, "seam gap (m)", &StorageReport::seam_gap_m, 4);
    print_storage_row(report, fmt::format("splat UV error (texels of {})", report.splat_texels[0]),
                      &StorageReport::splat_uv_error_texels, 2);
    print_storage_row(report, fmt::format("UV2 error (texels of {})", report.detail_texels[0]),
                      &StorageReport::detail_uv_error_texels, 2);
    std::fflush(stdout);
    for (const std::string& warning : report.warnings) {
        fmt::print(stderr, "terrabake: warning: {}\n", warning);
    }
}

Progress terminal_progress() {
    if (!stderr_is_terminal()) {
        return {};
    }
    return [line = std::make_shared<ProgressLine>()](int done, int total) {
        if (Clock::now() >= line->due) {
            line->due = Clock::now() + 100ms;
            line->drawn = true;
            fmt::print(stderr, "\rmeshing: {} of {} chunks ({}%)", done, total, 100LL * done / total);
        }
    };
}

} // namespace terrabake::cli
