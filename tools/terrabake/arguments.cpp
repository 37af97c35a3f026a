#include "arguments.hpp"

#include "grammar.hpp"

namespace terrabake::cli {
namespace {

/// One value for each --layer or each --scatter, "auto" where it has none.
Texts values_by_item(const CLI::App& build, const CLI::Option& option, Text section) {
    const CLI::Option* item = build.get_option("--" + section);
    if (option.count() == item->count() || item->count() == 0) {
        return option.results();
    }
    Texts values;
    std::size_t taken = 0;
    bool open = false;
    for (const CLI::Option* given : build.parse_order()) {
        if (given == item) {
            values.emplace_back("auto");
            open = true;
        } else if (given == &option && std::exchange(open, false)) {
            values.back() = option.results().at(taken++);
        }
    }
    if (taken < option.count()) {
        bad_input("{0} is given {1} times for {2} {3}s; put each after its own --{4}, or give one for every {3}",
                  option.get_name(), option.count(), item->count(), item_name(section), section);
    }
    return values;
}

Arguments arguments_of(const CLI::App& command) {
    Arguments arguments{command.get_name()};
    for (const CLI::Option* option : command.get_options([](const CLI::Option* one) { return one->count() > 0; })) {
        const std::string name = option->get_name();
        if (!option->get_positional()) {
            const auto setting = std::ranges::find(all_options(), name, &Option::flag);
            const bool of_item = setting != all_options().end() && is_list_section(setting->section);
            arguments.flags[name] = of_item ? values_by_item(command, *option, setting->section) : option->results();
        }
        for (Text text : option->get_positional() ? option->results() : Texts()) {
            arguments.inputs.push_back(value_of<std::filesystem::path>(name, text));
        }
    }
    return arguments;
}

} // namespace

Arguments parse_arguments(int argc, const char* const* argv) {
    const std::unique_ptr<CLI::App> app = make_grammar();
    try {
        app->parse(argc, argv);
    } catch (const CLI::Success& request) {
        app->exit(request);
        return {};
    } catch (const CLI::ParseError& error) {
        bad_input("{}; see terrabake {}--help", error.what(),
                  app->get_subcommands().empty() ? "" : app->get_subcommands().front()->get_name() + " ");
    }
    if (app->get_subcommands().empty()) {
        bad_input("give a command, such as init, build or check; see terrabake --help");
    }
    return arguments_of(*app->get_subcommands().front());
}

} // namespace terrabake::cli
