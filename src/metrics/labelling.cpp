#include "pathsweep/metrics/labelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "pathsweep/core/error.hpp"
#include "pathsweep/records/dictionary.hpp"
#include "pathsweep/records/table.hpp"

namespace pathsweep::metrics {
namespace {

constexpr const char* kTrueEdges = "truth_edges.csv";

/// Gives stages their numbers as they come.
class StageNames {
public:
    int number(const records::Table& table, std::size_t column, std::size_t row) {
        const std::string_view name = table.columns[column][row];
        if (name.empty())
            throw InputError(table.place(row), "a stage's name is empty", "name the stage");
        return number(name);
    }

    int number(std::string_view name) {
        const auto known = numbers_.find(name);
        return known != numbers_.end() ? known->second
                                       : numbers_.emplace(name, size()).first->second;
    }

    [[nodiscard]] int size() const { return numbers_.size(); }

    /// Each stage's place by name. Shorter names come first, so numbered stages keep their order.
    [[nodiscard]] Labels ranks() const {
        std::vector<std::tuple<std::size_t, std::string_view, int>> names;
        for (const auto& [name, number] : numbers_) names.emplace_back(name.size(), name, number);
        std::ranges::sort(names);
        Labels ranks(names.size());
        for (int rank = 0; rank < size(); ++rank) ranks[std::get<int>(names[rank])] = rank;
        return ranks;
    }

private:
    records::Dictionary<int> numbers_;
};

void sort_by_row(Labelling& labelling) {
    std::vector<std::int64_t>& rows = labelling.rows;
    if (!std::ranges::is_sorted(rows)) {
        std::vector<std::pair<std::int64_t, std::size_t>> order(rows.size());
        for (std::size_t at = 0; at < order.size(); ++at) order[at] = {rows[at], at};
        std::ranges::sort(order);
        const auto arrange = [&](auto& values) {
            const auto before = values;
            for (std::size_t at = 0; at < order.size(); ++at) values[at] = before[order[at].second];
        };
        arrange(rows);
        arrange(labelling.stages);
        arrange(labelling.lines);
    }
    const std::size_t twice = std::ranges::adjacent_find(rows) - rows.begin();
    if (twice == rows.size()) return;
    throw InputError(
        fmt::format("{}:{}", labelling.labels_file.string(), labelling.lines[twice + 1]),
        fmt::format("row {} is also on line {}", rows[twice], labelling.lines[twice]),
        "give each row one stage");
}

std::vector<Edge> read_edges(const std::filesystem::path& path,
                             const std::filesystem::path& labels_file, StageNames& names) {
    const records::Table table = records::read_table(path, {"from", "to"});
    const int with_events = names.size();
    std::vector<Edge> edges;
    edges.reserve(table.row_count());
    for (std::size_t at = 0; at < table.row_count(); ++at) {
        edges.push_back({names.number(table, 0, at), names.number(table, 1, at)});
    }
    const auto has_events = [&](const Edge& edge) {
        return std::min(edge.from, edge.to) < with_events;
    };
    if (!edges.empty() && std::ranges::none_of(edges, has_events)) {
        throw InputError(
            table.place(0),
            fmt::format("no event in {} has the stage \"{}\", or any other in this file",
                        labels_file.string(), table.columns[0][0]),
            "spell the stages alike in both files");
    }
    return edges;
}

/// Reads the edges, and numbers the stages of both `stages` and the result by their names.
Pathway settle_pathway(Labels& stages, StageNames names, const std::filesystem::path& edges_file,
                       const std::filesystem::path& labels_file) {
    std::vector<Edge> edges;
    if (!edges_file.empty()) edges = read_edges(edges_file, labels_file, names);
    const Labels ranks = names.ranks();
    for (std::int32_t& stage : stages) stage = ranks[stage];
    Pathway pathway{.stage_count = names.size()};
    std::set<std::pair<int, int>> pairs;
    for (const Edge& edge : edges) pairs.emplace(ranks[edge.from], ranks[edge.to]);
    for (const auto& [from, to] : pairs) {
        if (from != to) pathway.edges.push_back({from, to});
    }
    return pathway;
}

void require_rows_in(const Labelling& other, const Labelling& own) {
    for (std::size_t at = 0; at < own.rows.size(); ++at) {
        if (std::ranges::binary_search(other.rows, own.rows[at])) continue;
        throw InputError(
            fmt::format("{}:{}", own.labels_file.string(), own.lines[at]),
            fmt::format("row {} is not in {} ({} rows there, {} here)", own.rows[at],
                        other.labels_file.string(), other.rows.size(), own.rows.size()),
            "score a result that labels every event of this truth, with rows from 1");
    }
}

}  // namespace

Labelling read_labelling(const std::filesystem::path& labels_file,
                         const std::filesystem::path& edges_file) {
    Labelling found{.labels_file = labels_file};
    StageNames names;
    records::scan_table(labels_file, {"row", "stage"}, {}, [&](const records::Table& batch) {
        for (std::size_t at = 0; at < batch.row_count(); ++at) {
            found.stages.push_back(names.number(batch, 1, at));
            found.rows.push_back(batch.integer(0, at));
        }
        found.lines.insert(found.lines.end(), batch.lines.begin(), batch.lines.end());
    });
    if (found.rows.empty()) {
        throw InputError(labels_file.string(), "it has no rows", "give a stage for every event");
    }
    sort_by_row(found);
    found.pathway = settle_pathway(found.stages, std::move(names), edges_file, labels_file);
    return found;
}

Labelling read_truth(const std::filesystem::path& folder) {
    const std::filesystem::path edges = folder / kTrueEdges;
    return read_labelling(folder / "truth.csv", exists(edges) ? edges : "");
}

Truth make_truth(const Labels& stages, const std::vector<std::string>& names,
                 const std::filesystem::path& folder, const std::filesystem::path& source) {
    StageNames used;
    Truth truth;
    for (const std::int32_t stage : stages) truth.stages.push_back(used.number(names[stage]));
    truth.pathway = settle_pathway(truth.stages, std::move(used),
                                   folder.empty() ? folder : folder / kTrueEdges, source);
    return truth;
}

void require_same_rows(const Labelling& truth, const Labelling& result) {
    if (truth.rows == result.rows) return;
    require_rows_in(truth, result);
    require_rows_in(result, truth);
}

}  // namespace pathsweep::metrics
