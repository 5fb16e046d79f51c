// Times the steps of a study on records that are in memory, for tests/benchmarks/study.py.
#include <fmt/format.h>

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

    const Stopwatch watch;
    const cohort::Cohort cohort = cohort::select(std::move(records), design, threads);
    const double selected = watch.seconds();
    const inference::Result result = inference::fit(cohort.records.events, codes, {threads});
    const double fitted = watch.seconds();
    study::Routes routes;
    study::number_paths(cohort.people, study::find_stays(cohort, result), routes);
    const double counted = watch.seconds();
    const auto curve = statistics::aalen_johansen(statistics::life_table(cohort.people.exits));
    fmt::print("{} {} {} {} {} {}\n", selected, fitted - selected, counted - fitted,
               watch.seconds() - counted, cohort.people.ids.size(),
               statistics::incidence_at(curve, 1825).risk);
}
