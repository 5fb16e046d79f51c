#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <new>

#include "cli/arguments.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/version.hpp"
#include "pathsweep/store/process.hpp"

namespace pathsweep::cli {

#include "commands.inc"

namespace {

std::string overview() {
    std::string text =
        "usage: pathsweep COMMAND [options]\n\n"
        "Infers treatment pathways from patient records, and benchmarks the methods that do.\n\n"
        "commands:\n";
    for (const Command& command : all_commands()) {
        text += fmt::format("  {:<10} {}\n", command.name, command.summary);
    }
    return text +
           "\n'pathsweep COMMAND --help' lists a command's options; --version names this build.\n";
}

Command find_command(const std::string& name) {
    std::vector<std::string> names;
    for (const Command& command : all_commands()) {
        if (command.name == name) return command;
        names.push_back(command.name);
    }
    const std::string closest = options::closest_name(name, names);
    throw InputError("", fmt::format("'{}' is not a command", name),
                     closest.empty() ? "'pathsweep --help' lists the commands"
                                     : fmt::format("did you mean {}?", closest));
}

ExitStatus dispatch(const std::vector<std::string>& words) {
    if (words.empty()) {
        fmt::print(stderr, "{}", overview());
        return kBadInput;
    }
    if (words[0] == "--help" || words[0] == "-h") {
        fmt::print("{}", overview());
        return kDone;
    }
    if (words[0] == "--version") {
        auto versions = build_versions();
        fmt::print("pathsweep {}\n", versions.extract("pathsweep").mapped());
        for (const auto& [name, version] : versions) fmt::print("  {} {}\n", name, version);
        return kDone;
    }
    const Command command = find_command(words[0]);
    const Invocation invocation = parse_arguments(command, {words.begin() + 1, words.end()});
    if (!invocation.has("help")) return command.run(invocation);
    fmt::print("{}", help_text(command, invocation.settings));
    return kDone;
}

ExitStatus fail(const char* message, ExitStatus status) {
    std::fprintf(stderr, "%s\n", message);
    return status;
}

}  // namespace
}  // namespace pathsweep::cli

int main(int count, char** words) {
    using namespace pathsweep::cli;
    pathsweep::store::prepare_process();
    try {
        const ExitStatus status = dispatch({words + 1, words + count});
        return std::fflush(stdout) == 0 ? status
                                        : fail("cannot write to standard output", kWorkFailed);
    } catch (const pathsweep::InputError& error) {
        return fail(error.what(), kBadInput);
    } catch (const std::bad_alloc&) {
        return fail("out of memory", kWorkFailed);
    } catch (const std::exception& error) {
        return fail(error.what(), kWorkFailed);
    }
}
