#pragma once

// Marks what the shared library offers. All else in it is hidden.
#if !defined(_WIN32)
#define TERRABAKE_API __attribute__((visibility("default")))
#elif defined(TERRABAKE_BUILDING)
#define TERRABAKE_API __declspec(dllexport)
#else
#define TERRABAKE_API
#endif
