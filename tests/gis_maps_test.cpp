// Colour maps, splat maps and masks: where they land, and what their bands mean.

#include "gis_files.hpp"

#include "heightmap/maps.hpp"
#include "heightmap/read.hpp"

namespace terrabake::tests {
namespace {

Shape all_over(double value) {
    return [=](int /*x*/, int /*z*/) { return value; };
}

/// One value in the west half of the usual 23 columns, and another in the east.
Shape halves(double west, double east) {
    return [=](int x, int /*z*/) { return x < 12 ? west : east; };
}

GisMap picture_of(const std::vector<Shape>& bands, const std::string& type = "Byte") {
    return {.value = bands[0], .type = type, .more_bands{bands.begin() + 1, bands.end()}};
}

struct Overlay {
    ScratchFolder scratch;
    fs::path here = scratch.path;
    HeightmapSettings heightmap;
    GroundMap map;
    Raster<std::uint16_t> image; ///< all of that map

    Overlay() {
        write_gis(heightmap.file = here / "dem.tif", "GTiff", GisMap());
    }

    void read(const std::string& name, MapKind kind) {
        map = read_map({here / name, kind}, load_heightmap(heightmap, 1e6).place);
        image = read_whole(map.texels);
    }

    void lay(const GisMap& picture, MapKind kind, const char* name = "map.tif", const char* driver = "GTiff") {
        write_gis(here / name, driver, picture);
        read(name, kind);
    }

    /// In 8 bits, at those shares of the terrain's width and depth.
    [[nodiscard]] Texel at(double x, double z = 0.5) const {
        Texel texel;
        for (int channel = 0; channel < image.channels; ++channel) {
            const double value = texel_between(image, x * (image.width - 1), z * (image.height - 1), channel);
            texel.push_back(static_cast<int>(std::lround(value / 257)));
        }
        return texel;
    }
};

} // namespace

TEST_CASE_FIXTURE(Overlay, "a map on the heightmap's grid keeps its pixels, however wide, flipped or cropped") {
    GisMap wider = picture_of({[](int x, int z) { return 4 * x + z; }});
    wider.columns = wider.rows = 40;
    wider.transform = {500000 - 30, 10, 0, 5000000 + 50, 0, -10};
    lay(wider, MapKind::mask);
    CHECK(map.warnings.empty());
    CHECK((std::array{image.width, image.height} == std::array{23, 17}));
    CHECK(at(0, 0) == Texel{4 * 3 + 5});
    CHECK(at(1, 1) == Texel{4 * 25 + 21});
    heightmap.flip_rows = true;
    heightmap.crop_m = {20, 10, 100, 50};
    read("map.tif", MapKind::mask);
    CHECK(at(0, 0) == Texel{4 * 5 + 20});
    CHECK(at(1, 1) == Texel{4 * 15 + 15});
}

TEST_CASE_FIXTURE(Overlay, "a map that misses the terrain is refused, and one that covers a part leaves the rest") {
    GisMap part = picture_of({all_over(90), all_over(120), all_over(60)});
    part.transform[0] += 90'000;
    CHECK_THROWS_WITH_AS(lay(part, MapKind::colours), doctest::Contains("lies 90 km away"), Error);
    part.transform = {500230, 7, 0, 5000000, 0, -7};
    CHECK_THROWS_WITH_AS(lay(part, MapKind::mask), doctest::Contains("misses the terrain"), Error);
    part.transform = {500115, 10, 0, 5000000, 0, -10};
    lay(part, MapKind::colours);
    CHECK(at(0.4) == Texel{0, 0, 0, 0});
    CHECK(at(0.6) == Texel{90, 120, 60, 255});
    // An alpha that nobody painted must not become a layer at the edge.
    part.more_bands.push_back(all_over(255));
    lay(part, MapKind::splat);
    CHECK(at(0.4) == Texel{0, 0, 0});
    part.more_bands.back() = halves(200, 0);
    lay(part, MapKind::splat);
    CHECK(at(0.4) == Texel{0, 0, 0, 0});
    map = read_map({here / "map.tif", MapKind::splat, true}, load_heightmap(heightmap, 1e6).place);
    image = read_whole(map.texels);
    CHECK(at(0.4) == Texel{0, 0, 0, 255});
}

TEST_CASE_FIXTURE(Overlay, "the fourth weight of a splat map stays one in a crop where it is the same all over") {
    write_png(here / "own.png", make_image(23, 17, [](int x, int) { return Texel{0, 0, 0, x < 12 ? 255 : 0}; }));
    write_gis(here / "own.tif", "GTiff", picture_of({all_over(0), all_over(0), all_over(0), halves(255, 0)}));
    heightmap.crop_m = {0, 0, 50, 50};
    for (const char* name : {"own.png", "own.tif"}) {
        read(name, MapKind::splat);
        CHECK(at(0.5) == Texel{0, 0, 0, 255});
    }
}

TEST_CASE_FIXTURE(Overlay, "a map in degrees is found across the date line, however its longitudes count") {
    const auto [x, y] = projection("EPSG:4326", "EPSG:32760")({180, -17});
    write_gis(heightmap.file, "GTiff", {.transform{x - 115, 10, 0, y + 85, 0, -10}, .crs = "EPSG:32760"});
    GisMap tile = picture_of({all_over(100)});
    tile.crs = "EPSG:4326";
    tile.transform = {180 - 23e-4, 1e-4, 0, -17 + 17e-4, 0, -2e-4};
    write_gis(here / "tiles/west.tif", "GTiff", tile);
    tile.value = all_over(200);
    for (const double west : {-180, 180}) {
        tile.transform[0] = west;
        write_gis(here / "tiles/east.tif", "GTiff", tile);
        read("tiles", MapKind::mask);
        CHECK(at(0.1) == Texel{100});
        CHECK(at(0.9) == Texel{200});
        read("tiles/east.tif", MapKind::mask);
        CHECK(at(0.4) == Texel{0});
        CHECK(at(0.6) == Texel{200});
    }
}

TEST_CASE_FIXTURE(Overlay, "a fine map is averaged down, and a small patch of one costs no huge texture") {
    GisMap fine = picture_of({[](int x, int z) { return (x + z) % 2 * 200; }});
    fine.columns = fine.rows = 200;
    fine.transform = {500100, 0.005, 0, 4999900, 0, -0.005};
    lay(fine, MapKind::mask);
    CHECK(texel_count(image) < 4100 * 4100);
    CHECK(std::abs(at(95.5 / 220, 95.5 / 160)[0] - 100) <= 2);
}

TEST_CASE_FIXTURE(Overlay, "the bands of a photograph mean what the file says") {
    GisMap photo = picture_of({all_over(90), all_over(120), all_over(60), all_over(40)});
    photo.options = {"PHOTOMETRIC=RGB"};
    lay(photo, MapKind::colours);
    CHECK(at(0.5) == Texel{90, 120, 60, 255});
    photo.options = {"PHOTOMETRIC=RGB", "PROFILE=BASELINE"};
    write_gis(here / "bare.tif", "GTiff", photo);
    fs::remove(here / "bare.tif.aux.xml");
    read("bare.tif", MapKind::colours);
    CHECK(at(0.5) == Texel{90, 120, 60});
    photo.options = {};
    photo.roles = {"Red", "Green", "Blue", "Alpha"};
    lay(photo, MapKind::colours);
    CHECK(at(0.5) == Texel{90, 120, 60, 40});
    photo.roles = {"Blue", "Green", "Red", "Undefined"};
    lay(photo, MapKind::colours, "map.img", "HFA");
    lay(photo, MapKind::colours, "map.bsq", "ENVI");
    CHECK(at(0.5) == Texel{60, 120, 90, 255});

    photo = picture_of({all_over(4095), all_over(2048), all_over(0)}, "UInt16");
    lay(photo, MapKind::colours);
    CHECK(at(0.5) == Texel{255, 128, 0, 255});
    CHECK(map.warnings.at(0).find("4095") != std::string::npos);
    photo.options = {"NBITS=14"};
    lay(photo, MapKind::colours);
    CHECK(at(0.5) == Texel{64, 32, 0, 255});
    CHECK(map.warnings.empty());

    photo = picture_of({halves(255, 0), all_over(0), all_over(0)});
    photo.no_data = 0;
    lay(photo, MapKind::colours);
    CHECK(at(0.2) == Texel{255, 0, 0, 255});
    CHECK(at(0.8)[3] == 0);
    photo.value = all_over(0);
    CHECK_THROWS_WITH_AS(lay(photo, MapKind::colours), doctest::Contains("no data where"), Error);

    photo = picture_of({halves(1, 0)});
    photo.palette = {{0, 0, 0, 0}, {10, 20, 30, 255}};
    lay(photo, MapKind::colours, "map.png", "PNG");
    CHECK(at(0.2) == Texel{10, 20, 30, 255});
    CHECK(at(0.8)[3] == 0);
}

TEST_CASE_FIXTURE(Overlay, "a mask marks what is white, opaque and has data") {
    for (const auto& [type, white] : {std::pair{"Byte", 1}, {"Int16", 1}, {"UInt16", 255}, {"Float64", 255}}) {
        lay(picture_of({halves(white, 0)}, type), MapKind::mask);
        CHECK(map.warnings.empty());
        CHECK(at(0.2) == Texel{255});
    }
    GisMap mask = picture_of({halves(100, 255)});
    mask.no_data = 255;
    lay(mask, MapKind::mask);
    CHECK(at(0.2) == Texel{100});
    CHECK(at(0.8) == Texel{0});
    lay(picture_of({halves(2, 3)}), MapKind::mask);
    CHECK(map.warnings.at(0).find("nearly black") != std::string::npos);
    CHECK_THROWS_WITH_AS(read("dem.tif", MapKind::mask), doctest::Contains("far above white"), Error);

    const auto plain = [&](const Texel& west, const Texel& east) {
        write_png(here / "plain.png", make_image(8, 8, [&](int x, int) { return x < 4 ? west : east; }));
        read("plain.png", MapKind::mask);
        return std::array{at(0)[0], at(1)[0]};
    };
    CHECK(plain({1}, {0}) == std::array{255, 0});
    CHECK(plain({255, 255, 255, 255}, {255, 255, 255, 0}) == std::array{255, 0});
    CHECK(plain({255, 128}, {100, 255}) == std::array{128, 100});
    CHECK(plain({255, 0}, {255, 0}) == std::array{0, 0});
    CHECK(plain({255, 0}, {0, 0}) == std::array{255, 0});
}

TEST_CASE_FIXTURE(Overlay,
                  "a TIFF's colours are multiplied by its alpha once, and its 0 and 1 are a mask in any bits") {
    for (const char* profile : {"PROFILE=GeoTIFF", "PROFILE=BASELINE"}) {
        CAPTURE(profile);
        const auto lay_tiff = [&](GisMap picture, std::vector<const char*> options, MapKind kind) {
            picture.options = std::move(options);
            picture.options.push_back(profile);
            write_gis(here / "map.tif", "GTiff", picture);
            fs::remove(here / "map.tif.aux.xml");
            read("map.tif", kind);
        };
        lay_tiff(picture_of({all_over(40), all_over(20), all_over(0), all_over(51)}),
                 {"PHOTOMETRIC=RGB", "ALPHA=PREMULTIPLIED"}, MapKind::colours);
        CHECK(at(0.5) == Texel{200, 100, 0, 51});
        lay_tiff(picture_of({all_over(51), all_over(51)}), {"ALPHA=PREMULTIPLIED"}, MapKind::mask);
        CHECK(at(0.5) == Texel{51});
        for (const char* bits : {"NBITS=1", "NBITS=2", "NBITS=4"}) {
            lay_tiff(picture_of({halves(1, 0)}), {bits}, MapKind::mask);
            CHECK(at(0.2) == Texel{255});
        }
        lay_tiff(picture_of({halves(1, 3)}), {"NBITS=2"}, MapKind::mask);
        CHECK(at(0.2) == Texel{85});
    }
}

TEST_CASE_FIXTURE(Overlay, "a map whose place, colours or tiles cannot all be taken says so") {
    write_png(here / "tied.png", make_image(8, 8, [](int, int) { return Texel{200}; }));
    write_text(here / "tied.png.aux.xml", R"(<PAMDataset><GCPList><GCP Pixel="0" Line="0" X="500000" Y="5000000"/>
        <GCP Pixel="8" Line="0" X="500080" Y="5000000"/><GCP Pixel="0" Line="8" X="500000" Y="4999920"/>
        </GCPList></PAMDataset>)");
    CHECK_THROWS_WITH_AS(read("tied.png", MapKind::mask), doctest::Contains("gdalwarp"), Error);

    const GisMap photo = picture_of({all_over(90), all_over(120), all_over(60)});
    write_text(here / "map.tga", std::string("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\2\0\x18\0", 18) + "rgbrgbrgbrgb");
    write_text(here / "map.tga.aux.xml", "<PAMDataset><GeoTransform>5e5,9,0,5e6,0,-9</GeoTransform></PAMDataset>");
    read("map.tga", MapKind::colours);
    CHECK(map.warnings.at(0).find("stretched") != std::string::npos);
    CHECK_THROWS_WITH_AS(lay(photo, MapKind::colours, "map.nc", "netCDF"), doctest::Contains("Band1, Band2"), Error);

    write_gis(here / "tiles/a.tif", "GTiff", picture_of({all_over(90)}));
    write_text(here / "tiles/notes/list.csv", "a.tif");
    read("tiles", MapKind::mask);
    CHECK(map.warnings.empty());
    write_gis(here / "tiles/more/east/b.tif", "GTiff", picture_of({all_over(90)}));
    read("tiles", MapKind::mask);
    CHECK(map.warnings.at(0).find("more/east/b.tif") != std::string::npos);
    heightmap.file = here / "tiles";
    CHECK(describe_heightmap(heightmap, 1e6).warnings.back().find("more/east/b.tif") != std::string::npos);
}

TEST_CASE_FIXTURE(Overlay,
                  "a datum is shifted within the land that the shift is for, and not outside, as in gdalwarp") {
    // In Germany and in Switzerland, on the middle meridian of both systems. The shift is over 100 m.
    for (const auto& [north, corner] : {std::pair{5500000.0, projection("EPSG:32632", "EPSG:31467")({500000, 5500000})},
                                        {5200000.0, Double2{3500000, 5201551.5}}}) {
        write_gis(heightmap.file, "GTiff", {.transform{500000, 10, 0, north, 0, -10}});
        GisMap mask = picture_of({[](int x, int z) { return x < 12 && z < 9 ? 255 : 0; }});
        mask.crs = "EPSG:31467";
        mask.transform = {corner[0], 10, 0, corner[1], 0, -10};
        lay(mask, MapKind::mask);
        CHECK(at(0.45, 0.43) == Texel{255});
        CHECK(at(0.6, 0.43) == Texel{0});
        CHECK(at(0.45, 0.63) == Texel{0});
    }
}

TEST_CASE_FIXTURE(Overlay, "an image of the heightmap's own size goes with it, and any other is stretched") {
    const auto ramp = [](int x, int z) { return Texel{10 * x + z}; };
    write_png(here / "own.png", make_image(23, 17, ramp));
    write_png(here / "other.png", make_image(12, 9, ramp));
    write_png(here / "dem.png", make_field(23, 17, 220, 160, 50, hills));
    GisMap south_up = picture_of({[](int x, int z) { return 10 * x + 16 - z; }});
    south_up.transform = {500000, 10, 0, 5000000 - 170, 0, 10};
    write_gis(here / "own.tif", "GTiff", south_up);
    heightmap.crop_m = {20, 10, 100, 50};
    for (const char* file : {"dem.tif", "dem.png"}) {
        heightmap.file = here / file;
        for (const char* own : {"own.png", "own.tif"}) {
            read(own, MapKind::mask);
            CHECK(at(0, 0) == Texel{21});
            CHECK(at(1, 1) == Texel{126});
        }
        CHECK(map.warnings.empty() == !heightmap.size_x_m);
        read("other.png", MapKind::mask);
        CHECK(at(1, 1) == Texel{118});
        heightmap.size_x_m = 220;
        heightmap.height_m = 50;
    }
    CHECK(map.warnings.empty());
    write_png(here / "double.png", make_image(44, 32, [](int, int) { return Texel{200}; }));
    read("double.png", MapKind::mask);
    CHECK(map.warnings.at(0).find("scale it to 23 x 17") != std::string::npos);
    heightmap.flip_rows = true;
    read("own.png", MapKind::mask);
    CHECK(at(0, 0) == Texel{21});

    heightmap = {};
    write_gis(heightmap.file = here / "turned.tif", "GTiff",
              {.value = [](int x, int z) { return 10 * x + z; }, .transform{500000, 8, 6, 5000000, 6, -8}});
    read("own.png", MapKind::mask);
    const Heightfield field = read_heightmap(heightmap);
    for (const auto& [x, z] : {Double2{0.4, 0.5}, {0.6, 0.4}, {0.5, 0.7}}) {
        CHECK(std::abs(at(x, z)[0] - surface_m(field, x * field.size_x_m, z * field.size_z_m)) < 0.6);
    }
}

TEST_CASE_FIXTURE(Overlay, "check and the depfile follow a map's pixels, its coordinates and its tiles") {
    GisMap tile = picture_of({halves(200, 0)});
    tile.options = {"WORLDFILE=YES"};
    write_gis(here / "photo/a.jpg", "JPEG", tile);
    write_gis(here / "mask.png", "PNG", tile);
    fs::remove(here / "mask.png.aux.xml");
    write_text(here / "land.toml", "version = 1\n[heightmap]\nfile = \"dem.tif\"\n[mesh]\nmax-error = 9\n"
                                   "detail-mask = \"mask.png\"\n[material]\ncolour-map = \"photo\"\n");
    const auto build_again = [&] { REQUIRE(run(here, "build land.toml --depfile out.d").status == 0); };
    const auto check_stale = [&](const std::string& key) {
        const Outcome outcome = run(here, "check land.toml");
        INFO(outcome.out, outcome.err);
        CHECK(outcome.status == 1);
        CHECK((outcome.out + outcome.err).find(key) != std::string::npos);
        build_again();
        CHECK(run(here, "check land.toml").status == 0);
    };
    build_again();
    for (const char* file : {"photo/a.jpg", "photo/a.wld", "photo/a.jpg.aux.xml", "photo:", "mask.wld"}) {
        CHECK_MESSAGE(read_text(here / "out.d").find(file) != std::string::npos, file);
    }
    write_text(here / "mask.png.aux.xml", "<PAMDataset><PAMRasterBand><Histograms/></PAMRasterBand></PAMDataset>");
    write_text(here / "mask.wld", "10\r\n0\r\n0\r\n-10\r\n500005\r\n4999995\r\n");
    CHECK(run(here, "check land.toml").status == 0);
    write_text(here / "mask.wld", "10\n0\n0\n-10\n500015\n4999995\n");
    check_stale("detail-mask");
    tile.value = halves(0, 200);
    write_gis(here / "photo/a.jpg", "JPEG", tile);
    check_stale("colour-map");
    tile.options = {};
    tile.transform[0] += 100;
    write_gis(here / "photo/b.tif", "GTiff", tile);
    check_stale("colour-map");
    tile.crs = "EPSG:23032";
    write_gis(here / "photo/b.tif", "GTiff", tile);
    check_stale("colour-map");
    fs::remove(here / "photo/b.tif");
    check_stale("colour-map");
}

} // namespace terrabake::tests
