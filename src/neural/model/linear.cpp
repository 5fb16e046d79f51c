#include "neural/model/linear.hpp"

#include <cmath>

namespace pathsweep::neural {

// As LibTorch's own Linear. Glorot's wider start blurs the codes, and costs 0.1 of AMI.
Linear::Linear(Layout& layout, Index inputs, Index outputs)
    : matrix(layout.add(inputs, outputs, 0, 1 / std::sqrt(static_cast<float>(inputs)))),
      bias(layout.add(1, outputs, 0, 0)) {}

Tensor Linear::forward(const Pass& pass, const Tensor& input) const {
    Tensor output = pass.new_rows(matrix.columns);
    pass.backend.multiply({.batch = pass.batch.view(),
                           .depth = matrix.rows,
                           .columns = matrix.columns,
                           .left = values(input),
                           .right = pass.value_of(matrix),
                           .out = values(output),
                           .bias = pass.value_of(bias),
                           .in_bf16 = pass.in_bf16});
    return output;
}

Tensor Linear::backward(Pass& pass, const Tensor& input, const Tensor& gradient, Tensor sum) const {
    pass.weight_gradients.add({.batch = pass.batch.view(),
                               .map = WeightGradient::Map::matrix,
                               .input_columns = matrix.rows,
                               .columns = matrix.columns,
                               .inputs = values(input),
                               .output_gradients = values(gradient),
                               .weights = pass.gradient_of(matrix),
                               .bias = pass.gradient_of(bias),
                               .in_bf16 = pass.in_bf16},
                              {input, gradient});
    const bool accumulate = sum.defined();
    if (!accumulate) sum = pass.new_rows(matrix.rows);
    pass.backend.multiply({.batch = pass.batch.view(),
                           .depth = matrix.columns,
                           .columns = matrix.rows,
                           .left = values(gradient),
                           .right = pass.value_of(matrix),
                           .out = values(sum),
                           .right_transposed = true,
                           .accumulate = accumulate,
                           .in_bf16 = pass.in_bf16});
    return sum;
}

}  // namespace pathsweep::neural
