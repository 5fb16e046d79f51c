// Compiles the kernels for each instruction set, and chooses one at run time.
#include "neural/cpu/vector_form.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "neural/kernels/prelude.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/cpu/vector_form.cpp"  // NOLINT(bugprone-suspicious-include)
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#define PATHSWEEP_KERNEL HWY_INLINE

HWY_BEFORE_NAMESPACE();
namespace pathsweep::neural::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#include "neural/cpu/lanes.inl.hpp"

#include "neural/cpu/product.inl.hpp"

#include "neural/cpu/bf16.inl.hpp"
#include "neural/cpu/linear.inl.hpp"
#include "neural/kernels/all.inl.hpp"

/// `arguments` is a copy, so that the compiler knows that no store changes it.
template <class L, class Arguments>
HWY_NOINLINE void run_models(
    const Arguments arguments) {  // NOLINT(performance-unnecessary-value-param)
    const Extent extent = arguments.extent();
    for (Index model = 0; model < extent.models; ++model)
        run<L>(arguments, {model, 0, extent.parts_of(model), 0, L::kCount});
}

void launch(const Kernel& kernel) {
    std::visit(
        [](const auto& arguments) HWY_ATTR {
            with_shape(
                arguments, [](const auto& preset) HWY_ATTR { run_models<Lanes<kWidest>>(preset); },
                [](const auto& other) HWY_ATTR {
                    with_lanes(other.extent().columns,
                               [&]<class L>(L) HWY_ATTR { run_models<L>(other); });
                });
        },
        kernel);
}

const VectorForm* target_form() {
    static constexpr VectorForm kForm{HWY_TARGET, launch, multiply, add_weight_gradient};
    return &kForm;
}

}  // namespace
}  // namespace pathsweep::neural::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pathsweep::neural {

HWY_EXPORT(target_form);

const VectorForm& vector_form() { return *HWY_DYNAMIC_DISPATCH(target_form)(); }

}  // namespace pathsweep::neural
#endif
