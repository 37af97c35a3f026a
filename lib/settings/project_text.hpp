#pragma once

#include "settings/flags.hpp"

namespace terrabake {

/// What a project file holds in the place of a flag's values.
[[nodiscard]] std::string toml_value(const Option& option, Texts texts);

/// With `all`, those that are not given stand in comments.
enum class Keys { given, all };

/// A project file with a remark on each key. `wanted` are the heightmap's keys that the user must fill in.
[[nodiscard]] std::string project_text(const Flags& given, const Texts& wanted, Keys keys);

} // namespace terrabake
