#pragma once

// Keeps a raster that may be larger than memory. It is written once and then only read, so a file that is saved during
// a build cannot change what the build has already seen of it. Writing throws a write error if the disk is full.

#include "base/parallel.hpp"
#include "base/raster_source.hpp"

#include <mutex>

namespace terrabake {

/// Bytes in memory while they are few, and else in a file without a name. It may be used from any thread.
class Scratch {
  public:
    /// Returns their offset.
    [[nodiscard]] std::uint64_t add(ByteView bytes);
    void read(std::uint64_t offset, std::span<std::byte> bytes);

  private:
    void write(ByteView bytes, std::uint64_t offset);

    std::vector<std::byte> memory_;
    File file_{nullptr, std::fclose};
    std::uint64_t size_ = 0;
    std::mutex mutex_;
};

/// Texels in cells of `square_side` x `band_rows`. A cell of one value takes next to no room, and one that
/// was never written is all zeros.
class CellStore {
  public:
    CellStore(int width, int height, int texel_bytes, std::shared_ptr<Scratch> scratch);

    /// From any thread. The window is made of whole cells.
    void put(const SampleWindow& window, ByteView texels);
    /// Instead of that: the next rows from the top, however many.
    void append(ByteView rows);
    /// `texels` must be all zeros.
    void read(const SampleWindow& window, std::span<std::byte> texels) const;

  private:
    struct Cell {
        std::uint64_t offset_or_texel = 0;
        bool is_uniform = true;
    };

    [[nodiscard]] std::size_t index_of(const SampleWindow& cell) const;

    int width_;
    int height_;
    std::size_t texel_bytes_;
    std::shared_ptr<Scratch> scratch_;
    std::vector<Cell> cells_;
    std::vector<std::byte> unfinished_band_;
    int rows_appended_ = 0;
};

/// A `CellStore` with a type. Many small ones may share a scratch.
template <typename Value>
class RasterStore {
  public:
    RasterStore(int width, int height, int channels, std::shared_ptr<Scratch> scratch = std::make_shared<Scratch>())
        : shape_{width, height, channels, {}},
          cells_(std::make_shared<CellStore>(width, height, channels * sizeof(Value), std::move(scratch))) {}

    void put(const Raster<Value>& part) {
        cells_->put(held_window(part), bytes_of(part.values));
    }

    void append(const std::vector<Value>& rows) {
        cells_->append(bytes_of(rows));
    }

    [[nodiscard]] const Raster<Value>& shape() const {
        return shape_;
    }

    [[nodiscard]] RasterSource<Value> source() const {
        return {shape_, [shape = shape_, cells = cells_](const SampleWindow& window) {
                    Raster<Value> part = make_raster<Value>(shape.width, shape.height, shape.channels, window);
                    cells->read(window, std::as_writable_bytes(std::span(part.values)));
                    return part;
                }};
    }

  private:
    Raster<Value> shape_;
    std::shared_ptr<CellStore> cells_;
};

/// Calls `job(window)` for each block of a grid, from any thread.
void for_each_block(const auto& grid, const auto& job, int side = square_side) {
    const std::vector<SampleWindow> blocks = blocks_of(grid, side);
    parallel_for(static_cast<int>(blocks.size()), [&](int block) { job(blocks[block]); });
}

/// A source that is worked out once, and not each time that it is read. No source gives none.
template <typename Value>
[[nodiscard]] RasterSource<Value> in_store(const RasterSource<Value>& source,
                                           std::shared_ptr<Scratch> scratch = std::make_shared<Scratch>()) {
    if (!source.read) {
        return source;
    }
    RasterStore<Value> store(source.shape.width, source.shape.height, source.shape.channels, std::move(scratch));
    for_each_block(source.shape, [&](const SampleWindow& block) { store.put(source.read(block)); });
    return store.source();
}

} // namespace terrabake
