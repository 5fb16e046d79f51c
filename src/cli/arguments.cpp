#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "pathsweep/core/error.hpp"
#include "pathsweep/core/parallel.hpp"

namespace pathsweep::cli {
namespace {

namespace po = boost::program_options;

std::string spelled(const Flag& flag) {
    return flag.value.empty() ? "--" + flag.name : fmt::format("--{} {}", flag.name, flag.value);
}

std::string usage(const Command& command) {
    std::string line = "usage: pathsweep " + command.name;
    for (const std::string& operand : command.operands) line += " " + operand;
    for (const Flag& flag : command.flags) {
        if (flag.required) line += " " + spelled(flag);
    }
    return line + " [options]";
}

[[noreturn]] void refuse(const Command& command, std::string cause) {
    throw InputError(command.name, std::move(cause), usage(command) + "; --help lists the options");
}

Invocation split_words(const Command& command, const std::vector<std::string>& words) {
    po::options_description known;
    for (const Flag& flag : all_flags(command)) {
        known.add_options()(flag.name.c_str(), new po::untyped_value(flag.value.empty()));
    }
    known.add_options()(",h", "");
    Invocation invocation;
    try {
        const auto style =
            po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
        const po::parsed_options parsed =
            po::command_line_parser(words).options(known).style(style).run();
        for (const po::option& found : parsed.options) {
            auto& values =
                found.string_key.empty()
                    ? invocation.operands
                    : invocation.flags[found.string_key == "-h" ? "help" : found.string_key];
            values.push_back(found.value.empty() ? "" : found.value.front());
        }
    } catch (const po::error& error) {
        refuse(command, error.what());
    }
    return invocation;
}

void check_counts(const Command& command, const Invocation& invocation) {
    if (invocation.operands.size() < command.operands.size()) {
        refuse(command, command.operands[invocation.operands.size()] + " is missing");
    }
    const bool takes_more = !command.operands.empty() && command.operands.back().ends_with("...");
    if (invocation.operands.size() > command.operands.size() && !takes_more) {
        refuse(command,
               fmt::format("unexpected word '{}'", invocation.operands[command.operands.size()]));
    }
    for (const Flag& flag : all_flags(command)) {
        if (!invocation.has(flag.name)) {
            if (flag.required) refuse(command, spelled(flag) + " is missing");
        } else if (!flag.repeatable && invocation.flags.at(flag.name).size() > 1) {
            refuse(command, fmt::format("--{} is given more than once", flag.name));
        }
    }
}

options::Setting setting_of(const Flag& flag, const std::vector<std::string>& words) {
    const std::string place = "--" + flag.name;
    if (flag.value.empty()) return {.value = {true}, .place = place};
    // A value such as FROM,TO is a list without its brackets.
    if (!flag.repeatable && flag.value.find(',') != std::string::npos &&
        !words.front().starts_with('[')) {
        return options::parse_word("[" + words.front() + "]", place);
    }
    if (!flag.repeatable) return options::parse_word(words.front(), place);
    options::Value::List list;
    for (const std::string& word : words) list.push_back({word});
    return {.value = {list}, .place = place};
}

options::Settings gather_settings(const Command& command, const Invocation& invocation) {
    options::Settings settings;
    for (const Flag& flag : command.flags) {
        if (flag.key.empty() || !invocation.has(flag.name)) continue;
        settings[flag.key] = setting_of(flag, invocation.flags.at(flag.name));
    }
    if (!invocation.has("set")) return settings;
    for (const std::string& word : invocation.flags.at("set")) {
        const std::size_t equals = word.find('=');
        if (equals == std::string::npos || equals == 0) {
            throw InputError("--set", fmt::format("'{}' is not KEY=VALUE", word),
                             "write it as in --set data.vertices=7");
        }
        settings[word.substr(0, equals)] = options::parse_word(word.substr(equals + 1), "--set");
    }
    return settings;
}

void read_resources(Invocation& invocation) {
    options::Settings given;
    for (const std::string name : {"threads", "device"}) {
        if (invocation.has(name))
            given["--" + name] = options::parse_word(invocation.value(name), "command line");
    }
    options::Binder binder(given);
    invocation.threads = available_cores();
    binder.add("--threads", invocation.threads, "").at_least(1).at_most(4096);
    using enum neural::DeviceChoice;
    binder.add_choice("--device", invocation.device,
                      {{"auto", automatic}, {"cpu", cpu}, {"cuda", cuda}}, "");
    binder.finish();
}

}  // namespace

std::vector<Flag> all_flags(const Command& command) {
    std::vector<Flag> flags = command.flags;
    if (command.declare_keys != nullptr) {
        flags.push_back(
            {.name = "set", .value = "KEY=VALUE", .help = "Set any key below", .repeatable = true});
    }
    flags.push_back(
        {.name = "threads", .value = "N", .help = "Threads to use (default: every core granted)"});
    flags.push_back(
        {.name = "device", .value = "auto|cpu|cuda", .help = "Where to train (default: auto)"});
    flags.push_back({.name = "help", .help = "Show this text"});
    return flags;
}

Invocation parse_arguments(const Command& command, const std::vector<std::string>& words) {
    Invocation invocation = split_words(command, words);
    if (!invocation.has("help")) check_counts(command, invocation);
    invocation.settings = gather_settings(command, invocation);
    read_resources(invocation);
    return invocation;
}

std::string help_text(const Command& command, const options::Settings& settings) {
    options::Binder binder(settings);
    if (command.declare_keys != nullptr) command.declare_keys(binder);
    const std::vector<options::Declaration>& keys = binder.declarations();

    std::string text = fmt::format("{}\n\n{}\n\noptions:\n", usage(command), command.summary);
    for (const Flag& flag : all_flags(command)) {
        const auto key = std::ranges::find(keys, flag.key, &options::Declaration::key);
        std::string help = flag.help;
        if (help.empty()) help = key != keys.end() ? key->help : "Sets " + flag.key;
        text += fmt::format("  {:<24} {}{}\n", spelled(flag), help,
                            flag.repeatable ? " (repeatable)" : "");
    }
    if (!keys.empty()) text += "\nkeys, with their defaults:\n";
    for (const options::Declaration& key : keys) {
        text += fmt::format("  {} = {}\n      {}{}\n", key.key, to_toml(key.default_value),
                            key.help, key.allowed.empty() ? "" : " (" + key.allowed + ")");
    }
    return text;
}

}  // namespace pathsweep::cli
