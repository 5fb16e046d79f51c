#pragma once

#include <memory>
#include <vector>

#include "pathsweep/sweep/transport.hpp"

namespace pathsweep::mpi {

/// All ranks of a launch. MPI is initialised for as long as this lives.
class World : public sweep::Transport {
public:
    /// This rank's share of the cores in its affinity mask.
    [[nodiscard]] virtual int cores() const = 0;

    /// Ends every rank at once, whatever it is waiting for.
    virtual void abort(int status) = 0;
};

/// Null, without touching MPI, unless mpirun or srun started this process as one of several ranks.
/// Throws an InputError if srun started several processes that cannot reach each other.
[[nodiscard]] std::unique_ptr<World> join_world();

/// How many cores each rank of one node may use, given the cores in each one's affinity mask.
/// A core goes to one rank only, but every rank gets at least one.
[[nodiscard]] std::vector<int> share_cores(const std::vector<std::vector<int>>& masks);

}  // namespace pathsweep::mpi
