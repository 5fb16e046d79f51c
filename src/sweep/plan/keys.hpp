#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "sweep/plan/plan.hpp"

// The keys that belong to a sweep itself.
namespace pathsweep::sweep {

struct TableKeys {
    std::filesystem::path published;
    bool floors = true;
    std::vector<std::string> tune_on;
    std::string tune_score;
};

std::int64_t declare_seed(options::Binder& binder);
TableKeys declare_table(options::Binder& binder);
void declare_run(options::Binder& binder, RunVariant& variant);
void declare_label(options::Binder& method, std::string& label);

}  // namespace pathsweep::sweep
