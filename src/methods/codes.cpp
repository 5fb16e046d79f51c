#include "pathsweep/methods/codes.hpp"

#include <algorithm>
#include <map>

#include "methods/makers.hpp"

namespace pathsweep::methods {
namespace {

/// A row for each code of each regimen: the regimen's number, and the code's.
constexpr const char* kRegimens = "regimens";

/// A code that is missing, or that the fit never saw, counts as one further code.
EventLog with_a_code_for_missing(EventLog events) {
    CategoricalVariable& main = events.categorical.front();
    std::ranges::replace(main.codes, kMissingCode, std::ssize(main.vocabulary));
    main.vocabulary.emplace_back();
    return events;
}

}  // namespace

Traits CodesMethod::declare(options::Binder& method) {
    method.add("era_gap", rules_.era_gap, "Intervals of one code at most so many days apart join")
        .at_least(0);
    method
        .add("overlap", rules_.overlap,
             "Codes that run together for so many days are a combination; less is a switch")
        .at_least(0);
    method
        .add("min_line", rules_.min_line,
             "A part of a combination that runs alone for fewer days belongs to the combination")
        .at_least(0);
    return {.seconds = seconds_per_event(1e-7), .edge_rule = graph::Rule::both_way};
}

Fit CodesMethod::fit(const EventLog& events, const Context& context) const {
    if (std::ranges::contains(events.categorical.front().codes, kMissingCode))
        return fit(with_a_code_for_missing(events), context);
    if (events.ends.empty()) {
        return {.output = events.categorical.front().codes, .model = {{kRegimens, Matrix(1, 2)}}};
    }
    cohort::Lines lines = cohort::find_lines(events, rules_, context.threads);
    Matrix regimens(0, 2);
    for (std::size_t regimen = 0; regimen < lines.codes.size(); ++regimen) {
        for (const std::int32_t code : lines.codes[regimen]) {
            regimens.values.insert(regimens.values.end(),
                                   {static_cast<float>(regimen), static_cast<float>(code)});
            ++regimens.rows;
        }
    }
    return {.output = std::move(lines.of_event), .model = {{kRegimens, std::move(regimens)}}};
}

Fit CodesMethod::apply(const NamedMatrices& model, const EventLog& events,
                       const Context& context) const {
    EventLog known = with_a_code_for_missing(events);
    if (known.ends.empty()) return {.output = std::move(known.categorical.front().codes)};

    const Matrix& rows = model.at(kRegimens);
    std::map<std::int32_t, std::vector<std::int32_t>> fitted;
    for (std::size_t row = 0; row < rows.rows; ++row) fitted[rows(row, 0)].push_back(rows(row, 1));
    std::map<std::vector<std::int32_t>, std::int32_t> numbers;
    for (const auto& [regimen, codes] : fitted) numbers[codes] = regimen;

    cohort::Lines lines = cohort::find_lines(known, rules_, context.threads);
    Labels translation;
    for (const std::vector<std::int32_t>& codes : lines.codes) {
        translation.push_back(numbers.try_emplace(codes, fitted.size()).first->second);
    }
    for (std::int32_t& regimen : lines.of_event) regimen = translation[regimen];
    return {.output = std::move(lines.of_event)};
}

std::unique_ptr<Method> make_codes() { return std::make_unique<CodesMethod>(); }

}  // namespace pathsweep::methods
