// Dropout, layer norm and the activation.

template <class L>
class Dropper {
public:
    PATHSWEEP_KERNEL Dropper(Dropout dropout, Index model)
        : key_(dropout.rate > 0 ? keyed(dropout.clocks[model].dropout_seed,
                                        dropout.clocks[model].step, dropout.site)()
                                : 0),
          salt_(L::all_bits(static_cast<std::uint32_t>(key_ >> 32U))),
          limit_(L::all_bits(static_cast<std::uint32_t>(dropout.rate * 0x1p32F))),
          scale_(L::all(1 / (1 - dropout.rate))) {}

    /// `element` is slot x width + column, for the first lane.
    PATHSWEEP_KERNEL typename L::Floats operator()(typename L::Floats values, Index element) const {
        auto bits =
            L::count_from(static_cast<std::uint32_t>(key_ + element)) * L::all_bits(0x9E3779B1U);
        bits = (bits ^ L::template shift_right<16>(bits) ^ salt_) * L::all_bits(0x85EBCA6BU);
        bits = (bits ^ L::template shift_right<13>(bits)) * L::all_bits(0xC2B2AE35U);
        return L::unless_below(bits, limit_, values * scale_);
    }

private:
    std::uint64_t key_;
    typename L::Bits salt_, limit_;
    typename L::Floats scale_;
};

// A row's statistics are a long chain of dependent steps. Taking each step for several rows
// before the next lets a CPU overlap the chains. A GPU overlaps warps instead.
template <class L>
constexpr int kRowsTogether = L::kInWarp ? 1 : 8;

template <class L>
PATHSWEEP_KERNEL void run(const ResidualNorm& norm, Share share) {
    constexpr float kEpsilon = 1e-5F;
    const Index model = share.model;
    const Index width = norm.width;
    const Dropper<L> drop(norm.dropout, model);
    const float part = 1.0F / static_cast<float>(width);
    float* const out = norm.out[model];
    for (Index first = share.first; first < share.last; first += kRowsTogether<L>) {
        const Index last = std::min(first + kRowsTogether<L>, share.last);
        float means[kRowsTogether<L>];
        float inverses[kRowsTogether<L>];
        for (Index row = first; row < last; ++row) {
            const Index to_element = (norm.batch.rows[model][row].slot - row) * width;
            auto sum = L::all(0);
            for (Index at = row * width; at < (row + 1) * width; at += L::kCount) {
                const auto value = L::load(norm.residual[model] + at) +
                                   drop(L::load(norm.branch[model] + at), at + to_element);
                L::store(value, out + at);
                sum += value;
            }
            means[row - first] = L::sum(sum) * part;
        }
        for (Index row = first; row < last; ++row) {
            auto squares = L::all(0);
            for (Index at = row * width; at < (row + 1) * width; at += L::kCount) {
                const auto centred = L::load(out + at) - L::all(means[row - first]);
                squares = L::mul_add(centred, centred, squares);
            }
            inverses[row - first] = 1 / std::sqrt(L::sum(squares) * part + kEpsilon);
        }
        for (Index row = first; row < last; ++row) {
            const auto mean = L::all(means[row - first]);
            const auto inverse = L::all(inverses[row - first]);
            norm.inverse_deviations[model][row] = inverses[row - first];
            for (Index column = 0, at = row * width; column < width;
                 column += L::kCount, at += L::kCount) {
                const auto normalised = (L::load(out + at) - mean) * inverse;
                L::store(normalised, norm.normalised[model] + at);
                L::store(L::mul_add(normalised, L::load(norm.gain[model] + column),
                                    L::load(norm.bias[model] + column)),
                         out + at);
            }
        }
    }
}

template <class L>
PATHSWEEP_KERNEL void run(const ResidualNormBackward& norm, Share share) {
    const Index model = share.model;
    const Index width = norm.width;
    const Dropper<L> drop(norm.dropout, model);
    const float part = 1.0F / static_cast<float>(width);
    for (Index first = share.first; first < share.last; first += kRowsTogether<L>) {
        const Index last = std::min(first + kRowsTogether<L>, share.last);
        float means[kRowsTogether<L>];
        float slopes[kRowsTogether<L>];
        for (Index row = first; row < last; ++row) {
            auto sum = L::all(0);
            auto slope = L::all(0);
            for (Index column = 0, at = row * width; column < width;
                 column += L::kCount, at += L::kCount) {
                const auto pull =
                    L::load(norm.out[model] + at) * L::load(norm.gain[model] + column);
                sum += pull;
                slope = L::mul_add(pull, L::load(norm.normalised[model] + at), slope);
            }
            means[row - first] = L::sum(sum) * part;
            slopes[row - first] = L::sum(slope) * part;
        }
        for (Index row = first; row < last; ++row) {
            const Index first_element = norm.batch.rows[model][row].slot * width;
            const auto mean = L::all(means[row - first]);
            const auto slope = L::all(slopes[row - first]);
            const auto inverse = L::all(norm.inverse_deviations[model][row]);
            for (Index column = 0, at = row * width; column < width;
                 column += L::kCount, at += L::kCount) {
                const auto pull =
                    L::load(norm.out[model] + at) * L::load(norm.gain[model] + column);
                const auto gradient =
                    (pull - L::mul_add(L::load(norm.normalised[model] + at), slope, mean)) *
                    inverse;
                L::store(gradient, norm.residual[model] + at);
                L::store(drop(gradient, first_element + column), norm.branch[model] + at);
            }
        }
    }
}

template <class L>
PATHSWEEP_KERNEL void run(const Activate& activate, Share share) {
    const Dropper<L> drop(activate.dropout, share.model);
    for (Index row = share.first; row < share.last; ++row) {
        const Index first_element = activate.batch.rows[share.model][row].slot * activate.width;
        float* values = activate.values[share.model] + row * activate.width;
        for (Index column = share.column; column < activate.width; column += share.column_step) {
            L::store(drop(L::max(L::load(values + column), L::all(0)), first_element + column),
                     values + column);
        }
    }
}

template <class L>
PATHSWEEP_KERNEL void run(const ActivateBackward& activate, Share share) {
    const auto scale = L::all(1 / (1 - activate.dropout.rate));
    for (Index row = share.first; row < share.last; ++row) {
        const float* values = activate.values[share.model] + row * activate.width;
        float* gradients = activate.gradients[share.model] + row * activate.width;
        for (Index column = share.column; column < activate.width; column += share.column_step) {
            L::store(
                L::where_positive(L::load(values + column), L::load(gradients + column) * scale),
                gradients + column);
        }
    }
}
