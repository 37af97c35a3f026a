#include "flights.hpp"

namespace terrabake::tests {

void Flights::add(const char* kind, const std::string& terrain, Json trial, std::function<void(const Json&)> claim) {
    trial.update({{"kind", kind}, {"folder", "art/" + terrain}});
    trials.push_back(std::move(trial));
    claims.push_back(std::move(claim));
}

std::vector<std::string> Flights::play(Export form) const {
    const fs::path game = scratch.path / "game";
    fs::create_directories(game);
    const std::array presets{"pack", "server", "scenes", "web"};
    export_game(Renderer::godot4, scratch.path / "project", game / "game.pck", presets.at(static_cast<int>(form)));
    write_text(scratch.path / "trials.json", trials.dump());
    std::vector<std::string> command{
        godot_editor(Renderer::godot4), "--main-pack", "game.pck", "-s", "res://play.gd", "--fixed-fps", "60"};
    if (form == Export::server || form == Export::scenes) {
        command.emplace_back("--headless");
    } else {
        command.insert(command.begin(), {"xvfb-run", "-a"});
        command.insert(command.end(), {"--rendering-method", "gl_compatibility", "--rendering-driver", "opengl3_es",
                                       "--audio-driver", "Dummy", "--resolution", "64x64"});
    }
    if (form == Export::web) {
        command.insert(command.begin(),
                       {"env",
                        "MESA_EXTENSION_OVERRIDE=-GL_EXT_texture_compression_bptc -GL_EXT_texture_compression_rgtc "
                        "-GL_EXT_texture_compression_s3tc -GL_EXT_texture_compression_dxt1"});
    }
    const std::string log = run_engine(game, command);
    REQUIRE_MESSAGE(log.find("\ndone\n") != std::string::npos, log);
    const Json results = Json::parse(read_text(scratch.path / "results.json"));
    for (std::size_t i = 0; i < claims.size(); ++i) {
        INFO("trial ", i);
        claims[i](results.at(i));
    }
    std::vector<std::string> errors;
    for (std::size_t at = log.find("ERROR"); at != std::string::npos; at = log.find("ERROR", at + 1)) {
        errors.push_back(log.substr(at, log.find('\n', at) - at));
    }
    return errors;
}

double most_of(const Json& frames, const char* counter) {
    double most = 0;
    for (const Json& frame : frames) {
        most = std::max(most, frame.at(counter).get<double>());
    }
    return most;
}

void Flights::add_prediction(const std::string& terrain, const std::string& check_flags) {
    const Outcome outcome = run(scratch.path, "check project/art/" + terrain + " --json frames.json " + check_flags);
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    const Json frames = Json::parse(read_text(scratch.path / "frames.json")).at("frames");
    Json cameras;
    Json predicted;
    for (std::size_t index = 0; index < frames.at("places").size(); index += 16) {
        const Json& place = frames.at("places")[index];
        for (std::size_t turn = 0; turn < frames.at("directions").size(); ++turn) {
            Json& camera = cameras.emplace_back(place.at("eye_m"));
            camera.insert(camera.end(), frames.at("directions")[turn].begin(), frames.at("directions")[turn].end());
            predicted.push_back({{"draw_calls", place.at("godot4").at("draw_calls")[turn]},
                                 {"triangles", place.at("godot4").at("triangles")[turn]}});
        }
    }
    REQUIRE(cameras.size() >= 16);
    const int cascades = frames.at("shadow_cascades");
    add("views", terrain,
        {{"cameras", cameras},
         {"rows", 36},
         {"shadow_cascades", cascades},
         {"shadow_distance_m", frames.at("shadow_distance_m")}},
        [=](const Json& views) {
            CHECK((most_of(views, "shadow_triangles") > 0) == (cascades > 0));
            CHECK(most_of(views, "draw_calls") > 8);
            for (std::size_t i = 0; i < predicted.size(); ++i) {
                for (const std::string counter : {"draw_calls", "triangles"}) {
                    // The Compatibility renderer counts the shadows' calls among the visible ones.
                    const double counted = views[i].at(counter).get<double>() +
                                           (counter == "triangles" ? views[i].at("shadow_triangles").get<double>() : 0);
                    CHECK_MESSAGE(std::abs(predicted[i].at(counter).get<double>() - counted) <= 0.05 * counted, terrain,
                                  cameras[i].dump(), predicted[i].dump(), " counted ", counted);
                }
            }
        });
}

} // namespace terrabake::tests
