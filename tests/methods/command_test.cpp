#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <thread>

#include "baselines/logs.hpp"
#include "methods/bind.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/core/files.hpp"
#include "pathsweep/core/stopwatch.hpp"

namespace pathsweep::methods {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// In its scripts $2 is the file of events and $4 the file to write.
class CommandMethod : public ::testing::Test {
protected:
    void SetUp() override { fs::create_directories(folder); }
    void TearDown() override { fs::remove_all(folder); }

    [[nodiscard]] std::unique_ptr<Method> script(const std::string& text, Keys keys = {}) const {
        std::ofstream(folder / "method.sh") << text;
        keys["command"] = list_of({"sh", "method.sh"});
        return bound("command", keys, folder);
    }

    Output run(const std::string& text, const Keys& keys = {}, const Context& context = {}) {
        return script(text, keys)->fit(events, context).output;
    }

    static std::string writes(const std::string& table) {
        return "printf '" + table + "' > \"$4\"";
    }

    [[nodiscard]] std::string noted(const std::string& name) const {
        const std::string text = read_file(folder / name);
        return text.substr(0, text.find_last_not_of('\n') + 1);
    }

    static bool comes_true(const std::function<bool()>& holds) {
        for (const Stopwatch stopwatch; !holds() && stopwatch.seconds() < 20;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        return holds();
    }

    static bool has_ended(const std::string& process) {
        std::string status;
        std::getline(std::ifstream("/proc/" + process + "/stat"), status);
        return status.empty() || status.find(") Z ") != std::string::npos;
    }

    const fs::path folder =
        fs::path(::testing::TempDir()) / ("command test " + std::to_string(::getpid()));
    const std::string valid = writes(R"(row,stage\n1,a\n2,a\n3,b\n)");
    EventLog events = log_of({{1, kMissingCode}, {0}});
};

TEST_F(CommandMethod, GetsNumberedPatientsInAPrivateFolderThatIsThenRemoved) {
    events.categorical[0].vocabulary[0] = "a,\"b\"";
    events.numeric.push_back({.values = {NAN, 1.5, 2}});
    run(R"sh(cp "$2" seen; dirname "$2" > where; stat -c %a "$(dirname "$2")" > mode; echo "$5 $6 $7 $8" > rest;)sh" +
            valid,
        {}, {.seed = (1ULL << 40U) + 5, .stage_count = 3});
    EXPECT_EQ(noted("seen"),
              "row,patient,time,code,value\n1,1,0,C1,\n2,1,1,,1.5\n3,2,0,\"a,\"\"b\"\"\",2");
    EXPECT_EQ(noted("mode"), "700");
    EXPECT_EQ(noted("rest"), "--seed 5 --stages 3");
    EXPECT_FALSE(fs::exists(noted("where")));

    run("echo $# > count;" + valid);
    EXPECT_EQ(noted("count"), "6");
}

TEST_F(CommandMethod, ReadsLabelsOrAnEmbeddingInAnyOrder) {
    EXPECT_THAT(std::get<Labels>(run(writes(R"(Stage,row\r\nlate,3\r\n-1,1\r\nlate,2\r\n)"))),
                ElementsAre(0, 1, 1));
    const Output points =
        run(writes(R"(row,x1,x2\n2,3,4\n1,1,2e0\n3,5,-6\n)"), {{"dimensions", {2}}});
    EXPECT_THAT(std::get<Matrix>(points).values, ElementsAre(1, 2, 3, 4, 5, -6));
}

TEST_F(CommandMethod, SaysWhatIsWrongWithItsOutput) {
    const auto expect_failure = [&](const std::string& text, int dimensions,
                                    const std::string& message) {
        EXPECT_THAT([&] { run(text, {{"dimensions", {dimensions}}}); },
                    fails_with<std::runtime_error>(message));
    };
    expect_failure("true", 0, "wrote no file");
    expect_failure(writes(""), 0, "cannot be used");
    expect_failure(writes(R"(row,stage\n1,a\n2,a\n)"), 0, "2 rows for 3 events");
    expect_failure(writes(R"(row,stage\n0,a\n1,a\n2,a\n)"), 0, "out.csv:2: there is no row 0");
    expect_failure(writes(R"(row,stage\n1,a\n2,a\n2,a\n)"), 0, "out.csv:4: row 2 comes twice");
    expect_failure(writes(R"(row,x1\n1,0\n2,0\n3,0\n)"), 0, "set method.dimensions");
    expect_failure(writes(R"(row,x1,x2\n1,0,0\n2,0,0\n3,0,0\n)"), 1, "a column x2");
    expect_failure(writes(R"(row,x1\n1,0\n2,nan\n3,0\n)"), 1, "out.csv:3");
    expect_failure(writes(R"(row,x1\n1,0\n2,1e300\n3,0\n)"), 1, "too large");
}

TEST_F(CommandMethod, KeepsTheEndOfItsStandardError) {
    EXPECT_THAT([&] { run(R"(seq 100000 >&2; printf 'out of \377luck\n' >&2; exit 3)"); },
                ::testing::ThrowsMessage<std::runtime_error>(
                    AllOf(HasSubstr("exited with status 3"), HasSubstr("100000\nout of luck"),
                          Not(HasSubstr("\n5000\n")))));
    EXPECT_THAT([&] { run("kill -s TERM $$"); }, fails_with<std::runtime_error>("signal 15"));
}

TEST_F(CommandMethod, EndsItsChildrenAtTheTimeLimitAndAfterSuccess) {
    EXPECT_THAT([&] { run("sleep 60 & echo $! > child; wait", {{"time_limit", {0.5}}}); },
                fails_with<std::runtime_error>("time limit of 0.5 s"));
    EXPECT_TRUE(comes_true([&] { return has_ended(noted("child")); }));
    run("sleep 60 & echo $! > child;" + valid);
    EXPECT_TRUE(comes_true([&] { return has_ended(noted("child")); }));
}

TEST_F(CommandMethod, LeavesNothingBehindWhenWeAreKilled) {
    const auto method =
        script(R"(dirname "$2" > where; echo $$ > draft; mv draft child; exec sleep 60)");
    const pid_t runner = ::fork();
    ASSERT_GE(runner, 0);
    if (runner == 0) {
        std::ignore = method->fit(events, {});
        ::_exit(0);
    }
    const bool started = comes_true([&] { return fs::exists(folder / "child"); });
    ::kill(runner, SIGKILL);
    ::waitpid(runner, nullptr, 0);
    ASSERT_TRUE(started);
    EXPECT_TRUE(comes_true([&] { return has_ended(noted("child")); }));
    EXPECT_FALSE(fs::exists(noted("where")));
}

TEST_F(CommandMethod, InheritsNeitherDescriptorsNorTheLaunchersVariables) {
    const int descriptor = ::open((folder / "inheritable").c_str(), O_CREAT | O_WRONLY, 0600);
    ::setenv("PMIX_RANK", "1", 1);
    ::setenv("PATHSWEEP_TEST_KEPT", "yes", 1);
    run(R"(ls -l /proc/$$/fd > open; echo "[$PMIX_RANK] $PATHSWEEP_TEST_KEPT" > variables;)" +
        valid);
    ::unsetenv("PMIX_RANK");
    ::close(descriptor);
    EXPECT_THAT(noted("open"), AllOf(HasSubstr("/dev/null"), Not(HasSubstr("inheritable"))));
    EXPECT_EQ(noted("variables"), "[] yes");
}

TEST_F(CommandMethod, PassesArgumentsAsTheyAre) {
    std::ofstream(folder / "run me") << "#!/bin/sh\nprintf %s \"$1\" > first; shift;" + valid;
    fs::permissions(folder / "run me", fs::perms::owner_all);
    const std::string odd = "$HOME; * 'x'";
    std::ignore =
        bound("command", {{"command", list_of({"./run me", odd})}}, folder)->fit(events, {});
    EXPECT_EQ(noted("first"), odd);
}

TEST_F(CommandMethod, ChangesVersionWithTheFilesThatItNames) {
    const std::string first = script("one")->traits().version;
    EXPECT_NE(script("two")->traits().version, first);
    std::ofstream(folder / "unrelated") << "text";
    EXPECT_EQ(script("one")->traits().version, first);
    const Keys keys{{"command", list_of({"sh", "--config=method.sh"})}};
    const std::string with_option = bound("command", keys, folder)->traits().version;
    std::ofstream(folder / "method.sh") << "two";
    EXPECT_NE(bound("command", keys, folder)->traits().version, with_option);
}

TEST_F(CommandMethod, HasOneVersionWhereverItsInterpreterAndItsFolderLie) {
    const std::string here = script("one")->traits().version;
    const fs::path moved = folder / "moved";
    fs::create_directories(moved);
    fs::copy(folder / "method.sh", moved);
    const Keys keys{{"command", list_of({"/bin/sh", moved / "method.sh"})}};
    EXPECT_EQ(bound("command", keys, moved)->traits().version, here);
}

TEST_F(CommandMethod, RunsItsFilesAsTheyWereAndStillFindsTheirNeighbours) {
    fs::create_directories(folder / "library");
    std::ofstream(folder / "library" / "part.sh") << "stage=old";
    std::ofstream(folder / "neighbour") << "here";
    const auto method =
        script(". library/part.sh; echo $stage $(cat \"$(dirname \"$0\")/neighbour\") > '" +
                   (folder / "seen").string() + "';" + valid,
               {{"files", list_of({"library"})}});
    std::ofstream(folder / "method.sh") << "exit 1";
    std::ofstream(folder / "library" / "part.sh") << "stage=new";
    std::ignore = method->fit(events, {});
    EXPECT_EQ(noted("seen"), "old here");
    EXPECT_THAT([&] { run(valid, {{"files", list_of({"absent"})}}); },
                fails_with<InputError>("method.files: there is no file or folder"));
}

TEST_F(CommandMethod, FailsOnceAFileThatItCannotCopyHasChanged) {
    std::ofstream(folder / "weights") << std::string("a\0b", 3);
    const auto method = script("shift 2;" + valid, {{"params.weights", {"weights"}}});
    std::ignore = method->fit(events, {});
    std::ofstream(folder / "weights") << std::string("a\0bc", 4);
    EXPECT_THAT([&] { std::ignore = method->fit(events, {}); },
                fails_with<std::runtime_error>("weights has changed"));
}

TEST_F(CommandMethod, PassesNamedParameters) {
    run("echo $1 $2 $3 $4 $5 $6 $7 > words; shift 7;" + valid,
        {{"params.decay", {0.5}}, {"params.fast", {true}}, {"params.kinds", list_of({"x", "y"})}});
    EXPECT_EQ(noted("words"), "--decay 0.5 --fast true --kinds x y");
    EXPECT_THAT([&] { run(valid, {{"params.seed", {1}}}); },
                fails_with<InputError>("itself passes --seed"));
}

TEST_F(CommandMethod, DoesNotWaitForAPipeThatItLeaves) {
    EXPECT_THAT([&] { run("mkfifo \"$4\""); }, fails_with<std::runtime_error>("no regular file"));
}

TEST_F(CommandMethod, ReportsAMissingProgramWhenBound) {
    std::ofstream(folder / "plain.py") << "";
    for (const std::string name : {"no-such-program", "./plain.py", "python3 plain.py", "./"}) {
        EXPECT_THAT([&] { bound("command", {{"command", list_of({name})}}, folder); },
                    fails_with<InputError>("job.toml:3: method.command: there is no executable"));
    }
    EXPECT_THAT([] { bound("command"); }, fails_with<InputError>("no program is named"));
}

}  // namespace
}  // namespace pathsweep::methods
