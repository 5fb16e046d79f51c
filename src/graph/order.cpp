// A permutation test of whether records have any order.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "pathsweep/core/random.hpp"
#include "pathsweep/graph/graph.hpp"

namespace pathsweep::graph {
namespace {

constexpr int kShuffles = 999;
constexpr int kFirstShuffles = 30;
/// Where tails fall exponentially, a statistic lies c times as far out as the furthest of n
/// shuffles with a chance of roughly n^-c. At one in this many, further shuffles change nothing.
constexpr double kSettledOdds = 1e6;
/// Many variables are read on fewer events.
constexpr std::size_t kMostEvents = 100'000;
constexpr std::size_t kFewestEvents = 1'000;
constexpr std::size_t kMostCodes = 300'000;
constexpr unsigned kCellBits = 12;

/// Sums of signed values by key. Keys that share a cell only weaken the test.
class Imbalance {
public:
    void add(std::uint64_t key, double value) {
        Cell& cell = cells_[key * 0x9E3779B97F4A7C15U >> (64U - kCellBits)];
        cell.sum += value;
        ++cell.count;
    }

    [[nodiscard]] double total() const {
        double squares = 0;
        for (const Cell& cell : cells_) squares += cell.sum * cell.sum / (cell.count + 1);
        return squares;
    }

private:
    struct Cell {
        double sum = 0;
        double count = 0;
    };
    std::vector<Cell> cells_ = std::vector<Cell>(1U << kCellBits);
};

/// A code for each event.
using Column = std::span<const std::int32_t>;

struct Record {
    std::vector<EventRange> visits;
    std::size_t events = 0;
};

/// Evenly spaced records with two or more times, of about `most` events in all.
std::vector<Record> take_records(const EventLog& events, std::size_t most,
                                 bool without_first_visit) {
    std::vector<Record> records;
    const std::size_t stride = events.event_count() / most + 1;
    for (std::size_t patient = 0; patient < events.patient_count(); patient += stride) {
        const std::size_t first = events.offsets[patient];
        const std::size_t end = std::min(events.offsets[patient + 1], first + most);
        Record record{.events = end - first};
        for (const EventRange visit : events.visits({first, end})) record.visits.push_back(visit);
        if (without_first_visit) {
            record.events -= record.visits[0].end - record.visits[0].begin;
            record.visits.erase(record.visits.begin());
        }
        if (record.visits.size() > 1) records.push_back(std::move(record));
    }
    return records;
}

/// How far codes keep to early or late places; how far pairs of codes keep to one order, which
/// finds a cycle that records join anywhere; and how often a code follows itself, which
/// finds stays among codes too rare for either.
using Statistics = std::array<double, 3>;

Statistics measure(const std::vector<Record>& records, Column codes) {
    std::size_t repeats = 0;
    Imbalance places;
    Imbalance pairs;
    for (const Record& record : records) {
        std::size_t first = 0;
        std::uint64_t before = 0;
        for (const EventRange& visit : record.visits) {
            const std::size_t end = first + visit.end - visit.begin;
            const double place = static_cast<double>(first + end) / record.events - 1;
            std::uint64_t lowest = ~std::uint32_t{0};
            for (std::size_t event = visit.begin; event < visit.end; ++event) {
                const auto code = static_cast<std::uint32_t>(codes[event]);
                places.add(code, place);
                lowest = std::min<std::uint64_t>(lowest, code);
            }
            if (first > 0 && lowest != before) {
                pairs.add(std::min(before, lowest) << 32U | std::max(before, lowest),
                          before < lowest ? 1 : -1);
            }
            repeats += first > 0 && lowest == before ? 1 : 0;
            before = lowest;
            first = end;
        }
    }
    return {places.total(), pairs.total(), static_cast<double>(repeats)};
}

Statistics measure(const std::vector<Record>& records, std::span<const Column> columns) {
    Statistics sums{};
    for (const Column codes : columns) {
        std::ranges::transform(sums, measure(records, codes), sums.begin(), std::plus());
    }
    return sums;
}

/// One test of all the columns together: among many tests, one would pass by chance.
bool beats_shuffles(const EventLog& events, std::span<const Column> columns,
                    bool without_first_visit = false) {
    if (columns.empty()) return false;
    std::vector<Record> records =
        take_records(events, std::clamp(kMostCodes / columns.size(), kFewestEvents, kMostEvents),
                     without_first_visit);
    const Statistics seen = measure(records, columns);
    Statistics sums{};
    Statistics largest{};
    Random random(derive_seed(0, "order"));
    for (int done = 1; done <= kShuffles; ++done) {
        // Visits move whole: codes that come together would otherwise pass for an order.
        for (Record& record : records) random.shuffle(record.visits);
        const Statistics shuffled = measure(records, columns);
        bool ahead = false;
        for (std::size_t kind = 0; kind < seen.size(); ++kind) {
            sums[kind] += shuffled[kind];
            largest[kind] = std::max(largest[kind], shuffled[kind]);
            if (seen[kind] <= largest[kind] * (1 + 1e-9)) continue;
            ahead = true;
            const double mean = sums[kind] / done;
            const double far_out = std::log(kSettledOdds) / std::log(done + 1);
            // A rare count can be 0 in all the first shuffles, which tells nothing of its tail.
            const double spread = largest[kind] - mean;
            if (done >= kFirstShuffles && spread > 0 && seen[kind] - mean > far_out * spread)
                return true;
        }
        if (!ahead) return false;
    }
    return true;
}

/// Each value's code of `owners`, and whether it is above that code's mean. Without owners, all
/// values have one mean.
std::vector<std::int32_t> as_codes(const std::vector<float>& values, Column owners = {}) {
    struct OwnerTotal {
        double sum = 0;
        double count = 0;
    };
    const auto owner_of = [&](std::size_t event) {
        return owners.empty() ? 0 : owners[event] - kMissingCode;
    };
    std::vector<OwnerTotal> totals(owners.empty() ? 1 : std::ranges::max(owners) + 2);
    for (std::size_t event = 0; event < values.size(); ++event) {
        if (std::isnan(values[event])) continue;
        totals[owner_of(event)].sum += values[event];
        ++totals[owner_of(event)].count;
    }
    std::vector<std::int32_t> codes(values.size(), kMissingCode);
    for (std::size_t event = 0; event < values.size(); ++event) {
        const auto [sum, count] = totals[owner_of(event)];
        if (!std::isnan(values[event]))
            codes[event] = 2 * owner_of(event) + (values[event] * count > sum ? 1 : 0);
    }
    return codes;
}

/// Numbers the codes afresh, since a visit is known by its lowest. First come those that vary most
/// between visits, so neither a code's name nor a code on every visit decides anything.
std::vector<std::int32_t> by_variance(const EventLog& events, const CategoricalVariable& variable) {
    const std::size_t count = std::ranges::max(variable.codes) + 1;
    std::vector<double> visits_with(count);
    std::vector<std::size_t> last_visit(count);
    std::size_t visits = 0;
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (const EventRange visit : events.visits(patient)) {
            ++visits;
            for (std::size_t event = visit.begin; event < visit.end; ++event) {
                const std::int32_t code = variable.codes[event];
                if (code != kMissingCode && std::exchange(last_visit[code], visits) != visits)
                    ++visits_with[code];
            }
        }
    }
    std::vector<std::int32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::int32_t code) {
        return std::pair(visits_with[code] * (visits - visits_with[code]), last_visit[code]);
    });
    std::vector<std::int32_t> ranks(count);
    for (std::size_t rank = 0; rank < count; ++rank) ranks[order[rank]] = rank;
    std::vector<std::int32_t> codes = variable.codes;
    for (std::int32_t& code : codes) code = code == kMissingCode ? code : ranks[code];
    return codes;
}

/// Whether the gap before each event's visit is long. A first visit has none.
std::vector<std::int32_t> gaps_as_codes(const EventLog& events) {
    std::vector<float> log_gaps(events.event_count(), NAN);
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (const auto [begin, end] : events.visits(patient)) {
            if (begin == events.offsets[patient]) continue;
            // Rounding keeps the last digits of equal gaps from passing for a rhythm.
            const double gap = events.times[begin] - events.times[begin - 1];
            std::fill(log_gaps.begin() + begin, log_gaps.begin() + end,
                      std::round(4 * std::log(gap)));
        }
    }
    return as_codes(log_gaps);
}

}  // namespace

bool has_order(const EventLog& events) {
    const std::vector<CategoricalVariable>& coded = events.categorical;
    const auto main = coded.empty() ? std::vector<std::int32_t>() : by_variance(events, coded[0]);
    if (!main.empty() && beats_shuffles(events, std::array{Column(main)})) return true;
    std::vector<std::vector<std::int32_t>> others;
    for (std::size_t index = 1; index < coded.size(); ++index)
        others.push_back(by_variance(events, coded[index]));
    for (const NumericVariable& variable : events.numeric)
        others.push_back(as_codes(variable.values, main));
    return beats_shuffles(events, std::vector<Column>(others.begin(), others.end())) ||
           beats_shuffles(events, std::array{Column(gaps_as_codes(events))}, true);
}

}  // namespace pathsweep::graph
