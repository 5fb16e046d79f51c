#include "cli/pathway_options.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "cli/column_flags.hpp"

namespace pathsweep::cli {

PathwayOptions bind_pathway_options(options::Binder& binder) {
    PathwayOptions chosen;
    options::Binder data = binder.section("data");
    records::declare(data, chosen.reading);
    chosen.fitting = inference::bind_options(binder);
    report::declare(binder, chosen.disclosure);
    return chosen;
}

std::vector<Flag> pathway_flags(std::vector<Flag> others) {
    others.push_back({.name = "min-cell", .value = "N", .key = "report.min_cell"});
    others.push_back(
        {.name = "out", .value = "DIR", .help = "The folder to write to", .required = true});
    return column_flags(others);
}

records::Records read_and_warn(const std::filesystem::path& path, const records::Options& reading,
                               int threads) {
    records::Records read = records::read_events(path, reading, threads);
    for (const auto& lines : {read.quality.notes, records::describe_rejected(read.quality)}) {
        for (const std::string& line : lines) fmt::print(stderr, "{}\n", line);
    }
    return read;
}

}  // namespace pathsweep::cli
