#include "neural/model/vectoriser.hpp"

namespace pathsweep::neural {

Vectoriser::Vectoriser(const Backend& backend, Layout& layout, const Options& options,
                       const std::vector<Index>& table_rows)
    : merge(layout, std::ssize(table_rows) * options.width, options.width),
      absolute_positions(options.positions == Positions::absolute) {
    std::vector<std::int64_t> offsets;
    for (const Index rows : table_rows) {
        tables.push_back(layout.add(rows, options.width, 0, 0.05F));
        offsets.push_back(tables.back().offset);
    }
    table_offsets = backend.upload(offsets);
}

Tensor Vectoriser::operator()(Pass& pass) const {
    const auto lookup = [this, &pass](Values all_tables, const Tensor& rows) {
        return Lookup{.batch = pass.batch.view(),
                      .variables = std::ssize(tables),
                      .width = merge.matrix.columns,
                      .features = pass.corpus.features.data(),
                      .table_offsets = table_offsets.data(),
                      .tables = all_tables,
                      .joined = values(rows)};
    };
    const Tensor joined = pass.new_rows(merge.matrix.rows);
    pass.backend.launch(lookup(pass.weights, joined));
    const Tensor output = merge.forward(pass, joined);
    if (absolute_positions)
        pass.backend.launch(AddPositions{pass.batch.view(), output.size(2), values(output)});

    return record(output, {}, [=, this, &pass](const Tensor& gradient) {
        pass.backend.launch(
            LookupBackward{lookup(pass.gradients, merge.backward(pass, joined, gradient))});
        return std::vector<Tensor>();
    });
}

}  // namespace pathsweep::neural
