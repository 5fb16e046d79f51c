#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pathsweep/core/error.hpp"
#include "pathsweep/records/cells.hpp"
#include "records/formats/lines.hpp"

namespace pathsweep::records {

// XES attributes that play the parts of patient, time and code. Process-mining tools give
// columns the same names when they export a log as a table.
inline constexpr const char* kXesPatient = "case:concept:name";
inline constexpr const char* kXesTime = "time:timestamp";
inline constexpr const char* kXesCode = "concept:name";
inline constexpr const char* kXesLifecycle = "lifecycle:transition";
inline constexpr const char* kXesInstance = "concept:instance";

/// What a reader is after. The names tell a header from the titles above it.
struct Wanted {
    std::vector<std::string> named;  ///< these columns must be there
    std::vector<std::string> usual;  ///< these may be
    std::string encoding = "utf-8";
    std::string sheet;
    /// Unless 0, the reader only looks at about so many first rows, and puts up with long cells.
    std::size_t sample_rows = 0;
};

/// Some rows of the columns that were asked for.
struct Batch {
    std::vector<Cells> columns;
    Lines lines;
    std::vector<std::size_t> malformed;  ///< rows of the wrong width, given as empty cells

    [[nodiscard]] std::size_t size() const { return lines.size(); }
};

/// A table of any format, a batch of rows at a time.
class Source {
public:
    explicit Source(std::filesystem::path file) : path(std::move(file)) {}
    virtual ~Source() = default;

    /// The column of that name; in another letter case if there is no exact match. Failing that,
    /// "a,b" finds a, or else b.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
    /// Says that no column has that name, and lists those that there are.
    [[nodiscard]] Problem lacks(std::string_view name, const std::string& remedy) const;
    /// The column, or an InputError of what it lacks.
    [[nodiscard]] std::size_t require(std::string_view name, const std::string& remedy) const;
    /// The columns that have a name, and one value in each cell.
    [[nodiscard]] std::vector<std::size_t> flat_columns() const;

    /// Replaces `batch` with the next rows, which may be none; false at the end of the file.
    /// Its columns are `columns`, which must be the same in every call.
    bool next(const std::vector<std::size_t>& columns, Batch& batch);

    std::filesystem::path path;
    std::vector<std::string> names;
    std::vector<std::size_t> nested;  ///< the columns of lists or records
    bool names_may_be_data = false;   ///< then they may hold a patient id, and are never shown
    bool lists_its_columns = true;    ///< XES does not: `names` are those that were asked for
    bool may_have_decimal_commas = false;
    bool takes_long_cells = false;
    std::size_t expected_rows = 0;  ///< where the format states them
    std::vector<std::string> notes;

protected:
    virtual bool read(const std::vector<std::size_t>& columns, Batch& batch) = 0;
    [[noreturn]] void refuse_columns() const;
};

/// Opens one input, as often as it is needed.
using Opener = std::function<std::unique_ptr<Source>(const Wanted&)>;

/// "a, b, c", shortened where there are very many.
[[nodiscard]] std::string list_names(const std::vector<std::string>& names);

/// A file, whose content tells its format, or a folder of parts.
[[nodiscard]] std::unique_ptr<Source> open_source(const std::filesystem::path& path,
                                                  const Wanted& wanted);
[[nodiscard]] Opener opener_of(const std::filesystem::path& path);

}  // namespace pathsweep::records
