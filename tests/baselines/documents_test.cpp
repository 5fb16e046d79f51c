#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <set>

#include "baselines/logs.hpp"
#include "baselines/sequences.hpp"
#include "pathsweep/baselines/pca.hpp"
#include "pathsweep/baselines/topics.hpp"
#include "pathsweep/baselines/word2vec.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/synthetic/generator.hpp"

namespace pathsweep::baselines {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::Pointwise;

std::multiset<int> tokens_at(const Bags& bags, std::size_t event) {
    std::multiset<int> tokens;
    for (const auto [token, count] : bags[bags.of_event[event]]) {
        for (int copy = 0; copy < static_cast<int>(count); ++copy) tokens.insert(token);
    }
    return tokens;
}

Bags with_repeats(const Bags& bags) {
    Bags repeated{.token_count = bags.token_count};
    for (const std::int32_t bag : bags.of_event) {
        repeated.of_event.push_back(repeated.size());
        repeated.weights.push_back(1);
        repeated.entries.insert(repeated.entries.end(), bags[bag].begin(), bags[bag].end());
        repeated.starts.push_back(repeated.entries.size());
    }
    return repeated;
}

TEST(Encode, KeepsVariablesApartAndSkipsWhatIsMissingOrUnseen) {
    EventLog events = log_of({{3, 0, kMissingCode}});
    events.numeric.push_back({.values = {NAN, 7, 2}});
    const Matrix codebook = make_codebook(events);
    EXPECT_THAT(codebook.values, ElementsAre(0, 0, 0, 3, 1, 2, 1, 7));

    events.categorical[0].codes[1] = 1;
    events.numeric[0].values[2] = -100;
    const Sequences sequences = encode(events, codebook);
    EXPECT_THAT(sequences.first_tokens, ElementsAre(0, 2, 4));
    EXPECT_THAT(tokens_at(sequences.events, 0), ElementsAre(1));
    EXPECT_THAT(tokens_at(sequences.events, 1), ElementsAre(3));
    EXPECT_THAT(tokens_at(sequences.events, 2), ElementsAre(2));

    events.numeric.clear();
    EXPECT_THROW(std::ignore = encode(events, codebook), InputError);
    EXPECT_THROW(std::ignore = make_codebook(log_of({{kMissingCode}})), InputError);
}

TEST(Encode, CutsNumbersIntoFifths) {
    EventLog events = log_of({std::vector(100, kMissingCode)});
    std::vector<float>& values = events.numeric.emplace_back().values;
    for (int index = 0; index < 100; ++index) values.push_back(index * index);
    EXPECT_THAT(sequences_of(events).events.weights, ElementsAre(20, 20, 20, 20, 20));
}

TEST(SampleRecords, TakesPiecesOfOneLongRecordAndOnlyTheirBags) {
    Labels codes(10'000);
    std::iota(codes.begin(), codes.end(), 0);
    const Sequences all = sequences_of(log_of({codes}));
    EXPECT_EQ(sample_records(all, 10'000, 1).offsets, all.offsets);
    EXPECT_EQ(sample_records(all, 9'500, 1).offsets, all.offsets);
    const Sequences some = sample_records(all, 1500, 1);
    ASSERT_THAT(some.offsets, ElementsAre(0, 1000, 2000));
    EXPECT_EQ(some.events.weights, std::vector<float>(2000, 1));
    const int first = *tokens_at(some.events, 1000).begin();
    EXPECT_EQ(first % 1000, 0);
    EXPECT_THAT(tokens_at(some.events, 1999), ElementsAre(first + 999));
}

TEST(Documents, HoldEachWindowOnceAndNeverCrossPatients) {
    const EventLog events =
        synthetic::generate({.patients = 60, .variables = 2, .min_events = 1}, 1).events;
    const Sequences sequences = sequences_of(events);
    const Bags documents = make_documents(sequences, {.before = 2, .after = 1});
    std::set<std::multiset<int>> different;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        const std::size_t first = events.offsets[patient];
        const std::size_t end = events.offsets[patient + 1];
        for (std::size_t event = first; event < end; ++event) {
            std::multiset<int> wanted;
            for (std::size_t near = first; near < end; ++near) {
                if (near + 2 >= event && near <= event + 1)
                    wanted.merge(tokens_at(sequences.events, near));
            }
            EXPECT_EQ(tokens_at(documents, event), wanted);
            different.insert(wanted);
        }
    }
    EXPECT_EQ(documents.size(), different.size());
}

// Four topics use the code for rows of 8, and twenty that for any width.
TEST(Documents, WeightsGiveTheSameFitsAsRepeats) {
    const Bags once =
        make_documents(sequences_of(synthetic::generate({.patients = 300}, 1).events), {});
    const Bags repeated = with_repeats(once);
    ASSERT_LT(2 * once.size(), repeated.size());
    for (const int topics : {4, 20}) {
        EXPECT_THAT(
            fit_lda(once, topics, {.passes = 3}, 1).loss_curve,
            Pointwise(FloatNear(1e-3F), fit_lda(repeated, topics, {.passes = 3}, 1).loss_curve));
        EXPECT_NEAR(fit_nmf(once, topics, {}, 1).loss_curve.back(),
                    fit_nmf(repeated, topics, {}, 1).loss_curve.back(), 1e-3);
    }
    EXPECT_THAT(for_events(once, project(once, fit_pca(once, 3, 1))).values,
                Pointwise(FloatNear(1e-2F), project(repeated, fit_pca(repeated, 3, 1)).values));
}

// Documents of unequal lengths share the lanes, and none may feel the others.
TEST(Lda, GivesEachDocumentTheMixtureThatItHasAlone) {
    const EventLog events =
        synthetic::generate({.patients = 20, .zipf = 1.5, .variables = 2}, 1).events;
    const Bags documents = make_documents(sequences_of(events), {.before = 3, .after = 2});
    const Matrix topics = fit_lda(documents, 5, {.passes = 2}, 1).weights;
    const Matrix together = lda_mixtures(documents, topics);
    ASSERT_GT(documents.size(), 40);
    for (std::size_t document = 0; document < documents.size(); ++document) {
        const auto entries = documents[document];
        const Bags alone{
            documents.token_count, {entries.begin(), entries.end()}, {0, entries.size()}, {1}};
        EXPECT_TRUE(std::ranges::equal(lda_mixtures(alone, topics).values, together.row(document)));
    }
}

TEST(Pca, LeavesComponentsPastTheRankAtZero) {
    const Bags documents = sequences_of(log_of({{0, 1, 0, 1}})).events;
    const Matrix points = project(documents, fit_pca(documents, 3, 1));
    const float side = std::copysign(std::sqrt(0.5F), points(0, 0));
    EXPECT_THAT(points.values,
                Pointwise(FloatNear(1e-5F), std::vector<float>{side, 0, 0, -side, 0, 0}));
}

TEST(Word2Vec, GivesAnEventWithoutACodeTheMeanOfItsNeighbours) {
    Matrix vectors(2, 1);
    vectors.values = {1, 5};
    const Sequences sequences = sequences_of(log_of({{0, kMissingCode, 1}, {kMissingCode}}));
    EXPECT_THAT(event_vectors(sequences, vectors, {}).values, ElementsAre(1, 3, 5, 0));
}

}  // namespace
}  // namespace pathsweep::baselines
