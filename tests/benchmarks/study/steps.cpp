// Times the steps of a study on records that are in memory, for tests/benchmarks/study.py.
#include <fmt/format.h>

#include <ctime>
#include <string>

#include "pathsweep/core/stopwatch.hpp"
#include "pathsweep/study/findings.hpp"
#include "study/parts.hpp"

int main(int /*count*/, char** words) {
    using namespace pathsweep;
    const int threads = std::stoi(words[3]);
    records::Options columns;
    columns.end = "stop";
    columns.patient_table = words[2];
    records::Records records = records::read_events(words[1], columns, {threads});
    const inference::Options codes =
        inference::make_options({{"method.name", options::parse_word("codes", "")}});
    const cohort::Design design{.rules = {.index = {"index"}, .window = {0, 1825}},
                                .questions = {.outcome_time = "last", .outcome_status = "status"}};

    // Prints the wall and CPU seconds of a step.
    const auto timed = [](const auto& step) {
        const Stopwatch watch;
        const std::clock_t start = std::clock();
        step();
        fmt::print("{} {} ", watch.seconds(), 1.0 * (std::clock() - start) / CLOCKS_PER_SEC);
    };
    cohort::Cohort cohort;
    timed([&] {
        cohort = cohort::select(std::move(records), design, threads);
        const inference::Result result = inference::fit(cohort.records.events, codes, {threads});
        study::Routes routes;
        study::number_paths(cohort.people, study::find_stays(cohort, result), routes);
    });
    std::vector<statistics::Incidence> curve;
    timed([&] { curve = statistics::aalen_johansen(statistics::life_table(cohort.people.exits)); });
    fmt::print("{} {}\n", cohort.people.ids.size(), statistics::incidence_at(curve, 1825).risk);
}
