#pragma once

#include <string>
#include <vector>

#include "pathsweep/publish/publication.hpp"

namespace pathsweep::publish {

/// An ICD-10 code without an ICD-9 equivalent.
struct UnmappedCode {
    std::string kind;  ///< "diagnosis" or "procedure"
    std::string code;
    std::size_t patients = 0;
    std::size_t rows = 0;
};

/// What is shown of a MIMIC cohort.
struct MimicSummary {
    Edition edition;
    AttritionTable attrition;
    std::vector<UnmappedCode> unmapped;
    Count unmapped_diagnoses;  ///< rows
    Count unmapped_procedures;
};

}  // namespace pathsweep::publish
