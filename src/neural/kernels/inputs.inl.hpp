// From records to rows: sampling, the variables' tables, and absolute positions.

template <class L>
PATHSWEEP_KERNEL void run(const Sample& sample, Share share) {
    const Clock clock = sample.clocks[share.model];
    for (Index segment = share.first; segment < share.last; ++segment) {
        Random random = keyed(clock.batch_seed, clock.step, sample.first_segment + segment);
        const std::int64_t* record =
            sample.offsets + clock.first_patient + random.below(clock.patient_count);
        const std::int64_t start = record[0] + random.below(record[1] - record[0]);
        sample.segments[share.model][segment] = {
            start,
            static_cast<std::int32_t>(std::min<std::int64_t>(sample.room, record[1] - start))};
    }
}

template <class L>
PATHSWEEP_KERNEL void run(const Pack& pack, Share share) {
    const Segment* segments = pack.segments[share.model];
    Row* rows = pack.batch.rows[share.model];
    std::int32_t first = 0;
    for (Index earlier = 0; earlier < share.first; ++earlier) first += segments[earlier].length;
    for (Index index = share.first; index < share.last; ++index) {
        const Segment segment = segments[index];
        const std::int32_t last = first + segment.length;
        const auto slot = static_cast<std::int32_t>((pack.first_segment + index) * pack.room);
        for (std::int32_t position = 0; position < segment.length; ++position) {
            rows[first + position] = {segment.first_event + position, first, last, slot + position,
                                      position};
        }
        // Padding fills the batch from its end, so its place follows from earlier segments too.
        Index padding = pack.batch.row_count - (index * pack.room - first);
        for (std::int32_t position = segment.length; position < pack.room; ++position)
            rows[--padding] = {-1, 0, 0, slot + position, position};
        pack.batch.starts[share.model][index + 1] = first = last;
    }
}

PATHSWEEP_KERNEL Feature feature_of(const Lookup& lookup, Index model, Index row, Index variable) {
    return lookup.features[lookup.batch.rows[model][row].event * lookup.variables + variable];
}

template <class L>
PATHSWEEP_KERNEL void run(const Lookup& lookup, Share share) {
    for (Index row = share.first; row < share.last; ++row) {
        for (Index variable = 0; variable < lookup.variables; ++variable) {
            const Feature feature = feature_of(lookup, share.model, row, variable);
            const float* table = lookup.tables[share.model] + lookup.table_offsets[variable];
            float* out =
                lookup.joined[share.model] + (row * lookup.variables + variable) * lookup.width;
            for (Index column = share.column; column < lookup.width; column += share.column_step) {
                L::store(feature.row < 0
                             ? L::all(0)
                             : L::mul_add(L::all(feature.value), L::load(table + column),
                                          L::load(table + feature.row * lookup.width + column)),
                         out + column);
            }
        }
    }
}

/// Many rows may have one code, so one lane adds all of a column's in order. It reads several rows
/// before it adds any, or a GPU would wait for its memory at every row.
template <class L>
PATHSWEEP_KERNEL void run(const LookupBackward& backward, Share share) {
    constexpr int kRowsAhead = 8;
    const Lookup& lookup = backward.gradients;
    const Index rows = *lookup.batch.used_rows()[share.model];
    for (Index variable = share.first; variable < share.last; ++variable) {
        for (Index column = share.column; column < lookup.width; column += share.column_step) {
            float* table = lookup.tables[share.model] + lookup.table_offsets[variable] + column;
            const float* joined = lookup.joined[share.model] + variable * lookup.width + column;
            for (Index first = 0; first < rows; first += kRowsAhead) {
                Feature features[kRowsAhead];
                typename L::Floats pulls[kRowsAhead];
                for (int ahead = 0; ahead < kRowsAhead; ++ahead) {
                    const Index row = std::min(first + ahead, rows - 1);
                    features[ahead] = feature_of(lookup, share.model, row, variable);
                    pulls[ahead] = L::load(joined + row * lookup.variables * lookup.width);
                }
                for (int ahead = 0; ahead < kRowsAhead; ++ahead) {
                    const Feature feature = features[ahead];
                    if (first + ahead >= rows || feature.row < 0) continue;
                    L::add(pulls[ahead], table + feature.row * lookup.width);
                    if (feature.value != 0) L::add(L::all(feature.value) * pulls[ahead], table);
                }
            }
        }
    }
}

template <class L>
PATHSWEEP_KERNEL void run(const AddPositions& positions, Share share) {
    const double ratio = std::pow(10'000.0, -2.0 / static_cast<double>(positions.width));
    for (Index row = share.first; row < share.last; ++row) {
        float* vector = positions.vectors[share.model] + row * positions.width;
        double angle = positions.batch.rows[share.model][row].position;
        for (Index column = 0; column < positions.width; column += 2, angle *= ratio) {
            vector[column] += std::sin(static_cast<float>(angle));
            if (column + 1 < positions.width)
                vector[column + 1] += std::cos(static_cast<float>(angle));
        }
    }
}
