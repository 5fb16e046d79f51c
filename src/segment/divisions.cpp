#include "segment/divisions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "pathsweep/core/random.hpp"

namespace pathsweep::segment {
namespace {

constexpr float kLeastPart = 0.05F;
constexpr float kNearness = 0.6F;  // of one step to the next
constexpr int kDirections = 2;
constexpr int kFewestStays = 5;
constexpr int kPowerIterations = 25;

/// One of a stage's entries.
struct Member {
    std::size_t step = 0;
    std::int32_t token = 0;
    float weight = 0;
    float link = 0;  ///< how near the member before it is; 0 in another record
};

std::vector<Member> members_of(const Steps& steps, const std::vector<float>& parts) {
    std::vector<Member> members;
    for (std::size_t record = 0; record < steps.records(); ++record) {
        float link = 0;
        for (auto step = steps.first_steps[record]; step < steps.first_steps[record + 1]; ++step) {
            for (auto entry = steps.first_entries[step]; entry < steps.first_entries[step + 1];
                 ++entry) {
                const float weight = parts[entry];
                if (weight < kLeastPart * steps.entries[entry].weight) continue;
                members.push_back(
                    {step, steps.entries[entry].token, weight, std::exchange(link, 1)});
            }
            link *= kNearness;
            if (link < 1e-3F) link = 0;
        }
    }
    return members;
}

/// Numbers the members' tokens without gaps, and returns each one's old number.
std::vector<Index> renumber_tokens(std::vector<Member>& members, Index tokens) {
    std::vector<std::int32_t> numbers(tokens, -1);
    std::vector<Index> old_numbers;
    for (Member& member : members) {
        if (numbers[member.token] < 0) {
            numbers[member.token] = old_numbers.size();
            old_numbers.push_back(member.token);
        }
        member.token = numbers[member.token];
    }
    return old_numbers;
}

using Quad = Eigen::Array<float, 1, 4>;
using Quads = Eigen::Array<float, Eigen::Dynamic, 4, Eigen::RowMajor>;

/// For each member, its neighbours' token values, summed by weight and nearness.
Quads around(const std::vector<Member>& members, const Quads& values) {
    Quads sums(members.size(), 4);
    Quad running = Quad::Zero();
    for (Index index = 0; index < sums.rows(); ++index) {
        const Member& member = members[index];
        running = member.link * running + member.weight * values.row(member.token);
        sums.row(index) = running;
    }
    running.setZero();
    for (Index index = sums.rows() - 1; index >= 0; --index) {
        const Member& member = members[index];
        sums.row(index) += running;
        running = member.link * (running + member.weight * values.row(member.token));
    }
    return sums;
}

/// The leading eigenvectors of the tokens' normalised co-occurrence; the first is constant.
Quads token_directions(const std::vector<Member>& members, Quads values) {
    const Index tokens = values.rows();
    const auto multiply = [&](const Quads& vectors) {
        const Quads sums = around(members, vectors);
        Quads product = Quads::Zero(tokens, 4);
        for (Index index = 0; index < sums.rows(); ++index) {
            product.row(members[index].token) += members[index].weight * sums.row(index);
        }
        return product;
    };
    Eigen::ArrayXf degrees = multiply(Quads::Ones(tokens, 4)).col(0);
    // Otherwise the leading vectors would each pick out one rare code.
    degrees += 0.01F * degrees.sum() + 1e-3F;
    for (int iteration = 0; iteration < kPowerIterations; ++iteration) {
        values = multiply(values).colwise() / degrees;
        for (Index column = 0; column < 4; ++column) {
            auto vector = values.col(column);
            for (Index earlier = 0; earlier < column; ++earlier) {
                vector -= (vector * values.col(earlier) * degrees).sum() * values.col(earlier);
            }
            vector /= std::sqrt((vector.square() * degrees).sum()) + 1e-12F;
        }
    }
    return values;
}

Division by_time(const std::vector<Member>& members, Index steps) {
    Division division = Division::Constant(steps, 0.5F);
    for (auto first = members.begin(); first != members.end();) {
        const auto last = std::find_if(first + 1, members.end(),
                                       [](const Member& member) { return member.link == 0; });
        float total = 0;
        for (auto member = first; member != last; ++member) total += member->weight;
        for (float before = 0; first != last; before += first++->weight) {
            division[first->step] =
                std::clamp(3 * (before + first->weight / 2) / total - 1, 0.F, 1.F);
        }
    }
    return division;
}

/// Sets apart the stays whose neighbour, before (-1) or after (1), is the commonest one.
/// This finds two stages that use the same codes at different places.
std::optional<Division> by_neighbour(const Steps& steps, const Labels& labels, Index stage,
                                     int side) {
    constexpr int kOutside = kMostStages;
    constexpr int kOtherStage = -1;
    Eigen::ArrayXi neighbours = Eigen::ArrayXi::Constant(steps.size(), kOtherStage);
    std::array<int, kOutside + 1> stays{};
    for (std::size_t record = 0; record < steps.records(); ++record) {
        const std::size_t end = steps.first_steps[record + 1];
        for (std::size_t first = steps.first_steps[record], last = first; first < end;
             first = last) {
            while (last < end && labels[last] == labels[first]) ++last;
            if (labels[first] != stage) continue;
            const int before = first == steps.first_steps[record] ? kOutside : labels[first - 1];
            const int after = last == end ? kOutside : labels[last];
            const int neighbour = side < 0 ? before : after;
            ++stays[neighbour];
            neighbours.segment(first, last - first).setConstant(neighbour);
        }
    }
    const auto* commonest = std::ranges::max_element(stays);
    if (std::reduce(stays.begin(), stays.end()) - *commonest < kFewestStays) return {};
    const Division same = (neighbours == commonest - stays.begin()).cast<float>();
    return (neighbours == kOtherStage).select(0.5F, same);
}

/// Sets apart the steps among long gaps from those among short ones.
std::optional<Division> by_rhythm(const Steps& steps, const Labels& labels, Index stage) {
    constexpr std::size_t kReach = 2;
    Eigen::ArrayXf slowness = Eigen::ArrayXf::Zero(steps.size());
    for (std::size_t record = 0; record < steps.records(); ++record) {
        const std::size_t first = steps.first_steps[record];
        const std::size_t end = steps.first_steps[record + 1];
        for (std::size_t step = first; step < end; ++step) {
            const std::size_t from = std::max(step, first + 1 + kReach) - kReach;
            const std::size_t to = std::min(step + kReach + 1, end);
            for (std::size_t near = from; near < to; ++near)
                slowness[step] += steps.about[near].gap_class;
            slowness[step] = from < to ? slowness[step] / (to - from) : kGapClasses / 2.0F;
        }
    }
    const Eigen::ArrayXf inside =
        (Eigen::ArrayXi::Map(labels.data(), labels.size()) == stage).cast<float>();
    const float mean = (slowness * inside).sum() / std::max(inside.sum(), 1.F);
    if (((slowness - mean).abs() * inside).maxCoeff() < 0.5F) return {};
    return (inside == 0).select(0.5F, (slowness > mean).cast<float>());
}

}  // namespace

std::vector<Division> divisions(const Steps& steps, const std::vector<float>& parts,
                                const Labels& labels, Index stage) {
    std::vector<Member> members = members_of(steps, parts);
    std::vector<Division> found{by_time(members, steps.size())};
    Quads start(steps.first_tokens.back(), 4);
    Random random(0);
    for (float& value : start.reshaped()) value = random.uniform() - 0.5;
    const std::vector<Index> tokens = renumber_tokens(members, start.rows());
    const Quads sides =
        around(members, token_directions(members, start(tokens, Eigen::placeholders::all)));
    for (Index column = 1; column <= kDirections; ++column) {
        Division& division = found.emplace_back(Division::Constant(steps.size(), 0.5F));
        for (Index index = 0; index < sides.rows(); ++index) {
            division[members[index].step] = sides(index, column) > 0 ? 1 : 0;
        }
    }
    for (const int side : {-1, 1}) {
        if (auto division = by_neighbour(steps, labels, stage, side)) found.push_back(*division);
    }
    if (auto division = by_rhythm(steps, labels, stage)) found.push_back(*division);
    return found;
}

}  // namespace pathsweep::segment
