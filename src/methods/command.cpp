// Any executable as a method. docs/adding-a-method.md describes what it reads and writes.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "methods/clustering_keys.hpp"
#include "methods/exchange.hpp"
#include "methods/makers.hpp"
#include "methods/program.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/files.hpp"

namespace pathsweep::methods {
namespace {

namespace fs = std::filesystem;

// R and NumPy take no larger seed.
constexpr std::uint64_t kSeedLimit = std::uint64_t{1} << 31U;
constexpr std::array<std::string_view, 4> kOwnOptions{"events", "out", "seed", "stages"};
constexpr const char* kGpuVariable = "CUDA_VISIBLE_DEVICES";

/// One of the GPUs that this process was given, as kGpuVariable names it; empty if there is none.
/// CUDA is not asked, since a build for the CPU can run a program that uses a GPU.
std::string gpu_for(std::optional<int> slot) {
    std::vector<std::string> gpus;
    if (const char* visible = std::getenv(kGpuVariable)) {
        std::istringstream list(visible);
        for (std::string gpu; std::getline(list, gpu, ',');) gpus.push_back(gpu);
    } else {
        for (const fs::path& device : fs::directory_iterator("/dev")) {
            const std::string name = device.filename();
            if (name.substr(0, name.find_last_not_of("0123456789") + 1) != "nvidia") continue;
            gpus.push_back(std::to_string(gpus.size()));
        }
    }
    return slot && !gpus.empty() ? gpus[*slot % gpus.size()] : "";
}

/// Declares the keys under "params" that the user gave, and returns them as a program's options.
std::vector<std::string> declare_parameters(const options::Binder& method) {
    options::Binder params = method.section("params");
    std::vector<std::string> words;
    for (const std::string& name : params.given_keys()) {
        options::Value value;
        options::Option option = params.add(name, value, "Passed to the program as --" + name);
        if (std::ranges::count(kOwnOptions, name) > 0) {
            params.reject(name, fmt::format("pathsweep itself passes --{}", name),
                          "give the parameter another name");
        }
        words.push_back("--" + name);
        const auto* list = std::get_if<options::Value::List>(&value.data);
        for (const options::Value& item : list != nullptr ? *list : options::Value::List{value}) {
            words.push_back(to_text(item));
        }
        // The method's version has the file's content, and the job's folder must not count.
        std::error_code not_a_path;
        if (to_text(value).starts_with('/') && fs::is_regular_file(to_text(value), not_a_path)) {
            option.no_effect_on_result();
        }
    }
    return words;
}

class Command final : public Method {
    Traits declare(options::Binder& method) override {
        Program::Source source;
        // These three count through the version, which does not depend on where files lie.
        method
            .add("command", source.command,
                 "The program and its arguments, as a list; no shell reads it. Each key under "
                 "method.params follows as --NAME VALUE")
            .no_effect_on_result();
        method.add("files", source.files, "Further files and folders of its code")
            .no_effect_on_result();
        method.add("snapshot", source.snapshot, "A folder of kept scripts to run; `submit` sets it")
            .no_effect_on_result();
        method
            .add("dimensions", dimensions_,
                 "Coordinates that it writes for each event; 0 for stages")
            .at_least(0)
            .at_most(4096);
        method.add("format", format_, "Of the files that it reads and writes")
            .one_of({"csv", "parquet"});
        method.add("gpu", uses_gpu_, "Give it its rank's GPU, for one task at a time")
            .no_effect_on_result();
        method.add("time_limit", time_limit_, "Seconds after which it is ended")
            .above(0)
            .no_effect_on_result();
        // Nothing is known of it, and a long task that starts last would hold up the whole sweep.
        Traits traits{
            .seconds = [this](std::size_t events) { return std::min(1e-3 * events, time_limit_); },
            .runs_program = true,
            .program_uses_gpu = uses_gpu_};
        if (dimensions_ > 0) traits.clustering = declare_clustering(method, {});

        const options::Setting* given = method.given("command");
        source.directory = fs::current_path() / (given != nullptr ? given->directory : "");
        source.parameters = declare_parameters(method);
        find_program(method, source);
        traits.version = program_.version();
        traits.files = program_.scripts();
        return traits;
    }

    void find_program(options::Binder& method, const Program::Source& source) {
        if (source.command.empty()) {
            return method.reject("command", "no program is named",
                                 R"(give a list such as ["python3", "my_method.py"])");
        }
        name_ = source.command[0];
        try {
            program_ = Program(source);
        } catch (const InputError& error) {
            const Problem& problem = error.problems().front();
            const bool of_files = problem.place.empty();
            return method.reject(of_files ? "files" : "command",
                                 of_files ? problem.cause : problem.place + ": " + problem.cause,
                                 problem.remedy);
        }
        if (program_.exists()) return;
        method.reject("command", fmt::format("there is no executable \"{}\"", name_),
                      fmt::format("start the list with a program on PATH, or with a path from "
                                  "{} such as \"./my_method\"; give each argument its own text",
                                  source.directory.string()));
    }

    [[nodiscard]] Launch prepare(const Workspace& workspace, const Workplace& place) const {
        Launch launch = program_.install(workspace);
        launch.seconds = time_limit_;
        launch.log = place.log;
        const fs::path checkpoints =
            place.checkpoints.empty() ? workspace.folder() / "checkpoints" : place.checkpoints;
        make_directory(checkpoints, Access::owner_only);
        launch.variables["PATHSWEEP_CHECKPOINTS"] = checkpoints;
        if (uses_gpu_) launch.variables[kGpuVariable] = gpu_for(place.gpu_slot);
        return launch;
    }

    [[nodiscard]] Fit fit(const EventLog& events, const Context& context) const override {
        const Workspace workspace;
        const fs::path input = workspace.folder() / ("events." + format_);
        const fs::path output = workspace.folder() / ("out." + format_);
        write_events_for_program(input, events);

        Launch launch = prepare(workspace, context.workplace);
        std::vector<std::string>& arguments = launch.arguments;
        arguments.insert(arguments.end(), {"--events", input, "--out", output, "--seed",
                                           std::to_string(context.seed % kSeedLimit)});
        if (context.stage_count) {
            arguments.insert(arguments.end(), {"--stages", std::to_string(*context.stage_count)});
        }
        program_.require_unchanged();
        const Outcome outcome = workspace.run(launch);
        program_.require_unchanged();
        const auto failure = [&](std::string_view cause) {
            const std::string& said = outcome.standard_error;
            return std::runtime_error(fmt::format(
                "{} {}{}{}", name_, cause, said.empty() ? "" : "\nits standard error:\n", said));
        };
        if (!outcome.failure.empty()) throw failure(outcome.failure);
        if (!fs::exists(output)) throw failure("wrote no file at the path that --out gave it");
        try {
            return {read_output_of_program(output, events.event_count(), dimensions_)};
        } catch (const InputError& error) {
            throw failure(fmt::format("wrote a file that cannot be used: {}", error.what()));
        }
    }

    [[nodiscard]] Fit apply(const NamedMatrices& /*model*/, const EventLog& /*events*/,
                            const Context& /*context*/) const override {
        throw InputError("method.name",
                         "a command leaves no model with which to label new patients",
                         "run it again on all the patients together");
    }

    Program program_;
    std::string name_;
    std::string format_ = "csv";
    int dimensions_ = 0;
    bool uses_gpu_ = false;
    double time_limit_ = 3600;
};

}  // namespace

std::unique_ptr<Method> make_command() { return std::make_unique<Command>(); }

}  // namespace pathsweep::methods
