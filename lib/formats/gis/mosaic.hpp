#pragma once

// Files that lie on one grid, as one raster.

#include "formats/gis/dataset.hpp"

namespace terrabake {

struct MosaicTile {
    GisFile file;
    std::int64_t left = 0; ///< in the mosaic
    std::int64_t top = 0;
};

struct Mosaic {
    std::vector<MosaicTile> tiles; ///< from the north-west on, whatever their names
    GeoGrid grid;                  ///< in the order of the files' own columns and rows
};

/// One for each grid that the files lie on, the finest first. Throws a bad-input error that names a file which has no
/// place among the others, or two that are the same tile.
[[nodiscard]] std::vector<Mosaic> mosaics_of(std::vector<GisFile> files);

/// The window of a grid that holds the centre of every cell of the mosaics. Throws a bad-input error if they lie too
/// far apart for that.
[[nodiscard]] GeoGrid grid_around(std::span<const Mosaic> mosaics, const GeoGrid& grid);

/// The part of the tile that lies in a box of its mosaic, as a box of its file.
[[nodiscard]] std::optional<PixelBox> box_in_tile(const MosaicTile& tile, const PixelBox& box);

/// Gives a box of a file in pieces that all have the same channels, with no number in any where there is no data.
using ReadTile = std::function<std::vector<GisPiece>(const GisFile& file, const PixelBox& box)>;

struct Overlap {
    double values = 0;     ///< that one source has changed from those of another
    double difference = 0; ///< summed over those
};

struct MosaicWindow {
    PixelBox box;
    int channels = 0;
    std::vector<float> values; ///< interleaved, and no number where no tile has data
    float disagreement = 0;    ///< the most that tiles differ where they overlap
    Overlap of_mosaics{};      ///< if it is warped from several
};

/// Where tiles overlap, the first with data stands.
[[nodiscard]] MosaicWindow read_window(const Mosaic& mosaic, const PixelBox& box, int channels, const ReadTile& read);

} // namespace terrabake
