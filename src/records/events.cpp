#include "pathsweep/records/events.hpp"

#include "records/steps/rows.hpp"

namespace pathsweep::records {
namespace {

Records read_source(Source& source, const Options& options, const Control& control) {
    Rows rows = gather_rows(source, options, control);
    settle_conventions(rows, options);
    Records records;
    records.quality.notes = rows.notes;
    const std::vector<bool> kept = screen_rows(rows, records.quality);
    control.throw_if_cancelled();
    assemble(std::move(rows), kept, control.threads, records);
    measure(records.events, records.quality);
    return records;
}

}  // namespace

void declare(options::Binder& data, Options& options) {
    data.add("patient", options.patient, "The column of patient ids, if not named patient");
    data.add("time", options.time, "The column of times, if not named time; none keeps file order");
    data.add("code", options.code,
             "A column of codes, the main one first, if not code, code2, ...");
    data.add("numeric", options.numeric, "A column of measurements");
    data.add("title", options.title, "The column of the main code's titles, if not code_title");
    data.add("group", options.group, "The column of the main code's groups, if not code_group");
    data.add("encoding", options.encoding, "The file's encoding, such as windows-1252 or utf-16");
    data.add_choice("date_order", options.date_order,
                    {{"auto", DateOrder::automatic},
                     {"day-first", DateOrder::day_first},
                     {"month-first", DateOrder::month_first}},
                    "How to read 01/02/2024: day-first or month-first");
    data.add_choice("decimal", options.decimal,
                    {{"auto", DecimalMark::automatic},
                     {"point", DecimalMark::point},
                     {"comma", DecimalMark::comma}},
                    "The decimal mark: point or comma");
}

Records read_events(const std::filesystem::path& path, const Options& options,
                    const Control& control) {
    return read_source(*open_source(path, options.encoding, wanted_columns(options)), options,
                       control);
}

Records read_events_text(std::string csv, const Options& options, int threads) {
    TextStream stream(std::move(csv));
    std::string start;
    stream.append_to(start);
    return read_source(
        *open_csv("events", std::move(stream), std::move(start), wanted_columns(options)), options,
        {threads});
}

}  // namespace pathsweep::records
