#include "pathsweep/store/store.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>
#include <numeric>
#include <set>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/random.hpp"
#include "pathsweep/store/bytes.hpp"
#include "pathsweep/store/model_file.hpp"
#include "store/journal.hpp"
#include "store/lease.hpp"

namespace pathsweep::store {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Store : public testing::Test {
protected:
    Store() { fs::create_directories(folder); }
    ~Store() override { fs::remove_all(folder); }

    static Table plan_of(const std::vector<int>& numbers) {
        Table planned(numbers.size());
        for (std::size_t row = 0; row < numbers.size(); ++row) {
            planned.set("task", row, std::to_string(numbers[row]));
            planned.set("data.size", row, 1.0 * numbers[row]);
        }
        return planned;
    }

    /// Arrays of many lengths, empty ones and repeated ones among them.
    static Result result_of(int number) {
        Result result{std::to_string(number), {{"status", kDone}, {"ami", number / 8.0}}};
        result.arrays["labels"] = {
            std::vector<std::int32_t>(std::size_t{900} * (number % 7), number % 3)};
        if (number % 2 == 0) result.arrays["edges"] = {std::vector<float>(6, 1.0F * number), 2};
        return result;
    }

    static std::vector<std::string> statuses(const Table& tasks) {
        std::vector<std::string> texts;
        for (const std::size_t row : tasks.all_rows()) texts.push_back(tasks.text("status", row));
        return texts;
    }

    static bool is_private(const fs::path& file) {
        return fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write);
    }

    fs::path folder = fs::path(testing::TempDir()) / ("store_test_" + std::to_string(::getpid()));
    fs::path path = folder / "sweep.h5";
};

// The reference is the set of tasks ever added. A writer that ends unfinished stands for a kill.
TEST_F(Store, KeepsEveryResultThroughChangingJobsAndKills) {
    Random random(1);
    std::set<int> finished;
    for (int round = 0; round < 25; ++round) {
        std::vector<int> numbers(8);
        for (int& number : numbers) number = static_cast<int>(random.below(30));
        Writer writer(path);
        writer.begin({}, plan_of(numbers));
        for (std::size_t row = 0; row < numbers.size(); ++row) {
            const bool known = finished.contains(numbers[row]);
            ASSERT_EQ(writer.tasks().text("status", row), known ? kDone : kPending);
            if (!known && random.chance(0.5)) continue;
            if (!known) writer.add(result_of(numbers[row]));
            finished.insert(numbers[row]);
            Result expected = result_of(numbers[row]);
            expected.arrays.try_emplace("edges", Array{.columns = 0});
            for (const auto& [name, array] : expected.arrays) {
                EXPECT_EQ(writer.array(name, row), array);
            }
        }
        if (random.chance(0.5)) writer.finish();

        const Contents contents = read_store(path);
        std::set<int> found;
        for (const Table* table : {&contents.tasks, &contents.earlier}) {
            for (std::size_t row = 0; row < table->row_count(); ++row) {
                if (table->text("status", row) != kDone) continue;
                EXPECT_EQ(table->number("ami", row), table->number("data.size", row) / 8);
                found.insert(std::stoi(table->text("task", row)));
            }
        }
        EXPECT_EQ(found, finished);
    }
}

// Each column is kept in one of several ways, and must read as a plain list of cells does.
TEST_F(Store, ColumnsOfEveryKindComeBack) {
    Random random(3);
    const std::vector<std::vector<Cell>> kinds{{2.5},
                                               {double{NAN}, 1.0},
                                               {""},
                                               {"\u00e9"},
                                               {"", "a", "abc"},
                                               {"x", 7.0, double{NAN}},
                                               {std::string(500, 'r')},
                                               {"", std::string(500, 'r')}};
    std::vector<int> numbers(10'000);
    std::iota(numbers.begin(), numbers.end(), 0);
    Table planned = plan_of(numbers);
    std::map<std::string, std::vector<std::string>> expected;
    for (const std::vector<Cell>& cells : kinds) {
        const std::string name = "data." + std::to_string(expected.size());
        const auto choices = std::make_shared<Rows>();
        for (std::size_t row = 0; row < numbers.size(); ++row) {
            choices->push_back(random.below(cells.size()));
            planned.set(name, row, cells[choices->back()]);
            expected[name].push_back(to_text(cells[choices->back()]));
        }
        const Column shared(cells, choices);
        Column changed = shared;
        changed.set(1, "other");
        EXPECT_TRUE(shared == planned[name] && changed != shared) << name;
    }
    Writer(path).begin({}, planned);
    const Table stored = read_store(path).tasks;
    EXPECT_TRUE(stored["task"] == planned["task"]);
    for (const auto& [name, texts] : expected) {
        for (std::size_t row = 0; row < texts.size(); ++row) {
            ASSERT_EQ(stored.text(name, row), texts[row]) << name;
        }
    }
}

TEST_F(Store, ADamagedEntryCostsOnlyItself) {
    {
        Writer writer(path);
        writer.begin({}, plan_of({7, 14, 21}));
        for (const int number : {7, 14, 21}) writer.add(result_of(number));
    }
    const std::string whole = read_file(journal_file(path));
    const std::size_t second = journal_entry(result_of(7)).size();
    const std::size_t third = second + journal_entry(result_of(14)).size();
    for (std::size_t at = second; at < third; at += 3) {
        std::string flipped = whole;
        flipped[at] = static_cast<char>(~flipped[at]);
        std::ofstream(journal_file(path)) << flipped;
        EXPECT_EQ(statuses(read_store(path).tasks), (std::vector{kDone, kPending, kDone})) << at;
        std::ofstream(journal_file(path)) << whole.substr(0, at);
        EXPECT_EQ(statuses(read_store(path).tasks), (std::vector{kDone, kPending, kPending})) << at;
    }
}

TEST_F(Store, ADamagedJournalIsSetAsideButOneCutShortIsNot) {
    for (const bool damaged : {false, true}) {
        fs::remove(path);
        Writer(path).begin({}, plan_of({7, 14}));
        std::string bytes = journal_entry(result_of(7)) + journal_entry(result_of(14));
        if (damaged) ++bytes.back();
        fs::create_directory(journal_folder(path));
        std::ofstream(journal_file(path)) << bytes.substr(0, bytes.size() - (damaged ? 0 : 1));
        Writer(path).begin({}, plan_of({7, 14}));
        EXPECT_EQ(statuses(read_store(path).tasks), (std::vector{kDone, kPending}));
        EXPECT_EQ(fs::exists(path.string() + ".damaged/results"), damaged);
    }
}

// Journals outlive builds. The bytes are those that docs/store.md describes.
TEST_F(Store, JournalEntriesKeepTheirLayout) {
    const std::string entry = journal_entry({"t", {{"a", 2.0}}, {{"b", {std::vector{5}, 1}}}});
    using namespace std::string_literals;
    const auto count = [](char low) { return low + std::string(7, '\0'); };
    const std::string cells = count(1) + "t" + count(1) + count(1) + "a" + "\0\0\0\0\0\0\0\0\x40"s;
    const std::string arrays = count(1) + count(1) + "b" + '\0' + count(1) + "\5\0\0\0"s + count(1);
    const std::string checked = count(static_cast<char>(cells.size())) +
                                count(static_cast<char>(arrays.size())) + encode(checksum(arrays)) +
                                cells;
    EXPECT_EQ(entry, "\xF5\x9EPSWJ1\n" + encode(checksum(checked)) + checked + arrays);
    EXPECT_EQ(checksum(""), 0xEF46DB3751D8E999U);  // XXH64's own example
}

TEST_F(Store, ReadersPassOverLongArraysButTheNextRunChecksThem) {
    {
        Writer writer(path);
        writer.begin({}, plan_of({6, 13}));
        for (const int number : {6, 13}) writer.add(result_of(number));
    }
    std::string bytes = read_file(journal_file(path));
    ++bytes[bytes.size() / 4];
    std::ofstream(journal_file(path)) << bytes;
    EXPECT_EQ(statuses(read_store(path).tasks), (std::vector{kDone, kDone}));
    Writer(path).begin({}, plan_of({6, 13}));
    EXPECT_EQ(statuses(read_store(path).tasks), (std::vector{kPending, kDone}));
}

TEST_F(Store, StaysPrivateOnceItHasHeldPatients) {
    for (const Access access : {Access::owner_only, Access::shared}) {
        Writer writer(path);
        const int number = access == Access::shared ? 2 : 1;
        writer.begin({.access = access}, plan_of({number}));
        writer.add(result_of(number));
        EXPECT_TRUE(is_private(journal_file(path)));
        writer.finish();
        EXPECT_TRUE(is_private(path));
    }
}

TEST_F(Store, WritesThroughASymbolicLink) {
    Writer(path).begin({}, plan_of({1}));
    fs::create_symlink(path, folder / "link.h5");
    Writer writer(folder / "link.h5");
    EXPECT_THAT([&] { Writer{path}; }, ThrowsMessage<InputError>(HasSubstr("another run")));
    writer.begin({}, plan_of({1, 2}));
    EXPECT_EQ(read_store(path).tasks.row_count(), 2);
}

TEST_F(Store, ALeaseOfAnotherMachineLastsAsLongAsItBeats) {
    const LeaseTiming timing{.beat = 10ms, .silence = 100ms};
    const fs::path file = journal_folder(path) / "lease.3";
    fs::create_directory(journal_folder(path));
    std::ofstream(file) << "node7 12 345 11 elsewhere\n";
    {
        const std::jthread heart([&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(timing.beat)) {
                std::ofstream(file, std::ios::app) << '.';
            }
        });
        EXPECT_THAT([&] { Lease(path, {.silence = 10min}); },
                    ThrowsMessage<InputError>(HasSubstr("process 12 on node7")));
    }
    const Lease successor(path, timing);
    const auto size = fs::file_size(journal_folder(path) / "lease.4");
    for (int naps = 0; naps < 60'000 && fs::file_size(journal_folder(path) / "lease.4") == size;
         ++naps) {
        std::this_thread::sleep_for(timing.beat);
    }
    EXPECT_GT(fs::file_size(journal_folder(path) / "lease.4"), size);
}

TEST_F(Store, AWriterWithASuccessorLeavesTheFileAlone) {
    Writer writer(path);
    writer.begin({}, plan_of({1}));
    writer.add(result_of(1));
    const std::string before = read_file(path);
    std::ofstream(journal_folder(path) / "lease.2") << "node7 12 345 11 elsewhere\n";
    EXPECT_THAT([&] { writer.finish(); },
                ThrowsMessage<std::runtime_error>(HasSubstr("taken over")));
    EXPECT_EQ(read_file(path), before);
}

TEST_F(Store, ModelsComeBackAsTheyWereSaved) {
    ModelFile model{.matrices = {{"a/b", Matrix(2, 3)}, {"", Matrix(0, 4)}},
                    .texts = {{"names", {"0744", "", "\u00e9\n"}}, {"none", {}}}};
    model.matrices["a/b"](1, 2) = 0.25F;
    save_model(path, model);
    EXPECT_EQ(load_model(path).content, model);
    EXPECT_TRUE(is_private(path));
    EXPECT_THAT([&] { Writer{path}; },
                ThrowsMessage<InputError>(HasSubstr("not a pathsweep store")));
    save_model(path, {});
    EXPECT_EQ(load_model(path).content, ModelFile());
}

}  // namespace
}  // namespace pathsweep::store
