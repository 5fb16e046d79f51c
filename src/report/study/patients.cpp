#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "pathsweep/core/csv_writer.hpp"
#include "pathsweep/report/patients.hpp"

namespace pathsweep::report {
namespace {

constexpr std::size_t kPatientsOfPiece = 8192;

/// Times as people read them. Most recur, and looking one up is quicker than spelling it.
class TimeTexts {
public:
    explicit TimeTexts(TimeScale scale) : scale_(scale) {}

    const std::string& operator()(double time) {
        const auto [entry, is_new] = texts_.try_emplace(time);
        if (is_new) entry->second = records::format_time(time, scale_);
        return entry->second;
    }

private:
    TimeScale scale_;
    boost::unordered_flat_map<double, std::string> texts_;
};

class PatientTables {
public:
    PatientTables(const cohort::Cohort& cohort, const Labels& stages,
                  const study::Findings& findings, const publish::PathwaySummary& exact)
        : events_(cohort.records.events),
          people_(cohort.people),
          labels_(stages),
          findings_(findings) {
        for (const publish::Stage& stage : exact.stages) {
            names_.push_back(stage.full_name());
        }
    }

    [[nodiscard]] std::size_t pieces() const { return people_.ids.size() / kPatientsOfPiece + 1; }

    [[nodiscard]] std::string stays(std::size_t piece) const {
        CsvWriter csv;
        if (piece == 0) {
            csv.row("patient", "stage", "start", "end", "events", "censored", "episode", "codes");
        }
        TimeTexts time_text(events_.time_scale);
        std::vector<std::int32_t> codes;
        std::string code_text;
        for_each_patient(piece, [&](std::size_t patient, std::size_t first, std::size_t past) {
            for (std::size_t record = first; record < past; ++record) {
                std::size_t begun = events_.offsets[record];
                for (const study::Stay& stay : findings_.stays.of(record)) {
                    csv.cell(people_.ids[patient]);
                    csv.cell(stay.stage + 1);
                    csv.cell(time_text(stay.start));
                    csv.cell(time_text(stay.end));
                    list_codes(stay, begun, events_.offsets[record + 1], codes, code_text);
                    csv.row(static_cast<std::uint32_t>(stay.events), stay.is_censored ? 1 : 0,
                            record - first + 1, code_text);
                }
            }
        });
        return std::move(csv).text();
    }

    [[nodiscard]] std::string patients(std::size_t piece) const {
        CsvWriter csv;
        if (piece == 0) {
            csv.row("patient", "group", "path", "episode", "time_zero", "outcome_days", "status");
        }
        TimeTexts time_text(events_.time_scale);
        const study::Groups& groups = findings_.groups;
        for_each_patient(piece, [&](std::size_t patient, std::size_t first, std::size_t past) {
            const Index group = groups.of_patient[patient];
            const bool has_no_group = group == 0 && !people_.groups.codes.empty();
            for (std::size_t record = first; record < std::max(past, first + 1); ++record) {
                csv.cell(people_.ids[patient]);
                csv.cell(has_no_group ? "" : groups.names[group].c_str());
                csv.cell(record < past ? study::path_text(findings_.stays.of(record), names_)
                                       : study::kNoPath);
                csv.cell(record - first + 1);
                csv.cell(time_text(people_.zeros[patient]));
                if (people_.exits.empty()) {
                    csv.row("", "");
                } else {
                    const auto [time, status] = people_.exits[patient];
                    csv.row(time, static_cast<int>(status));
                }
            }
        });
        return std::move(csv).text();
    }

private:
    /// Calls visit(patient, their first record, the one past their last).
    template <class Visit>
    void for_each_patient(std::size_t piece, const Visit& visit) const {
        const std::size_t past = std::min((piece + 1) * kPatientsOfPiece, people_.ids.size());
        for (std::size_t patient = piece * kPatientsOfPiece; patient < past; ++patient) {
            visit(patient, people_.records[patient], people_.records[patient + 1]);
        }
    }

    /// The stay's different main codes. `begun` moves on to the first event that is not earlier.
    void list_codes(const study::Stay& stay, std::size_t& begun, std::size_t end,
                    std::vector<std::int32_t>& codes, std::string& text) const {
        const CategoricalVariable& main = events_.categorical.front();
        while (begun < end && events_.times[begun] < stay.start) ++begun;
        codes.clear();
        for (std::size_t event = begun; event < end && events_.times[event] <= stay.end; ++event) {
            if (labels_[event] == stay.stage) codes.push_back(main.codes[event]);
        }
        std::ranges::sort(codes);
        codes.erase(std::ranges::unique(codes).begin(), codes.end());
        text.clear();
        for (const std::int32_t code : codes) {
            text.append(text.empty() ? "" : "; ").append(main.vocabulary[code]);
        }
    }

    const EventLog& events_;
    const cohort::People& people_;
    const Labels& labels_;
    const study::Findings& findings_;
    std::vector<std::string> names_;
};

}  // namespace

void write_stays_and_patients(OutputFolder& folder, const cohort::Cohort& cohort,
                              const Labels& stages, const study::Findings& findings,
                              const publish::PathwaySummary& exact, int threads) {
    const PatientTables tables(cohort, stages, findings, exact);
    folder.write_pieces("private/stays.csv", tables.pieces(), threads,
                        [&](std::size_t piece) { return tables.stays(piece); });
    folder.write_pieces("private/patients.csv", tables.pieces(), threads,
                        [&](std::size_t piece) { return tables.patients(piece); });
}

}  // namespace pathsweep::report
