#include "pathsweep/slurm/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <ranges>
#include <system_error>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/files.hpp"
#include "slurm/process.hpp"

namespace pathsweep::slurm {
namespace {

constexpr const char* kCpuScript =
#include "slurm/cpu.inc"
    ;
constexpr const char* kGpuScript =
#include "slurm/gpu.inc"
    ;
constexpr const char* kGroupsScript =
#include "slurm/groups.inc"
    ;

bool is_plain(std::string_view word) {
    return !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("%+,-./:=@_").find(letter) != std::string::npos;
    });
}

std::string replaced(std::string_view text, char special, std::string_view spelling) {
    std::string result;
    for (const char letter : text)
        result += letter == special ? spelling : std::string_view(&letter, 1);
    return result;
}

std::string for_shell(const std::string& word) {
    return is_plain(word) ? word : "'" + replaced(word, '\'', R"('\'')") + "'";
}

/// sbatch reads quotes and backslashes in its lines, and expands nothing.
std::string for_sbatch(const std::string& value) {
    return is_plain(value) ? value
                           : '"' + replaced(replaced(value, '\\', R"(\\)"), '"', R"(\")") + '"';
}

/// In a name without a backslash, sbatch takes % for a pattern. In one with it, it drops the first.
std::string as_file_pattern(const std::string& path) {
    if (path.find('\\') == std::string::npos) return replaced(path, '%', "%%");
    throw InputError(path, "Slurm cannot write a log to a path with a backslash",
                     "choose another --out");
}

/// Reads M, M:S, H:M:S, D-H, D-H:M and D-H:M:S.
double seconds_of(const std::string& time) {
    std::string shape;
    std::vector<double> numbers{0};
    for (const char letter : time) {
        if (std::isdigit(static_cast<unsigned char>(letter)) != 0) {
            numbers.back() = 10 * numbers.back() + (letter - '0');
            if (!shape.ends_with('n')) shape += 'n';
        } else {
            numbers.push_back(0);
            shape += letter == 'n' ? '?' : letter;
        }
    }
    constexpr std::array kUnits{86400, 3600, 60, 1};
    constexpr std::array<std::pair<std::string_view, int>, 6> kFirstUnits{
        {{"n", 2}, {"n:n", 2}, {"n:n:n", 1}, {"n-n", 0}, {"n-n:n", 0}, {"n-n:n:n", 0}}};
    double seconds = 0;
    for (auto [form, unit] : kFirstUnits) {
        if (form != shape) continue;
        for (const double number : numbers) seconds += number * kUnits[unit++];
    }
    if (seconds > 0) return seconds;
    throw InputError(
        "--time", fmt::format("'{}' is not a time limit", time),
        "write it as MINUTES, HOURS:MM:SS or DAYS-HOURS; --time-column names the column of times");
}

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string text_in(const File& file) {
    return read_file(fmt::format("/proc/self/fd/{}", ::fileno(file.get())));
}

class Script {
public:
    explicit Script(std::string_view text) {
        constexpr std::string_view kDirective = "#SBATCH ";
        for (const auto& part : std::views::split(text, '\n')) {
            const std::string line(part.begin(), part.end());
            if (line.starts_with(kDirective)) {
                add_option(line.substr(kDirective.size()));
            } else if (!line.starts_with("# By hand")) {
                (body_.empty() && line.starts_with('#') ? head_ : body_).push_back(line);
            }
        }
        body_.pop_back();
    }

    /// In the place of the script's own line for this option, if it has one.
    void direct(const std::string& name, const std::string& value) {
        if (std::ranges::any_of(value, [](unsigned char letter) { return std::iscntrl(letter); })) {
            throw InputError(name,
                             fmt::format("{:?} cannot stand on a line of a batch script", value),
                             "leave out line breaks and other control characters");
        }
        const auto own = std::ranges::find(directives_, name, &Directive::name);
        (own != directives_.end() ? *own : directives_.emplace_back()) = {name, value};
    }

    /// As sbatch takes it, such as "--mem=8G".
    void add_option(const std::string& option) {
        const std::size_t end = std::min(option.find_first_of("= "), option.size());
        const std::string name = option.substr(0, end);
        const std::string value = option.substr(std::min(end + 1, option.size()));
        if (!name.starts_with('-') || !is_plain(name)) {
            throw InputError("--sbatch", fmt::format("{:?} is not an option of sbatch", option),
                             "give one at a time, as in --sbatch=--mem=8G");
        }
        if (name == "--cpus-per-task" || name == "-c") drop("--exclusive");
        // Slurm refuses the two together.
        if (name == "--gres" && value.find("gpu") != std::string::npos) drop("--gpus-per-node");
        direct(name, value);
    }

    [[nodiscard]] std::vector<std::string> options() const {
        std::vector<std::string> words;
        words.reserve(directives_.size());
        for (const auto& [name, value] : directives_) {
            words.push_back(fmt::format(
                "{}{}{}", name, name.starts_with("--") && !value.empty() ? "=" : "", value));
        }
        return words;
    }

    void launch_with(const std::string& launcher) {
        body_.back() = "    --launcher " + for_shell(launcher);
    }

    [[nodiscard]] std::string text(const Submission& submission) const {
        std::string text;
        for (const std::string& line : head_) text += line + '\n';
        for (const auto& [name, value] : directives_) {
            text += "#SBATCH " + name;
            if (!value.empty()) text += (name.starts_with("--") ? "=" : " ") + for_sbatch(value);
            text += '\n';
        }
        text += "\nPATHSWEEP=" + for_shell(submission.program.string()) + "\nset --";
        for (const std::string& word : submission.arguments) text += " \\\n    " + for_shell(word);
        text += '\n';
        for (const std::string& line : body_) text += line + '\n';
        return text;
    }

private:
    struct Directive {
        std::string name;
        std::string value;
    };

    void drop(const std::string& name) {
        std::erase_if(directives_, [&](const Directive& old) { return old.name == name; });
    }

    std::vector<std::string> head_;
    std::vector<Directive> directives_;
    std::vector<std::string> body_;
};

}  // namespace

Batch fill_in_script(const Allocation& wanted, const Submission& submission) {
    const bool on_gpus = wanted.gpus_per_node > 0;
    Script script(on_gpus ? kGpuScript : (wanted.ranks_per_task > 1 ? kGroupsScript : kCpuScript));
    const int usual_ranks = on_gpus ? wanted.gpus_per_node : wanted.ranks_per_task;
    const int ranks_per_node = wanted.ranks_per_node > 0 ? wanted.ranks_per_node : usual_ranks;
    const std::int64_t ranks = std::int64_t{ranks_per_node} * wanted.nodes;
    if (ranks % wanted.ranks_per_task != 0) {
        throw InputError("run.ranks_per_task",
                         fmt::format("groups of {} do not divide the number of ranks, {}",
                                     wanted.ranks_per_task, ranks),
                         "change it, --nodes, --gpus or --ranks-per-node");
    }
    const double warning = std::min<double>(wanted.warning_seconds, seconds_of(wanted.time) / 4);

    script.direct("--nodes", std::to_string(wanted.nodes));
    script.direct("--ntasks-per-node", std::to_string(ranks_per_node));
    if (on_gpus) {
        script.direct("--gpus-per-node",
                      fmt::format("{}{}{}", wanted.gpu_type, wanted.gpu_type.empty() ? "" : ":",
                                  wanted.gpus_per_node));
    }
    script.direct("--time", wanted.time);
    script.direct("--signal", fmt::format("B:{}@{:.0f}", wanted.warning_signal, warning));
    if (!wanted.partition.empty()) script.direct("--partition", wanted.partition);
    if (!wanted.account.empty()) script.direct("--account", wanted.account);
    script.direct("--chdir", submission.directory.string());
    script.direct("--output", as_file_pattern(submission.log.string()));
    for (const std::string& option : wanted.sbatch_options) script.add_option(option);
    if (!wanted.launcher.empty()) script.launch_with(wanted.launcher);
    return {script.text(submission), script.options()};
}

std::filesystem::path next_folder(const std::filesystem::path& store) {
    const std::filesystem::path all = std::filesystem::absolute(store) += ".slurm";
    int number = 1;
    while (std::filesystem::exists(all / std::to_string(number))) ++number;
    return all / std::to_string(number);
}

Receipt submit(const Batch& batch, const std::filesystem::path& file) {
    std::vector<std::string> words{"sbatch"};
    const auto asks_for = [&](std::string_view start) {
        return std::ranges::any_of(batch.options,
                                   [&](const auto& word) { return word.starts_with(start); });
    };
    // These ask for GPUs in other words, so they would clash with ours, not give way.
    if (asks_for("--gpus-per-node") || asks_for("--gres=gpu")) {
        for (const char* name :
             {"SBATCH_GRES", "SBATCH_GPUS", "SBATCH_GPUS_PER_NODE", "SBATCH_GPUS_PER_TASK"}) {
            ::unsetenv(name);
        }
    }
    words.insert(words.end(), batch.options.begin(), batch.options.end());
    words.push_back(file.string());
    // Our own output may be a closed pipe, which would kill sbatch after it has queued the job.
    const File output(std::tmpfile(), &std::fclose);
    const File errors(std::tmpfile(), &std::fclose);
    if (!output || !errors)
        throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
    const int status = run_program(words, {::fileno(output.get()), ::fileno(errors.get())});
    return {status == 0, text_in(output), text_in(errors)};
}

}  // namespace pathsweep::slurm
