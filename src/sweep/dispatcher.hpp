#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "pathsweep/store/result.hpp"

namespace pathsweep::sweep {

/// Tasks that share one fit.
struct Unit {
    std::uint64_t number = 0;
    std::vector<std::uint32_t> tasks;
};

/// Units of one kind. Without any, no more of the kinds asked for will come, unless `ask_again`.
struct Assignment {
    std::vector<Unit> units;
    bool suspect = false;  ///< of ending its process, which it must have to itself
    bool ask_again = false;
};

void fields(auto& visit, Unit& unit) { visit(unit.number, unit.tasks); }
void fields(auto& visit, Assignment& all) { visit(all.units, all.suspect, all.ask_again); }

/// A rank's device has failed.
struct Fault {
    std::string error;
    /// The rank's whole group, if it has one. Its members may wait for each other for ever, on
    /// their devices or in MPI, so nobody may wait for them.
    std::vector<std::int32_t> stranded_ranks;
};

void fields(auto& visit, Fault& fault) { visit(fault.error, fault.stranded_ranks); }

/// How many units of each kind a thread takes at once.
using Appetite = std::vector<std::int32_t>;

/// What a working thread talks to, on any rank. Its members are thread-safe.
class Dispatcher {
public:
    virtual ~Dispatcher() = default;

    [[nodiscard]] virtual Assignment next(const Appetite& appetite) = 0;
    virtual void foresee(std::uint64_t unit, double seconds_left) = 0;
    virtual void report(std::uint64_t unit, const store::Result& result) = 0;
    /// Stops the whole run, which then ends with the first such error.
    virtual void abandon(const std::string& error) = 0;
    /// The same, but in the hope that a fresh launch will work.
    virtual void report_fault(const Fault& fault) = 0;
    /// A line for the run's log.
    virtual void remark(const std::string& line) = 0;
};

/// What a run has to do, in units.
struct Workload {
    std::uint64_t units = 0;
    std::uint64_t training_units = 0;  ///< those among them that train by steps
};

void fields(auto& visit, Workload& all) { visit(all.units, all.training_units); }

}  // namespace pathsweep::sweep
