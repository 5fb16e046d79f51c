#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "records/datasets/datasets.hpp"

// The OMOP Common Data Model, 5.3 and 5.4.
namespace pathsweep::records {

/// A folder with a file, or a folder of parts, for each table. Only the tables that are asked for
/// are opened.
class OmopFolder {
public:
    OmopFolder(std::filesystem::path folder, std::string encoding);

    [[nodiscard]] bool has(const std::string& table) const { return tables_.contains(table); }
    [[nodiscard]] const std::filesystem::path& file(const std::string& table) const;
    /// `key` is a column that the table must have.
    [[nodiscard]] std::unique_ptr<Source> open(const std::string& table,
                                               const std::string& key) const;

    std::filesystem::path path;

private:
    std::string encoding_;
    std::multimap<std::string, std::filesystem::path> tables_;
};

/// The names of those of the concepts that the table `concept` has, by their ids.
[[nodiscard]] Dictionary<std::string> name_concepts(const OmopFolder& folder,
                                                    const std::vector<const CodedColumn*>& ids);

/// Replaces each main code by its nearest ancestors among those that `targets` name.
void roll_up(const OmopFolder& folder, const std::vector<std::string>& targets, Rows& rows);

/// From `person`, `death` and `observation_period`.
void describe_persons(const OmopFolder& folder, const Options& options, const Control& control,
                      PatientTable& table, Records& records);

}  // namespace pathsweep::records
