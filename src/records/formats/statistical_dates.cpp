#include "records/formats/statistical_dates.hpp"

#include <cmath>
#include <initializer_list>

#include "pathsweep/core/event_log.hpp"
#include "records/cells/values.hpp"

namespace pathsweep::records {
namespace {

bool starts_with_any(std::string_view format, std::initializer_list<std::string_view> stems) {
    return std::ranges::any_of(stems,
                               [&](std::string_view stem) { return format.starts_with(stem); });
}

std::optional<Calendar> sas_calendar(std::string_view format) {
    const double epoch = midnight(1960, 1, 1);
    if (starts_with_any(format, {"datetime", "dateampm", "dtdate",  "dtmonyy", "dtwkdatx",
                                 "dtyear",   "e8601dt",  "e8601dz", "e8601dx", "e8601dn",
                                 "b8601dt",  "b8601dz",  "b8601dx", "b8601dn", "is8601dt",
                                 "is8601dz", "is8601dn", "mdyampm", "nldatm",  "eurdfdt"})) {
        return Calendar{.epoch = epoch, .unit = 1, .has_clock = true};
    }
    // Users name their own formats freely, so only a width, or a letter for the separator, follows.
    std::string_view stem = format.substr(0, format.find_last_not_of("0123456789.") + 1);
    if (starts_with_any(stem, {"ddmmyy", "mmddyy", "yymmdd", "yymm", "mmyy", "yyq", "nldate",
                               "eurdf", "e8601da", "b8601da", "is8601da", "weekdat", "worddat"})) {
        stem = "date";
    }
    if (stem != "date" && stem != "julian" && stem != "monyy" && stem != "yymon")
        return std::nullopt;
    return Calendar{.epoch = epoch, .unit = kSecondsPerDay};
}

std::optional<Calendar> stata_calendar(std::string_view format) {
    const double epoch = midnight(1960, 1, 1);
    format.remove_prefix(std::min(format.find_first_not_of("%-"), format.size()));
    if (format.starts_with("tc")) return Calendar{.epoch = epoch, .unit = 1e-3, .has_clock = true};
    if (starts_with_any(format, {"td", "d"}))
        return Calendar{.epoch = epoch, .unit = kSecondsPerDay};
    for (const auto& [stem, periods] : {std::pair("tw", 52), {"tm", 12}, {"tq", 4}, {"th", 2}}) {
        if (format.starts_with(stem)) return Calendar{.periods_a_year = periods};
    }
    return std::nullopt;
}

std::optional<Calendar> spss_calendar(std::string_view format) {
    const bool has_clock = starts_with_any(format, {"datetime", "ymdhms"});
    if (!has_clock && !starts_with_any(format, {"date", "adate", "edate", "jdate", "sdate", "moyr",
                                                "qyr", "wkyr"})) {
        return std::nullopt;
    }
    return Calendar{.epoch = midnight(1582, 10, 14), .unit = 1, .has_clock = has_clock};
}

}  // namespace

double Calendar::seconds(double count) const {
    if (periods_a_year == 0)
        return epoch + (unit < 1 ? count / std::round(1 / unit) : count * unit);
    const double years = std::floor(count / periods_a_year);
    if (std::abs(years) > 10'000) return kUnreadable;
    const int year = 1960 + static_cast<int>(years);
    const int period = static_cast<int>(count - years * periods_a_year);
    return periods_a_year == 52 ? midnight(year, 1, 1) + period * 7 * kSecondsPerDay
                                : midnight(year, 1 + period * 12 / periods_a_year, 1);
}

std::optional<Calendar> calendar_of(Package package, std::string_view format) {
    const std::string name = lowered(format);
    if (package == Package::stata) return stata_calendar(name);
    const bool is_sas = package == Package::sas || package == Package::sas_transport;
    return is_sas ? sas_calendar(name) : spss_calendar(name);
}

}  // namespace pathsweep::records
