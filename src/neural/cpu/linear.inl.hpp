// A Product and a WeightGradient, one model after another.

void multiply_one(const Matrices& product, bool in_bf16, float* scratch) {
    if (in_bf16) return multiply_in_bf16(product, scratch);
    multiply_in_fp32(product, scratch);
}

void multiply(const Product& product, float* scratch) {
    for (Index model = 0; model < product.batch.models; ++model) {
        multiply_one({.rows = *product.batch.used_rows()[model],
                      .depth = product.depth,
                      .columns = product.columns,
                      .left = product.left[model],
                      .right = product.right[model],
                      .out = product.out[model],
                      .bias = product.bias[model],
                      .right_transposed = product.right_transposed,
                      .accumulate = product.accumulate},
                     product.in_bf16, scratch);
    }
}

/// The gradient of the bias and, if kScaled, that of each column's weight.
template <class L, bool kScaled>
HWY_NOINLINE void add_columns(const WeightGradient& shared, Index model, Index rows) {
    const WeightGradient job = shared;  // so that the compiler knows that no store changes it
    constexpr Index kRows = 16;
    for (Index first = 0; first < rows; first += kRows) {
        const Index end = std::min(first + kRows, rows) * job.columns;
        for (Index column = 0; column < job.columns; column += L::kCount) {
            auto sum = L::all(0);
            auto product = L::all(0);
            for (Index at = first * job.columns + column; at < end; at += job.columns) {
                const auto value = L::load(job.output_gradients[model] + at);
                sum += value;
                if constexpr (kScaled)
                    product = L::mul_add(value, L::load(job.inputs[model] + at), product);
            }
            L::add(sum, job.bias[model] + column);
            if constexpr (kScaled) L::add(product, job.weights[model] + column);
        }
    }
}

void add_weight_gradient(const WeightGradient& job, float* scratch) {
    for (Index model = 0; model < job.batch.models; ++model) {
        const Index rows = *job.batch.used_rows()[model];
        with_lanes(job.columns, [&]<class L>(L) HWY_ATTR {
            if (job.map == WeightGradient::Map::scale)
                return add_columns<L, true>(job, model, rows);
            add_columns<L, false>(job, model, rows);
        });
        if (job.map != WeightGradient::Map::matrix) continue;
        multiply_one({.rows = job.input_columns,
                      .depth = rows,
                      .columns = job.columns,
                      .left = job.inputs[model],
                      .right = job.output_gradients[model],
                      .out = job.weights[model],
                      .left_transposed = true,
                      .accumulate = true},
                     job.in_bf16, scratch);
    }
}
