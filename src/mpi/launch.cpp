#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>

#include "mpi/link/entry.hpp"
#include "pathsweep/core/error.hpp"

namespace pathsweep::mpi {
namespace {

int number_in_environment(const char* name) {
    const char* text = std::getenv(name);
    return text == nullptr ? 0 : static_cast<int>(std::strtol(text, nullptr, 10));
}

std::unique_ptr<World> start_mpi() {
    // Global, because MPI's own plug-ins look for its symbols there.
    void* library = ::dlopen(PATHSWEEP_MPI_LIBRARY, RTLD_NOW | RTLD_GLOBAL);
    void* entry = library != nullptr ? ::dlsym(library, "pathsweep_start_mpi") : nullptr;
    if (entry == nullptr) {
        throw InputError(
            "", fmt::format("several ranks need MPI, which cannot be loaded: {}", ::dlerror()),
            "the Python wheel leaves MPI out; run without mpirun or srun, or use a program that "
            "./build.sh built");
    }
    return std::unique_ptr<World>(reinterpret_cast<decltype(&pathsweep_start_mpi)>(entry)());
}

}  // namespace

std::unique_ptr<World> join_world() {
    const bool by_mpirun = std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr;
    if (by_mpirun && number_in_environment("OMPI_COMM_WORLD_SIZE") == 1) return nullptr;
    std::unique_ptr<World> world;
    if (by_mpirun || std::getenv("PMIX_RANK") != nullptr || std::getenv("PMI_RANK") != nullptr) {
        world = start_mpi();
    }
    const int started = number_in_environment("SLURM_STEP_NUM_TASKS");
    // A shell from "srun -n 4 --pty" is the only process of its step.
    const bool in_shell = std::getenv("SLURM_PTY_PORT") != nullptr;
    if (started > 1 && !in_shell && (!world || world->size() == 1)) {
        throw InputError("srun",
                         fmt::format("it started {} processes, and each is rank 0 of 1", started),
                         "use srun --mpi=pmix");
    }
    return world;
}

}  // namespace pathsweep::mpi
