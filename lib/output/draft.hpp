#pragma once

// Writes an output over an earlier one, and touches no file whose content stays the same.

#include "gltf/glb.hpp"
#include "material/material.hpp"
#include "output/folder.hpp"
#include "output/ledger.hpp"

#include <mutex>

namespace terrabake {

struct Draft {
    const OutputFolder& output;
    const Ledger& earlier;
    Ledger ledger{};
    WorkReport work{};
    std::mutex mutex{}; ///< over the two before it
    Spool spool{output.scratch()};
};

/// From any thread.
void put_file(Draft& draft, const std::string& name, const Content& content);
void put_file(Draft& draft, const std::string& name, ByteView content);

/// One of Godot's .import files. What Godot has added to the earlier one stays.
void put_sidecar(Draft& draft, const std::string& name, const std::string& text);

/// Returns the offset from which the chunks' own bytes follow each other. From any thread.
std::uint64_t put_glb(Draft& draft, const std::string& name, std::span<const EncodedChunk> chunks,
                      const ViewerColour& colour = {});

/// For the next build to recall. From any thread.
void put_record(Draft& draft, const Digest& key, const Record& record);

/// Encodes it, unless the earlier output has it.
void put_png(Draft& draft, const std::string& name, const Image8& image, Bytes (*encode)(const Image8&) = encode_png);

/// Writes it as KTX2 and measures that, unless the earlier output has both.
[[nodiscard]] CompressionReport put_compressed(Draft& draft, const Texture& texture);

/// Whether the folder holds all that its ledger lists, unharmed.
[[nodiscard]] bool is_intact(const OutputFolder& output, const Ledger& ledger);

} // namespace terrabake
