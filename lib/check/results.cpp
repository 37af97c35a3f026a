#include "check/results.hpp"

#include "base/attempt.hpp"
#include "manifest/report.hpp"

#include <pugixml.hpp>
#include <utf8.h>

#include <sstream>

namespace terrabake {
namespace {

constexpr int check_version = 1;

Json report_object(const CheckReport& report) {
    Json models = Json::object();
    for (const ModelReport& model : report.models) {
        models[model.name] = storage_json(model.figures);
    }
    Json budgets = Json::object();
    for (const auto& [figure, budget] : report.budgets) {
        budgets[figure] = budget;
    }
    Json failures = Json::array();
    for (const Failure& failure : report.failures) {
        failures.push_back({{"figure", failure.figure},
                            {"chunk", failure.chunk},
                            {"level", failure.level},
                            {"at_m", failure.at_m},
                            {"value", failure.value},
                            {"budget", failure.budget},
                            {"message", failure.message},
                            {"advice", failure.advice}});
    }
    Json json{{"format", "terrabake-check"},
              {"version", check_version},
              {"passed", report.failures.empty()},
              {"target", report.target},
              {"levels", report.levels},
              {"chunks", report.chunks},
              {"triangles", report.triangles},
              {"most_triangles", report.most_triangles},
              {"shared_vertices", report.shared_vertices},
              {"budgets", budgets},
              {"models", models},
              {"failures", failures},
              {"warnings", report.warnings}};
    if (report.grass_gap_m) {
        json["grass_gap_m"] = *report.grass_gap_m;
    }
    if (!report.frames.engines.empty()) {
        json["frames"] = frames_json(report.frames);
        json["frames"].update(cameras_json(report.frames));
    }
    return json;
}

Json result_object(const CheckResult& result) {
    Json json = report_object(result.report);
    json["passed"] = result.status == 0;
    json.update({{"input", result.input.string()},
                 {"status", result.status},
                 {"error", result.error.empty() ? Json() : Json(result.error)}});
    return json;
}

/// A path need not be UTF-8, and XML has no way to write most control characters.
std::string xml_text(const std::string& text) {
    std::u32string letters = utf8::utf8to32(utf8::replace_invalid(text));
    std::ranges::replace_if(
        letters,
        [](char32_t letter) { return (letter < ' ' && letter != '\n') || letter == 0xFFFE || letter == 0xFFFF; }, '?');
    return utf8::utf32to8(letters);
}

/// `prefix` goes before the name of each case.
void add_suite(pugi::xml_node suite, const CheckResult& result, const std::string& prefix) {
    const CheckReport& report = result.report;
    std::map<std::string, std::vector<const Failure*>> cases{{result.error.empty() ? "overflow" : "input", {}}};
    for (const auto& [figure, budget] : report.budgets) {
        cases[figure];
    }
    for (const Failure& failure : report.failures) {
        const bool overflow = std::isinf(failure.value) && failure.figure != "max_error_m";
        cases[overflow ? "overflow" : failure.figure].push_back(&failure);
    }
    suite.append_attribute("tests") = cases.size();
    suite.append_attribute("failures") =
        std::ranges::count_if(cases, [](const auto& one) { return !one.second.empty(); });
    suite.append_attribute("errors") = result.error.empty() ? 0 : 1;
    for (const auto& [name, failures] : cases) {
        pugi::xml_node test = suite.append_child("testcase");
        test.append_attribute("classname") =
            (result.error.empty() ? "terrabake." + report.target : "terrabake").c_str();
        test.append_attribute("name") = xml_text(prefix + name).c_str();
        std::string lines = result.error;
        for (const Failure* failure : failures) {
            lines += failure->message + "; " + failure->advice + '\n';
        }
        if (!lines.empty()) {
            pugi::xml_node fault = test.append_child(failures.empty() ? "error" : "failure");
            fault.append_attribute("message") = xml_text(failures.empty() ? lines : failures.front()->message).c_str();
            fault.text() = xml_text(lines).c_str();
        }
    }
}

} // namespace

std::string check_json(const CheckReport& report) {
    return text_of(report_object(report), 2) + '\n';
}

std::string check_json(std::span<const CheckResult> results) {
    Json terrains = Json::array();
    std::ranges::transform(results, std::back_inserter(terrains), result_object);
    const int status = worst_status(results);
    const Json batch{{"format", "terrabake-checks"},
                     {"version", check_version},
                     {"passed", status == 0},
                     {"status", status},
                     {"terrains", terrains}};
    return text_of(results.size() == 1 ? terrains[0] : batch, 2) + '\n';
}

std::string check_junit(std::span<const CheckResult> results) {
    pugi::xml_document document;
    pugi::xml_node suites = document.append_child("testsuites");
    for (const CheckResult& result : results) {
        const bool named = results.size() > 1;
        pugi::xml_node suite = suites.append_child("testsuite");
        suite.append_attribute("name") =
            xml_text("terrabake check" + (named ? ' ' + result.input.string() : "")).c_str();
        add_suite(suite, result, named ? result.input.string() + ": " : "");
    }
    std::ostringstream stream;
    stream << R"(<?xml version="1.0" encoding="UTF-8"?>)" << '\n';
    document.save(stream, "  ", pugi::format_indent | pugi::format_no_declaration | pugi::format_no_empty_element_tags);
    return std::move(stream).str();
}

} // namespace terrabake
