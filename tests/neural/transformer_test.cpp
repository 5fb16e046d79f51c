// Training and encoding, through the library as it is loaded at run time.
#include "pathsweep/neural/transformer.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "pathsweep/core/error.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace pathsweep::neural {
namespace {

constexpr Options kShallow{.encoder_layers = 2,
                           .decoder_layers = 1,
                           .window = 2,
                           .batch = 16,
                           .steps = 5,
                           .learning_rate = 2e-3};

EventLog records(const synthetic::Options& options) {
    return synthetic::generate(options, 1).events;
}

Trained train_one(const EventLog& events, const Options& options, std::uint64_t seed) {
    const Trainee trainee{&events, seed};
    return train({&trainee, 1}, options, {}, nullptr).front();
}

/// The events [first, last) as one patient.
EventLog excerpt(EventLog events, std::size_t first, std::size_t last) {
    std::vector<std::int32_t>& codes = events.categorical[0].codes;
    codes = {codes.begin() + first, codes.begin() + last};
    events.offsets = {0, last - first};
    return events;
}

std::vector<float> rows(const Matrix& matrix, std::size_t first, std::size_t last) {
    return {matrix.values.begin() + first * matrix.columns,
            matrix.values.begin() + last * matrix.columns};
}

TEST(Encoding, OfAPatientDependsOnNoOther) {
    const EventLog events = records({.patients = 300, .min_events = 1});
    for (const Positions positions : {Positions::relative, Positions::absolute, Positions::none}) {
        Options options = kShallow;
        options.positions = positions;
        const NamedMatrices model = train_one(events, options, 1).model;
        const Matrix together = encode(events, options, model, 1);
        for (std::size_t patient = 0; patient < events.patient_count(); patient += 7) {
            const std::size_t first = events.offsets[patient];
            const std::size_t last = events.offsets[patient + 1];
            ASSERT_EQ(encode(excerpt(events, first, last), options, model, 1).values,
                      rows(together, first, last));
        }
    }
}

// Two layers of window 2 see four events on each side. The excerpt spans a cut between pieces.
TEST(Encoding, OfALongRecordSeesExactlyItsWindows) {
    const EventLog events =
        records({.patients = 1, .vertices = 1, .zipf = 0, .advance = 1e-9, .max_events = 9000});
    const NamedMatrices model = train_one(events, kShallow, 1).model;
    const Matrix whole = encode(events, kShallow, model, 1);
    const Matrix part = encode(excerpt(events, 500, 530), kShallow, model, 1);
    EXPECT_EQ(rows(part, 4, 26), rows(whole, 504, 526));
    EXPECT_NE(rows(part, 3, 4), rows(whole, 503, 504));
    EXPECT_EQ(encode(events, kShallow, model, 3), whole);
}

TEST(Encoding, RefusesWeightsOfAnotherShape) {
    const EventLog events = records({.patients = 20});
    EXPECT_THROW((void)encode(events, Options{}, train_one(events, kShallow, 1).model, 1),
                 InputError);
}

TEST(Training, FollowsFromTheSeed) {
    const EventLog events = records({.patients = 50});
    EXPECT_EQ(train_one(events, kShallow, 1).model, train_one(events, kShallow, 1).model);
    EXPECT_NE(train_one(events, kShallow, 1).model, train_one(events, kShallow, 2).model);
}

// The first step has the same weights in both, and bf16 keeps 8 bits of each factor.
TEST(Training, InBf16RoundsItsLoss) {
    const EventLog events = records({.patients = 50});
    Options options = kShallow;
    options.precision = Precision::bf16;
    const float rounded = train_one(events, options, 1).loss_curve[0];
    const float exact = train_one(events, kShallow, 1).loss_curve[0];
    EXPECT_NE(rounded, exact);
    EXPECT_NEAR(rounded, exact, exact / 256);
}

TEST(Training, ReportsDivergence) {
    Options options = kShallow;
    options.learning_rate = 1e30;
    EXPECT_THAT(train_one(records({.patients = 50}), options, 1).failure,
                testing::HasSubstr("learning_rate"));
}

class EachObjective : public testing::TestWithParam<Objective> {};

INSTANTIATE_TEST_SUITE_P(Training, EachObjective,
                         testing::Values(Objective::stlo, Objective::clo, Objective::sep,
                                         Objective::con, Objective::mse, Objective::simcse,
                                         Objective::barlow));

TEST_P(EachObjective, LowersItsLoss) {
    Options options = kShallow;
    options.objective = GetParam();
    options.steps = 200;
    const std::vector<float> curve = train_one(records({.patients = 200}), options, 1).loss_curve;
    EXPECT_LT(std::accumulate(curve.end() - 10, curve.end(), 0.0),
              0.9 * std::accumulate(curve.begin(), curve.begin() + 10, 0.0));
}

TEST_P(EachObjective, SurvivesRecordsOfAnyShortLength) {
    Options options = kShallow;
    options.objective = GetParam();
    options.batch = 1;
    for (const int length : {1, 2, 3, 4}) {
        const EventLog events =
            records({.patients = 1, .advance = 1e-9, .min_events = 1, .max_events = length});
        const Matrix encodings = encode(events, options, train_one(events, options, 1).model, 1);
        EXPECT_EQ(encodings.rows, length);
        EXPECT_TRUE(std::ranges::all_of(encodings.values,
                                        [](float value) { return std::isfinite(value); }));
    }
}

}  // namespace
}  // namespace pathsweep::neural
