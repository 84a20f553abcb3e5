// Random jobs against the model. Every rank draws the same numbers, and so knows every binding.
//
// The machine is the file HWSPLIT_TEST_MACHINE, or one made up from HWSPLIT_TEST_SEED.
#include "test/ompi/job.hpp"

#include <algorithm>
#include <numeric>

using namespace test;

namespace {

// A reordered part of MPI_COMM_WORLD, perhaps with two sides. The first `left` members are one.
struct parent {
    explicit parent(std::mt19937& random) : members(static_cast<std::size_t>(size)) {
        std::iota(members.begin(), members.end(), 0);
        for (std::size_t last = members.size(); last > 1; --last)
            std::swap(members[last - 1], members[random() % last]);
        if (pick(random, 2) == 0)
            members.resize(1 + random() % members.size());
        if (pick(random, 4) == 0)
            left = pick(random, members.size());

        own = static_cast<int>(std::find(members.begin(), members.end(), rank) - members.begin());
        const int side = own < left ? 0 : 1;
        const bool member = own < static_cast<int>(members.size());
        MPI_Comm_split(MPI_COMM_WORLD, member ? side : MPI_UNDEFINED, own, &comm);
        if (member && left > 0) {
            MPI_Comm local = comm;
            const int other_leader = members[static_cast<std::size_t>(side == 0 ? left : 0)];
            MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, other_leader, 2, &comm);
            MPI_Comm_free(&local);
        }
    }

    // The local and the remote ranks that a group of the model stands for.
    std::pair<ranks, ranks> sides_of(const model_group& group) const {
        std::pair<ranks, ranks> sides;
        for (const int member : group.members)
            ((member < left) == (own < left) ? sides.first : sides.second)
                .push_back(members[static_cast<std::size_t>(member)]);
        return left > 0 && sides.second.empty() ? std::pair<ranks, ranks>() : sides;
    }

    ranks members;
    int left = 0;
    int own = 0;
    MPI_Comm comm = MPI_COMM_NULL;
};

void step(const model& machine, std::mt19937& random) {
    parent from(random);
    const auto job = machine.random_ranks(random, static_cast<int>(from.members.size()));
    const bool guided = pick(random, 2) == 0;
    const std::size_t type = random() % uris.size();
    if (from.comm == MPI_COMM_NULL)
        return;

    const model_rank& own = job[static_cast<std::size_t>(from.own)];
    pretend_host("host" + std::to_string(own.host));
    pretend_binding(own.binding.value_or(cpus()));
    keys expected_answer;
    for (std::size_t each = 0; own.binding && each < uris.size(); ++each)
        if (!machine.instances(each).empty())
            expected_answer.emplace_back(uris[each],
                                         machine.enclosing(each, own.binding) ? "true" : "false");
    EXPECT_EQ(query(), expected_answer);

    const info hints(guided ? keys{{"mpi_hw_resource_type", uris[type]}} : keys());
    const int split_type = guided ? MPI_COMM_TYPE_HW_GUIDED : MPI_COMM_TYPE_HW_UNGUIDED;
    MPI_Comm result = MPI_COMM_NULL;
    EXPECT_EQ(MPI_Comm_split_type(from.comm, own.undefined ? MPI_UNDEFINED : split_type, own.key,
                                  hints.handle, &result),
              MPI_SUCCESS);
    const model_group expected =
        guided ? machine.guided(job, from.own, type) : machine.unguided(job, from.own);
    const auto [local, remote] = from.sides_of(expected);
    if (from.left > 0)
        EXPECT_EQ(members_of(result, true), remote);
    if (result != MPI_COMM_NULL)
        EXPECT_EQ(value_in(hints.handle, "mpi_hw_resource_type"), expected.uri);
    EXPECT_EQ(consume(result), local);
    MPI_Comm_free(&from.comm);
}

} // namespace

TEST(whole_jobs_follow_the_model) {
    std::mt19937 random(static_cast<unsigned>(setting("HWSPLIT_TEST_SEED", 1)));
    const char* file = std::getenv("HWSPLIT_TEST_MACHINE");
    const std::string xml = file != nullptr ? read_file(file) : random_machine(random);
    const model machine(load_xml(xml).get());
    pretend_machine(xml);
    for (long steps = setting("HWSPLIT_TEST_STEPS", 150); steps > 0; --steps)
        step(machine, random);
}
