#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/pathway/summary.hpp"

/// What fits on a page, and the views of the pathway that a reader can choose between. The CSV
/// files hold the rest.
namespace pathsweep::report {

inline constexpr std::size_t kMostGroups = 6;

/// The described stages, ascending; the largest ones where there are very many.
[[nodiscard]] std::vector<int> listed_stages(const Summary& summary);

/// "1,234 events" or, under the privacy rule, "1,200 events". Such a total follows from an average
/// to two digits, and in a sentence further digits would pass for exact ones.
[[nodiscard]] std::string counted_events(const Summary& summary, std::size_t events);

/// What must follow the summary's number of events for it to be true: it leaves out those of
/// stages that are withheld. It is empty, or starts with a space.
[[nodiscard]] std::string_view scope_of_events(const Summary& summary);

/// Everyone, then the largest groups, in their own order.
[[nodiscard]] std::vector<const Population*> listed_populations(const Summary& summary);

/// "All patients", or the group's name.
[[nodiscard]] std::string title_of(const Population& population);

/// A level of detail.
struct Detail {
    std::string name;  ///< in file names; empty for the one that is shown first
    std::string title;
    std::size_t level = 0;  ///< among the summary's joinings
    bool with_rare_moves = false;
};

/// From the coarsest to the finest.
[[nodiscard]] std::vector<Detail> list_details(const Summary& summary);

/// Every name that list_details can give.
[[nodiscard]] std::vector<std::string> detail_names();

/// "pathway-coarse-group-2". `place` is among the listed populations.
[[nodiscard]] std::string figure_name(std::string_view figure, std::string_view detail,
                                      std::size_t place);

/// The listed stages that each of a level's stages joins.
[[nodiscard]] std::vector<Step> members_at(const Summary& summary, std::size_t level);

/// The moves that account for most of each stage's patients, in and out, with the pathway's edges,
/// and the reverse of any of these that is common too. They are by (from, to).
[[nodiscard]] std::vector<Move> drawn_moves(const Summary& summary, const Population& population,
                                            const Detail& detail);

/// The id of a move's row in the page's table of arrows.
[[nodiscard]] std::string arrow_id(const Population& population, std::size_t level,
                                   const Move& move);

/// The ids of the stages' descriptions on the page.
[[nodiscard]] std::string stage_ids(std::span<const int> stages);

/// "2+3"
[[nodiscard]] std::string numbers_of(std::span<const int> stages);

}  // namespace pathsweep::report
