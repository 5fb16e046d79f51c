#include "neural/cpu/cpu_backend.hpp"

#include <ATen/Context.h>
#include <ATen/EmptyTensor.h>
#include <sys/mman.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <memory>

#include "neural/cpu/vector_form.hpp"

namespace pathsweep::neural {
namespace {

constexpr std::size_t kHugePage = std::size_t{1} << 21U;

/// Memory on huge pages: a step touches more small ones than the processor can keep track of.
struct Slab {
    explicit Slab(std::size_t least)
        : size((std::max(least, 4 * kHugePage) + kHugePage - 1) / kHugePage * kHugePage),
          memory(static_cast<std::byte*>(std::aligned_alloc(kHugePage, size)), std::free) {
        if (!memory) throw std::bad_alloc();
        ::madvise(memory.get(), size, MADV_HUGEPAGE);
    }

    std::size_t size;
    std::size_t used = 0;
    std::unique_ptr<std::byte, void (*)(void*)> memory;
};

struct Block {
    unsigned bits;  ///< of its size
    std::byte* memory;
    std::shared_ptr<Slab> slab;
};

struct Pool {
    std::shared_ptr<Slab> newest;
    /// By size. The last one freed is handed out first, as it is still in the cache.
    std::array<std::vector<std::unique_ptr<Block>>, 64> spares;

    std::unique_ptr<Block> cut(unsigned bits) {
        // The gap keeps the same element of different arrays out of one cache set.
        const std::size_t bytes = (std::size_t{1} << bits) + std::size_t{11} * 64;
        if (!newest || newest->used + bytes > newest->size) newest = std::make_shared<Slab>(bytes);
        newest->used += bytes;
        return std::make_unique<Block>(bits, newest->memory.get() + newest->used - bytes, newest);
    }
};

thread_local Pool pool;

class ReusingAllocator final : public c10::Allocator {
public:
    c10::DataPtr allocate(std::size_t bytes) override {
        const unsigned bits = std::bit_width(std::max<std::size_t>(bytes, 64) - 1);
        auto& spares = pool.spares[bits];
        if (spares.empty()) spares.push_back(pool.cut(bits));
        Block* block = spares.back().release();
        spares.pop_back();
        return {block->memory, block, give_back, c10::kCPU};
    }

    void copy_data(void* to, const void* from, std::size_t bytes) const override {
        default_copy_data(to, from, bytes);
    }

private:
    static void give_back(void* context) {
        auto* block = static_cast<Block*>(context);
        pool.spares[block->bits].emplace_back(block);
    }
};

}  // namespace

CpuBackend::CpuBackend() : Backend(at::kCPU) { at::Context::setFlushDenormal(true); }

CpuBackend::~CpuBackend() {
    at::Context::setFlushDenormal(false);
    scratch_.reset();
    pool = {};
}

Tensor CpuBackend::empty(at::IntArrayRef shape) const {
    static ReusingAllocator allocator;
    return at::detail::empty_generic(shape, &allocator, c10::DispatchKeySet(c10::DispatchKey::CPU),
                                     at::kFloat, std::nullopt);
}

void CpuBackend::launch(const Kernel& kernel) const { vector_form().launch(kernel); }

void CpuBackend::multiply(const Product& product) const {
    const Index right = product.depth * product.columns;
    const Index rounded = product.in_bf16 ? product.batch.row_count * product.depth + right : 0;
    vector_form().multiply(product, scratch(rounded + (product.right_transposed ? right : 0)));
}

void CpuBackend::add_weight_gradients(std::span<const WeightGradient> jobs) const {
    for (const WeightGradient& job : jobs) {
        const Index factors = job.batch.row_count * (job.input_columns + job.columns);
        vector_form().add_weight_gradient(job, scratch(job.in_bf16 ? factors : 0));
    }
}

float* CpuBackend::scratch(Index count) const {
    constexpr Index kSlack = 64;  // for whole vectors at the end of each copy
    if (!scratch_.defined() || scratch_.numel() < count + kSlack)
        scratch_ = empty({count + kSlack});
    return floats(scratch_);
}

}  // namespace pathsweep::neural
