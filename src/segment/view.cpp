#include "segment/view.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "pathsweep/core/error.hpp"

namespace pathsweep::segment {
namespace {

constexpr std::array<std::pair<const char*, Rows Counts::*>, 11> kTables{
    {{"own", &Counts::own},
     {"background", &Counts::background},
     {"starts", &Counts::starts},
     {"ends", &Counts::ends},
     {"repeats", &Counts::repeats},
     {"moves", &Counts::moves},
     {"reached", &Counts::reached},
     {"left", &Counts::left},
     {"staying_gaps", &Counts::staying_gaps},
     {"entering_gaps", &Counts::entering_gaps},
     {"returns", &Counts::returns}}};

Matrix row_of_values(std::vector<float> values) {
    Matrix row(1, values.size());
    row.values = std::move(values);
    return row;
}

std::string prefix_of(std::size_t splits) { return "split" + std::to_string(splits) + "_"; }

void require(bool sound) {
    if (!sound) throw InputError("", "the model's tables do not fit together", "fit it again");
}

const Matrix& table_of(const NamedMatrices& model, std::string_view name) {
    const auto found = model.find(std::string(name));
    require(found != model.end());
    return found->second;
}

/// Whole numbers from `least` to below `limit`.
Labels numbers_in(const Matrix& row, std::size_t limit, int least = 0) {
    for (const float value : row.values) require(value >= least && value < limit);
    return {row.values.begin(), row.values.end()};
}

template <std::size_t Count>
std::array<float, Count> values_of(const NamedMatrices& model, const std::string& name) {
    const std::vector<float>& saved = table_of(model, name).values;
    require(saved.size() == Count);
    std::array<float, Count> values{};
    std::copy_n(saved.begin(), Count, values.begin());
    return values;
}

/// A model of release 0.1.0 is one of today's that reads every visit, ignores gaps, has no penalty
/// and no pins, never divides a visit, and ranges each numeric column as a whole.
void migrate_from_version_1(NamedMatrices& model) {
    std::vector<float> owners(table_of(model, "codebook").rows, kMissingCode);
    model["owners"] = row_of_values(std::move(owners));
    model["reading"] = row_of_values({1, 1, 0});
    model["return_penalty"] = row_of_values({0});
    for (std::size_t splits = 0; model.contains(prefix_of(splits) + "own"); ++splits) {
        const std::string prefix = prefix_of(splits);
        const std::size_t width = model.at(prefix + "own").columns;
        model[prefix + "staying_gaps"] = model[prefix + "entering_gaps"] =
            Matrix(kGapClasses, width);
        model[prefix + "returns"] = Matrix(width, width);
    }
}

void write_reading(const Reading& reading, NamedMatrices& model) {
    Matrix& codebook = model["codebook"] = Matrix(reading.codebook.size(), 2);
    Matrix& owners = model["owners"] = Matrix(1, reading.codebook.size());
    for (std::size_t index = 0; const Token& token : reading.codebook) {
        codebook(index, 0) = token.column;
        codebook(index, 1) = token.value;
        owners(0, index++) = token.owner;
    }
    model["cutoff"] = row_of_values({float(reading.cutoff)});
    model["reading"] =
        row_of_values({float(reading.stride), reading.run_weight, reading.usual_gap});
}

Reading read_reading(const NamedMatrices& model) {
    const Matrix& codebook = table_of(model, "codebook");
    const Labels owners = numbers_in(table_of(model, "owners"), kWholeRuns, kMissingCode);
    const auto [stride, run_weight, usual_gap] = values_of<3>(model, "reading");
    const auto [cutoff] = values_of<1>(model, "cutoff");
    require(codebook.columns == 2 && codebook.rows == owners.size() && stride >= 1 &&
            stride <= kWholeRuns && cutoff >= 0 && cutoff <= kLongestRecord);
    Reading reading{.stride = std::size_t(stride),
                    .run_weight = run_weight,
                    .usual_gap = usual_gap,
                    .cutoff = std::size_t(cutoff)};
    for (std::size_t index = 0; index < codebook.rows; ++index) {
        require(codebook(index, 0) >= kDuration && codebook(index, 0) < kWholeRuns);
        reading.codebook.push_back(
            {std::int32_t(codebook(index, 0)), owners[index], codebook(index, 1)});
    }
    return reading;
}

}  // namespace

NamedMatrices to_matrices(const View& view) {
    const Parts& parts = view.chosen.parts;
    NamedMatrices model{{"groups", row_of_values({view.groups.begin(), view.groups.end()})},
                        {"parts", row_of_values({float(parts.stays), float(parts.repeats),
                                                 float(parts.background)})},
                        {"return_penalty", row_of_values({view.chosen.penalties.on_return})}};
    write_reading(view.reading, model);
    if (!view.pins.empty()) model["pins"] = row_of_values({view.pins.begin(), view.pins.end()});
    if (view.spans.codes.size() > 0) {
        model["span_codes"] = baselines::unpad(view.spans.codes, view.spans.codes.cols());
        model["span_shares"] = row_of_values({view.spans.to_neighbours, view.spans.to_any});
    }
    std::vector<float> divided;
    const auto add = [&](const Counts& counts) {
        for (const auto& [name, table] : kTables) {
            model[prefix_of(divided.size()) + name] =
                baselines::unpad(counts.*table, (counts.*table).cols());
        }
    };
    add(view.chosen);
    for (const View::Finer& finer : view.finer) {
        divided.push_back(finer.stage);
        add(finer.counts);
    }
    if (!divided.empty()) model["divided"] = row_of_values(divided);
    return model;
}

View from_matrices(NamedMatrices model) {
    if (!model.contains("reading")) migrate_from_version_1(model);
    const auto [stays, repeats, background] = values_of<3>(model, "parts");
    const Parts parts{.stays = stays != 0, .repeats = repeats != 0, .background = background != 0};
    const Matrix& groups = table_of(model, "groups");
    View view{.reading = read_reading(model), .groups = numbers_in(groups, groups.values.size())};
    if (model.contains("pins"))
        view.pins = numbers_in(model.at("pins"), view.groups.size(), kUnknownStage);
    if (model.contains("span_codes")) {
        const auto [to_neighbours, to_any] = values_of<2>(model, "span_shares");
        view.spans = {baselines::view(model.at("span_codes")), to_neighbours, to_any};
        require(view.spans.codes.cols() == std::ssize(view.groups));
    }
    const auto read = [&](std::size_t splits) {
        const Index stages = view.groups.size() + splits;
        require(stages > 0 && stages <= kMostStages);
        Counts counts(stages, view.reading.codebook.size(), parts);
        counts.penalties.on_return = values_of<1>(model, "return_penalty")[0];
        for (const auto& [name, table] : kTables) {
            const auto saved = baselines::view(table_of(model, prefix_of(splits) + name));
            require(saved.rows() == (counts.*table).rows() &&
                    saved.cols() == (counts.*table).cols());
            counts.*table = saved;
        }
        return counts;
    };
    view.chosen = read(0);
    if (!model.contains("divided")) return view;
    for (const int stage : numbers_in(model.at("divided"), kMostStages)) {
        view.finer.push_back({read(view.finer.size() + 1), stage});
    }
    return view;
}

}  // namespace pathsweep::segment
