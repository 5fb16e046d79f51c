#include "sweep/plan/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "sweep/plan/file_patterns.hpp"

namespace pathsweep::sweep {
namespace {

constexpr std::string_view kAxisPrefix = "sweep.";

template <class Map>
void move_section(Map& from, Map& to, const std::string& name) {
    for (auto entry = from.begin(); entry != from.end();) {
        const auto current = entry++;
        if (current->first == name || current->first.starts_with(name + ".")) {
            to.insert(from.extract(current));
        }
    }
}

const options::Value::List* list_of(const Axis& axis) {
    return axis.is_pinned ? nullptr : std::get_if<options::Value::List>(&axis.given.value.data);
}

}  // namespace

std::size_t Axis::size() const { return list_of(*this) != nullptr ? list_of(*this)->size() : 1; }

options::Setting Axis::operator[](std::size_t index) const {
    if (list_of(*this) == nullptr) return given;
    return {.value = (*list_of(*this))[index], .place = given.place, .directory = given.directory};
}

void Problems::add(Problem problem) {
    if (seen_.insert(problem.place + problem.cause).second) problems_.push_back(std::move(problem));
}

void Problems::attempt(const std::function<void()>& step) {
    try {
        step();
    } catch (const InputError& error) {
        for (const Problem& problem : error.problems()) add(problem);
    }
}

void Problems::throw_if_any() const {
    if (!problems_.empty()) throw InputError(problems_);
}

Grid Grid::extract(const std::string& name) {
    Grid section;
    move_section(fixed, section.fixed, name);
    move_section(axes, section.axes, name);
    return section;
}

std::set<std::string> Grid::keys() const {
    std::set<std::string> names;
    for (const auto& entry : fixed) names.insert(entry.first);
    for (const auto& entry : axes) names.insert(entry.first);
    return names;
}

void Grid::for_each(const std::function<void(options::Settings)>& visit) const {
    double combinations = 1;
    for (const auto& axis : axes) combinations *= static_cast<double>(axis.second.size());
    refuse_if_too_many(combinations);
    for (std::size_t index = 0; index < static_cast<std::size_t>(combinations); ++index) {
        options::Settings settings = fixed;
        std::size_t rest = index;
        for (const auto& [key, values] : std::views::reverse(axes)) {
            settings[key] = values[rest % values.size()];
            rest /= values.size();
        }
        visit(std::move(settings));
    }
}

Grid make_grid(options::Settings job, const options::Settings& overrides, Problems& problems) {
    options::Settings pinned;
    for (const auto& [spelling, setting] : overrides) {
        std::string key = spelling;
        std::erase(key, '"');  // sweep."data.zipf", as a job file has it
        job[key] = pinned[key] = setting;
    }
    Grid grid;
    double least_tasks = 1;
    for (auto& [key, setting] : job) {
        if (!key.starts_with(kAxisPrefix)) {
            grid.fixed[key] = setting;
            continue;
        }
        const std::string axis = key.substr(kAxisPrefix.size());
        if (axis == "data.path") expand_patterns(setting);
        Axis values = pinned.contains(axis) ? Axis{pinned[axis], true} : Axis{std::move(setting)};
        if (values.size() == 0) {
            problems.add({fmt::format("{}: {}", values.given.place, key),
                          "[] leaves no task to run",
                          "list at least one value, or remove the axis"});
        } else {
            if (!axis.starts_with("method.")) least_tasks *= static_cast<double>(values.size());
            grid.axes[axis] = std::move(values);
        }
    }
    refuse_if_too_many(least_tasks);
    return grid;
}

void refuse_if_too_many(double tasks) {
    if (tasks <= kMostTasks) return;
    throw InputError("sweep", fmt::format("the axes give at least {:.0f} tasks", tasks),
                     fmt::format("split the job into parts of at most {:.0f}", kMostTasks));
}

std::vector<options::Declaration> LenientBinding::bind(
    options::Settings settings, const std::set<std::string>& optional,
    const std::function<void(options::Binder&)>& declare) {
    options::Binder binder(settings);
    declare(binder);
    for (const options::Declaration& known : binder.declarations()) declared_.insert(known.key);
    const std::size_t dropped = std::erase_if(settings, [&](const auto& entry) {
        const bool drop =
            optional.contains(entry.first) &&
            std::ranges::count(binder.declarations(), entry.first, &options::Declaration::key) == 0;
        if (drop) dropped_.insert(entry);
        return drop;
    });
    if (dropped > 0) {
        binder = options::Binder(std::move(settings));
        declare(binder);
    }
    binder.finish();
    return binder.declarations();
}

void LenientBinding::report_unused(const std::string& variants, Problems& problems) const {
    const std::vector<std::string> known(declared_.begin(), declared_.end());
    for (const auto& [key, setting] : dropped_) {
        if (declared_.contains(key)) continue;
        const std::string closest = options::closest_name(key, known);
        problems.add({fmt::format("{}: {}", setting.place, key),
                      fmt::format("unknown key (set to {}): none of this job's {} has it",
                                  to_toml(setting.value), variants),
                      closest.empty()
                          ? fmt::format("remove it, or use one of {}", fmt::join(known, ", "))
                          : fmt::format("did you mean {}?", closest)});
    }
}

}  // namespace pathsweep::sweep
