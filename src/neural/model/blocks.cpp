#include "neural/model/blocks.hpp"

#include <algorithm>

namespace pathsweep::neural {
namespace {

/// The end of a block, norm(residual + dropout(branch)), with what its backward pass needs.
class BlockEnd {
public:
    struct Gradients {
        Tensor residual;
        Tensor branch;
    };

    BlockEnd(Pass& pass, const Norm& norm, Dropout dropout)
        : pass_(pass),
          norm_(norm),
          dropout_(dropout),
          normalised_(like_output()),
          inverse_deviations_(pass.new_rows(1)) {}

    [[nodiscard]] Tensor forward(const Tensor& residual, const Tensor& branch) const {
        Tensor output = like_output();
        pass_.backend.launch(arguments(residual, branch, output));
        return output;
    }

    [[nodiscard]] Gradients backward(const Tensor& gradient) const {
        Gradients result{like_output(), like_output()};
        pass_.backend.launch(
            ResidualNormBackward{arguments(result.residual, result.branch, gradient)});
        pass_.weight_gradients.add({.batch = pass_.batch.view(),
                                    .map = WeightGradient::Map::scale,
                                    .input_columns = norm_.gain.columns,
                                    .columns = norm_.gain.columns,
                                    .inputs = values(normalised_),
                                    .output_gradients = values(gradient),
                                    .weights = pass_.gradient_of(norm_.gain),
                                    .bias = pass_.gradient_of(norm_.bias)},
                                   {normalised_, gradient});
        return result;
    }

private:
    [[nodiscard]] Tensor like_output() const { return pass_.new_rows(norm_.gain.columns); }

    [[nodiscard]] ResidualNorm arguments(const Tensor& residual, const Tensor& branch,
                                         const Tensor& output) const {
        return {.batch = pass_.batch.view(),
                .width = norm_.gain.columns,
                .dropout = dropout_,
                .gain = pass_.value_of(norm_.gain),
                .bias = pass_.value_of(norm_.bias),
                .normalised = values(normalised_),
                .inverse_deviations = values(inverse_deviations_),
                .residual = values(residual),
                .branch = values(branch),
                .out = values(output)};
    }

    Pass& pass_;
    const Norm& norm_;
    Dropout dropout_;
    Tensor normalised_;
    Tensor inverse_deviations_;
};

/// Attention proper, with what its backward pass needs.
class Attended {
public:
    struct Gradients {
        Tensor queries;
        Tensor memory;
    };

    Attended(Pass& pass, const AttentionBlock& block, Tensor queries, Tensor memory)
        : pass_(pass),
          relative_(block.relative),
          queries_(std::move(queries)),
          memory_(std::move(memory)),
          output_(pass.new_rows(queries_.size(2))),
          log_totals_(pass.new_rows(block.heads)),
          arguments_{.batch = pass.batch.view(),
                     .width = queries_.size(2),
                     .heads = block.heads,
                     .window = block.mask.window,
                     .skip_diagonal = block.mask.skip_diagonal,
                     .reach = relative_.rows / 2,
                     .relative_count = relative_.rows * relative_.columns,
                     .relative = pass.value_of(relative_),
                     .queries = values(queries_),
                     .memory = values(memory_),
                     .out = values(output_),
                     .log_totals = values(log_totals_)} {
        pass.backend.launch(arguments_);
    }

    [[nodiscard]] const Tensor& output() const { return output_; }

    [[nodiscard]] Gradients backward(const Tensor& gradient) const {
        const Backend& backend = pass_.backend;
        Gradients result{backend.empty(queries_.sizes()), backend.empty(memory_.sizes())};
        const Index entries = arguments_.relative_count;
        const Tensor parts = backend.has_warps()
                                 ? pass_.new_rows(entries)
                                 : backend.empty({pass_.batch.models, entries, arguments_.heads});
        backend.launch(AttentionBackward{arguments_, values(gradient), values(result.queries),
                                         values(result.memory), values(parts),
                                         pass_.gradient_of(relative_)});
        if (backend.has_warps() && arguments_.reach > 0) {
            pass_.weight_gradients.add({.batch = pass_.batch.view(),
                                        .map = WeightGradient::Map::shift,
                                        .columns = entries,
                                        .output_gradients = values(parts),
                                        .bias = pass_.gradient_of(relative_)},
                                       {parts});
        }
        return result;
    }

private:
    Pass& pass_;
    Weight relative_;
    Tensor queries_, memory_, output_, log_totals_;
    Attention arguments_;
};

/// Training never sees an offset beyond a segment, so longer ones share the last row.
/// They start small, so that the first steps learn from the codes rather than from the order.
Weight add_relative(Layout& layout, const Options& options, Mask mask) {
    const int reach =
        options.positions == Positions::relative ? std::min(mask.window, options.segment - 1) : 0;
    return layout.add(2 * reach + 1, options.width / options.heads, 0, reach > 0 ? 0.03F : 0);
}

}  // namespace

Norm::Norm(Layout& layout, Index width)
    : gain(layout.add(1, width, 1, 0)), bias(layout.add(1, width, 0, 0)) {}

AttentionBlock::AttentionBlock(Layout& layout, const Options& options, Mask attended)
    : heads(options.heads),
      mask(attended),
      to_queries(layout, options.width, options.width),
      to_memory(layout, options.width, Index{2} * options.width),
      relative(add_relative(layout, options, attended)),
      norm(layout, options.width) {}

Tensor AttentionBlock::operator()(Pass& pass, const Tensor& input, const Tensor& memory) const {
    const Attended attended(pass, *this, to_queries.forward(pass, input),
                            to_memory.forward(pass, memory));
    const BlockEnd end(pass, norm, pass.next_dropout(2));
    const auto backward = [=, this, &pass](const Tensor& gradient) -> std::vector<Tensor> {
        const BlockEnd::Gradients ended = end.backward(gradient);
        const Attended::Gradients projected = attended.backward(ended.branch);
        const Tensor for_input =
            to_queries.backward(pass, input, projected.queries, ended.residual);
        // In self-attention both gradients are the input's, and summing them here saves a pass.
        if (memory.is_same(input))
            return {to_memory.backward(pass, input, projected.memory, for_input)};
        return {for_input, to_memory.backward(pass, memory, projected.memory)};
    };
    return record(end.forward(input, attended.output()),
                  memory.is_same(input) ? std::vector{input} : std::vector{input, memory},
                  backward);
}

FeedForwardBlock::FeedForwardBlock(Layout& layout, const Options& options)
    : expand(layout, options.width, options.feed_forward),
      contract(layout, options.feed_forward, options.width),
      norm(layout, options.width) {}

Tensor FeedForwardBlock::operator()(Pass& pass, const Tensor& input) const {
    const Tensor hidden = expand.forward(pass, input);
    const Activate activate{pass.batch.view(), hidden.size(2), pass.next_dropout(), values(hidden)};
    pass.backend.launch(activate);
    const BlockEnd end(pass, norm, pass.next_dropout());
    const auto backward = [=, this, &pass](const Tensor& gradient) -> std::vector<Tensor> {
        const BlockEnd::Gradients ended = end.backward(gradient);
        const Tensor for_hidden = contract.backward(pass, hidden, ended.branch);
        pass.backend.launch(ActivateBackward{activate, values(for_hidden)});
        return {expand.backward(pass, input, for_hidden, ended.residual)};
    };
    return record(end.forward(input, contract.forward(pass, hidden)), {input}, backward);
}

}  // namespace pathsweep::neural
