#pragma once

#include <fmt/format.h>

#include "pathsweep/cli/command.hpp"
#include "pathsweep/tables/sheet.hpp"

namespace pathsweep::cli {

inline Flag format_flag() {
    return {
        .name = "format", .value = "FORMAT", .help = "text (the default), csv, markdown or latex"};
}

inline tables::Format chosen_format(const Invocation& invocation) {
    return tables::parse_format(invocation.has("format") ? invocation.value("format") : "text");
}

/// To standard output, but the notes of a CSV table to standard error.
inline void print_sheet(const tables::Sheet& sheet, tables::Format format) {
    tables::stream(
        sheet, format, [](std::string_view part) { fmt::print("{}", part); },
        [](std::string_view note) { fmt::print(stderr, "{}", note); });
}

}  // namespace pathsweep::cli
