#include <gmock/gmock.h>

#include <mutex>

#include "pathsweep/core/error.hpp"
#include "pathsweep/inference/inference.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace pathsweep::inference {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Fit : public testing::Test {
protected:
    const EventLog events = synthetic::generate({.patients = 200, .vertices = 3}, 1).events;
    Options options = make_options({{"method.name", {.value = {"hmm"}}}});
};

TEST_F(Fit, GivesAModelThatLabelsAsItDidAndPrintsNothing) {
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const Result fitted = fit(events, options);
    const Result again = label(fitted.model, events, make_options(fitted.model.settings));
    EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
    EXPECT_GT(fitted.pathway.edges.size(), 0);
    EXPECT_EQ(again.stages, fitted.stages);
    EXPECT_EQ(again.pathway, fitted.pathway);
}

TEST_F(Fit, StopsAtItsNextReportOfProgress) {
    std::stop_source source;
    std::vector<std::string> steps;
    const auto watch = [&](std::string_view step, double done) {
        steps.emplace_back(step);
        if (done > 0) source.request_stop();
    };
    EXPECT_THROW((void)fit(events, options, {.progress = watch, .stop = source.get_token()}),
                 Cancelled);
    EXPECT_THAT(steps, ElementsAre("fitting hmm", "fitting hmm"));
}

/// Notes the GPU that each fit is given.
struct DeviceSpy : methods::Method {
    mutable std::mutex mutex;
    mutable std::vector<std::optional<int>> gpus;

    methods::Traits declare(options::Binder& /*method*/) override { return {}; }
    methods::Fit fit(const EventLog& events, const methods::Context& context) const override {
        const std::scoped_lock lock(mutex);
        gpus.push_back(context.device.gpu);
        return apply({}, events, context);
    }
    methods::Fit apply(const NamedMatrices& /*model*/, const EventLog& events,
                       const methods::Context& /*context*/) const override {
        return {Labels(events.event_count())};
    }
};

TEST_F(Fit, MakesItsCheckFitsOnTheSameDevice) {
    const auto spy = std::make_shared<DeviceSpy>();
    (void)fit(events, {.method = spy, .checks = 2, .device = {.gpu = 3}}, {.threads = 2});
    EXPECT_THAT(spy->gpus, ElementsAre(3, 3, 3));
}

TEST_F(Fit, RefusesAModelThatIsFromALaterMethodOrIncomplete) {
    model::Model model = fit(events, options).model;
    EXPECT_EQ(model.method_version, options.method->traits().version);
    const auto use = [&] { return label(model, events, options).stages; };
    model.parameters.erase("emissions");
    EXPECT_THAT(use, ThrowsMessage<InputError>(HasSubstr("damaged")));
    model.method_version = "100";
    EXPECT_THAT(use, ThrowsMessage<InputError>(HasSubstr("newer pathsweep")));
}

}  // namespace
}  // namespace pathsweep::inference
