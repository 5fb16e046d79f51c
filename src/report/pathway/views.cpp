#include "report/pathway/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "pathsweep/core/text.hpp"

namespace pathsweep::report {
namespace {

using Ends = std::pair<int, int>;

constexpr std::size_t kMostStages = 40;
/// Ways into a stage, and out of it, are drawn until they add up to this share of its patients.
constexpr double kCoveredShare = 0.9;
/// A way that so many of a stage's patients take is drawn in any case, and one of so few only if it
/// is the stage's commonest.
constexpr double kCommonShare = 0.25;
constexpr double kRareShare = 0.05;
/// The reverse of a drawn move is drawn from this share of its patients.
constexpr double kCommonReverse = 0.5;
/// More arrows than these cannot be followed by eye, and take Graphviz seconds.
constexpr std::size_t kArrowsForEachStage = 4;
constexpr std::size_t kMostMainArrows = 60;
constexpr std::size_t kMostArrows = 90;

Ends ends_of(const Move& move) { return {move.from, move.to}; }

/// Adds the ways on one side of each stage, with their claims to a place in a crowded figure.
/// `moves` are the commonest first.
void claim_ways(const std::vector<Move>& moves, const Traffic& traffic, int Move::* side,
                std::map<Ends, double>& claims) {
    std::map<int, double> covered;
    for (const Move& move : moves) {
        const int stage = move.*side;
        if (stage < 0) continue;
        const double share = 1.0 * move.patients / *traffic.visitors[stage];
        const bool is_commonest = !covered.contains(stage);
        if (is_commonest || share >= kCommonShare ||
            (covered[stage] < kCoveredShare && share >= kRareShare)) {
            double& claim = claims[ends_of(move)];
            claim = std::max(claim, share + (is_commonest ? 2 : 0));
        }
        covered[stage] += share;
    }
}

std::map<Ends, double> claim_main_moves(const std::vector<Move>& moves, const Traffic& traffic,
                                        graph::Rule edge_rule) {
    std::map<Ends, double> claims;
    claim_ways(moves, traffic, &Move::to, claims);
    claim_ways(moves, traffic, &Move::from, claims);
    std::map<Ends, std::size_t> patients;
    for (const Move& move : moves) {
        patients[ends_of(move)] = move.patients;
        // Under the rule both-way every move is an edge, however rare.
        if (move.weight && edge_rule != graph::Rule::both_way) claims[ends_of(move)] += 1;
    }
    for (const Move& move : moves) {
        const Ends reverse{move.to, move.from};
        if (!claims.contains(reverse) || move.patients < kCommonReverse * patients[reverse])
            continue;
        // Without its reverse, an arrow would say that one of two stages always comes first.
        double& claim = claims[ends_of(move)];
        claim = std::max(claim, std::min(claims[reverse], 2.0));
    }
    return claims;
}

}  // namespace

std::vector<int> listed_stages(const Summary& summary) {
    std::vector<int> stages;
    for (int stage = 0; stage < std::ssize(summary.stages); ++stage) {
        if (summary.stages[stage].is_described()) stages.push_back(stage);
    }
    std::ranges::stable_sort(stages, std::greater(),
                             [&](int stage) { return summary.stages[stage].patients; });
    stages.resize(std::min(stages.size(), kMostStages));
    std::ranges::sort(stages);
    return stages;
}

std::string counted_events(const Summary& summary, std::size_t events) {
    if (summary.edition.is_exact || events < 1000) return counted(events, "event");
    return counted(std::llround(std::stod(fmt::format("{:.2g}", 1.0 * events))), "event");
}

std::string_view scope_of_events(const Summary& summary) {
    const auto is_withheld = [](const Stage& stage) { return !stage.patients; };
    return std::ranges::any_of(summary.stages, is_withheld) ? " in the stages that are shown" : "";
}

std::vector<const Population*> listed_populations(const Summary& summary) {
    std::vector<const Population*> listed;
    listed.reserve(summary.populations.size());
    for (const Population& population : summary.populations) listed.push_back(&population);
    std::ranges::stable_sort(listed, std::greater(), &Population::patients);
    listed.resize(std::min(listed.size(), 1 + kMostGroups));
    std::ranges::sort(listed, {}, &Population::number);
    return listed;
}

std::string title_of(const Population& population) {
    return population.number == 0 ? "All patients" : shorten(population.name, 60);
}

std::vector<Detail> list_details(const Summary& summary) {
    std::vector<Detail> details;
    for (std::size_t level = summary.joinings.size() - 1; level > 0; --level) {
        details.push_back({detail_names()[1 + level],
                           "Joined into " + counted(stage_count(summary.joinings[level]), "stage"),
                           level});
    }
    const Detail main{"", "Main moves"};
    const Detail fine{"fine", "Rarer moves too", 0, true};
    details.push_back(main);
    const auto has_rarer = [&](const Population* population) {
        return drawn_moves(summary, *population, fine).size() >
               drawn_moves(summary, *population, main).size();
    };
    if (std::ranges::any_of(listed_populations(summary), has_rarer)) details.push_back(fine);
    return details;
}

std::vector<std::string> detail_names() { return {"", "fine", "coarse", "coarsest"}; }

std::string figure_name(std::string_view figure, std::string_view detail, std::size_t place) {
    return fmt::format("{}{}{}{}", figure, detail.empty() ? "" : "-", detail,
                       place == 0 ? "" : fmt::format("-group-{}", place));
}

std::vector<Step> members_at(const Summary& summary, std::size_t level) {
    const Labels& joining = summary.joinings[level];
    std::vector<Step> members(stage_count(joining));
    for (const int stage : listed_stages(summary)) members[joining[stage]].push_back(stage);
    return members;
}

std::vector<Move> drawn_moves(const Summary& summary, const Population& population,
                              const Detail& detail) {
    const Traffic& traffic = population.traffic[detail.level];
    const std::vector<Step> members = members_at(summary, detail.level);
    const auto is_listed = [&](int stage) { return stage < 0 || !members[stage].empty(); };
    // In records without an order, the main moves would be as misleading as any.
    const bool only_ends = summary.without_order && summary.edge_rule == graph::Rule::evidence &&
                           !detail.with_rare_moves;
    std::vector<Move> moves;
    for (const Move& move : traffic.moves) {
        if (only_ends && move.from != kStart && move.to != kEnd) continue;
        if (is_listed(move.from) && is_listed(move.to)) moves.push_back(move);
    }
    std::ranges::stable_sort(moves, std::greater(), &Move::patients);
    std::map<Ends, double> claims = claim_main_moves(moves, traffic, summary.edge_rule);
    std::ranges::stable_sort(moves, std::greater(),
                             [&](const Move& move) { return claims[ends_of(move)]; });
    const std::size_t stages = members.size() - std::ranges::count(members, Step());
    const std::size_t claimed =
        std::ranges::count_if(moves, [&](const Move& move) { return claims[ends_of(move)] > 0; });
    // Each stage keeps its commonest way in and out, however many stages there are.
    const std::size_t room =
        std::max(std::min(kArrowsForEachStage * stages, kMostMainArrows), 2 * stages);
    moves.resize(detail.with_rare_moves ? std::min(moves.size(), kMostArrows)
                                        : std::min(claimed, room));
    std::ranges::sort(moves, {}, ends_of);
    return moves;
}

std::string arrow_id(const Population& population, std::size_t level, const Move& move) {
    return fmt::format("arrow-{}-{}-{}-{}", population.number, level, std::max(move.from + 1, 0),
                       std::max(move.to + 1, 0));
}

std::string stage_ids(std::span<const int> stages) {
    std::string ids;
    for (const int stage : stages)
        ids += fmt::format("{}stage-{}", ids.empty() ? "" : " ", stage + 1);
    return ids;
}

std::string numbers_of(std::span<const int> stages) {
    std::string numbers;
    for (const int stage : stages)
        numbers += fmt::format("{}{}", numbers.empty() ? "" : "+", stage + 1);
    return numbers;
}

}  // namespace pathsweep::report
