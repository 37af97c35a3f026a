#include "arguments.hpp"
#include "display.hpp"
#include "progress.hpp"
#include "watch.hpp"

#include "base/attempt.hpp"
#include "base/platform.hpp"
#include "preview/preview.hpp"
#include "sample/answers.hpp"
#include "sample/sample.hpp"

namespace terrabake::cli {
namespace {

Printing printing_of(const Arguments& arguments) {
    return flag_value<bool>(arguments.flags, "--json")                   ? Printing::json
           : flag_value<bool>(arguments.flags, "--quiet")                ? Printing::quiet
           : arguments.inputs.size() > 1 && arguments.command == "build" ? Printing::lines
           : flag_value<bool>(arguments.flags, "--verbose")              ? Printing::tables
                                                                         : Printing::summary;
}

Observer observer_of(const Arguments& arguments) {
    if (flag_value<bool>(arguments.flags, "--timings")) {
        return {.timing = print_timing};
    }
    return printing_of(arguments) == Printing::quiet ? Observer() : terminal_progress();
}

int run_build(const Arguments& arguments) {
    const Printing printing = printing_of(arguments);
    const std::vector<BuildResult> results = build_all(
        arguments.inputs, arguments.flags, [&] { return observer_of(arguments); },
        [&](const BuildResult& result) {
            if (printing <= Printing::tables && !result.report.levels.empty()) {
                fmt::print("{}", texture_sets_info(result.input, arguments.flags));
            }
            print_result(result, printing, arguments.flags, arguments.inputs.size() > 1);
        });
    print_summary(results, printing);
    return worst_status(results);
}

int run_merge(const Arguments& arguments) {
    const BuildResult result = merge_all(arguments.inputs, arguments.flags, observer_of(arguments));
    print_result(result, printing_of(arguments), arguments.flags, false);
    print_summary(std::span(&result, 1), printing_of(arguments));
    return result.status;
}

int run_check(const Arguments& arguments) {
    const std::vector<CheckResult> results =
        check_all(arguments.inputs, arguments.flags, [&](const CheckResult& result) {
            print_check(result, arguments.flags, arguments.inputs.size() > 1);
        });
    print_check_summary(results);
    return worst_status(results);
}

int run(const Arguments& arguments) {
    const std::string& command = arguments.command;
    const Flags& flags = arguments.flags;
    if (flag_value<bool>(flags, "--watch")) {
        const auto build_and_wait = [&] {
            run_build(arguments);
            std::fflush(stdout);
            if (!flag_value<bool>(flags, "--quiet")) {
                fmt::print(stderr, "Watching for changes. Ctrl+C stops.\n");
            }
        };
        watch([&] { return watched_files(arguments.inputs, flags); }, build_and_wait);
    }
    if (command == "build" || command == "merge" || command == "check") {
        return command == "build"   ? run_build(arguments)
               : command == "merge" ? run_merge(arguments)
                                    : run_check(arguments);
    }
    if (command == "preview") {
        print_written(preview(check_request(arguments.inputs.front(), flags)));
    } else if (command == "sample" && flag_value<bool>(flags, "--answers")) {
        fmt::print("{}", answers_text(arguments.inputs.front()));
    } else if (command == "sample") {
        print_warnings(sample_lines(arguments.inputs.front(), flag_value<bool>(flags, "--json")));
    } else if (command == "pack") {
        pack(arguments.inputs, flag_value<std::filesystem::path>(flags, "--output"));
    } else if (command == "init") {
        print_next_step(init_project(arguments.inputs.front(), flags));
    } else if (command == "info") {
        print_info(info_with_flags(arguments.inputs.front(), flags), flag_value<bool>(flags, "--json"));
    }
    return 0;
}

} // namespace
} // namespace terrabake::cli

int main(int argc, char** argv) {
    using namespace terrabake;
    prepare_process();
    BuildResult result;
    cli::Arguments arguments;
    attempt(result, [&] { result.status = cli::run(arguments = cli::parse_arguments(argc, argv)); });
    if (!result.error.empty()) {
        cli::print_error(arguments.inputs.size() == 1 ? arguments.inputs[0] : "", result.error, arguments.flags, false);
    }
    return result.status;
}
