#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "pathsweep/core/random.hpp"
#include "records/reading.hpp"

namespace pathsweep::records {
namespace {

using testing::ElementsAre;

/// A random table, saved in a random way, with what a plain reading of it gives.
struct RandomFile {
    std::string content;
    Lines events;
    std::vector<std::int64_t> rejected_lines;
    std::size_t duplicates = 0;

    RandomFile(std::uint64_t seed, std::size_t rows) {
        Random random(seed);
        const std::string delimiter(1, ",;\t|"[random.below(4)]);
        const std::string line_end = Lines{"\n", "\r\n", "\r"}[random.below(3)];
        const Lines words = {"NA",
                             "0744",
                             "744",
                             "é",
                             "a,b;c|d",
                             "5\" nail",
                             "long prefix 1",
                             "long prefix 2",
                             "x" + line_end + "y"};
        const auto cell = [&](const std::string& text) {
            const std::string padding(random.below(2), ' ');
            if (text.find_first_of(",\"\r\n") == std::string::npos) return padding + text + padding;
            std::string quoted = padding + '"';
            for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
            return quoted + '"';
        };
        // A header line and `rows` rows, with some that are empty, short or without a patient.
        content = "patient" + delimiter + "code" + delimiter + "time" + line_end;
        std::int64_t line = 2;
        std::set<std::tuple<std::string, std::size_t, std::size_t, std::string>> ordered;
        std::set<std::tuple<std::string, std::size_t, std::string>> distinct;
        for (std::size_t row = 1; row <= rows; ++row, ++line) {
            for (; random.chance(0.02); ++line) content += line_end;
            if (row > 1 && random.chance(0.02)) {
                content += fmt::format("{}{}1{}", random.chance(0.5) ? "P" : delimiter + "A",
                                       delimiter, line_end);
                rejected_lines.push_back(line);
                continue;
            }
            const std::string& patient = words[random.below(words.size() - 1)];
            const std::string& code = words[random.below(words.size())];
            const std::size_t time = random.below(rows / 8 + 1);
            content += fmt::format("{1}{0}{2}{0}{3}{4}", delimiter, cell(patient), cell(code), time,
                                   line_end);
            if (code == words.back()) ++line;
            ordered.emplace(patient, time, row, code);
            distinct.emplace(patient, time, code);
        }
        for (const auto& [patient, time, row, code] : ordered) {
            events.push_back(fmt::format("{}|{}|{}|{}", row, patient, time, code));
        }
        duplicates = ordered.size() - distinct.size();
    }
};

TEST(Property, RandomFilesMatchAPlainReading) {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        // The first files are longer than a block, so rows and characters straddle its end.
        const RandomFile file(seed, seed < 3 ? 60'000 : 1 + seed % 60);
        const Records records = read(file.content, {}, 1 + static_cast<int>(seed % 3));
        ASSERT_TRUE(listing(records.events) == file.events) << seed;
        std::vector<std::int64_t> lines;
        for (const Rejection& rejection : records.quality.rejected) {
            lines.insert(lines.end(), rejection.lines.begin(), rejection.lines.end());
        }
        std::ranges::sort(lines);
        ASSERT_EQ(lines, file.rejected_lines) << seed;
        ASSERT_EQ(records.quality.duplicates.events, file.duplicates) << seed;
    }
}

TEST(Property, IdsOfAnyShapeComeSortedAndOnceEach) {
    Random random(5);
    std::string content = "patient,code\n";
    std::set<std::string> ids;
    for (int row = 0; row < 5000; ++row) {
        // Long shared runs between the letters that differ, and ids that begin other ids.
        std::string id = "P";
        for (std::size_t parts = random.below(9); parts > 0; --parts) {
            id += random.chance(0.5) ? "-hospital-é" : "-hospital-a";
        }
        content += *ids.insert(id + std::string(random.below(3), 'x')).first + ",a\n";
    }
    EXPECT_THAT(read(content).events.patient_ids, testing::ElementsAreArray(ids));
}

TEST(Property, ABlockMayEndBetweenCrAndLf) {
    for (std::size_t shift = 0; shift < 5; ++shift) {
        const std::string content = "patient,code" + std::string(shift, ' ') + "\r\n" +
                                    repeated("P,A\r\n", 450'000) + "P,\r\n";
        EXPECT_THAT(read(content).quality.rejected.at(0).lines, ElementsAre(450'002));
    }
}

TEST(Property, ADamagedFileIsRefusedOrAccountsForEveryRow) {
    Random random(1);
    int accepted = 0;
    for (int trial = 0; trial < 600; ++trial) {
        std::string content = trial % 4 == 0 ? kLog : RandomFile(trial, 12).content;
        content[random.below(content.size())] = "\",;\n\r<\xFF 0"[random.below(10)];
        if (random.chance(0.2)) content.resize(random.below(content.size()));
        refusal_of([&] {
            const auto [events, labels, quality, observation] = read(content);
            EXPECT_EQ(events.event_count() + quality.rejected_rows(), quality.rows);
            EXPECT_EQ(listing(events).size(), events.event_count());
            ++accepted;
        });
    }
    EXPECT_GT(accepted, 100);
}

}  // namespace
}  // namespace pathsweep::records
