// Parquet, Feather and other libraries' data frames: tables that Arrow gives as typed columns.

#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <numeric>

#include "records/formats/arrow_cells.hpp"
#include "records/formats/formats.hpp"
#include "records/limits.hpp"

namespace pathsweep::records {
namespace {

using RecordBatch = std::shared_ptr<arrow::RecordBatch>;

/// Enough to outweigh starting a thread and coding a dictionary, and few enough for the cache.
constexpr std::int64_t kCellsInBatch = 400'000;

void check(const std::filesystem::path& path, const arrow::Status& status) {
    if (status.ok()) return;
    throw InputError(path.string(), "cannot read this table: " + status.message(),
                     "if it is cut off or damaged, copy or export it again");
}

template <class T>
T checked(const std::filesystem::path& path, arrow::Result<T> result) {
    check(path, result.status());
    return std::move(result).ValueUnsafe();
}

class ArrowSource : public Source {
public:
    using Source::Source;

protected:
    void take_schema(const arrow::Schema& schema) {
        if (std::cmp_greater(schema.num_fields(), kMaxColumns)) refuse_columns();
        for (const auto& field : schema.fields()) {
            if (field->type()->num_fields() > 0) nested.push_back(names.size());
            names.emplace_back(trimmed(field->name()));
        }
    }

    /// The next rows of the columns `sorted`, in that order; null at the end.
    virtual RecordBatch next_rows(const std::vector<int>& sorted) = 0;

private:
    bool read(const std::vector<std::size_t>& columns, Batch& batch) final {
        std::vector<int> sorted(columns.begin(), columns.end());
        std::ranges::sort(sorted);
        sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
        if (!rows_ || taken_ == rows_->num_rows()) {
            rows_ = next_rows(sorted);
            taken_ = 0;
        }
        if (!rows_) return false;
        const RecordBatch slice = rows_->Slice(taken_, kCellsInBatch / std::ssize(sorted) + 1);
        for (std::size_t index = 0; index < columns.size(); ++index) {
            const auto position = std::ranges::lower_bound(sorted, columns[index]) - sorted.begin();
            check(path,
                  take_cells(slice->column(static_cast<int>(position)), batch.columns[index]));
        }
        batch.lines.push_back(next_row_, slice->num_rows());
        next_row_ += slice->num_rows();
        taken_ += slice->num_rows();
        return true;
    }

    RecordBatch rows_;
    std::int64_t taken_ = 0;
    std::int64_t next_row_ = 1;
};

/// Whether a column of text is stored as indices into a dictionary throughout. Read as such, each
/// word is copied and coded once, and not once a row.
bool is_dictionary_encoded(const parquet::FileMetaData& file, int leaf) {
    if (file.schema()->Column(leaf)->physical_type() != parquet::Type::BYTE_ARRAY) return false;
    if (file.num_row_groups() == 0) return false;
    const auto chunk = file.RowGroup(0)->ColumnChunk(leaf);
    return chunk->has_dictionary_page() &&
           std::ranges::none_of(chunk->encoding_stats(), [](const auto& pages) {
               return pages.page_type != parquet::PageType::DICTIONARY_PAGE &&
                      pages.encoding == parquet::Encoding::PLAIN;
           });
}

class ParquetSource final : public ArrowSource {
public:
    ParquetSource(const std::filesystem::path& file, const Wanted& wanted)
        : ArrowSource(file), sample_rows_(wanted.sample_rows) {
        parquet::arrow::FileReaderBuilder builder;
        check(path, builder.OpenFile(path.string()));
        parquet::ArrowReaderProperties properties;
        properties.set_pre_buffer(false);  // it would hold the whole file in memory
        // In nanoseconds, 9999-12-31 would wrap round to 1816.
        properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
        const auto metadata = builder.raw_reader()->metadata();
        if (std::cmp_greater(metadata->num_columns(), kMaxColumns)) refuse_columns();
        try {
            for (int leaf = 0; leaf < metadata->num_columns(); ++leaf) {
                properties.set_read_dictionary(leaf, is_dictionary_encoded(*metadata, leaf));
            }
        } catch (const parquet::ParquetException& error) {
            check(path, arrow::Status::Invalid(error.what()));
        }
        expected_rows = std::max<std::int64_t>(metadata->num_rows(), 0);
        reader_ = checked(
            path,
            builder.memory_pool(arrow::system_memory_pool())->properties(properties)->Build());
        arrow::FieldVector fields;
        for (const auto& field : reader_->manifest().schema_fields) fields.push_back(field.field);
        take_schema(arrow::Schema(fields));
    }

private:
    RecordBatch next_rows(const std::vector<int>& sorted) override {
        if (!batches_) {
            std::vector<int> leaves;
            leaves.reserve(sorted.size());
            for (const int column : sorted) {
                leaves.push_back(reader_->manifest().schema_fields[column].column_index);
            }
            std::vector<int> groups(reader_->num_row_groups());
            std::iota(groups.begin(), groups.end(), 0);
            const std::int64_t rows = kCellsInBatch / std::ssize(sorted) + 1;
            reader_->set_batch_size(sample_rows_ > 0 ? std::min<std::int64_t>(rows, sample_rows_)
                                                     : rows);
            batches_ = checked(path, reader_->GetRecordBatchReader(groups, leaves));
        }
        return checked(path, batches_->Next());
    }

    std::size_t sample_rows_;
    std::unique_ptr<parquet::arrow::FileReader> reader_;
    std::unique_ptr<arrow::RecordBatchReader> batches_;
};

class FeatherSource final : public ArrowSource {
public:
    explicit FeatherSource(const std::filesystem::path& file)
        : ArrowSource(file), file_(checked(path, arrow::io::ReadableFile::Open(path.string()))) {
        take_schema(*checked(path, arrow::ipc::RecordBatchFileReader::Open(file_))->schema());
    }

private:
    RecordBatch next_rows(const std::vector<int>& sorted) override {
        if (!reader_) {
            arrow::ipc::IpcReadOptions options;
            options.included_fields = sorted;
            options.use_threads = false;
            reader_ = checked(path, arrow::ipc::RecordBatchFileReader::Open(file_, options));
        }
        if (next_ == reader_->num_record_batches()) return nullptr;
        RecordBatch rows = checked(path, reader_->ReadRecordBatch(next_++));
        check(path, rows->ValidateFull());  // the file's offsets are used as they are
        return rows;
    }

    std::shared_ptr<arrow::io::ReadableFile> file_;
    std::shared_ptr<arrow::ipc::RecordBatchFileReader> reader_;
    int next_ = 0;
};

class MemorySource final : public ArrowSource {
public:
    MemorySource(const std::string& name, const arrow::Schema& schema,
                 arrow::RecordBatchVector batches)
        : ArrowSource(name), batches_(std::move(batches)) {
        take_schema(schema);
        for (const RecordBatch& rows : batches_) expected_rows += rows->num_rows();
    }

private:
    RecordBatch next_rows(const std::vector<int>& sorted) override {
        if (next_ == batches_.size()) return nullptr;
        return checked(path, batches_[next_++]->SelectColumns(sorted));
    }

    arrow::RecordBatchVector batches_;
    std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_parquet(const std::filesystem::path& path, const Wanted& wanted) {
    return std::make_unique<ParquetSource>(path, wanted);
}

std::unique_ptr<Source> open_feather(const std::filesystem::path& path) {
    return std::make_unique<FeatherSource>(path);
}

Opener opener_of(ArrowArrayStream& stream, const std::string& name) {
    const auto reader = checked(name, arrow::ImportRecordBatchReader(&stream));
    return [name, schema = reader->schema(),
            batches = checked(name, reader->ToRecordBatches())](const Wanted& wanted) {
        auto source = std::make_unique<MemorySource>(name, *schema, batches);
        source->takes_long_cells = wanted.sample_rows > 0;
        return source;
    };
}

}  // namespace pathsweep::records
