// What reading a GIS file may cost: no network, no GDAL unless it is needed, and little memory.

#include "gis_files.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace terrabake::tests {
namespace {

struct GisFolder {
    ScratchFolder scratch;
    fs::path here = scratch.path;
    GisMap map;
};

/// Accepts nothing, so a connection stays in its queue.
struct LoopbackServer {
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t length = sizeof address;

    LoopbackServer() {
        REQUIRE(bind(listener, reinterpret_cast<sockaddr*>(&address), length) == 0);
        REQUIRE(listen(listener, 64) == 0);
        REQUIRE(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &length) == 0);
    }
    LoopbackServer(const LoopbackServer&) = delete;
    LoopbackServer& operator=(const LoopbackServer&) = delete;
    ~LoopbackServer() {
        close(listener);
    }

    [[nodiscard]] bool was_called() const {
        const int connection = accept(listener, nullptr, nullptr);
        return connection >= 0 && close(connection) == 0;
    }
};

} // namespace

TEST_CASE_FIXTURE(GisFolder, "no file makes it call a server") {
    const LoopbackServer server;
    const std::string url = fmt::format("http://127.0.0.1:{}/a.tif", ntohs(server.address.sin_port));
    const auto status_of = [&](const std::string& file, const std::string& start = "info ") {
        Launch launch = command(here, start + file);
        launch.environment = {"no_proxy=127.0.0.1", "GDAL_HTTP_TIMEOUT=1", "PROJ_NETWORK=ON",
                              "PROJ_NETWORK_ENDPOINT=" + url};
        const int status = run_process(launch).status;
        CHECK_MESSAGE(!server.was_called(), file);
        return status;
    };
    const std::string vrt = fmt::format(
        R"(<VRTDataset rasterXSize="23" rasterYSize="17"><Metadata><MDI key="INTERNAL_MASK_FLAGS_1">2</MDI></Metadata>
        <VRTRasterBand dataType="Byte" band="1"><SimpleSource><SourceFilename>/vsicurl/{}</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>)",
        url);
    write_text(here / "list.vrt", vrt);
    write_text(here / "zip/list.tif", vrt);
    zip_folder(here / "zip", here / "list.zip");
    write_gis(here / "land.tif", "GTiff", map);
    const std::string with_map = "build land.tif -o out --max-error 9 --colour-map ";
    for (const std::string& file : std::vector<std::string>{url, "/vsicurl/" + url, "list.vrt", "list.zip"}) {
        CHECK(status_of(file) == 2);
        CHECK(status_of(file, with_map) == 2);
    }
    write_gis(here / "dem.tif", "GTiff", map);
    write_text(here / "dem.tif.msk", vrt);
    write_text(here / "dem.tif.aux.xml",
               fmt::format(R"(<PAMDataset><SRS>+proj=utm +zone=32 +ellps=intl +nadgrids={0}</SRS>
                   <Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">/vsicurl/{0}</MDI></Metadata></PAMDataset>)",
                           url));
    CHECK(status_of("dem.tif") == 0);
    // The way to its system leads through a grid that is not here.
    CHECK(status_of("dem.tif", with_map) == 2);
    // Its sidecar is opened after the heights have been through a mosaic, which must not have let VRT in.
    map.type = "Byte";
    write_gis(here / "photo/photo.jpg", "JPEG", map);
    write_text(here / "photo/photo.jpg.msk", vrt);
    CHECK(status_of("photo", with_map) == 0);
    write_gis(here / "grid.bil", "EHdr", map);
    write_text(here / "grid.prj", url);
    write_text(here / "grid.bil.aux.xml", fmt::format("<PAMDataset><SRS>{}</SRS></PAMDataset>", url));
    CHECK(status_of("grid.bil") == 0);
}

TEST_CASE_FIXTURE(GisFolder, "GDAL is loaded only for a file that needs it") {
    write_gis(here / "dem.tif", "GTiff", map);
    map.options = {"PROFILE=BASELINE"};
    write_gis(here / "plain.tif", "GTiff", map);
    write_text(here / "plain.tif.aux.xml", "<PAMDataset><PAMRasterBand><Histograms/></PAMRasterBand></PAMDataset>");
    for (const std::string name : {"dem.tif", "plain.tif"}) {
        Launch launch = command(here, "info " + name);
        launch.environment = {"LD_DEBUG=files"};
        const Outcome outcome = run_process(launch);
        CHECK(outcome.status == 0);
        CHECK((outcome.err.find("libgdal") != std::string::npos) == (name == "dem.tif"));
    }
}

#ifndef SANITIZED
TEST_CASE_FIXTURE(GisFolder,
                  "under a memory cap of 1 GB, a header that promises too much is refused, and a crop is read") {
    const auto capped = [&](const std::string& arguments) {
        Launch launch = command(here, "info " + arguments);
        launch.memory_limit = 1'000'000'000;
        return run_process(launch);
    };
    for (const auto& [side, cause] : {std::pair{30000, "truncated"}, {70000, "over the limit"}}) {
        write_text(here / "big.asc",
                   fmt::format("ncols {0}\nnrows {0}\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n", side));
        write_text(here / "big.grd", fmt::format("DSAA\n{0} {0}\n0 1000\n0 1000\n0 9\n1 2 3\n", side));
        check_refusal(capped("big.asc"), 2, {"big.asc", cause});
        check_refusal(capped("big.grd"), 2, {"big.grd"});
    }
    write_text(here / "big.hdr", "NROWS 70000\nNCOLS 70000\nNBITS 16\nULXMAP 500000\nULYMAP 500000\nXDIM 2\nYDIM 2\n");
    write_text(here / "big.bil", "12");
    check_refusal(capped("big.bil"), 2, {"big.bil", "truncated"});
    fs::resize_file(here / "big.bil", std::uintmax_t{2} * 70000 * 70000);
    check_refusal(capped("big.bil"), 2, {"over the limit", "--crop"});
    CHECK(capped("big.bil --crop 100000,100000,400,200").out.find("201 x 101, of 70000 x 70000") != std::string::npos);
}

TEST_CASE_FIXTURE(GisFolder, "under a memory cap of 1 GB, a map that is too large, cut short or a bomb is refused") {
    write_gis(here / "dem.tif", "GTiff", map);
    const auto capped = [&](const std::string& arguments) {
        Launch launch = command(here, "build -o out --max-error 9 --threads 2 " + arguments);
        launch.memory_limit = 1'000'000'000;
        Outcome outcome = run_process(launch);
        CHECK_MESSAGE(outcome.peak_mb < 400, arguments);
        return outcome;
    };
    const auto write_header = [&](int side, double cell_m) {
        write_text(here / "big.hdr",
                   fmt::format("NROWS {0}\nNCOLS {0}\nNBITS 8\nULXMAP 500000\nULYMAP 5000000\nXDIM {1}\nYDIM {1}\n",
                               side, cell_m));
    };
    write_text(here / "big.bil", "12");
    fs::resize_file(here / "big.bil", std::uintmax_t{70000} * 70000);
    write_header(70000, 0.004);
    check_refusal(capped("dem.tif --colour-map big.bil"), 2, {"big.bil", "over the limit", "scale it down"});
    write_header(70000, 0.01);
    check_refusal(capped("dem.tif --holes big.bil"), 2, {"big.bil", "over the limit", "--max-texture-size"});
    // Only what lies on the terrain is read.
    write_header(70000, 10);
    CHECK(capped("dem.tif --colour-map big.bil").status == 0);

    write_text(here / "cut.asc",
               "ncols 15000\nnrows 15000\nxllcorner 500000\nyllcorner 4999775\ncellsize 0.015\n1 2\n");
    check_refusal(capped("dem.tif --detail-mask cut.asc"), 2, {"cut.asc", "truncated"});
    map.type = "Byte";
    map.columns = map.rows = 90;
    for (const auto& [name, driver] : {std::pair{"cut.tif", "GTiff"}, {"cut.png", "PNG"}, {"cut.jpg", "JPEG"}}) {
        map.transform = {500000, 2, 0, 5000000, 0, -1.8};
        write_gis(here / name, driver, map);
        fs::resize_file(here / name, fs::file_size(here / name) * 2 / 3);
        check_refusal(capped(std::string("dem.tif --colour-map ") + name), 2, {name, "truncated"});
    }

    write_gis(here / "bomb/dem.asc", "AAIGrid", GisMap());
    fs::resize_file(here / "bomb/dem.prj", 9'000'000);
    zip_folder(here / "bomb", here / "sidecar.zip");
    write_gis(here / "bomb/dem.tif", "GTiff", GisMap());
    zip_folder(here / "bomb", here / "grid.zip");
    // An archive's directory states each length 24 bytes into its entry.
    std::string archive = read_text(here / "grid.zip");
    write_text(here / "grid.zip", archive.replace(archive.rfind("PK\1\2") + 24, 4, "\1\1\1\xF0"));
    for (const std::string name : {"sidecar.zip", "grid.zip"}) {
        check_refusal(capped(name), 2, {name, "too large", "unpack it"});
        check_refusal(capped("dem.tif --holes " + name), 2, {name, "too large", "unpack it"});
    }
}
#endif

} // namespace terrabake::tests
