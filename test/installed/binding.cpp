// Every function of <hwsplit.hpp>, on three ranks.
#include <hwsplit.hpp>

#include <cstdlib>
#include <cstring>
#include <type_traits>

#define REQUIRE(...)                                                                               \
    ((__VA_ARGS__) ? void() : (std::printf("not " #__VA_ARGS__ "\n"), std::exit(1)))

using hwsplit::resource;

static_assert(!std::is_copy_constructible_v<hwsplit::communicator> &&
              std::is_nothrow_move_assignable_v<hwsplit::communicator>);

// A handle comes from a named owner, and never from one that is about to free it.
template <class Expression>
constexpr bool gives_comm = std::is_convertible_v<Expression, MPI_Comm>;
using owner = decltype(hwsplit::split(MPI_COMM_WORLD, "Machine"));
using gpu_owner = decltype(hwsplit::device_assign(MPI_COMM_WORLD, {}));
static_assert(gives_comm<decltype(*std::declval<owner&>())>);
static_assert(gives_comm<decltype(*std::declval<const owner&>())>);
static_assert(gives_comm<decltype((std::declval<gpu_owner&>()->sharers))>);
static_assert(!gives_comm<decltype(*std::declval<owner>())>);
static_assert(!gives_comm<decltype(std::declval<owner>().value())>);
static_assert(!gives_comm<decltype(hwsplit::descend(MPI_COMM_WORLD))>);
static_assert(!gives_comm<decltype(((*std::declval<gpu_owner>()).sharers))>);
static_assert(!gives_comm<decltype((std::declval<gpu_owner>()->sharers))>);

// Another library's communicator.
struct wrapper {
    operator MPI_Comm() const { return MPI_COMM_WORLD; }
};

void throw_code(MPI_Comm* /*comm*/, int* code, ...) { // NOLINT(readability-non-const-parameter)
    throw *code;
}

template <class Body>
bool fails_with(const std::string& cause, Body body) {
    try {
        body();
    } catch (const hwsplit::error& error) {
        return error.code() == MPI_ERR_ARG && std::strstr(error.what(), cause.c_str()) != nullptr;
    }
    return false;
}

void check_sizes_and_tables(MPI_Comm world, int rank) {
    const auto [major, minor, patch] = hwsplit::version();
    REQUIRE(major == HWSPLIT_VERSION_MAJOR && minor == HWSPLIT_VERSION_MINOR &&
            patch == HWSPLIT_VERSION_PATCH);

    REQUIRE(hwsplit::describe(resource::machine).bytes > 0);
    const auto absent = hwsplit::describe("L5Cache");
    REQUIRE(!absent.os_index && absent.bytes == 0);
    int threads = 0;
    hwsplit_share(MPI_COMM_SELF, "PU", &threads);
    REQUIRE(hwsplit::share(MPI_COMM_SELF, resource::pu) == threads);
    REQUIRE(hwsplit::share(world, "Machine") == 1);

    // The ranks share one binding, so the next level has each alone.
    const hwsplit::communicator alone = hwsplit::descend(world);
    REQUIRE(alone.size() == 1);

    const auto table = hwsplit::win_allocate_shared(world, {"L5Cache", "Machine"}, 3);
    REQUIRE(table && table->local.size() == 3);
    char* const cells = static_cast<char*>(table->base);
    MPI_Win_fence(0, table->win);
    cells[rank] = static_cast<char>('a' + rank);
    MPI_Win_fence(0, table->win);
    REQUIRE(std::string(cells, 3) == "abc");
    REQUIRE(!hwsplit::win_allocate_shared(world, resource::l5_cache, 3));
}

void check_grids(MPI_Comm world, int rank) {
    // The three ranks go along the longer side.
    std::vector<int> dims{0, 0};
    const auto cart = hwsplit::cart_create(world, dims, {false, true}, {10, 900});
    REQUIRE(cart && dims == std::vector{1, 3});
    std::array<int, 2> periods{};
    std::array<int, 2> place{};
    MPI_Cart_get(*cart, 2, dims.data(), periods.data(), place.data());
    REQUIRE(periods[0] == 0 && periods[1] != 0);
    REQUIRE(hwsplit::cart_traffic(cart, resource::machine).total == 0);

    // In no instance, each rank counts as its own, and has two faces of 10.
    const auto [total, most] = hwsplit::cart_traffic(cart, "L5Cache", {10, 900});
    REQUIRE(total == 60 && most == 20);

    int members = hwsplit::cart_create(world, {2}).has_value() ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &members, 1, MPI_INT, MPI_SUM, world);
    REQUIRE(members == 2);

    const std::vector<double> odd(rank == 1 ? 3 : 2, 10);
    REQUIRE(
        fails_with(rank == 1 ? "mesh" : "", [&] { hwsplit::cart_create(world, dims, {}, odd); }));
    REQUIRE(fails_with(rank == 1 ? "mesh" : "", [&] { hwsplit::cart_traffic(cart, "Core", odd); }));
}

int main() try {
    MPI_Init(nullptr, nullptr);
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
    int rank = 0;
    MPI_Comm_rank(world, &rank);

    const auto inside = hwsplit::hw_resource_info();
    REQUIRE(inside.at(resource::machine) && inside.count(resource::pu) == 1);
    for (int number = 0; number <= static_cast<int>(resource::cpu_kind); ++number) {
        const auto type = static_cast<resource>(number);
        const bool in_one = inside.count(type) == 1 && inside.at(type);
        REQUIRE(hwsplit::split_by(world, type).has_value() == in_one);
        REQUIRE(hwsplit::locate(type).index.has_value() == in_one);
    }

    auto node = hwsplit::split(world, {resource::l5_cache, resource::machine}, -rank);
    REQUIRE(node && node->rank() == 2 - rank);
    REQUIRE(MPI_Barrier(*node) == MPI_SUCCESS && *node != MPI_COMM_NULL);
    const std::string machine = "Machine";
    REQUIRE(hwsplit::split(world, {"L5Cache", "Machine"})->size() == 3);
    REQUIRE(hwsplit::split(world, {"Machine"})->size() == 3);
    REQUIRE(hwsplit::split(world, {"L5Cache", "L4Cache", machine})->size() == 3);
    REQUIRE(hwsplit::split(wrapper(), std::vector{machine, machine})->size() == 3);
    REQUIRE(hwsplit::split(*hwsplit::split(world, machine), resource::machine)->size() == 3);
    REQUIRE(MPI_Barrier(hwsplit::split(world, machine)->get()) == MPI_SUCCESS);
    REQUIRE(hwsplit::index(world, *hwsplit::split(world, machine)).count == 1);
    const auto pair =
        hwsplit::split_type(world, rank == 0 ? int{MPI_UNDEFINED} : MPI_COMM_TYPE_SHARED);
    REQUIRE(hwsplit::leaders(world, pair).has_value() == (rank == 1));
    REQUIRE(hwsplit::peers(world, MPI_COMM_SELF).value().size() == 3);
    REQUIRE(hwsplit::index(world, pair).index == (rank == 0 ? std::nullopt : std::optional(0)));
    const auto gpu = hwsplit::device_assign(world, {"0000:fe:1f.0", "0000:fd:1f.0"});
    REQUIRE(gpu && gpu->index == (rank < 2 ? 1 : 0) && gpu->sharers.size() == (rank < 2 ? 2 : 1));
    REQUIRE(hwsplit::device_assign(world, {"0000:fe:1f.0"})->sharers.size() == 3);
    const std::optional<hwsplit::device> none = hwsplit::device_assign(world, {});
    REQUIRE(!none);
    check_sizes_and_tables(world, rank);
    check_grids(world, rank);
    REQUIRE(fails_with(rank == 1 ? "\"Cor\"" : "rank 1",
                       [&] { hwsplit::split(world, rank == 1 ? "Cor" : "Core"); }));

    // A handler's exception reaches the caller.
    MPI_Errhandler throwing = MPI_ERRHANDLER_NULL;
    MPI_Comm_create_errhandler(throw_code, &throwing);
    MPI_Comm_set_errhandler(*node, throwing);
    MPI_Errhandler_free(&throwing);
    try {
        hwsplit::split(node, "Cor");
        REQUIRE(!"an exception");
    } catch (const int code) {
        REQUIRE(code == MPI_ERR_ARG);
    }

    // More than MPICH has context ids for, if assignment leaked.
    for (int round = 0; round < 2500; ++round)
        node = hwsplit::split(MPI_COMM_SELF, "Machine");
    return MPI_Finalize();
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
