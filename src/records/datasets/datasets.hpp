#pragma once

#include <filesystem>
#include <functional>

#include "records/datasets/patient_table.hpp"

// Folders that hold a whole study in a standard form.
namespace pathsweep::records {

/// What one input gives.
struct Extract {
    Rows rows;
    /// Adds what the input knows of patients, once the log is made. It may be empty.
    std::function<void(PatientTable&, Records&)> describe_patients;
    bool has_standard_codes = false;  ///< which no one has typed, so that their case is meant
};

using DatasetReader = Extract (*)(const std::filesystem::path&, const Options&, const Control&);

[[nodiscard]] bool is_omop(const std::filesystem::path& folder);
[[nodiscard]] Extract read_omop(const std::filesystem::path& path, const Options& options,
                                const Control& control);

[[nodiscard]] bool is_meds(const std::filesystem::path& folder);
[[nodiscard]] Extract read_meds(const std::filesystem::path& folder, const Options& options,
                                const Control& control);

/// Null for a file, or for a folder of parts.
[[nodiscard]] inline DatasetReader find_dataset(const std::filesystem::path& path) {
    if (std::error_code absent; !is_directory(path, absent)) return nullptr;
    return is_omop(path) ? read_omop : is_meds(path) ? read_meds : nullptr;
}

/// Fills in a standard's column where the user has named none.
inline void name_unless_named(std::string& option, const std::string& name) {
    if (option.empty()) option = name;
}
/// For a list, which "none" leaves empty.
inline void name_unless_named(std::vector<std::string>& option, const std::string& name) {
    if (option.empty() && !name.empty()) option = {name};
    std::erase(option, "none");
}

}  // namespace pathsweep::records
