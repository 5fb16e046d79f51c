// The semantic-temporal learning objective (Defrag, eq. 1 to 5).

template <class L>
PATHSWEEP_KERNEL void run(const StepDistances& steps, Share share) {
    for (Index row = share.first; row < share.last; ++row) {
        if (row + 1 >= steps.batch.rows[share.model][row].last) continue;
        const float* own = steps.rows[share.model] + row * steps.width;
        auto squares = L::all(0);
        for (Index column = 0; column < steps.width; column += L::kCount) {
            const auto step = L::load(own + steps.width + column) - L::load(own + column);
            squares = L::mul_add(step, step, squares);
        }
        steps.distances[share.model][row] = std::sqrt(L::sum(squares));
    }
}

/// One segment's loss from the `count` distances between its events.
PATHSWEEP_KERNEL double segment_loss(const float* distances, Index count, StloTerms terms,
                                     float* pulls) {
    constexpr double kZeta = 10;
    constexpr double kEpsilon = 1e-8;
    Index split = 0;
    double rest = 0;
    for (Index step = 0; step < count; ++step) {
        if (distances[step] > distances[split]) split = step;
        rest += distances[step];
    }
    const double longest = distances[split];
    rest -= longest;
    const double mean = rest / count;  // eq. 1 counts the longest in the divisor

    double loss = 0;
    double mean_slope = 0;
    double longest_slope = 0;
    if (terms.clo) {
        const bool capped = longest + kEpsilon >= kZeta;
        const double scale = capped ? kZeta : longest + kEpsilon;
        loss += mean / scale;
        mean_slope += 1 / scale;
        if (!capped) longest_slope -= mean / (scale * scale);
    }
    if (terms.sep) {
        const double gap = std::tanh((longest - mean) / terms.eta);
        loss += 1 - gap;
        mean_slope += (1 - gap * gap) / terms.eta;
        longest_slope -= (1 - gap * gap) / terms.eta;
    }
    double centre = 0;
    double deviation = 0;
    if (terms.con && count >= 3) {
        centre = rest / (count - 1);
        for (Index step = 0; step < count; ++step) {
            if (step != split) deviation += (distances[step] - centre) * (distances[step] - centre);
        }
        deviation = std::sqrt(deviation / (count - 2));
        loss += deviation;
    }
    for (Index step = 0; step < count; ++step) {
        const double spread_slope =
            deviation > 0 ? (distances[step] - centre) / ((count - 2) * deviation) : 0;
        const double slope = step == split ? longest_slope : mean_slope / count + spread_slope;
        // The distance between equal vectors has no gradient.
        pulls[step] = distances[step] > 0 ? static_cast<float>(slope / distances[step]) : 0;
    }
    return loss;
}

template <class L>
PATHSWEEP_KERNEL void run(const Stlo& stlo, Share share) {
    for (Index segment = share.first; segment < share.last; ++segment) {
        const Index first = stlo.batch.starts[share.model][segment];
        const Index steps = stlo.batch.starts[share.model][segment + 1] - first - 1;
        stlo.losses[share.model][segment] =
            steps == 0
                ? 0
                : static_cast<float>(segment_loss(stlo.distances[share.model] + first, steps,
                                                  stlo.terms, stlo.pulls[share.model] + first));
    }
}

template <class L>
PATHSWEEP_KERNEL void run(const StloBackward& stlo, Share share) {
    const float* pulls = stlo.pulls[share.model];
    for (Index segment = share.first; segment < share.last; ++segment) {
        const auto scale = L::all(stlo.loss_gradients[share.model][segment]);
        const Index first = stlo.batch.starts[share.model][segment];
        const Index last = stlo.batch.starts[share.model][segment + 1];
        for (Index row = first; row < last; ++row) {
            for (Index column = share.column; column < stlo.width; column += share.column_step) {
                const float* own = stlo.rows[share.model] + row * stlo.width + column;
                auto gradient = L::all(0);
                if (row > first)
                    gradient += L::all(pulls[row - 1]) * (L::load(own) - L::load(own - stlo.width));
                if (row + 1 < last)
                    gradient += L::all(pulls[row]) * (L::load(own) - L::load(own + stlo.width));
                L::store(gradient * scale,
                         stlo.row_gradients[share.model] + row * stlo.width + column);
            }
        }
    }
}
