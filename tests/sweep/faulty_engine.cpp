// Stands in for the neural engine, and fails as a GPU would. A file named "fault" in the working
// folder says how; without one, the real engine does the work.
#include <dlfcn.h>
#include <unistd.h>

#include <fstream>
#include <string>

#include "neural/engine.hpp"

namespace pathsweep::neural {
namespace {

const Engine& real_engine() {
    static void* const entry =
        ::dlsym(::dlopen(REAL_ENGINE, RTLD_LAZY | RTLD_LOCAL), "pathsweep_neural_engine");
    return *reinterpret_cast<decltype(&pathsweep_neural_engine)>(entry)();
}

std::vector<Trained> train_with_fault(std::span<const Trainee> bundle, const Options& options,
                                      Device device, Group* group) {
    std::string fault;
    int number = 0;
    std::ifstream("fault") >> fault >> number;
    if (fault == "memory-for" && std::ssize(bundle) > number)
        throw std::runtime_error("the GPU is out of memory");

    if (fault == "error-after") {
        std::vector<Trained> trained = real_engine().train(bundle, options, device, group);
        if (group->rank() == number) throw std::runtime_error("an ordinary error");
        return trained;
    }

    std::vector<Trainee> trainees(bundle.begin(), bundle.end());
    if (fault == "member") {
        trainees[0].progress = [&](double done) {
            if (done < 0.5) return;
            if (group == nullptr || group->rank() == number) throw DeviceFault("an ECC error");
            for (;;) ::pause();  // as NCCL waits for a sum that never comes
        };
    }
    return real_engine().train(trainees, options, device, group);
}

}  // namespace
}  // namespace pathsweep::neural

const pathsweep::neural::Engine* pathsweep_neural_engine() {
    using namespace pathsweep::neural;
    static const Engine faulty{.train = train_with_fault, .encode = real_engine().encode};
    return &faulty;
}
