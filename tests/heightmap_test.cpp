#include "fixtures.hpp"

#include "heightmap/read.hpp"

namespace terrabake::tests {
namespace {

struct Files {
    ScratchFolder scratch;
    Heightfield field = make_field(7, 5, 60, 40, 100, [](int x, int z) { return hashed(x, z, 1); });
    HeightmapSettings settings = settings_for(field, scratch.path).heightmap;

    void use_png() {
        settings.file = scratch.path / "Höhe map.PNG";
        settings.raw_size.reset();
        settings.raw_type.reset();
        settings.byte_order.reset();
    }
};

} // namespace

TEST_CASE_FIXTURE(Files, "PNG and RAW in either byte order give the same sixteen bits") {
    SUBCASE("little-endian RAW") {}
    SUBCASE("big-endian RAW") {
        std::string bytes = read_text(settings.file);
        for (std::size_t i = 0; i < bytes.size(); i += 2) {
            std::swap(bytes[i], bytes[i + 1]);
        }
        write_text(settings.file, bytes);
        settings.byte_order = ByteOrder::big;
    }
    SUBCASE("PNG") {
        use_png();
        write_png(settings.file, field);
    }
    const Heightfield read = read_heightmap(settings);
    CHECK(read.columns == 7);
    CHECK(read.rows == 5);
    CHECK(read.values == field.values);
}

TEST_CASE_FIXTURE(Files, "flipping puts the last row first") {
    settings.flip_rows = true;
    const Heightfield read = read_heightmap(settings);
    for (int row = 0; row < 5; ++row) {
        CHECK(value_at(read, 1, row) == value_at(field, 1, 4 - row));
    }
}

TEST_CASE_FIXTURE(Files, "one size gives square cells") {
    settings.size_x_m = 120;
    settings.size_z_m.reset();
    CHECK(read_heightmap(settings).size_z_m == 80);
}

TEST_CASE_FIXTURE(Files, "8-bit gray spans the height, however many channels it is saved in") {
    use_png();
    settings.height_offset_m = -10;
    for (const int channels : {1, 2, 3, 4}) {
        write_png(settings.file, make_image(2, 2, [&](int x, int y) { return Texel(channels, 51 * x + 204 * y); }));
        const Heightfield read = read_heightmap(settings);
        CHECK(height_m(read, 0, 0) == doctest::Approx(-10));
        CHECK(height_m(read, 1, 0) == doctest::Approx(10));
        CHECK(height_m(read, 1, 1) == doctest::Approx(90));
    }
}

TEST_CASE_FIXTURE(Files, "a PNG cut short anywhere, or with any byte changed, is refused or read unchanged") {
    use_png();
    write_png(settings.file, field);
    const std::string whole = read_text(settings.file);
    for (std::size_t at = 0; at < whole.size(); ++at) {
        CAPTURE(at);
        write_text(settings.file, whole.substr(0, at));
        CHECK_THROWS_AS(std::ignore = read_heightmap(settings), Error);
        std::string changed = whole;
        changed[at] ^= 4;
        write_text(settings.file, changed);
        try {
            const Heightfield read = read_heightmap(settings);
            CHECK(read.values == field.values);
        } catch (const Error& error) {
            CHECK(error.kind() == ErrorKind::bad_input);
        }
    }
}

} // namespace terrabake::tests
