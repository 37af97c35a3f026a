#pragma once

// A terrain as the engines load it, from an output's manifest or from anybody's glTF.

#include "frames/scene.hpp"
#include "manifest/manifest.hpp"

namespace terrabake {

struct FrameSubject {
    std::vector<FrameScene> scenes; ///< one for each engine
    std::vector<Double3> places_m;
    bool reads_manifest = false; ///< as a game does without --hlod
    std::pair<std::string, int>
        most_fetches{}; ///< a material, and those of each of its pixels; 0 if they are not known
    Double2 origin_m{}; ///< of the terrain in a game's world, for messages
};

/// For the engines that it was baked for. A file that is missing takes no bytes. The manifest must outlive it.
[[nodiscard]] FrameSubject subject_of_output(const std::filesystem::path& folder, const Manifest& manifest);
FrameSubject subject_of_output(const std::filesystem::path& folder, Manifest&& manifest) = delete;

/// Adds its size for the engines that read it. A build knows that only once it has chosen the places.
void count_manifest(FrameSubject& subject, double bytes);

/// For the engine that the target names, or else Godot 4 and three.js. `read_scene` must be able to read it.
[[nodiscard]] FrameSubject subject_of_gltf(const std::filesystem::path& path, Target target);

} // namespace terrabake
