#include "pathsweep/neural/transformer.hpp"

#include <dlfcn.h>

#include <string>

#include "neural/engine.hpp"
#include "pathsweep/core/error.hpp"

namespace pathsweep::neural {

const Engine& engine() {
    static const Engine* const loaded = [] {
        void* library = ::dlopen(PATHSWEEP_ENGINE_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
        void* entry = library != nullptr ? ::dlsym(library, "pathsweep_neural_engine") : nullptr;
        if (entry == nullptr) {
            throw InputError(
                "", std::string("defrag needs LibTorch, which cannot be loaded: ") + ::dlerror(),
                "the Python wheel leaves LibTorch out; choose another method, or use a program "
                "that ./build.sh built");
        }
        return reinterpret_cast<decltype(&pathsweep_neural_engine)>(entry)();
    }();
    return *loaded;
}

std::vector<Trained> train(std::span<const Trainee> bundle, const Options& options, Device device,
                           Group* group) {
    return engine().train(bundle, options, device, group);
}

Matrix encode(const EventLog& events, const Options& options, const NamedMatrices& model,
              int threads) {
    return engine().encode(events, options, model, threads);
}

}  // namespace pathsweep::neural
