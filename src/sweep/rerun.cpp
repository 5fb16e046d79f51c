#include "pathsweep/sweep/rerun.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <system_error>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/version.hpp"
#include "pathsweep/store/bytes.hpp"
#include "sweep/task/automaton.hpp"
#include "sweep/task/shared_fit.hpp"

namespace pathsweep::sweep {
namespace {

namespace fs = std::filesystem;

/// Holds a job's text and scripts as files, which is how a plan reads them.
class TemporaryFolder {
public:
    TemporaryFolder() : path_(fs::absolute(fs::temp_directory_path() / "pathsweep-XXXXXX")) {
        if (::mkdtemp(path_.data()) == nullptr) {
            throw std::system_error(errno, std::generic_category(), "cannot make " + path_);
        }
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] fs::path path() const { return path_; }

private:
    std::string path_;
};

/// A task's row in a store.
struct Stored {
    const store::Table* table = nullptr;
    std::size_t row = 0;

    [[nodiscard]] std::string text(std::string_view column) const {
        return table->text(column, row);
    }
};

Stored find_task(const store::Contents& contents, const std::string& start, const fs::path& store) {
    Stored found;
    const std::string remedy = "'pathsweep table --tasks --all' lists the ids";
    for (const store::Table* table : {&contents.tasks, &contents.earlier}) {
        const store::Column& ids = (*table)["task"];
        for (std::size_t row = 0; row < ids.size(); ++row) {
            if (!ids.text(row).starts_with(start)) continue;
            if (found.table == nullptr) found = {table, row};
            if (found.text("task") == ids.text(row)) continue;
            throw InputError(store.string(), fmt::format("several ids start with {:?}", start),
                             remedy);
        }
    }
    if (found.table != nullptr) return found;
    throw InputError(store.string(), fmt::format("there is no task {:?}", start), remedy);
}

/// The request that gave `job`, narrowed to the task's seed, with the user's overrides on top.
Request request_for(const store::Job& job, const Stored& stored, Request request,
                    const fs::path& folder) {
    const fs::path started = is_directory(fs::path(job.directory)) ? job.directory : "";
    request.job = started / job.file;
    request.job_copy = folder / "job.toml";
    request.keeps_declarations = true;
    make_directory(folder);
    write_file(request.job_copy, job.text);
    for (const auto& [name, script] : job.files) {
        make_directory((folder / "scripts" / name).parent_path());
        write_file(folder / "scripts" / name, script);
    }
    const auto set = [&](const std::string& key, std::string_view value) {
        options::Setting setting = options::parse_word(value, "the store");
        setting.directory = started;
        request.overrides.try_emplace(key, std::move(setting));
    };
    set("seed", fmt::format("{:.0f}", stored.table->number("seed", stored.row)));
    if (!job.files.empty()) set("method.snapshot", (folder / "scripts").string());
    // Release 0.1.0 gave each method a rule of its own, and recorded that as "auto".
    const std::string own_rule =
        stored.text("method.name") == "segment" ? "evidence" : "thresholded";
    set("graph.rule", stored.text("graph.rule") == "auto" ? own_rule : stored.text("graph.rule"));
    for (const std::string& word : job.overrides) {
        const std::size_t equals = word.find('=');
        set(word.substr(0, equals), std::string_view(word).substr(equals + 1));
    }
    return request;
}

records::Records records_of(const EventLog& events, const Input* input) {
    if (input != nullptr && input->quality.rows > 0) return {events, input->labels, input->quality};
    const auto [first, last] = std::ranges::minmax(events.times);
    return {.events = events,
            .labels = std::vector<records::CodeLabel>(events.categorical[0].vocabulary.size()),
            .quality = {.rows = events.event_count(), .first_time = first, .last_time = last}};
}

std::vector<std::string> find_differences(const store::Result& now, const Stored& stored,
                                          const fs::path& store) {
    std::vector<std::string> differences;
    for (const auto& [name, cell] : now.cells) {
        // Stores of earlier releases lack some scores.
        if (name.ends_with("seconds") || (*stored.table)[name].is_missing(stored.row)) continue;
        if (cell == (*stored.table)[name].cell(stored.row)) continue;
        differences.push_back(
            fmt::format("{} is {}, and was {}.", name, store::to_text(cell), stored.text(name)));
    }
    for (const char* name : {"labels", "edges", "edge_weights", "loss"}) {
        if (!now.arrays.contains(name)) continue;
        const store::Array then = store::read_array(store, stored.text("task"), name);
        if (store::encode(then) == store::encode(now.arrays.at(name))) continue;
        differences.push_back(fmt::format("The array {} differs.", name));
    }
    if (differences.empty()) return differences;
    differences.push_back(
        fmt::format("The stored result is from build {} on {}, in a group of {} and a bundle of "
                    "{}; this is build {}.",
                    stored.text("commit"), stored.text("device"), stored.text("ranks_per_task"),
                    stored.text("models_per_pass"), build_versions().at("commit")));
    return differences;
}

}  // namespace

struct Rerun::State {
    Request request;
    store::Contents contents;
    Stored stored;
    std::string id;
    std::string method_name;
    TemporaryFolder folder;
    const store::Job* job = nullptr;
    Inputs inputs;
    Plan plan;
    std::uint32_t row = 0;  ///< in the plan
    std::vector<options::Declaration> settings;
    records::Records records;
    Truth truth;

    [[nodiscard]] bool try_job(const store::Job& candidate, const fs::path& place) {
        plan = make_plan(request_for(candidate, stored, request, place), inputs);
        for (row = 0; row < plan.task_count(); ++row) {
            if (plan.id(plan.task(row)) != id) continue;
            job = &candidate;
            return true;
        }
        return false;
    }

    void find_job() {
        std::vector<const store::Job*> jobs;
        if (!contents.job.is_combined()) jobs.push_back(&contents.job);
        for (const store::Job& earlier : std::views::reverse(contents.earlier_jobs))
            jobs.push_back(&earlier);
        std::vector<Problem> problems{{request.store.string(),
                                       fmt::format("none of its jobs gives task {} any longer", id),
                                       "its records, or its method's version, have changed; if a "
                                       "file has moved, name it as in "
                                       "--set data.path=FILE"}};
        for (std::size_t number = 0; number < jobs.size(); ++number) {
            try {
                if (try_job(*jobs[number], folder.path() / std::to_string(number))) return;
            } catch (const InputError& error) {
                if (problems.size() == 1) problems.push_back(error.problems().front());
            }
        }
        throw InputError(std::move(problems));
    }
};

Rerun::Rerun(const Request& request, const std::string& task)
    : state_(new State{request, store::read_store(request.store)}) {
    State& state = *state_;
    state.stored = find_task(state.contents, task, request.store);
    state.id = state.stored.text("task");
    state.method_name = state.stored.text("method.name");
    state.find_job();
    const Plan& plan = state.plan;
    const Task own = plan.task(state.row);
    const DataVariant& data = plan.data[own.data];
    for (const auto* declared :
         {&data.declared, &plan.methods[own.method].declared, &plan.runs[own.run].declared}) {
        state.settings.insert(state.settings.end(), declared->begin(), declared->end());
    }
    synthetic::Dataset drawn;
    if (data.input == nullptr) drawn = synthetic::generate(data.source.generator, own.seed);
    state.records =
        records_of(data.input != nullptr ? data.input->events : drawn.events, data.input);
    state.truth = data.input != nullptr ? data.input->truth : drawn.truth;
}

Rerun::~Rerun() = default;

const std::string& Rerun::id() const { return state_->id; }
const store::Job& Rerun::job() const { return *state_->job; }
const std::string& Rerun::method_name() const { return state_->method_name; }
const std::vector<options::Declaration>& Rerun::settings() const { return state_->settings; }
const records::Records& Rerun::records() const { return state_->records; }
const Truth& Rerun::truth() const { return state_->truth; }

cohort::Cohort Rerun::cohort_of(records::Records records) const {
    const DataVariant& data = state_->plan.data[state_->plan.task(state_->row).data];
    if (!data.source.design) return cohort::select(std::move(records));
    cohort::Cohort selected = data.input->cohort;
    selected.records = std::move(records);
    return selected;
}

bool Rerun::has_real_records() const {
    const SourceKind kind = state_->plan.data[state_->plan.task(state_->row).data].source.kind;
    return kind != SourceKind::synthetic && kind != SourceKind::encounters;
}

Rerun::Repeat Rerun::run(const Say& log) const {
    const State& state = *state_;
    const Task task = state.plan.task(state.row);
    const MethodVariant& variant = state.plan.methods[task.method];
    Repeat repeat{.was_done = state.stored.text("status") == store::kDone};
    if (variant.automaton) {
        run_automaton(state.plan, task, state.request.threads, repeat.scores);
    } else {
        methods::Workplace workplace{.log = [&](std::string_view text) { log(std::string(text)); }};
        if (state.request.device == neural::DeviceChoice::cpu) workplace.gpu_slot.reset();
        // Another kind of device would round differently.
        const bool leaves_cpu = state.request.device == neural::DeviceChoice::cuda ||
                                state.stored.text("device") != "cpu";
        SharedFit fit(state.plan, {&state.row, 1}, state.request.threads);
        fit.lend(std::move(workplace), variant.traits.training != nullptr && leaves_cpu
                                           ? neural::choose_device(state.request.device)
                                           : Device());
        fit.fit();
        fit.evaluate(task, repeat.scores);
        // The method belongs to the plan, which outlives these options.
        const inference::Options options{.method_name = state.method_name,
                                         .method = {std::shared_ptr<void>(), variant.method.get()},
                                         .model_settings = model::kept_settings(state.settings)};
        repeat.result = fit.outcome(task, options);
    }
    if (repeat.was_done)
        repeat.differences = find_differences(repeat.scores, state.stored, state.request.store);
    return repeat;
}

}  // namespace pathsweep::sweep
