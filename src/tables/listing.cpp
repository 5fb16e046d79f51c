// The tables with a row for each task.

#include <algorithm>

#include "pathsweep/tables/wording.hpp"
#include "tables/view.hpp"

namespace pathsweep::tables {
namespace {

/// Where the cells of one of a sheet's columns come from.
struct Source {
    const store::Column* column = nullptr;
    bool is_rounded = false;
    const store::Column* exact = nullptr;  ///< as Score::exact

    [[nodiscard]] store::Cell cell(std::size_t row) const {
        if (!is_rounded) return column->cell(row);
        const std::string figure = rounded(column->number(row), 3);
        return exact != nullptr && exact->number(row) == 0 ? "<=" + figure : figure;
    }
};

class Listing {
public:
    /// "method" and "seed" come first wherever the axes have them.
    Listing(const store::Contents& sweep, const std::vector<std::string>& more)
        : tasks_(sweep.tasks) {
        std::vector<std::string> axes = sweep.job.axes;
        std::erase_if(axes, [&](const std::string& axis) { return !tasks_.has(axis); });
        axes.insert(axes.end(), more.begin(), more.end());
        for (const auto& key : checked_keys(tasks_, {"task", "method", "seed", "status"}, axes)) {
            add(key, key);
        }
        sheet_.text_columns = sources_.size();
    }

    /// Unless it is there already.
    void add(const std::string& name, const std::string& title, bool is_rounded = false,
             const std::string& exact = {}) {
        if (std::ranges::count(names_, name) > 0) return;
        names_.push_back(name);
        sheet_.header.push_back(title);
        sources_.push_back({&tasks_[name], is_rounded, exact.empty() ? nullptr : &tasks_[exact]});
    }

    [[nodiscard]] Sheet sheet_of(Rows rows) const {
        Sheet sheet = sheet_;
        sheet.row_count = rows.size();
        sheet.row = [rows = std::move(rows), sources = sources_](std::size_t index) {
            Row cells;
            cells.reserve(sources.size());
            for (const Source& source : sources) cells.push_back(source.cell(rows[index]));
            return cells;
        };
        return sheet;
    }

private:
    const store::Table& tasks_;
    Sheet sheet_;
    std::vector<std::string> names_;
    std::vector<Source> sources_;
};

/// Beside the axes, what tells apart the tasks of several jobs.
std::vector<std::string> telling_keys(const store::Contents& sweep, const View& view) {
    if (!sweep.job.is_combined()) return {};
    std::vector<std::string> data;
    for (const std::string& name : sweep.tasks.names()) {
        if (name.starts_with("data.")) data.push_back(name);
    }
    std::vector<std::string> known = sweep.job.axes;
    std::erase_if(known, [](const std::string& key) { return !key.starts_with("data."); });
    std::vector<std::string> keys = dividing_keys(sweep.tasks, view.rows(), known, data);
    if (!sweep.tasks["data.source"].is_uniform()) keys.insert(keys.begin(), "data.source");
    for (std::string& key : view.settings(view.rows())) keys.push_back(std::move(key));
    return keys;
}

}  // namespace

Sheet list_tasks(const store::Contents& sweep, const Query& query) {
    const View view(sweep, query);
    const bool for_csv = query.format == Format::csv;
    Listing listing(sweep, checked_keys(sweep.tasks, telling_keys(sweep, view), query.by));
    for (const Score& score : view.scores()) {
        listing.add(score.column, for_csv ? score.column : score.title,
                    !for_csv && score.column != "stages", score.exact);
    }
    if (for_csv) {
        for (const char* name : {"ged_exact", "reason"}) listing.add(name, name);
    }
    const store::Column& statuses = sweep.tasks["status"];
    Rows finished = view.rows();
    std::erase_if(finished, [&](std::size_t row) { return statuses.text(row) == store::kPending; });
    Sheet sheet = listing.sheet_of(std::move(finished));
    sheet.notes = caveats(sweep, view.rows());
    return sheet;
}

Sheet list_plan(const store::Contents& sweep, Format format) {
    Listing listing(sweep, {});
    listing.add("estimated_seconds", "estimated_seconds", format != Format::csv);
    return listing.sheet_of(sweep.tasks.all_rows());
}

}  // namespace pathsweep::tables
