// Attention with relative positions. The backward pass computes the probabilities again, so that
// memory is linear in the events whatever the window.

/// One query of as many heads as there are lanes. kHeads and a head's width, kValues, are 0 where
/// they are known only at run time.
template <class L, int kHeads, int kValues>
class Query {
public:
    using Floats = typename L::Floats;
    static constexpr int kCapacity = kValues > 0 ? kValues : kMostHeadWidth;

    PATHSWEEP_KERNEL Query(const Attention& attention, Index model, Index row, Index head)
        : attention_(attention),
          model_(model),
          row_(row),
          head_(head),
          first_(std::max<Index>(attention.batch.rows[model][row].first, row - attention.window)),
          last_(std::min<Index>(attention.batch.rows[model][row].last, row + attention.window + 1)),
          skipped_(attention.skip_diagonal ? row : -1),
          memory_(attention.memory[model]),
          relative_(attention.relative[model]),
          scale_(1 / std::sqrt(static_cast<float>(values()))) {
        const Floats to_bits = L::all(scale_ * std::numbers::log2e_v<float>);
        for (int d = 0; d < values(); ++d)
            query_[d] = L::load(attention.queries[model] + own(d)) * to_bits;
    }

    PATHSWEEP_KERNEL void forward() const {
        Floats highest = L::all(std::numeric_limits<float>::lowest());
        for (Index key = first_; key < last_; ++key) {
            if (key != skipped_) highest = L::max(highest, score(key));
        }
        Floats total = L::all(std::numeric_limits<float>::min());  // above 0 even without keys
        Floats mixed[kCapacity];
        for (int d = 0; d < values(); ++d) mixed[d] = L::all(0);
        for (Index key = first_; key < last_; ++key) {
            if (key == skipped_) continue;
            const Floats weight = L::exp2(score(key) - highest);
            total += weight;
            for (int d = 0; d < values(); ++d)
                mixed[d] = L::mul_add(weight, L::load(memory_ + value_at(key, d)), mixed[d]);
        }
        const Floats share = L::all(1) / total;
        for (int d = 0; d < values(); ++d)
            L::store(mixed[d] * share, attention_.out[model_] + own(d));
        L::store(highest + L::log2(total), log_total());
    }

protected:
    PATHSWEEP_KERNEL Index heads() const { return kHeads > 0 ? kHeads : attention_.heads; }
    PATHSWEEP_KERNEL Index values() const {
        return kValues > 0 ? kValues : attention_.width / attention_.heads;
    }
    PATHSWEEP_KERNEL Index column(Index d) const { return d * heads() + head_; }
    PATHSWEEP_KERNEL Index own(Index d) const { return row_ * heads() * values() + column(d); }
    PATHSWEEP_KERNEL Index key_at(Index key, Index d) const {
        return key * 2 * heads() * values() + column(d);
    }
    PATHSWEEP_KERNEL Index value_at(Index key, Index d) const {
        return key_at(key, d) + heads() * values();
    }
    PATHSWEEP_KERNEL float* log_total() const {
        return attention_.log_totals[model_] + row_ * heads() + head_;
    }
    PATHSWEEP_KERNEL Index offset(Index key) const {
        return std::min(std::max<Index>(key - row_ + attention_.reach, 0), 2 * attention_.reach);
    }
    PATHSWEEP_KERNEL Floats placed_key(Index key, Index d) const {
        return L::load(memory_ + key_at(key, d)) + L::all(relative_[offset(key) * values() + d]);
    }
    /// In bits.
    PATHSWEEP_KERNEL Floats score(Index key) const {
        Floats sum = L::all(0);
        for (int d = 0; d < values(); ++d) sum = L::mul_add(query_[d], placed_key(key, d), sum);
        return sum;
    }

    const Attention& attention_;
    Index model_, row_, head_, first_, last_, skipped_;
    const float* memory_;
    const float* relative_;
    float scale_;
    Floats query_[kCapacity];
};

/// A query with the gradient of its output.
template <class L, int kHeads, int kValues>
class QueryBackward : Query<L, kHeads, kValues> {
    using Base = Query<L, kHeads, kValues>;
    using Floats = typename L::Floats;
    using Base::attention_, Base::model_, Base::row_, Base::head_, Base::first_, Base::last_,
        Base::skipped_, Base::values, Base::own, Base::key_at, Base::value_at;

public:
    PATHSWEEP_KERNEL QueryBackward(const AttentionBackward& gradients, Index model, Index row,
                                   Index head)
        : Base(gradients.forward, model, row, head),
          gradients_(gradients),
          normaliser_(L::load(this->log_total())),
          mean_pull_(L::all(0)) {
        for (int d = 0; d < values(); ++d) {
            pull_[d] = L::load(gradients.out[model] + own(d));
            mean_pull_ = L::mul_add(pull_[d], L::load(attention_.out[model] + own(d)), mean_pull_);
        }
    }

    /// Writes the query's gradient, and adds to that of the relative positions. A CPU, which takes
    /// the queries one after another, also adds to the gradients of each key and value.
    PATHSWEEP_KERNEL void spread_over_keys(float* for_relative) const {
        Floats for_query[Base::kCapacity];
        for (int d = 0; d < values(); ++d) for_query[d] = L::all(0);
        for (Index key = first_; key < last_; ++key) {
            if (key == skipped_) continue;
            const Link link = link_to(key);
            for (int d = 0; d < values(); ++d)
                for_query[d] = L::mul_add(link.for_score, this->placed_key(key, d), for_query[d]);
            for (int d = 0; d < values(); ++d) {
                const Index entry = this->offset(key) * values() + d;
                if constexpr (L::kInWarp) {
                    L::add_to_entry(L::sum(for_key(link, d)), for_relative, entry);
                } else {
                    L::add(for_value(link, d), gradients_.memory[model_] + value_at(key, d));
                    L::add(for_key(link, d), gradients_.memory[model_] + key_at(key, d));
                    L::add(for_key(link, d), for_relative + entry * this->heads() + head_);
                }
            }
        }
        for (int d = 0; d < values(); ++d)
            L::store(for_query[d] * L::all(this->scale_), gradients_.queries[model_] + own(d));
    }

    /// Writes the gradients of this row's key and value. On a GPU the queries run at once, so each
    /// key sums its own gradients in registers. The mask is symmetric: the rows that attend to
    /// this one are those that it attends to.
    PATHSWEEP_KERNEL void gather_from_queries() const {
        Floats keys[Base::kCapacity];
        Floats mixed[Base::kCapacity];
        for (int d = 0; d < values(); ++d) keys[d] = mixed[d] = L::all(0);
        for (Index row = first_; row < last_; ++row) {
            if (row == skipped_) continue;
            const QueryBackward query(gradients_, model_, row, head_);
            const Link link = query.link_to(row_);
            for (int d = 0; d < values(); ++d) {
                keys[d] += query.for_key(link, d);
                mixed[d] += query.for_value(link, d);
            }
        }
        for (int d = 0; d < values(); ++d) {
            L::store(keys[d], gradients_.memory[model_] + key_at(row_, d));
            L::store(mixed[d], gradients_.memory[model_] + value_at(row_, d));
        }
    }

private:
    /// Between this query and one key: its share of the attention, and the gradient of its score.
    struct Link {
        Floats probability, for_score;
    };

    PATHSWEEP_KERNEL Link link_to(Index key) const {
        const Floats probability = L::exp2(this->score(key) - normaliser_);
        Floats key_pull = L::all(0) - mean_pull_;
        for (int d = 0; d < values(); ++d)
            key_pull = L::mul_add(pull_[d], L::load(this->memory_ + value_at(key, d)), key_pull);
        return {probability, probability * key_pull};
    }
    /// query_ is in bits, and already holds the scale.
    PATHSWEEP_KERNEL Floats for_key(const Link& link, int d) const {
        return link.for_score * L::all(std::numbers::ln2_v<float>) * this->query_[d];
    }
    PATHSWEEP_KERNEL Floats for_value(const Link& link, int d) const {
        return link.probability * pull_[d];
    }

    const AttentionBackward& gradients_;
    Floats normaliser_, mean_pull_;
    Floats pull_[Base::kCapacity];
};

template <class L, int kHeads, int kValues>
PATHSWEEP_KERNEL void run(const Shaped<Attention, kHeads, kValues>& attention, Share share) {
    for (Index row = share.first; row < share.last; ++row) {
        for (Index head = share.column; head < attention.heads; head += share.column_step) {
            Query<L, kHeads, kValues>(attention, share.model, row, head).forward();
        }
    }
}

template <class L, int kHeads, int kValues>
    requires(L::kInWarp)
PATHSWEEP_KERNEL void run(const Shaped<AttentionBackward, kHeads, kValues>& gradients,
                          Share share) {
    const Attention& attention = gradients.forward;
    const Index entries = attention.relative_count;
    float* const for_relative = gradients.relative_parts[share.model] + share.first * entries;
    L::clear_entries(for_relative, entries);
    for (Index head = 0; head < attention.heads; head += L::kCount) {
        const QueryBackward<L, kHeads, kValues> query(gradients, share.model, share.first, head);
        query.spread_over_keys(for_relative);
        query.gather_from_queries();
    }
}

template <class L, int kHeads, int kValues>
    requires(!L::kInWarp)
PATHSWEEP_KERNEL void run(const Shaped<AttentionBackward, kHeads, kValues>& gradients,
                          Share share) {
    const Attention& attention = gradients.forward;
    const Index entries = attention.relative_count;
    float* const for_relative = gradients.relative_parts[share.model];
    std::fill_n(for_relative, entries * attention.heads, 0.0F);
    const std::int32_t* starts = attention.batch.starts[share.model];
    for (Index segment = 0; segment < attention.batch.segment_count; ++segment) {
        const Index first = starts[segment];
        const Index last = starts[segment + 1];
        std::fill_n(gradients.memory[share.model] + first * 2 * attention.width,
                    (last - first) * 2 * attention.width, 0.0F);
        for (Index head = 0; head < attention.heads; head += L::kCount) {
            for (Index row = first; row < last; ++row) {
                QueryBackward<L, kHeads, kValues>(gradients, share.model, row, head)
                    .spread_over_keys(for_relative);
            }
        }
    }
    for (Index entry = 0; attention.reach > 0 && entry < entries; ++entry) {
        auto sum = L::all(0);
        for (Index head = 0; head < attention.heads; head += L::kCount)
            sum += L::load(for_relative + entry * attention.heads + head);
        gradients.relative[share.model][entry] += L::sum(sum);
    }
}
