#include "arguments.hpp"
#include "display.hpp"

#include "io/platform.hpp"

#include <cstdio>

namespace {

int fail(terrabake::ErrorKind kind, const char* message) {
    std::fprintf(stderr, "terrabake: %s\n", message);
    return static_cast<int>(kind);
}

} // namespace

int main(int argc, char** argv) {
    using namespace terrabake;
    survive_file_size_limit();
    try {
        const cli::Command command = cli::parse_arguments(argc, argv);
        if (const auto* settings = std::get_if<BuildSettings>(&command)) {
            const Report report = build(*settings, cli::terminal_progress());
            cli::print_report(report);
        } else if (const auto* checking = std::get_if<CheckSettings>(&command)) {
            const CheckReport report = check(*checking);
            cli::print_check(report);
            return report.failures.empty() ? 0 : static_cast<int>(ErrorKind::over_budget);
        } else if (const auto* asking = std::get_if<cli::InfoCommand>(&command)) {
            cli::print_info(info(asking->heightmap, asking->max_error_m), asking->json);
        } else if (const auto* packing = std::get_if<cli::PackCommand>(&command)) {
            pack(packing->images, packing->output_png);
        }
        return 0;
    } catch (const Error& error) {
        return fail(error.kind(), error.what());
    } catch (const std::bad_alloc&) {
        return fail(ErrorKind::write_failed, "out of memory; try --split, fewer --threads or smaller inputs");
    } catch (const std::exception& error) {
        return fail(ErrorKind::write_failed, error.what());
    }
}
