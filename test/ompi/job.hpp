// What the tests of whole jobs share. Most suites run on 8 ranks of test::usual_machine.
#pragma once

#include "test/support/machines.hpp"
#include "test/support/suite.hpp"

#include <hwsplit.h>
#include <mpi.h>

#include <functional>

namespace test {

// In MPI_COMM_WORLD.
extern int rank;
extern int size;

using ranks = std::vector<int>;
using keys = std::vector<std::pair<std::string, std::string>>;

// Gives rank r the list at r, repeating the lists if there are fewer. "" cannot be read.
void bind_ranks(const std::vector<std::string>& lists);
// Rank r on core r, as before each test.
void bind_to_cores();
// What the launcher calls the node; with "", the truth.
void pretend_host(const std::string& name);

class info {
public:
    explicit info(const keys& entries = {});
    info(const info&) = delete;
    info& operator=(const info&) = delete;
    ~info() { MPI_Info_free(&handle); }
    MPI_Info handle = MPI_INFO_NULL;
};
keys entries_of(MPI_Info handle);
std::string value_in(MPI_Info handle, const std::string& key);
keys query();

// The ranks in MPI_COMM_WORLD of a communicator's group or remote group; none if it is null.
ranks members_of(MPI_Comm comm, bool remote = false);
// The members, of a communicator that is then freed.
ranks consume(MPI_Comm comm);
std::string name_of(MPI_Comm comm);
// Of `groups`, the one that holds this rank, if any.
ranks mine(const std::vector<ranks>& groups);

// Each expects success.
MPI_Comm split(int type, const keys& entries, int key = 0, MPI_Comm parent = MPI_COMM_WORLD);
MPI_Comm split_by(const std::string& resource, int key = 0, MPI_Comm parent = MPI_COMM_WORLD);

// Joins the ranks of MPI_COMM_WORLD that are on different sides.
MPI_Comm inter_communicator(bool side);

// What this rank writes to standard error meanwhile.
std::string standard_error_of(const std::function<void()>& body);
std::string last_error();

// The `nth` allocation of this thread fails, counting from 0, and with `lasting` all later ones.
// Returns whether `body` got that far.
bool with_failing_allocation(long nth, bool lasting, const std::function<void()>& body);

} // namespace test
