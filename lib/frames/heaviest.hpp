#pragma once

// The heaviest views of a level lie in its thickest forest or where its tiles meet, which evenly spread cameras miss.

#include "frames/subject.hpp"

namespace terrabake {

/// Adds to the subject's places those of the `candidates` with the most draw calls, triangles or memory. No setting
/// that advice may change has a say in that, so advice that was tried on these places holds for the next build.
void add_heaviest_places(FrameSubject& subject, std::span<const Double3> candidates_m, double camera_height_m);

} // namespace terrabake
