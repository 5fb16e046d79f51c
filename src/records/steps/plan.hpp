#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "records/formats/source.hpp"
#include "records/steps/rows.hpp"

namespace pathsweep::records {

/// The columns to read, and what takes each one's cells into the rows.
class Plan {
public:
    Plan(Source& source, const Options& options) : source_(source), missing_(options.missing) {}

    /// `target` must stay where it is until the rows are gathered.
    void add(std::size_t column, Named<CodedColumn>& target, std::size_t most_words);
    void add(std::size_t column, Named<ValueColumn>& target);
    [[nodiscard]] const std::vector<std::size_t>& columns() const { return columns_; }

    /// Reads to the end of the source, or until there are `enough` rows.
    void gather(Rows& rows, const Control& control, std::size_t enough = SIZE_MAX);

private:
    void blank_missing_words(Cells& cells) const;

    Source& source_;
    std::vector<std::string> missing_;
    std::vector<std::size_t> columns_;
    std::vector<std::function<void(const Cells&)>> takers_;
};

/// Columns that later steps work into the others.
struct Extras {
    std::optional<Named<CodedColumn>> fallback;
    std::optional<Named<CodedColumn>> lifecycle;
    bool surely_lifecycle = false;  ///< false for a column such as "status", which may be anything
};

[[nodiscard]] Wanted wanted_columns(const Options& options);

/// The column of ids that the options name, or else the usual one.
[[nodiscard]] std::optional<std::size_t> find_patient(const Source& source, const Options& options);

/// Plans each part's column, or says which are lacking. `open` gives the source anew.
void choose_columns(const Source& source, const Opener& open, const Options& options, Plan& plan,
                    Rows& rows, Extras& extras);

}  // namespace pathsweep::records
