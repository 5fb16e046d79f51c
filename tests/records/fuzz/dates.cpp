// The first line is a cell, and the rest a pattern for it.

#include <cmath>

#include "pathsweep/records/events.hpp"
#include "records/cells/values.hpp"
#include "records/fuzz/target.hpp"

using namespace pathsweep;
using namespace pathsweep::records;

void fuzz(std::string_view input) {
    const std::string_view cell = input.substr(0, input.find('\n'));
    const Readings by_pattern =
        read_date(cell, std::string(input.substr(std::min(cell.size() + 1, input.size()))));
    require(!std::isnan(by_pattern.first));
    const double number = read_plain_number(cell);
    for (const Readings& date :
         {read_date(cell), read_year_first_digits(number), read_year_last_digits(number)}) {
        for (const double time : {date.first, date.second}) {
            require(!std::isnan(time));
            if (time < midnight(1, 1, 1) || time >= midnight(10'000, 1, 1)) continue;
            // Whatever is read is printed in a form that reads the same.
            require(read_date(format_time(time, TimeScale::seconds)).first == std::floor(time));
        }
    }
}
