#pragma once

// Godot 4's resources and scenes, read without Godot. A file holds only the properties that are not at their defaults.

#include "base/file.hpp"

#include <map>
#include <optional>
#include <variant>

namespace terrabake {

struct GodotValue {
    struct Link {
        std::size_t resource = 0; ///< its index in the same file
    };
    /// The parts of a vector, a colour, a transform or a packed array.
    using Numbers = std::vector<double>;
    /// An array, or a dictionary's keys and values in turn.
    using List = std::vector<GodotValue>;

    /// True and false are the numbers 1 and 0.
    std::variant<std::monostate, double, std::string, Bytes, Numbers, List, Link> held{};
};

/// Or a node of a scene.
struct GodotResource {
    std::string type;
    std::string path{}; ///< such as res://art/rock.png, if it is in another file
    std::map<std::string, GodotValue, std::less<>> properties{};
};

/// The last is the file's own resource.
using GodotFile = std::vector<GodotResource>;

/// It bounds the memory that a damaged file can take, like the next.
constexpr std::size_t most_godot_values = 8'000'000;
constexpr int most_godot_nesting = 32;

/// A .res file. Of the resources within it, only those are read that its own names in one of the properties `wanted`,
/// or all without that. Throws a bad-input error that names the file, as does the next.
[[nodiscard]] GodotFile read_binary_resource(const std::filesystem::path& path,
                                             std::optional<std::vector<std::string>> wanted = {});

/// A .tres or .tscn file.
[[nodiscard]] GodotFile read_text_resource(const std::filesystem::path& path);

/// An empty one if the value is of another kind.
template <typename Kind>
[[nodiscard]] const Kind& held_as(const GodotValue& value) {
    static const Kind none{};
    const Kind* held = std::get_if<Kind>(&value.held);
    return held != nullptr ? *held : none;
}

[[nodiscard]] inline double number_or(const GodotValue& value, double otherwise) {
    return std::holds_alternative<double>(value.held) ? held_as<double>(value) : otherwise;
}

inline const GodotValue no_godot_value;

[[nodiscard]] inline const GodotValue& property_of(const GodotResource& resource, std::string_view name) {
    const auto found = resource.properties.find(name);
    return found != resource.properties.end() ? found->second : no_godot_value;
}

[[nodiscard]] inline const GodotValue& entry_of(const GodotValue& dictionary, std::string_view key) {
    const auto& items = held_as<GodotValue::List>(dictionary);
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
        if (held_as<std::string>(items[i]) == key) {
            return items[i + 1];
        }
    }
    return no_godot_value;
}

/// Null if the value is no link.
[[nodiscard]] inline const GodotResource* linked_in(const GodotFile& file, const GodotValue& value) {
    const auto* link = std::get_if<GodotValue::Link>(&value.held);
    return link != nullptr && link->resource < file.size() ? &file[link->resource] : nullptr;
}

} // namespace terrabake
