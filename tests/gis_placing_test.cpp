// One pattern is painted on the ground, and goes through GDAL in random projections, extents, depths and marks for no
// data. A bake must have it in its place.

#include "gis_files.hpp"

#include "heightmap/read.hpp"
#include "sample/sample.hpp"

#include <random>

namespace terrabake::tests {
namespace {

/// Metres east and north of the terrain's middle, which lies where two zones of UTM meet.
constexpr const char* on_site = "+proj=aeqd +lat_0=58 +lon_0=12 +datum=WGS84";
constexpr std::array site_systems{"EPSG:32632",
                                  "EPSG:32633",
                                  "EPSG:3857",
                                  "EPSG:4326",
                                  "EPSG:3035",
                                  "ESRI:54008",
                                  "+proj=tmerc +lon_0=10 +datum=WGS84 +units=us-ft"};
constexpr double patch_m = 100;

/// Patches without any symmetry.
bool is_painted(Double2 place_m) {
    return hashed(static_cast<int>(std::floor(place_m[0] / patch_m)),
                  static_cast<int>(std::floor(place_m[1] / patch_m)), 7) > 0.5;
}

bool lacks_data(Double2 place_m) {
    return place_m[0] > patch_m && place_m[1] > 0;
}

double site_height_m(Double2 place_m) {
    return 300 + place_m[0] / 10 + place_m[1] / 25;
}

struct Lottery {
    std::mt19937 random;

    [[nodiscard]] double between(double low, double high) {
        return mix(low, high, static_cast<double>(random() % 1000) / 1000);
    }

    [[nodiscard]] auto pick(const auto& list) {
        return list[random() % list.size()];
    }
};

/// A grid in a random system and at a random angle, with cells of about that size, which holds a square of the site.
GisMap random_grid(Lottery& lots, double reach_m, double cell_m, bool may_turn) {
    GisMap map;
    map.crs = lots.pick(site_systems);
    const Projection from_site = projection(on_site, map.crs);
    const Double2 middle = from_site({0, 0});
    const double cell = from_site({0, cell_m})[1] - middle[1];
    const double angle = may_turn && lots.random() % 3 == 0 ? lots.between(0, 6.3) : 0;
    const Double2 across{cell * std::cos(angle), cell * std::sin(angle)};
    const Double2 down{across[1], -across[0]};
    Double2 half{};
    for (const Double2& corner_m : {Double2{reach_m, reach_m}, {reach_m, -reach_m}}) {
        const auto [x, y] = from_site(corner_m);
        const auto cells_along = [&, east = x - middle[0], north = y - middle[1]](Double2 step) {
            return std::abs(east * step[0] + north * step[1]) / (cell * cell) + 2;
        };
        half = {std::max(half[0], cells_along(across)), std::max(half[1], cells_along(down))};
    }
    map.columns = static_cast<int>(2 * half[0]) + static_cast<int>(lots.random() % 20);
    map.rows = static_cast<int>(2 * half[1]) + static_cast<int>(lots.random() % 20);
    map.transform = {middle[0] - half[0] * across[0] - half[1] * down[0], across[0], down[0],
                     middle[1] - half[0] * across[1] - half[1] * down[1], across[1], down[1]};
    return map;
}

/// Of the ground under each cell.
Shape of_site(const GisMap& map, const std::function<double(Double2)>& value_at) {
    return
        [=, to_site = projection(map.crs, on_site)](int x, int z) { return value_at(to_site(centre_of(map, x, z))); };
}

enum class Blank { by_value, by_mask, by_alpha };

/// The pattern is in the last of the colours, and each other one is its opposite. Gives the name to build with.
std::string write_pattern(Lottery& lots, const fs::path& folder, int colours, bool is_photograph, bool may_have_alpha) {
    const bool is_png = lots.random() % 4 == 0;
    GisMap map = random_grid(lots, lots.between(320, 600), lots.between(8, 20), true);
    using Depth = std::tuple<const char*, double, double>;
    std::vector<Depth> depths{{"Byte", 254, 255}, {"UInt16", 4095, 65535}, {"UInt16", 65534, 65535}, {"Byte", 1, 255}};
    depths.resize(is_photograph ? 3 : 4);
    if (!is_png) {
        depths.insert(depths.end(), {{"Float32", 1, NAN}, {"Float64", 255, -9999}, {"Int16", 255, -32768}});
    }
    double white = 0;
    double mark = 0;
    std::tie(map.type, white, mark) = lots.pick(depths);
    const Blank blank = is_png ? Blank::by_value : static_cast<Blank>(lots.random() % (may_have_alpha ? 3 : 2));
    map.no_data = blank == Blank::by_value ? std::optional(mark) : std::nullopt;
    map.roles = colours == 3 ? std::vector<std::string>{"Red", "Green", "Blue", "Alpha"}
                             : std::vector<std::string>{"Gray", "Alpha"};
    map.options = {lots.pick(std::array{"INTERNAL_MASK", "TILED=YES"})};
    const int columns = map.columns;
    const int tiles = 1 + static_cast<int>(lots.random() % 3);
    const char* extension = is_png ? "png" : "tif";
    for (int tile = 0; tile < tiles; ++tile) {
        map.columns = columns * (tile + 1) / tiles - columns * tile / tiles;
        const auto band = [&](bool is_pattern) {
            return of_site(map, [=](Double2 at) {
                return lacks_data(at) ? map.no_data.value_or(white) : is_painted(at) == is_pattern ? white : 0;
            });
        };
        map.value = band(colours == 1);
        map.more_bands = colours == 3 ? std::vector{band(false), band(true)} : std::vector<Shape>();
        if (blank == Blank::by_alpha) {
            map.more_bands.push_back(of_site(map, [](Double2 at) { return lacks_data(at) ? 0 : 255; }));
        } else if (blank == Blank::by_mask) {
            map.masked = of_site(map, lacks_data);
        }
        write_gis(folder / fmt::format("map/{}.{}", tiles - tile, extension), is_png ? "PNG" : "GTiff", map);
        map.transform[0] += map.columns * map.transform[1];
        map.transform[3] += map.columns * map.transform[4];
        map.masked = {};
    }
    if (lots.random() % 4 == 0) {
        zip_folder(folder / "map", folder / "map.zip");
        return "map.zip";
    }
    return tiles > 1 ? lots.pick(std::array{"map", "map/*"}) : fmt::format("map/1.{}", extension);
}

/// Where places of the site must be on the terrain, by its origin and the true scale of its system.
std::vector<Double2> on_terrain(const HeightmapInfo& info, std::vector<Double2> places_m) {
    const Projection from_site = projection(on_site, info.crs.value());
    const Projection to_site = projection(info.crs.value(), on_site);
    const Double2 middle = from_site({0, 0});
    const double step = from_site({0, 10})[1] - middle[1];
    const auto metres_a_unit = [&](Double2 beside) { return std::hypot(beside[0], beside[1]) / step; };
    const Double2 scale{metres_a_unit(to_site({middle[0] + step, middle[1]})),
                        metres_a_unit(to_site({middle[0], middle[1] + step}))};
    for (Double2& place : places_m) {
        const auto [x, y] = from_site(place);
        place = {(x - info.origin.value()[0]) * scale[0], (info.origin.value()[1] - y) * scale[1]};
    }
    return places_m;
}

/// Near the corners of each patch.
std::vector<Double2> probes_m() {
    std::vector<Double2> places_m;
    for (int i = 0; i < 64; ++i) {
        const auto along = [](int count) {
            const int patch = count / 2 - 2;
            return patch * patch_m + (count % 2 == 0 ? 27 : 73);
        };
        places_m.push_back({along(i % 8), along(i / 8)});
    }
    return places_m;
}

} // namespace

TEST_CASE("a pattern that GDAL writes in any way is found in its place on the terrain") {
    constexpr std::array<std::string_view, 5> uses{"--layer a.png --layer b.png --weight-map",
                                                   "--layer a.png --layer b.png --layer a.png --splat", "--holes",
                                                   "--water-level 400 --water-mask", "--colour-map"};
    const char* seeds = std::getenv("TERRABAKE_SEEDS");
    for (int seed = 0; seed < (seeds != nullptr ? std::atoi(seeds) : 25); ++seed) {
        const ScratchFolder scratch;
        const fs::path& here = scratch.path;
        Lottery lots{std::mt19937(seed)};
        const std::size_t use = seed % uses.size();
        for (const char* layer : {"a.png", "b.png"}) {
            write_png(here / layer, make_image(4, 4, [&](int, int) { return Texel{layer[0], 90, 40}; }));
        }
        GisMap land = random_grid(lots, 300, 8, true);
        land.unit = "m";
        land.value = of_site(land, site_height_m);
        write_gis(here / "dem.tif", "GTiff", land);
        HeightmapSettings heightmap;
        heightmap.file = here / "dem.tif";
        std::string flags = fmt::format("{} {}", uses[use],
                                        write_pattern(lots, here, use == 1 || use == 4 ? 3 : 1, use == 4, use != 1));
        if (const std::array size_m = info(heightmap).size_m.value(); lots.random() % 2 == 0) {
            heightmap.crop_m = {60, 40, std::floor(size_m[0] - 80), std::floor(size_m[1] - 70)};
            flags += fmt::format(" --crop {}", fmt::join(*heightmap.crop_m, ","));
        }
        INFO(fmt::format("seed {}: {} on {}", seed, flags, land.crs));
        const Outcome outcome = run(here, "build dem.tif -o out --max-error 0.2 " + flags);
        REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
        const HeightmapInfo read = info(heightmap);
        const std::vector<Double2> places_m = probes_m();
        const std::vector<Double2> on_ground = on_terrain(read, places_m);
        const std::vector<GroundSample> samples = sample_output(here / "out", on_ground).samples;
        const Image8 colours = use == 4 ? read_image(here / "out/textures/colour_map.png") : Image8();
        int wrong = 0;
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const GroundSample& sample = samples[i];
            const auto colour = [&](int channel) {
                return texel_between(colours, on_ground[i][0] / read.size_m.value()[0] * (colours.width - 1),
                                     on_ground[i][1] / read.size_m.value()[1] * (colours.height - 1), channel);
            };
            const bool is_marked = use == 0   ? sample.layer == 2
                                   : use == 1 ? sample.layer == 3
                                   : use == 2 ? sample.found == Found::hole
                                   : use == 3 ? sample.water_depth_m > 0
                                              : colour(2) > 220 && colour(0) < 35;
            const bool is_level =
                sample.found == Found::hole ? use == 2 : std::abs(sample.height_m - site_height_m(places_m[i])) < 0.35;
            const bool is_clear = use == 4 && colours.channels == 4 && colour(3) < 35;
            wrong += is_marked != (is_painted(places_m[i]) && !lacks_data(places_m[i])) || !is_level ||
                     is_clear != (use == 4 && lacks_data(places_m[i]));
        }
        CHECK(wrong == 0);
    }
}

} // namespace terrabake::tests
