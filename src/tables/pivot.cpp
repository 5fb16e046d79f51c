#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "pathsweep/core/error.hpp"
#include "tables/figures.hpp"

namespace pathsweep::tables {
namespace {

/// A method at one of its settings.
struct Variant {
    std::string name;
    RowsByKeys rows;
};

std::vector<Variant> find_variants(const View& view, const std::vector<std::string>& keys) {
    std::vector<Variant> variants;
    for (const Rows& method : group_rows(view.tasks(), view.rows(), {"method"})) {
        const std::vector<std::string> settings = view.settings(method, keys);
        for (const Rows& rows : group_rows(view.tasks(), method, settings)) {
            variants.push_back({view.name_of(rows[0], settings), {view.tasks(), rows, keys}});
        }
    }
    return variants;
}

/// Replaces paths by their files' names, unless two files share a name. Records that come from no
/// file get the name of their source, such as "synthetic".
void shorten_paths(const store::Table& tasks, const Rows& firsts, std::size_t column,
                   std::vector<Row>& rows) {
    std::set<std::string> paths;
    std::set<std::string> names;
    const auto name_at = [&](std::size_t row) {
        const std::filesystem::path path = tasks.text("data.path", row);
        return path.empty() ? tasks.text("data.source", row) : path.filename().string();
    };
    for (const std::uint32_t row : firsts) {
        paths.insert(tasks.text("data.path", row));
        names.insert(name_at(row));
    }
    if (names.size() != paths.size() || names.contains("")) return;
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row][column] = name_at(firsts[row]);
}

Score only_score(const View& view, const Query& query) {
    if (query.scores.size() > 1)
        throw InputError("--score", "a pivot table shows one score", "name one");
    if (!query.scores.empty()) return view.scores()[0];
    const std::vector<Score> present = scores_of(view.tasks(), Format::text);
    return present.empty() ? all_scores()[0] : present[0];
}

void add_header(Sheet& sheet, const std::string& name, Format format, Spread spread) {
    sheet.header.push_back(name);
    if (format != Format::csv) return;
    if (spread == Spread::deviation) sheet.header.push_back(name + "_sd");
    if (spread == Spread::interval)
        sheet.header.insert(sheet.header.end(), {name + "_low", name + "_high"});
}

void add_cells(Row& cells, const Figure& figure, Format format, Spread spread) {
    if (format != Format::csv) return void(cells.emplace_back(figure.text(spread)));
    const double mean = figure.moments.mean;
    cells.emplace_back(mean);
    if (spread == Spread::deviation) cells.emplace_back(figure.moments.deviation);
    if (spread == Spread::interval)
        cells.insert(cells.end(), {mean - figure.margin, mean + figure.margin});
}

}  // namespace

Sheet pivot(const store::Contents& sweep, const Query& query) {
    View view(sweep, query);
    view.tune();
    const store::Table& tasks = sweep.tasks;
    const std::vector<std::string> keys = checked_keys(tasks, {}, query.by, "--pivot");
    const Score score = only_score(view, query);
    const Format format = query.format;
    const Spread spread = query.spread.value_or(format == Format::latex ? Spread::interval
                                                : format == Format::csv ? Spread::none
                                                                        : Spread::deviation);
    const std::vector<Variant> variants = find_variants(view, keys);
    Sheet sheet{.header = keys, .text_columns = keys.size(), .notes = view.notes()};
    for (const Variant& variant : variants) add_header(sheet, variant.name, format, spread);

    Figures figures(view, spread, format);
    std::vector<Row> rows;
    Rows firsts;
    const auto has_first_key = [&](const Variant& variant) {
        return std::ranges::count(variant.rows.keys(), keys[0]) > 0;
    };
    for (const Rows& group : group_rows(tasks, view.rows(), keys)) {
        // A method without the key is repeated in every row, so its empty value needs no row.
        const auto owns_row = [&](const Variant& variant) {
            return has_first_key(variant) && variant.rows.like(group[0]) != nullptr;
        };
        if (tasks[keys[0]].is_missing(group[0]) && std::ranges::any_of(variants, has_first_key) &&
            std::ranges::none_of(variants, owns_row)) {
            continue;
        }
        firsts.push_back(group[0]);
        Row& cells = rows.emplace_back();
        for (const std::string& key : keys) cells.push_back(tasks[key].cell(group[0]));
        for (const Variant& variant : variants) {
            Figure figure;
            if (const Rows* own = variant.rows.like(group[0])) {
                figure = figures.measure(score, *own);
                figures.enter(rows.size() - 1, score, *own, figure,
                              {rows.size() - 1, cells.size()});
            }
            add_cells(cells, figure, format, spread);
        }
    }
    if (const auto path = std::ranges::find(keys, "data.path");
        path != keys.end() && format != Format::csv) {
        shorten_paths(tasks, firsts, path - keys.begin(), rows);
    }
    sheet.set_rows(std::move(rows));
    figures.finish(sheet);
    if (format != Format::csv)
        sheet.notes.insert(sheet.notes.begin(), fmt::format("Score: {}.", score.title));
    return sheet;
}

}  // namespace pathsweep::tables
