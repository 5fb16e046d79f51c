// A permutation test of whether records have any order.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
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
std::vector<Record> take_records(const EventLog& events, std::size_t most) {
    std::vector<Record> records;
    const std::size_t stride = events.event_count() / most + 1;
    for (std::size_t patient = 0; patient < events.patient_count(); patient += stride) {
        const std::size_t first = events.offsets[patient];
        const std::size_t end = std::min(events.offsets[patient + 1], first + most);
        Record record{.events = end - first};
        for (const EventRange visit : events.visits({first, end})) record.visits.push_back(visit);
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
bool beats_shuffles(const EventLog& events, std::span<const Column> columns) {
    if (columns.empty()) return false;
    std::vector<Record> records =
        take_records(events, std::clamp(kMostCodes / columns.size(), kFewestEvents, kMostEvents));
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

/// Whether each value is above the mean.
std::vector<std::int32_t> as_codes(const std::vector<float>& values) {
    double sum = 0;
    double count = 0;
    for (const float value : values) {
        if (std::isnan(value)) continue;
        sum += value;
        ++count;
    }
    std::vector<std::int32_t> codes(values.size());
    std::ranges::transform(values, codes.begin(), [&](float value) {
        return std::isnan(value) ? kMissingCode : std::int32_t{value * count > sum};
    });
    return codes;
}

}  // namespace

bool has_order(const EventLog& events) {
    std::vector<Column> columns;
    columns.reserve(events.categorical.size() + events.numeric.size());
    for (const CategoricalVariable& variable : events.categorical)
        columns.emplace_back(variable.codes);
    const std::size_t main = std::min<std::size_t>(columns.size(), 1);
    if (beats_shuffles(events, std::span(columns).first(main))) return true;
    std::vector<std::vector<std::int32_t>> halves;
    for (const NumericVariable& variable : events.numeric) {
        columns.emplace_back(halves.emplace_back(as_codes(variable.values)));
    }
    return beats_shuffles(events, std::span(columns).subspan(main));
}

}  // namespace pathsweep::graph
