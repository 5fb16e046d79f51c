#pragma once

#include <map>
#include <string>
#include <vector>

#include "pathsweep/neural/device.hpp"
#include "pathsweep/options/binder.hpp"

struct ArrowArrayStream;

namespace pathsweep::report {
struct KeptFiles;
}

namespace pathsweep::cli {

enum ExitStatus { kDone = 0, kWorkFailed = 1, kBadInput = 2, kStoppedBySignal = 75 };

struct Flag {
    std::string name;   ///< "out" for --out
    std::string value;  ///< "DIR"; empty for a switch
    std::string help;   ///< left empty, it is the help of `key`
    std::string key;    ///< the setting that this flag is short for, if any
    bool required = false;
    bool repeatable = false;
};

/// What the user typed.
struct Invocation {
    std::vector<std::string> operands;
    std::map<std::string, std::vector<std::string>> flags;
    options::Settings settings;  ///< from --set, and from flags that are short for a key
    int threads = 1;             ///< --threads, or the cores available
    neural::DeviceChoice device = neural::DeviceChoice::automatic;
    /// From Python: a data frame to read in place of the files that EVENTS names.
    ArrowArrayStream* frame = nullptr;
    /// From Python: where to keep the results in place of writing them to --out.
    report::KeptFiles* kept = nullptr;

    [[nodiscard]] bool has(const std::string& flag) const { return flags.contains(flag); }
    [[nodiscard]] const std::string& value(const std::string& flag) const {
        return flags.at(flag).back();
    }
};

/// src/cli/commands/NAME.cpp defines `Command NAME_command()`, and the build lists it.
/// Every command also takes --threads, --device and --help, and --set if it has keys.
struct Command {
    std::string name;
    std::string summary;
    std::vector<std::string> operands;  ///< their names in the usage line; all are required
    std::vector<Flag> flags;
    ExitStatus (*run)(const Invocation&) = nullptr;
    /// Declares the keys that --help lists. Null for a command that takes none.
    void (*declare_keys)(options::Binder&) = nullptr;
};

}  // namespace pathsweep::cli
