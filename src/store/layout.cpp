#include "store/layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/version.hpp"

namespace pathsweep::store {
namespace {

using Texts = std::vector<std::string>;

/// Cells of one width are read ten times as fast, but a few long reasons must not widen them all.
constexpr std::size_t kWidestCell = 96;
constexpr std::size_t kRowsAtOnce = 8192;

Column read_texts(const Hdf5File& file, const std::string& dataset, Shape shape) {
    Column column;
    const auto put = [&](std::size_t row, std::string_view text) {
        row == 0 ? void(column = Column(shape.size, std::string(text))) : column.set(row, text);
    };
    if (shape.width == 0) {
        const auto texts = file.read<Texts>(dataset);
        for (std::size_t row = 0; row < texts.size(); ++row) put(row, texts[row]);
        return column;
    }
    const std::size_t rows = shape.is_uniform ? std::min<std::size_t>(shape.size, 1) : shape.size;
    std::string block;
    for (std::size_t start = 0; start < rows; start += kRowsAtOnce) {
        const std::size_t count = std::min(kRowsAtOnce, rows - start);
        block.resize(count * shape.width);
        file.read_fixed_texts(dataset, start, block);
        for (std::size_t row = 0; row < count; ++row) {
            const std::string_view cell(&block[row * shape.width], shape.width);
            put(start + row, cell.substr(0, cell.find('\0')));
        }
    }
    return column;
}

Column read_column(const Hdf5File& file, const std::string& dataset, Shape shape) {
    if (shape.kind == Shape::texts) return read_texts(file, dataset, shape);
    if (!shape.is_uniform || shape.size == 0)
        return Column(file.read<std::vector<double>>(dataset));
    double number = 0;
    file.read_part<double>(dataset, 0, {&number, 1});
    return Column(shape.size, number);
}

void write_column(Hdf5File& file, const std::string& dataset, const Column& column) {
    const std::size_t rows = column.size();
    if (rows > 0 && column.is_uniform() && column.text(0).size() <= kWidestCell) {
        return file.write_uniform(dataset, rows, column.cell(0));
    }
    if (!column.holds_text()) {
        std::vector<double> numbers(rows);
        for (std::size_t row = 0; row < rows; ++row) numbers[row] = column.number(row);
        return file.write(dataset, numbers);
    }
    std::size_t width = 1;
    for (std::size_t row = 0; row < rows; ++row) width = std::max(width, column.text(row).size());
    if (width > kWidestCell) {
        Texts texts(rows);
        for (std::size_t row = 0; row < rows; ++row) texts[row] = column.text(row);
        return file.write(dataset, texts);
    }
    std::string cells(rows * width, '\0');
    for (std::size_t row = 0; row < rows; ++row) column.text(row).copy(&cells[row * width], width);
    file.write_fixed_texts(dataset, width, cells);
}

Table read_table(const std::shared_ptr<const Hdf5File>& file, const std::string& group) {
    std::optional<Table> table;
    for (const std::string& name : file->list(group)) {
        const std::string dataset = fmt::format("{}/{}", group, name);
        const Shape shape = file->shape(dataset);
        if (!table) table.emplace(shape.size);
        if (shape.size != table->row_count())
            file->refuse(dataset + " is not as long as its table");
        table->set_column_on_demand(name, [=] { return read_column(*file, dataset, shape); });
    }
    return std::move(table).value_or(Table());
}

void write_table(Hdf5File& file, const std::string& group, const Table& table) {
    for (const std::string& name : table.names()) {
        write_column(file, fmt::format("{}/{}", group, name), table[name]);
    }
}

/// Parts that release 0.1.0 did not write may be absent.
Job read_job(const Hdf5File& file, const std::string& group) {
    const Texts parts = file.list(group);
    const auto read = [&]<class T>(const char* name, T& field) {
        if (std::ranges::count(parts, name) > 0) field = file.read<T>(group + "/" + name);
    };
    Job job{.file = file.read<std::string>(group + "/file"),
            .access = file.read<std::string>(group + "/access") == "shared" ? Access::shared
                                                                            : Access::owner_only};
    read("text", job.text);
    read("overrides", job.overrides);
    read("axes", job.axes);
    read("directory", job.directory);
    read("tune_on", job.tune_on);
    read("tune_score", job.tune_score);
    Texts names;
    Texts scripts;
    read("script_names", names);
    read("scripts", scripts);
    if (names.size() != scripts.size()) file.refuse(group + "/scripts does not fit its names");
    for (std::size_t at = 0; at < names.size(); ++at) {
        // They are written below a folder, which they must not leave.
        const std::filesystem::path name = names[at];
        if (name.is_absolute() || std::ranges::count(name, "..") > 0) {
            file.refuse(fmt::format("{:?} is no name for a script", names[at]));
        }
        job.files[names[at]] = scripts[at];
    }
    return job;
}

void write_job(Hdf5File& file, const std::string& group, const Job& job) {
    file.write(group + "/file", job.file);
    file.write(group + "/text", job.text);
    file.write(group + "/overrides", job.overrides);
    file.write(group + "/axes", job.axes);
    file.write(group + "/access", std::string(job.access == Access::shared ? "shared" : "owner"));
    file.write(group + "/directory", job.directory);
    file.write(group + "/tune_on", job.tune_on);
    file.write(group + "/tune_score", job.tune_score);
    Texts names;
    Texts scripts;
    for (const auto& [name, script] : job.files) {
        names.push_back(name);
        scripts.push_back(script);
    }
    file.write(group + "/script_names", names);
    file.write(group + "/scripts", scripts);
}

std::string earlier_job_group(std::size_t number) { return fmt::format("earlier_jobs/{}", number); }

}  // namespace

std::filesystem::path checked_for_writing(const std::filesystem::path& path) {
    if (!path.has_filename()) {
        throw InputError("--out", "\"" + path.string() + "\" names no file",
                         "give a name such as sweep.h5");
    }
    if (exists(path)) (void)Hdf5File(path, kStoreFormat);
    return weakly_canonical(path);
}

bool is_private(const std::filesystem::path& store, const Job& job) {
    using std::filesystem::perms;
    return job.access == Access::owner_only ||
           (status(store).permissions() & (perms::group_all | perms::others_all)) == perms::none;
}

Contents read_contents(const std::shared_ptr<const Hdf5File>& file) {
    for (const char* column : {"tasks/task", "tasks/status"}) {
        if (file->shape(column).kind != Shape::texts)
            file->refuse(fmt::format("{} is no text", column));
    }
    Contents contents{.job = read_job(*file, "job"),
                      .tasks = read_table(file, "tasks"),
                      .earlier = read_table(file, "earlier")};
    contents.job.published = read_table(file, "published");
    contents.earlier_jobs.resize(file->list("earlier_jobs").size());
    for (std::size_t number = 0; Job& job : contents.earlier_jobs) {
        job = read_job(*file, earlier_job_group(number));
        job.published = read_table(file, earlier_job_group(number++) + "/published");
    }
    return contents;
}

void write_contents(Hdf5File& file, const Contents& contents) {
    write_job(file, "job", contents.job);
    write_table(file, "published", contents.job.published);
    for (std::size_t number = 0; const Job& job : contents.earlier_jobs) {
        write_job(file, earlier_job_group(number), job);
        write_table(file, earlier_job_group(number++) + "/published", job.published);
    }
    write_table(file, "tasks", contents.tasks);
    write_table(file, "earlier", contents.earlier);
    for (const auto& [name, version] : build_versions()) file.write("versions/" + name, version);
}

}  // namespace pathsweep::store
