#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "pathsweep/cohort/symbols.hpp"
#include "pathsweep/core/digest.hpp"
#include "pathsweep/core/random.hpp"

namespace pathsweep::cohort {
namespace {

/// A sum over the events, so that their order in the log does not count, but their rows do.
template <class Bits>
std::string digest_by_row(const EventLog& events, const Bits& bits_of) {
    std::uint64_t sum = 0;
    for (std::size_t event = 0; event < events.event_count(); ++event) {
        sum += Random(Random(events.rows[event])() ^ bits_of(event))();
    }
    return fmt::format("x{:016x}", sum);
}

}  // namespace

std::map<std::string, std::string> row_digests(const EventLog& events) {
    const CategoricalVariable& main = events.categorical.front();
    // Another column of codes, or a mapping's symbols, have another name and are not compared.
    const std::string codes =
        "codes " + digest(fmt::format("{}", fmt::join(main.vocabulary, "\n")));
    return {{"times", digest_by_row(events,
                                    [&](std::size_t event) {
                                        return std::bit_cast<std::uint64_t>(events.times[event]);
                                    })},
            {codes, digest_by_row(events, [&](std::size_t event) {
                 return static_cast<std::uint64_t>(main.codes[event]);
             })}};
}

}  // namespace pathsweep::cohort
