#include "base/raster_store.hpp"

#include "base/fail.hpp"
#include "base/platform.hpp"

#include <cerrno>
#include <cstring>

namespace terrabake {
namespace {

/// Enough for 2049 x 2049 heights of 16 bits.
constexpr std::size_t most_scratch_in_memory = 9U << 20U;

void require_scratch(bool succeeded) {
    if (!succeeded) {
        const std::string cause = std::generic_category().message(errno != 0 ? errno : EIO);
        write_failed("a scratch file in " + scratch_folder().string(),
                     fmt::format("{}; large heightmaps and maps are unpacked there, so free some room, or set {} to a "
                                 "folder on another disk",
                                 cause, scratch_variable));
    }
}

/// Among the bytes of a window.
std::size_t byte_at(const SampleWindow& window, int column, int row, std::size_t texel_bytes) {
    return (static_cast<std::size_t>(row - window.rows.first) * count(window.columns) + column - window.columns.first) *
           texel_bytes;
}

int cells_along(int texels, int side) {
    return (texels + side - 1) / side;
}

} // namespace

void Scratch::write(ByteView bytes, std::uint64_t offset) {
    errno = 0;
    require_scratch(bytes.empty() || (seek_to(file_.get(), static_cast<std::int64_t>(offset)) &&
                                      std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size()));
}

std::uint64_t Scratch::add(ByteView bytes) {
    const std::scoped_lock lock(mutex_);
    if (!file_ && size_ + bytes.size() > most_scratch_in_memory) {
        file_.reset(open_scratch_file());
        require_scratch(file_ != nullptr);
        std::setvbuf(file_.get(), nullptr, _IONBF, 0);
        write(std::exchange(memory_, {}), 0);
    }
    if (file_) {
        write(bytes, size_);
    } else {
        memory_.reserve(most_scratch_in_memory);
        memory_.insert(memory_.end(), bytes.begin(), bytes.end());
    }
    return std::exchange(size_, size_ + bytes.size());
}

void Scratch::read(std::uint64_t offset, std::span<std::byte> bytes) {
    const std::scoped_lock lock(mutex_);
    if (file_) {
        require_scratch(seek_to(file_.get(), static_cast<std::int64_t>(offset)) &&
                        std::fread(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
    } else {
        std::memcpy(bytes.data(), &memory_[offset], bytes.size());
    }
}

CellStore::CellStore(int width, int height, int texel_bytes, std::shared_ptr<Scratch> scratch)
    : width_(width), height_(height), texel_bytes_(texel_bytes), scratch_(std::move(scratch)),
      cells_(static_cast<std::size_t>(cells_along(width, square_side)) * cells_along(height, band_rows)) {}

std::size_t CellStore::index_of(const SampleWindow& cell) const {
    return static_cast<std::size_t>(cell.rows.first / band_rows) * cells_along(width_, square_side) +
           cell.columns.first / square_side;
}

void CellStore::put(const SampleWindow& window, ByteView texels) {
    assert(window.columns.first % square_side == 0 && window.rows.first % band_rows == 0);
    assert(texels.size() == count(window) * texel_bytes_);
    std::vector<std::byte> bytes;
    for (const SampleWindow& own : cut_up(window, square_side, band_rows)) {
        const std::size_t row_bytes = count(own.columns) * texel_bytes_;
        bytes.resize(count(own) * texel_bytes_);
        for (int row = own.rows.first; row <= own.rows.last; ++row) {
            std::memcpy(&bytes[(row - own.rows.first) * row_bytes],
                        &texels[byte_at(window, own.columns.first, row, texel_bytes_)], row_bytes);
        }
        Cell& cell = cells_[index_of(own)];
        cell.is_uniform = std::memcmp(bytes.data(), bytes.data() + texel_bytes_, bytes.size() - texel_bytes_) == 0;
        if (cell.is_uniform && texel_bytes_ <= sizeof cell.offset_or_texel) {
            std::memcpy(&cell.offset_or_texel, bytes.data(), texel_bytes_);
        } else {
            cell.offset_or_texel = scratch_->add(ByteView(bytes).first(cell.is_uniform ? texel_bytes_ : bytes.size()));
        }
    }
}

void CellStore::append(ByteView rows) {
    while (!rows.empty()) {
        const SampleWindow band{{0, width_ - 1}, {rows_appended_, std::min(rows_appended_ + band_rows, height_) - 1}};
        assert(band.rows.first < height_);
        const std::size_t lacking = count(band) * texel_bytes_ - unfinished_band_.size();
        ByteView next = rows.first(std::min(lacking, rows.size()));
        rows = rows.subspan(next.size());
        if (!unfinished_band_.empty() || next.size() < lacking) {
            unfinished_band_.reserve(count(band) * texel_bytes_);
            unfinished_band_.insert(unfinished_band_.end(), next.begin(), next.end());
            next = unfinished_band_;
        }
        if (next.size() == count(band) * texel_bytes_) {
            put(band, next);
            rows_appended_ += count(band.rows);
            unfinished_band_ = std::vector<std::byte>();
        }
    }
}

void CellStore::read(const SampleWindow& window, std::span<std::byte> texels) const {
    assert(window.columns.first >= 0 && window.columns.last < width_);
    assert(window.rows.first >= 0 && window.rows.last < height_);
    const SampleWindow cells{{window.columns.first / square_side * square_side,
                              std::min(cells_along(window.columns.last + 1, square_side) * square_side, width_) - 1},
                             {window.rows.first / band_rows * band_rows, window.rows.last}};
    std::vector<std::byte> bytes;
    for (const SampleWindow& own : cut_up(cells, square_side, band_rows)) {
        const Cell& cell = cells_[index_of(own)];
        const bool holds_texel = cell.is_uniform && texel_bytes_ <= sizeof cell.offset_or_texel;
        if (holds_texel && cell.offset_or_texel == 0) {
            continue;
        }
        const int top = std::max(own.rows.first, window.rows.first);
        const std::size_t row_bytes = count(own.columns) * texel_bytes_;
        bytes.resize(row_bytes * (cell.is_uniform ? 1 : own.rows.last + 1 - top));
        if (holds_texel) {
            std::memcpy(bytes.data(), &cell.offset_or_texel, texel_bytes_);
        } else if (cell.is_uniform) {
            scratch_->read(cell.offset_or_texel, std::span(bytes).first(texel_bytes_));
        } else {
            scratch_->read(cell.offset_or_texel + (top - own.rows.first) * row_bytes, bytes);
        }
        for (std::size_t done = texel_bytes_; cell.is_uniform && done < row_bytes; done *= 2) {
            std::memcpy(&bytes[done], bytes.data(), std::min(done, row_bytes - done));
        }
        const SampleSpan columns{std::max(own.columns.first, window.columns.first),
                                 std::min(own.columns.last, window.columns.last)};
        for (int row = top; row <= own.rows.last; ++row) {
            const std::size_t start = cell.is_uniform ? 0 : (row - top) * row_bytes;
            std::memcpy(&texels[byte_at(window, columns.first, row, texel_bytes_)],
                        &bytes[start + (columns.first - own.columns.first) * texel_bytes_],
                        count(columns) * texel_bytes_);
        }
    }
}

} // namespace terrabake
