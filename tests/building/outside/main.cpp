// outside EVENTS METHOD prints the edges of the pathway that the method infers, fit for sharing.
#include <cstdio>
#include <pathsweep/road.hpp>

int main(int /*count*/, char** words) {  // NOLINT(bugprone-exception-escape)
    using namespace pathsweep;
    const auto options = inference::make_options({{"method.name", {.value = {words[2]}}}});
    const auto cohort = road::select(road::read(words[1]));
    const auto result = road::fit(cohort.records.events, options);
    const auto publication = road::publish(cohort, result);
    for (const publish::Move& move : publication.shared.moves) {
        if (move.weight) std::printf("%d -> %d\n", move.from, move.to);
    }
}
