#pragma once

#include "terrabake/api.hpp"

#include <stdexcept>
#include <string>

namespace terrabake {

/// Each value is the exit status of the program for that kind of failure.
enum class ErrorKind { over_budget = 1, bad_input = 2, write_failed = 3 };

/// `what()` names the file or option, the cause, and what to do.
class TERRABAKE_API Error : public std::runtime_error {
  public:
    Error(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

    [[nodiscard]] ErrorKind kind() const noexcept {
        return kind_;
    }

  private:
    ErrorKind kind_;
};

} // namespace terrabake
