#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/io/file.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>

#include <cmath>

#include "pathsweep/records/parquet.hpp"

namespace pathsweep::records {
namespace {

template <class T>
std::shared_ptr<arrow::Array> to_array(const std::vector<T>* numbers) {
    typename arrow::CTypeTraits<T>::BuilderType builder;
    PARQUET_THROW_NOT_OK(builder.Reserve(std::ssize(*numbers)));
    for (const T number : *numbers) {
        std::isnan(number) ? builder.UnsafeAppendNull() : builder.UnsafeAppend(number);
    }
    return builder.Finish().ValueOrDie();
}

std::shared_ptr<arrow::Array> to_array(const CategoricalVariable* variable) {
    arrow::LargeStringBuilder builder;
    for (const std::int32_t code : variable->codes) {
        PARQUET_THROW_NOT_OK(code == kMissingCode ? builder.AppendNull()
                                                  : builder.Append(variable->vocabulary[code]));
    }
    return builder.Finish().ValueOrDie();
}

}  // namespace

void write_parquet(const std::filesystem::path& path, const std::vector<ColumnView>& columns) {
    arrow::FieldVector fields;
    arrow::ArrayVector arrays;
    for (const ColumnView& column : columns) {
        arrays.push_back(
            std::visit([](const auto* cells) { return to_array(cells); }, column.cells));
        fields.push_back(arrow::field(column.name, arrays.back()->type()));
    }
    PARQUET_ASSIGN_OR_THROW(const auto file, arrow::io::FileOutputStream::Open(path.string()));
    PARQUET_THROW_NOT_OK(parquet::arrow::WriteTable(
        *arrow::Table::Make(arrow::schema(fields), arrays), arrow::default_memory_pool(), file));
    PARQUET_THROW_NOT_OK(file->Close());
}

}  // namespace pathsweep::records
