#include <stdexcept>
#include <utility>

#include "records/formats/formats.hpp"

namespace pathsweep::records {
namespace {

class FrameSource final : public Source {
public:
    explicit FrameSource(const Frame& frame) : Source("events"), frame_(frame) {
        names = frame.names;
        if (!frame.columns.empty()) expected_rows = frame.columns.front().size();
        const auto is_whole = [&](const Cells& cells) { return cells.size() == expected_rows; };
        if (names.size() != frame.columns.size() || !std::ranges::all_of(frame.columns, is_whole)) {
            throw std::invalid_argument(
                "a frame needs a name for each of its equally long columns");
        }
    }

private:
    bool read(const std::vector<std::size_t>& columns, Batch& batch) override {
        if (std::exchange(ended_, true)) return false;
        for (std::size_t index = 0; index < columns.size(); ++index) {
            batch.columns[index] = frame_.columns[columns[index]];
        }
        batch.lines.push_back(1, expected_rows);
        return true;
    }

    const Frame& frame_;
    bool ended_ = false;
};

}  // namespace

std::unique_ptr<Source> open_frame(const Frame& frame) {
    return std::make_unique<FrameSource>(frame);
}

}  // namespace pathsweep::records
