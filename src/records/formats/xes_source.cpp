#include <fmt/format.h>

#include <algorithm>

#include "pathsweep/core/error.hpp"
#include "pathsweep/records/dictionary.hpp"
#include "records/cells/text.hpp"
#include "records/formats/formats.hpp"
#include "records/formats/xml_reader.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

constexpr std::string_view kCasePrefix = "case:";

/// The attributes of the trace or the event that is open, for the columns that are read.
struct Scope {
    std::size_t depth = 0;  ///< of the open element; 0 if none is open
    Dictionary<std::vector<std::size_t>> columns_of_key;
    std::vector<std::string> values;
};

/// Each event is a row. A column is the event's attribute of that key, else its trace's.
/// Nested attributes, the log's own and the <global> defaults are no part of any event.
class XesSource final : public Source, XmlReader {
public:
    XesSource(const std::filesystem::path& file, TextStream stream, std::string start,
              const Wanted& wanted)
        : Source(file),
          XmlReader(file, is_utf8_name(wanted.encoding) ? nullptr : "UTF-8"),
          stream_(std::move(stream)),
          text_(std::move(start)),
          required_(wanted.named) {
        // A log has no header, so a key is taken on trust here and checked at the end.
        lists_its_columns = false;
        names = {kXesPatient, kXesTime, kXesCode, kXesLifecycle, kXesInstance};
        for (const std::string& name : required_) {
            if (!find(name)) names.push_back(name);
        }
    }

private:
    bool read(const std::vector<std::size_t>& columns, Batch& batch) override {
        if (ended_) return false;
        if (columns_.empty()) {
            columns_ = columns;
            id_columns_ = columns_for(kXesCode, true);
        }
        batch_ = &batch;
        pending_.columns.resize(columns.size());
        ended_ = !stream_.append_to(text_);
        parse(text_, ended_);
        text_.clear();
        if (ended_) finish();
        return true;
    }

    void open(std::string_view name, Attributes attributes) override {
        if (name == "trace" && depth() == 2) {
            enter(trace_);
            ++traces_;
        } else if (name == "event" && depth() == std::max<std::size_t>(trace_.depth, 1) + 1) {
            enter(event_);
            pending_.lines.push_back(line());
        } else if (event_.depth != 0) {
            if (depth() == event_.depth + 1) take_attribute(event_, attributes);
        } else if (trace_.depth != 0 && depth() == trace_.depth + 1) {
            take_attribute(trace_, attributes);
        }
    }

    void enter(Scope& scope) {
        scope.depth = depth();
        scope.values.resize(columns_.size());
        for (std::string& value : scope.values) value.clear();
    }

    void take_attribute(Scope& scope, Attributes attributes) {
        const std::string_view key = attributes["key"];
        auto found = scope.columns_of_key.find(key);
        if (found == scope.columns_of_key.end()) {
            if (scope.columns_of_key.size() == kMaxColumns) refuse_columns();
            found = scope.columns_of_key.emplace(key, columns_for(key, &scope == &trace_)).first;
        }
        for (const std::size_t column : found->second) {
            // Of two keys that differ only in case, the one spelled as asked wins.
            if (scope.values[column].empty() || names[columns_[column]].ends_with(key)) {
                scope.values[column] = trimmed(attributes["value"]);
            }
        }
    }

    /// A trace's name and time are not those of its events.
    [[nodiscard]] static bool answers_to(std::string_view key, bool of_trace,
                                         std::string_view name) {
        const bool same = plain_name(key) == plain_name(name);
        if (!of_trace) return same;
        return plain_name(fmt::format("{}{}", kCasePrefix, key)) == plain_name(name) ||
               (same && key != kXesCode && key != kXesTime);
    }

    [[nodiscard]] std::vector<std::size_t> columns_for(std::string_view key, bool of_trace) const {
        std::vector<std::size_t> found;
        for (std::size_t index = 0; index < columns_.size(); ++index) {
            if (answers_to(key, of_trace, names[columns_[index]])) found.push_back(index);
        }
        return found;
    }

    void close(std::string_view /*name*/) override {
        if (depth() == event_.depth) {
            for (std::size_t index = 0; index < columns_.size(); ++index) {
                pending_.columns[index].push_back(event_.values[index]);
            }
            event_.depth = 0;
            if (trace_.depth == 0) hand_over(std::vector<std::string>(columns_.size()));
        } else if (depth() == trace_.depth) {
            for (const std::size_t index : id_columns_) {
                if (trace_.values[index].empty())
                    trace_.values[index] = fmt::format("trace {}", traces_);
            }
            if (pending_.lines.empty()) ++empty_traces_;
            hand_over(trace_.values);
            trace_.depth = 0;
        }
    }

    /// A trace's attributes may follow its events, so these wait for its end.
    void hand_over(const std::vector<std::string>& trace_values) {
        for (std::size_t index = 0; index < columns_.size(); ++index) {
            TextColumn& cells = pending_.columns[index];
            for (std::size_t row = 0; row < cells.size(); ++row) {
                batch_->columns[index].text.push_back(cells[row].empty() ? trace_values[index]
                                                                         : cells[row]);
            }
            cells.clear();
        }
        for (const std::int64_t line : pending_.lines) batch_->lines.push_back(line);
        pending_.lines.clear();
    }

    void finish() {
        std::vector<std::string> keys;
        std::vector<std::string> absent = required_;
        for (const Scope* scope : {&event_, &trace_}) {
            const bool of_trace = scope == &trace_;
            for (const auto& entry : scope->columns_of_key) {
                keys.push_back(fmt::format("{}{}", of_trace ? kCasePrefix : "", entry.first));
                std::erase_if(absent, [&](const std::string& name) {
                    return answers_to(entry.first, of_trace, name);
                });
            }
        }
        if (!absent.empty()) {
            std::ranges::sort(keys, {}, [](const std::string& key) {
                return std::pair(key.starts_with(kCasePrefix), std::string_view(key));
            });
            throw InputError(path.string(),
                             fmt::format("no attribute is named {}; the attributes are {}",
                                         shown(absent.front()), list_names(keys)),
                             "name one of them with --patient, --time, --code or --numeric");
        }
        if (empty_traces_ > 0) notes.emplace_back("Traces without events were left out.");
    }

    TextStream stream_;
    std::string text_;
    std::vector<std::string> required_;
    std::vector<std::size_t> columns_;
    std::vector<std::size_t> id_columns_;  ///< those that take a trace's name
    Batch* batch_ = nullptr;
    Table pending_;
    Scope trace_;
    Scope event_;
    std::size_t traces_ = 0;
    std::size_t empty_traces_ = 0;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Source> open_xes(const std::filesystem::path& path, TextStream stream,
                                 std::string start, const Wanted& wanted) {
    return std::make_unique<XesSource>(path, std::move(stream), std::move(start), wanted);
}

}  // namespace pathsweep::records
