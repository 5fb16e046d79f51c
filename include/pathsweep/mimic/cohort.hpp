#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "pathsweep/cohort/selection.hpp"
#include "pathsweep/options/binder.hpp"
#include "pathsweep/records/events.hpp"

namespace pathsweep::mimic {

/// Whose procedures are events.
enum class Scope {
    admissions,         ///< admissions with any diagnosis in the category
    patients,           ///< every admission of a patient who has such an admission
    primary_diagnosis,  ///< admissions whose first diagnosis is in the category
};

enum class GemRow { first, last };
enum class Unmapped { drop_event, drop_patient };
enum class Order { chart_date, sequence };

struct Options {
    std::filesystem::path mimic;  ///< the folders of MIMIC, the mappings and the CCS files
    std::filesystem::path gem;
    std::filesystem::path ccs;
    std::string category;  ///< a CCS diagnosis category of any level, such as "2.5"
    Scope scope = Scope::admissions;
    int min_events = 5;
    /// The columns that are the log's variables; if none, the code and its CCS levels.
    std::vector<std::string> code;

    // The other value of each is the choice of the code released with the Defrag paper.
    GemRow gem_row = GemRow::first;
    Unmapped unmapped = Unmapped::drop_event;
    Order order = Order::chart_date;
    bool leading_zeros = true;
};

/// Declares mimic, gem, ccs, category, ... in the section `data`, and reports those of the first
/// four that are missing.
void declare(options::Binder& data, Options& options);

/// One table's ICD-10 codes that have no ICD-9 equivalent, with their rows in the whole database.
struct UnmappedCodes {
    std::map<std::string, Tally> codes;
    Tally total;
};

struct Cohort {
    /// What read_events gives for `events_csv`. It has no events if nobody qualifies.
    records::Records records;
    std::string events_csv;
    std::string category_label;
    cohort::Attrition attrition;
    UnmappedCodes unmapped_diagnoses;
    UnmappedCodes unmapped_procedures;
    std::vector<std::string> notes;  ///< the layout and the mappings that were found
};

[[nodiscard]] Cohort build_cohort(const Options& options, int threads = 1);

/// Throws an InputError if the cohort is empty, naming the rule that left nobody.
void require_patients(const Cohort& cohort, const Options& options);

}  // namespace pathsweep::mimic
