#include "cli/study_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "pathsweep/core/error.hpp"

namespace pathsweep::cli {
namespace {

namespace fs = std::filesystem;
using options::Value;

constexpr const char* kEvents = "data.path";

/// Applies `change` to a path, or to each of a list.
template <class Change>
Value with_paths(Value value, const Change& change) {
    if (auto* list = std::get_if<Value::List>(&value.data)) {
        for (Value& item : *list) item = with_paths(item, change);
        return value;
    }
    return to_text(value).empty() ? value : Value{change(fs::path(to_text(value))).string()};
}

fs::path whole_path(const fs::path& path) {
    const fs::path whole = fs::absolute(path).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

Value bare_names(const Value& value) {
    // Many files may be one for each patient, and named after them.
    if (const auto* list = std::get_if<Value::List>(&value.data);
        list != nullptr && list->size() > 2) {
        return {std::string("the files that private/study.toml lists")};
    }
    return with_paths(value, [](const fs::path& path) { return whole_path(path).filename(); });
}

options::Settings read_study(const fs::path& path) {
    options::JobFile job = options::read_job_file(path);
    const bool has_axes = std::ranges::any_of(
        job.settings, [](const auto& entry) { return entry.first.starts_with("sweep."); });
    if (job.methods.size() > 1 || has_axes) {
        throw InputError(path.string(), "this is a sweep, with several methods or with axes",
                         "run it with 'pathsweep run', or leave one method and no [sweep]");
    }
    if (!job.methods.empty()) job.settings.merge(job.methods.front());
    return std::move(job.settings);
}

/// An output folder's study file finds its inputs through the copy under private/.
void restore_folders(const fs::path& path, options::Settings& settings) {
    const fs::path copy = path.parent_path() / "private" / path.filename();
    if (std::error_code unreadable; !is_regular_file(copy, unreadable)) return;
    for (const auto& [key, whole] : read_study(copy)) {
        const auto own = settings.find(key);
        if (holds_path(key) && own != settings.end() &&
            own->second.value == bare_names(whole.value)) {
            own->second.value = whole.value;
        }
    }
}

std::string as_toml(const std::map<std::string, Value>& values) {
    std::map<std::string, std::string> sections;
    for (const auto& [key, value] : values) {
        const std::size_t dot = key.find('.');
        sections[dot == std::string::npos ? "" : key.substr(0, dot)] +=
            fmt::format("{} = {}\n", key.substr(dot + 1), to_toml(value));
    }
    std::string text = "# To repeat this study: pathsweep infer study.toml --out FOLDER\n";
    for (const auto& [name, lines] : sections) {
        text += name.empty() ? lines : fmt::format("\n[{}]\n{}", name, lines);
    }
    return text;
}

}  // namespace

bool holds_path(const std::string& key) {
    constexpr std::array<std::string_view, 8> kNames{
        "path", "patient_table", "mapping", "stages_from", "pin", "examples", "names", "truth"};
    return std::ranges::count(kNames, key.substr(key.rfind('.') + 1)) > 0;
}

Invocation with_study_file(Invocation invocation) {
    const fs::path path = invocation.operands.front();
    if (invocation.operands.size() > 1 || path.extension() != ".toml") return invocation;
    options::Settings settings = read_study(path);
    restore_folders(path, settings);
    const auto events = settings.extract(kEvents);
    invocation.operands.clear();
    if (events) {
        (void)with_paths(events.mapped().value, [&](const fs::path& input) {
            invocation.operands.push_back((path.parent_path() / input).string());
            return input;
        });
    }
    if (invocation.operands.empty() && !settings.contains("data.file1.path")) {
        throw InputError(path.string(), "this study names no events",
                         "add [data] with path = \"events.csv\"");
    }
    invocation.settings.merge(settings);
    invocation.flags.try_emplace(
        "out", std::vector<std::string>{fs::path(path).replace_extension().string()});
    return invocation;
}

void write_study_file(report::OutputFolder& folder, const std::vector<std::string>& inputs,
                      const options::Binder& binder) {
    std::map<std::string, Value> exact;
    for (const options::Declaration& setting : binder.declarations()) {
        if (binder.given(setting.key) != nullptr || setting.key == "method.name" ||
            setting.key == "seed") {
            exact[setting.key] = setting.value;
        }
    }
    exact["data.source"] = {std::string("table")};  // which a sweep needs
    Value::List events;
    for (const std::string& input : inputs) events.push_back({input});
    exact[kEvents] = events.size() == 1 ? events.front() : Value{events};
    std::map<std::string, Value> shared = exact;
    for (auto& [key, value] : exact) {
        if (!holds_path(key)) continue;
        shared[key] = bare_names(value);
        value = with_paths(value, whole_path);
    }
    folder.write({{kStudyFile, as_toml(shared)}, {kExactStudyFile, as_toml(exact)}});
}

}  // namespace pathsweep::cli
