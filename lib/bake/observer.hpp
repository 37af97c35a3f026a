#pragma once

#include "terrabake/terrabake.hpp"

#include <chrono>

namespace terrabake {

/// Either may be empty. Both are called from any thread.
struct Observer {
    Progress progress{};
    std::function<void(const std::string& stage, double seconds)> timing{};
};

/// Runs one stage, and tells the observer how long it took.
auto timed(const Observer& observer, const std::string& stage, const auto& work) {
    struct Timer {
        const Observer& observer;
        const std::string& stage;
        std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

        ~Timer() {
            if (observer.timing) {
                observer.timing(stage, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
            }
        }
    } const timer{observer, stage};
    return work();
}

} // namespace terrabake
