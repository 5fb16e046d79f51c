#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "pathsweep/core/files.hpp"
#include "pathsweep/road.hpp"
#include "report/pathway/summary.hpp"

namespace pathsweep::report {

struct Visit {
    int stage = 0;
    std::string code;
    double day = -1;  ///< left out, the day after the visit before
    std::string group;
};

/// Invented patients with known stages.
struct Cohort {
    records::Records records{
        .events = {.categorical = {{.name = "code"}}, .time_scale = TimeScale::seconds}};
    Labels labels;
    std::map<std::string, std::size_t> group_patients;
    std::vector<StageName> names;  ///< as a model would bring them
    std::vector<inference::Check> checks;

    Cohort& add(std::size_t patients, const std::vector<Visit>& visits) {
        EventLog& events = records.events;
        auto& [name, vocabulary, codes] = events.categorical.front();
        for (std::size_t patient = 0; patient < patients; ++patient) {
            double day = -1;
            for (const Visit& visit : visits) {
                codes.push_back(std::ranges::find(vocabulary, visit.code) - vocabulary.begin());
                if (codes.back() == std::ssize(vocabulary)) {
                    vocabulary.push_back(visit.code);
                    records.labels.push_back({.group = {visit.group}});
                }
                day = visit.day < 0 ? day + 1 : visit.day;
                events.times.push_back(86400 * day);
                labels.push_back(visit.stage);
                events.rows.push_back(std::ssize(labels));
            }
            std::set<std::string> groups;
            for (const Visit& visit : visits) groups.insert(visit.group);
            for (const std::string& group : groups) ++group_patients[group];
            events.patient_ids.push_back(fmt::format("secret-id-{}", events.patient_count()));
            events.offsets.push_back(labels.size());
        }
        for (auto& [title, group] : records.labels) group.patients = group_patients[group.words];
        return *this;
    }

    [[nodiscard]] publish::PathwayPublication publication(int min_cell = 5) const {
        const graph::Options rule{.rule = graph::Rule::thresholded};
        inference::Result result{.stages = labels,
                                 .pathway = graph::infer_pathway(records.events, labels, rule),
                                 .edge_rule = rule,
                                 .checks = checks,
                                 .names = names};
        result.pathway.stage_count = std::max<int>(result.pathway.stage_count, names.size());
        return road::publish(road::select(records), result, {min_cell});
    }

    [[nodiscard]] Summary summary(int min_cell = 5) const { return publication(min_cell).shared; }

    /// What each file outside private/ holds, and what a terminal is shown.
    [[nodiscard]] std::map<std::string, std::string> shareable(int min_cell = 5) const {
        const std::filesystem::path out = fmt::format("{}report-{}", testing::TempDir(), getpid());
        const auto published = publication(min_cell);
        OutputFolder folder(out, "test", pathway_files(), {});
        write(folder, published, {});
        std::map<std::string, std::string> files{{"terminal", describe(published.shared)}};
        for (const auto& entry : std::filesystem::directory_iterator(out)) {
            if (entry.is_regular_file()) files[entry.path().filename()] = read_file(entry.path());
        }
        std::filesystem::remove_all(out);
        return files;
    }
};

}  // namespace pathsweep::report
