#pragma once

// Every choice that changes the shader, and which of them go together.

#include <string>
#include <vector>

namespace terrabake::tests {

struct Feature {
    std::string name; ///< those that share the part before a colon exclude each other
    std::string flags;
};

using Mix = std::vector<const Feature*>;

[[nodiscard]] const std::vector<Feature>& features();

/// Whether the program is meant to accept the two together.
[[nodiscard]] bool go_together(const Feature& a, const Feature& b);

/// With three layers, unless a feature says otherwise.
[[nodiscard]] std::string flags_of(const Mix& mix);

/// Each feature alone, then a few large mixes in which every two that go together meet.
[[nodiscard]] std::vector<Mix> covering_mixes(const std::string& without = "");

} // namespace terrabake::tests
