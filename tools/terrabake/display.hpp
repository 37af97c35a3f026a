#pragma once

#include "bake/batch.hpp"
#include "bake/info.hpp"
#include "bake/init.hpp"
#include "check/check.hpp"
#include "settings/project.hpp"

namespace terrabake::cli {

/// `lines` is one for each of several terrains.
enum class Printing { summary, tables, lines, json, quiet };

/// On stderr. About a project file, it names keys and a line in the place of any flag that is not among `flags`.
void print_error(const std::filesystem::path& input, const std::string& message, const Flags& flags, bool named);

/// Figures on stdout, and warnings or the error on stderr. `named` puts the input before an error.
void print_result(const BuildResult& result, Printing printing, const Flags& flags, bool named);

void print_summary(std::span<const BuildResult> results, Printing printing);

/// On stderr, like the next.
void print_warnings(const std::vector<std::string>& warnings, const std::string& about = "");

void print_timing(const std::string& stage, double seconds);

void print_next_step(const NewProject& project);

void print_written(const std::vector<std::filesystem::path>& files);

/// The table on stdout, or a line if there are several, and the warnings and the worst failures on stderr.
void print_check(const CheckResult& result, const Flags& flags, bool several);

void print_check_summary(std::span<const CheckResult> results);

/// On stdout, with the warnings on stderr unless they are in the JSON.
void print_info(const HeightmapInfo& info, bool as_json);

} // namespace terrabake::cli
