#include "pathsweep/cohort/symbols.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <numeric>
#include <utility>

#include "cohort/mapping.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/records/dictionary.hpp"
#include "pathsweep/records/table.hpp"

namespace pathsweep::cohort {
namespace {

constexpr const char* kStageLabels = "private/labels.csv";
constexpr const char* kStageNames = "stages.csv";

/// Gives names their numbers as they come.
class Naming {
public:
    explicit Naming(Alphabet& alphabet) : alphabet_(alphabet) {}

    Symbol operator()(const std::string& name, const records::Text& title = {}) {
        const auto [entry, is_new] = symbols_.try_emplace(name, symbols_.size());
        if (is_new) {
            alphabet_.names.push_back(name);
            alphabet_.titles.push_back(title);
        }
        return entry->second;
    }

private:
    Alphabet& alphabet_;
    records::Dictionary<Symbol> symbols_;
};

Alphabet from_codes(const EventLog& events, const std::vector<records::CodeLabel>& labels,
                    const SymbolOptions& options) {
    Mapping rules(options.mapping);
    Alphabet alphabet;
    Naming name(alphabet);
    std::size_t codes = 0;
    std::size_t unmapped = 0;
    for (const CategoricalVariable& column : events.categorical) {
        std::vector<Symbol> of_code;
        const std::vector<const std::string*> mapped = rules.symbols_of(column.vocabulary);
        for (const std::string& code : column.vocabulary) {
            ++codes;
            if (const std::string* symbol = mapped[of_code.size()]) {
                of_code.push_back(symbol->empty() ? kNone : name(*symbol));
                continue;
            }
            ++unmapped;
            const bool has_label = alphabet.of_event.empty() && !labels.empty();
            of_code.push_back(
                name(code, has_label ? labels[of_code.size()].title : records::Text()));
        }
        for (Symbol& symbol : alphabet.of_event.emplace_back(column.codes)) {
            symbol = symbol == kMissingCode ? kNone : of_code[symbol];
        }
        if (!options.all_codes) break;
    }
    if (!rules.empty() && unmapped == codes) {
        throw InputError(options.mapping.string(), "none of its codes is in the events",
                         "codes are text: check their dots, leading zeros and letter case");
    }
    alphabet.codes = codes;
    alphabet.unmapped_codes = rules.empty() ? 0 : unmapped;
    alphabet.warning = rules.describe_unused();
    return alphabet;
}

Alphabet from_stages(const EventLog& events, const std::filesystem::path& folder) {
    Alphabet alphabet;
    Naming name(alphabet);
    std::map<std::int64_t, Symbol> of_stage;
    const records::Table stages = records::read_table(folder / kStageNames, {"stage", "name"});
    for (std::size_t row = 0; row < stages.row_count(); ++row) {
        const std::int64_t stage = stages.integer(0, row);
        // These names were published already, by the run that wrote them.
        of_stage[stage] = name(
            fmt::format("stage {}", stage),
            {fmt::format("Stage {}: {}", stage, stages.columns[1][row]), events.patient_count()});
    }

    const auto refuse = [](const std::string& place, const char* cause) {
        return InputError(place, cause, "name the folder that 'infer' wrote for this very file");
    };
    std::vector<Index> event_in_row(std::ranges::max(events.rows) + 1, kNone);
    for (std::size_t event = 0; event < events.event_count(); ++event) {
        event_in_row[events.rows[event]] = event;
    }
    std::vector<Symbol>& symbols = alphabet.of_event.emplace_back(events.event_count(), kNone);
    const auto take = [&](const records::Table& labels) {
        for (std::size_t line = 0; line < labels.row_count(); ++line) {
            const std::int64_t row = labels.integer(0, line);
            if (row < 1 || row >= std::ssize(event_in_row) || event_in_row[row] == kNone) {
                throw refuse(labels.place(line), "the events have no such row");
            }
            const std::size_t event = event_in_row[row];
            const auto after = std::ranges::upper_bound(events.offsets, event);
            const std::string& patient = events.patient_ids[after - events.offsets.begin() - 1];
            // An id that looks like a formula was written with an apostrophe.
            if (labels.columns[1][line] != patient && labels.columns[1][line] != "'" + patient) {
                throw refuse(labels.place(line), "this row of the events has another patient");
            }
            const auto stage = of_stage.find(labels.integer(2, line));
            if (stage == of_stage.end()) {
                throw refuse(labels.place(line), "this stage is not in stages.csv");
            }
            symbols[event] = stage->second;
        }
    };
    records::scan_table(folder / kStageLabels, {"row", "patient", "stage"}, {}, take);
    if (std::ranges::count(symbols, kNone) > 0) {
        throw refuse((folder / kStageLabels).string(), "some of the events have no stage here");
    }
    if (!exists(folder / kRowDigests)) return alphabet;
    const auto ours = row_digests(events);
    const records::Table theirs = records::read_table(folder / kRowDigests, {"of", "digest"});
    for (std::size_t row = 0; row < theirs.row_count(); ++row) {
        const auto same = ours.find(std::string(theirs.columns[0][row]));
        if (same == ours.end() || same->second == theirs.columns[1][row]) continue;
        throw refuse((folder / kStageLabels).string(),
                     "these stages are for rows in another order, or with other times or codes");
    }
    return alphabet;
}

Alphabet commonest_first(Alphabet given, const EventLog& events) {
    std::vector<std::size_t> patients(given.names.size());
    std::vector<std::size_t> last_seen(patients.size(), events.patient_count());
    for (std::size_t patient = 0; patient < events.patient_count(); ++patient) {
        for (const std::vector<Symbol>& column : given.of_event) {
            for (auto at = events.offsets[patient]; at < events.offsets[patient + 1]; ++at) {
                if (column[at] == kNone) continue;
                patients[column[at]] += std::exchange(last_seen[column[at]], patient) != patient;
            }
        }
    }
    std::vector<Symbol> order(patients.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](Symbol first, Symbol second) {
        return std::tie(patients[second], given.names[first]) <
               std::tie(patients[first], given.names[second]);
    });
    Alphabet sorted{.of_event = std::move(given.of_event),
                    .codes = given.codes,
                    .unmapped_codes = given.unmapped_codes,
                    .warning = std::move(given.warning)};
    std::vector<Symbol> renamed(order.size());
    for (const Symbol symbol : order) {
        renamed[symbol] = sorted.names.size();
        sorted.names.push_back(std::move(given.names[symbol]));
        sorted.titles.push_back(std::move(given.titles[symbol]));
        sorted.patients.push_back(patients[symbol]);
    }
    for (std::vector<Symbol>& column : sorted.of_event) {
        for (Symbol& symbol : column) symbol = symbol == kNone ? kNone : renamed[symbol];
    }
    return sorted;
}

}  // namespace

std::vector<MappingRule> read_mapping(const std::filesystem::path& path) {
    const records::Table table = records::read_table(path, {"code", "symbol"});
    std::vector<MappingRule> rules;
    records::Dictionary<std::size_t> first_rows;
    for (std::size_t row = 0; row < table.row_count(); ++row) {
        const std::string code(table.columns[0][row]);
        if (code.empty()) {
            throw InputError(table.place(row), "this row has no code",
                             "give one, or * for all codes without a row of their own");
        }
        const auto first = first_rows.try_emplace(code, row).first;
        // A no-break space would make two symbols that nobody could tell apart.
        std::string symbol(table.columns[1][row]);
        boost::replace_all(symbol, "\u00A0", " ");
        rules.push_back({code, std::move(symbol)});
        if (rules[first->second].symbol != rules.back().symbol) {
            throw InputError(
                table.place(row),
                fmt::format("{:?} has another symbol on line {}", code, table.lines[first->second]),
                "give each code one symbol");
        }
    }
    if (rules.empty()) {
        throw InputError(path.string(), "the mapping has no rows",
                         "add a row with a code and its symbol");
    }
    return rules;
}

std::vector<std::filesystem::path> files_of(const SymbolOptions& options) {
    if (!options.stages.empty())
        return {options.stages / kStageNames, options.stages / kStageLabels};
    if (!options.mapping.empty()) return {options.mapping};
    return {};
}

Alphabet name_symbols(const EventLog& events, const std::vector<records::CodeLabel>& labels,
                      const SymbolOptions& options) {
    return commonest_first(options.stages.empty() ? from_codes(events, labels, options)
                                                  : from_stages(events, options.stages),
                           events);
}

}  // namespace pathsweep::cohort
