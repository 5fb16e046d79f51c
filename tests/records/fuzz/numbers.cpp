// A cell as a number, an id and a code.

#include <fmt/format.h>

#include <cmath>

#include "pathsweep/records/spelling.hpp"
#include "records/cells/values.hpp"
#include "records/fuzz/target.hpp"

using namespace pathsweep::records;

void fuzz(std::string_view cell) {
    const Readings number = read_number(cell);
    for (const double value : {number.first, number.second}) {
        require(!std::isnan(value) && value != -kUnreadable);
        if (value != kUnreadable) require(read_plain_number(fmt::to_string(value)) == value);
    }
    require(!(number.readable() && marks_missing(cell)));

    const std::string_view one = cell.substr(0, cell.size() / 2);
    const std::string_view other = cell.substr(one.size());
    require(surely_same(one, one) && begins_with(cell, one));
    require(surely_same(one, other) == surely_same(other, one));
    if (begins_with(one, other) && !one.starts_with(other)) {
        require(spelling_key(one).starts_with(spelling_key(other)));
    }
}
