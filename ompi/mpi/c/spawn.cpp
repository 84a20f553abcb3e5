// Spawned ranks get the layer too. Without it, they would hang their parents in any split of a
// communicator that joins the two. The MPIs share no way to set a child's environment, so a shell
// adds to LD_PRELOAD and then becomes the child.
#include "ompi/mpi/c/interposition.hpp"
#include "ompi/mpi/c/standard.hpp"
#include "opal/system/loaded_library.hpp"
#include "opal/text/text.hpp"

#include <mpi.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <list>
#include <optional>
#include <string>
#include <vector>

namespace hwsplit::layer {
namespace {

namespace fs = std::filesystem;

std::string value_in(MPI_Info info, const char* key) {
    std::array<char, MPI_MAX_INFO_VAL + 1> value{};
    int room = MPI_MAX_INFO_VAL;
    int found = 0;
    if (info != MPI_INFO_NULL)
        PMPI_Info_get_string(info, key, &room, value.data(), &found);
    return value.data();
}

// Where the launchers look: a name with a slash in the working directory, and any other in the
// info's path, in PATH, and then there.
std::optional<fs::path> find_program(const std::string& command, MPI_Info info) {
    const fs::path start = fs::current_path() / value_in(info, "wdir");
    std::string search;
    if (!command.contains('/')) {
        const char* const path = std::getenv("PATH");
        search = value_in(info, "path") + ":" + (path != nullptr ? path : "") + ":";
    }
    search += ".";
    for (const std::string_view directory : opal::split_at(search, ':'))
        if (fs::path file = start / directory / command;
            !directory.empty() && access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file))
            return file;
    return std::nullopt;
}

// Whether the file names the library. A program's list of them lies near its start.
bool mentions(const fs::path& program, std::string_view library) {
    std::string start(std::min<std::uintmax_t>(fs::file_size(program), 64 << 20), '\0');
    std::ifstream(program, std::ios::binary)
        .read(start.data(), static_cast<std::streamsize>(start.size()));
    return start.contains(std::string(library) + '.');
}

// The commands of one call, as the MPI is to get them.
class launch {
public:
    void add(const char* command, char** arguments, MPI_Info info) {
        commands.push_back(const_cast<char*>(command));
        argument_lists.push_back(arguments);
        // The MPI reports a program that is not there. One that links the layer keeps its own
        // order of libraries, with any profiler in front.
        const auto program = command != nullptr ? find_program(command, info) : std::nullopt;
        if (!program || mentions(*program, library_stem))
            return;

        std::string script = R"(export LD_PRELOAD="$LD_PRELOAD:$0"; exec "$@")";
        // AddressSanitizer refuses to start behind a preloaded library, harmless as this one is.
        if (mentions(*program, "libasan.so"))
            script.insert(0, R"(export ASAN_OPTIONS="verify_asan_link_order=0:$ASAN_OPTIONS"; )");
        std::string libraries;
        for (const char* stem : {library_stem, "libhwsplit.so"})
            for (const auto& library : opal::loaded_library::named(stem))
                libraries += fs::absolute(library.path()).string() + ":";

        auto& list = lists_.emplace_back();
        for (const std::string& word : {std::string("-c"), script, libraries, program->string()})
            list.push_back(words_.emplace_back(word).data());
        for (char** word = arguments; *word != nullptr; ++word)
            list.push_back(*word);
        list.push_back(nullptr);
        commands.back() = words_.emplace_back("/bin/sh").data();
        argument_lists.back() = list.data();
    }

    std::vector<char*> commands;
    std::vector<char**> argument_lists;

private:
    std::list<std::string> words_;
    std::list<std::vector<char*>> lists_;
};

// Only the root's commands count. Without an answer, the call goes to the MPI as it came.
std::optional<launch> with_layer(int count, const char* const* commands, char** const* arguments,
                                 const MPI_Info* infos, int root, MPI_Comm comm) noexcept try {
    int rank = 0;
    if (comm == MPI_COMM_NULL || PMPI_Comm_rank(comm, &rank) != MPI_SUCCESS || rank != root ||
        commands == nullptr || infos == nullptr)
        return std::nullopt;
    launch changed;
    static std::array<char*, 1> none{};
    for (int index = 0; index < count; ++index) {
        const bool has_any = arguments != MPI_ARGVS_NULL && arguments[index] != MPI_ARGV_NULL;
        changed.add(commands[index], has_any ? arguments[index] : none.data(), infos[index]);
    }
    return changed;
} catch (const std::exception&) {
    return std::nullopt;
}

} // namespace
} // namespace hwsplit::layer

using hwsplit::layer::base_function;
using hwsplit::layer::with_layer;

#pragma GCC visibility push(default)
extern "C" {

int PMPI_Comm_spawn(const char* command, char* argv[], int maxprocs, MPI_Info info, int root,
                    MPI_Comm comm, MPI_Comm* intercomm, int errcodes[]) {
    const auto changed = with_layer(1, &command, &argv, &info, root, comm);
    return base_function<decltype(PMPI_Comm_spawn)>(__func__)(
        changed ? changed->commands[0] : command, changed ? changed->argument_lists[0] : argv,
        maxprocs, info, root, comm, intercomm, errcodes);
}
[[gnu::weak, gnu::alias("PMPI_Comm_spawn")]] decltype(PMPI_Comm_spawn) MPI_Comm_spawn;

int PMPI_Comm_spawn_multiple(int count, char* commands[], char** argvs[], const int maxprocs[],
                             const MPI_Info infos[], int root, MPI_Comm comm, MPI_Comm* intercomm,
                             int errcodes[]) {
    auto changed = with_layer(count, commands, argvs, infos, root, comm);
    return base_function<decltype(PMPI_Comm_spawn_multiple)>(__func__)(
        count, changed ? changed->commands.data() : commands,
        changed ? changed->argument_lists.data() : argvs, maxprocs, infos, root, comm, intercomm,
        errcodes);
}
[[gnu::weak,
  gnu::alias(
      "PMPI_Comm_spawn_multiple")]] decltype(PMPI_Comm_spawn_multiple) MPI_Comm_spawn_multiple;

} // extern "C"
#pragma GCC visibility pop
