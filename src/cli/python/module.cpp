// pathsweep_native.engine: runs the program's commands inside Python.
// analysis/src/pathsweep/engine.py is its only caller.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <stdexcept>
#include <utility>

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "pathsweep/core/error.hpp"
#include "pathsweep/methods/catalogue.hpp"
#include "pathsweep/report/report.hpp"

namespace pathsweep::cli {

Command infer_command();
Command label_command();
Command automaton_command();
Command inspect_command();

namespace {

namespace nb = nanobind;

Command find_command(const std::string& name) {
    for (const auto make : {infer_command, label_command, automaton_command, inspect_command}) {
        if (Command command = make(); command.name == name) return command;
    }
    throw std::invalid_argument("no command is named " + name);
}

/// The command's flags and keys. A method's keys are among them if `words` choose that method.
nb::dict describe(const std::string& name, std::vector<std::string> words) {
    const Command command = find_command(name);
    words.emplace_back("--help");
    options::Binder binder(parse_arguments(command, words).settings);
    command.declare_keys(binder);

    nb::list flags;
    for (const Flag& flag : all_flags(command)) {
        flags.append(nb::make_tuple(flag.name, flag.value, flag.help, flag.key, flag.repeatable));
    }
    nb::list keys;
    for (const options::Declaration& key : binder.declarations()) {
        keys.append(nb::make_tuple(key.key, key.help, key.allowed, to_toml(key.default_value)));
    }
    nb::dict description;
    description["flags"] = flags;
    description["keys"] = keys;
    return description;
}

/// One run of a command. execute() releases the GIL, so another thread can call stop().
class Run {
public:
    /// `progress` is None for the command's own lines, which then go to `show`.
    Run(Say say, Say print, Say show, decltype(Control::progress) progress)
        : console_{.say = std::move(say),
                   .print = std::move(print),
                   .progress = progress ? std::move(progress) : progress_lines(std::move(show)),
                   .stop = stop_.get_token()} {}

    /// `frame` is None, or a capsule that holds an Arrow C stream. Returns the exit status.
    int execute(const std::string& name, const std::vector<std::string>& words, nb::handle frame,
                bool keep) {
        void* stream = nullptr;
        if (!frame.is_none()) {
            stream = PyCapsule_GetPointer(frame.ptr(), "arrow_array_stream");
            if (stream == nullptr) throw nb::python_error();
        }
        const nb::gil_scoped_release release;
        const Redirection redirection(console_);
        const Command command = find_command(name);
        Invocation invocation = parse_arguments(command, words);
        invocation.frame = static_cast<ArrowArrayStream*>(stream);
        invocation.kept = keep ? &kept_ : nullptr;
        return command.run(invocation);
    }

    void stop() { stop_.request_stop(); }

    /// Hands over the contents of the files that were kept, by name.
    nb::dict take_files() {
        nb::dict files;
        while (!kept_.contents.empty()) {
            const auto file = kept_.contents.extract(kept_.contents.begin());
            files[file.key().c_str()] = nb::bytes(file.mapped().data(), file.mapped().size());
        }
        return files;
    }

    [[nodiscard]] const std::vector<std::string>& file_names() const { return kept_.names; }

private:
    std::stop_source stop_;
    Console console_;
    report::KeptFiles kept_;
};

/// Writes a result's files as `command` would: never over a file of the user's, and with those of
/// an earlier result removed. `names` may add to the files that the command usually writes.
void write_folder(const std::filesystem::path& path, const std::string& command,
                  std::vector<std::string> names, const nb::dict& files) {
    const std::vector<std::string> usual =
        command == "automaton" ? report::automata_files({}) : report::pathway_files();
    names.insert(names.end(), usual.begin(), usual.end());
    report::OutputFolder folder(path, command, std::move(names), {});
    for (const auto [name, content] : files) {
        const auto bytes = nb::cast<nb::bytes>(content);
        folder.write(nb::cast<std::string>(name), {bytes.c_str(), bytes.size()});
    }
    folder.remove_stale();
}

/// Messages can quote a damaged file, so their bytes need not be UTF-8.
/// The Run keeps `destination` alive, because a Say is copied on threads without the GIL.
Say decoding(nb::handle destination) {
    return [destination](const std::string& text) {
        const nb::gil_scoped_acquire acquire;
        destination(nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace")));
    };
}

void raise_as(const char* name, const std::exception& error) {
    const std::string message = error.what();
    const nb::object text =
        nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
    PyErr_SetObject(nb::module_::import_("pathsweep.errors").attr(name).ptr(), text.ptr());
}

/// As the program's exit status: 2 is an InputError, and 1 a WorkFailed.
void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    try {
        std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        raise_as("InputError", error);
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::exception& error) {
        raise_as("WorkFailed", error);
    }
}

}  // namespace
}  // namespace pathsweep::cli

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's signature
NB_MODULE(engine, module) {
    using namespace pathsweep;
    using namespace pathsweep::cli;
    nb::register_exception_translator(translate);
    module.def("describe", describe);
    module.def("write_folder", write_folder);
    module.def("method_names", methods::method_names);
    nb::class_<Run>(module, "Run")
        .def(
            "__init__",
            [](Run* run, nb::handle say, nb::handle print, nb::handle show,
               decltype(Control::progress) progress) {
                new (run) Run(decoding(say), decoding(print), decoding(show), std::move(progress));
            },
            nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::keep_alive<1, 2>(),
            nb::keep_alive<1, 3>(), nb::keep_alive<1, 4>())
        .def("execute", &Run::execute, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
        .def("stop", &Run::stop)
        .def("take_files", &Run::take_files)
        .def("file_names", &Run::file_names);
}
