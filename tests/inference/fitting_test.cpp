#include <gmock/gmock.h>

#include <algorithm>

#include "pathsweep/inference/fitting.hpp"

namespace pathsweep::inference {
namespace {

/// Gives each event its code as a label or as a point, and notes whom it was fitted on.
struct Echo : methods::Method {
    bool embeds = false;
    mutable std::vector<std::string> fitted_on;

    Echo() {
        options::Binder none;
        bind(none);
    }
    methods::Traits declare(options::Binder& /*method*/) override {
        return {.clustering = {.algorithm = cluster::Algorithm::kmeans, .count = 2}};
    }
    methods::Fit fit(const EventLog& events, const methods::Context& context) const override {
        fitted_on = events.patient_ids;
        return {.output = apply({}, events, context).output, .model = {{"any", {}}}};
    }
    methods::Fit apply(const NamedMatrices& /*model*/, const EventLog& events,
                       const methods::Context& /*context*/) const override {
        const Labels& codes = events.categorical[0].codes;
        if (!embeds) return {codes};
        Matrix points(codes.size(), 1);
        std::ranges::copy(codes, points.values.begin());
        return {points};
    }
};

EventLog log_of(const std::vector<Labels>& records) {
    EventLog events{.categorical = {{"code", std::vector<std::string>(10)}}};
    Labels& codes = events.categorical[0].codes;
    for (const Labels& record : records) {
        events.patient_ids.push_back(std::to_string(events.patient_count()));
        codes.insert(codes.end(), record.begin(), record.end());
        events.offsets.push_back(codes.size());
    }
    events.times.resize(codes.size());
    events.rows.resize(codes.size());
    return events;
}

TEST(Fitting, LabelsHeldOutPatientsInTheNumberingOfTheOthers) {
    const EventLog events = log_of({{9, 4}, {4, 7, 9}, {9, 9, 4}});
    const Echo method;
    Fitting fitting(events, {1});
    fitting.fit(method, {});
    EXPECT_THAT(method.fitted_on, testing::ElementsAre("0", "2"));
    EXPECT_EQ(fitting.stages(method).labels, (Labels{0, 1, 1, 2, 0, 0, 0, 1}));
}

TEST(Fitting, PlacesHeldOutPointsAmongTheFittedOnes) {
    std::vector<Labels> records(40, {9, 1});
    records[0] = {2, 8, 8};
    const EventLog events = log_of(records);
    Echo method;
    method.embeds = true;
    Fitting fitting(events, {0});
    fitting.fit(method, {});
    const Labels stages = fitting.stages(method).labels;
    EXPECT_EQ(Labels(stages.begin(), stages.begin() + 5), (Labels{1, 0, 0, 0, 1}));
    EXPECT_EQ(fitting.embedding(), std::get<Matrix>(method.apply({}, events, {}).output));
}

}  // namespace
}  // namespace pathsweep::inference
