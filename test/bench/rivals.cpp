// hwsplit beside the usual recipe by hand, the base's own calls, and hwloc's discovery.
#include "hwsplit_build.h"
#include "ompi/base/base.hpp"
#include "test/bench/timing.hpp"

#include <hwloc.h>

#include <thread>

namespace bench {
namespace {

const auto base_split_type = hwsplit::ompi::base::own_split_type;

hwloc_topology_t default_discovery() {
    hwloc_topology_t topology = nullptr;
    hwloc_topology_init(&topology);
    hwloc_topology_load(topology);
    return topology;
}

void query() {
    MPI_Info info = MPI_INFO_NULL;
    MPI_Get_hw_resource_info(&info);
    MPI_Info_free(&info);
}

// At its best: the topology is loaded already, and the set is reused.
class recipe {
public:
    recipe() = default;
    recipe(const recipe&) = delete;
    recipe& operator=(const recipe&) = delete;
    ~recipe() {
        hwloc_bitmap_free(binding_);
        hwloc_topology_destroy(topology_);
    }

    void query() {
        MPI_Info info = MPI_INFO_NULL;
        MPI_Info_create(&info);
        hwloc_get_cpubind(topology_, binding_, HWLOC_CPUBIND_PROCESS);
        for (const hwloc_obj_type_t type :
             {HWLOC_OBJ_MACHINE, HWLOC_OBJ_PACKAGE, HWLOC_OBJ_NUMANODE, HWLOC_OBJ_CORE,
              HWLOC_OBJ_L3CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L1CACHE, HWLOC_OBJ_PU})
            MPI_Info_set(info, hwloc_obj_type_string(type),
                         find(type) != MPI_UNDEFINED ? "true" : "false");
        MPI_Info_free(&info);
    }

    void split(MPI_Comm parent, hwloc_obj_type_t type, MPI_Comm* result) {
        MPI_Comm node = MPI_COMM_NULL;
        base_split_type()(parent, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        hwloc_get_cpubind(topology_, binding_, HWLOC_CPUBIND_PROCESS);
        MPI_Comm_split(node, find(type), 0, result);
        MPI_Comm_free(&node);
    }

private:
    int find(hwloc_obj_type_t type) const {
        for (hwloc_obj_t object = hwloc_get_obj_by_type(topology_, type, 0); object != nullptr;
             object = object->next_cousin)
            if (hwloc_bitmap_isincluded(binding_, object->cpuset) != 0)
                return static_cast<int>(object->logical_index);
        return MPI_UNDEFINED;
    }

    hwloc_topology_t topology_ = default_discovery();
    hwloc_bitmap_t binding_ = hwloc_bitmap_alloc();
};

void print(const std::string& name, double ours, const char* rival_name, double theirs) {
    if (is_rank_0())
        std::printf("  %-24s %9.2f us   %-14s %9.2f us   ratio %5.2f\n", name.c_str(), ours,
                    rival_name, theirs, theirs / ours);
}

// Ranks that spin while they wait would take an emulator's time from those still at work.
template <class Body>
double slowest_among_sleepers(Body body) {
    const auto greatest = [](double value) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Iallreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD, &request);
        for (int done = 0; done == 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE))
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        return value;
    };
    // The ranks share a host, and so a clock.
    using seconds = std::chrono::duration<double>;
    const seconds now = std::chrono::steady_clock::now().time_since_epoch();
    std::this_thread::sleep_until(std::chrono::time_point<std::chrono::steady_clock, seconds>(
        seconds(greatest(now.count()) + 0.3)));
    return greatest(microseconds_of(body));
}

rival by_type(decltype(&MPI_Comm_split_type) split_type, int type, MPI_Info info = MPI_INFO_NULL) {
    return [=](MPI_Comm parent, MPI_Comm* result) { split_type(parent, type, 0, info, result); };
}

} // namespace

void first_call(bool ours_first) {
    double ours = 0;
    double theirs = 0;
    slowest_among_sleepers([] {});
    for (const bool our_turn : {ours_first, !ours_first}) {
        if (our_turn) {
            ours = slowest_among_sleepers(query);
            continue;
        }
        hwloc_topology_t topology = nullptr;
        theirs = slowest_among_sleepers([&] { topology = default_discovery(); });
        // While it lives, hwloc's plugins stay loaded, which would shorten hwsplit's turn.
        hwloc_topology_destroy(topology);
    }
    if (is_rank_0())
        std::printf("%f %f\n", ours, theirs);
}

void warm_calls(int rounds) {
    recipe by_hand;
    auto times = race(rounds, {[](MPI_Comm, MPI_Comm*) { query(); },
                               [&](MPI_Comm, MPI_Comm*) { by_hand.query(); }});
    print("query", times[0], "by hand", times[1]);

    const rival bare = [](MPI_Comm parent, MPI_Comm* result) {
        MPI_Comm_split(parent, 0, 0, result);
    };
    for (const hwloc_obj_type_t type : {HWLOC_OBJ_CORE, HWLOC_OBJ_NUMANODE}) {
        const std::string name = hwloc_obj_type_string(type);
        MPI_Info info = MPI_INFO_NULL;
        MPI_Info_create(&info);
        MPI_Info_set(info, "mpi_hw_resource_type", name.c_str());
        std::vector<rival> rivals{
            by_type(MPI_Comm_split_type, MPI_COMM_TYPE_HW_GUIDED, info), bare,
            [&](MPI_Comm parent, MPI_Comm* result) { by_hand.split(parent, type, result); }};
        if (BASE_HAS_HW_GUIDED)
            rivals.push_back(by_type(base_split_type(), MPI_COMM_TYPE_HW_GUIDED, info));
        times = race(rounds, rivals);
        print("guided, " + name, times[0], "by hand", times[2]);
        if (BASE_HAS_HW_GUIDED)
            print("", times[0], "the base's own", times[3]);
        print("", times[0], "bare split", times[1]);
        MPI_Info_free(&info);
    }

    for (const int type : {int{MPI_COMM_TYPE_HW_UNGUIDED}, int{MPI_COMM_TYPE_SHARED}}) {
        if (type != MPI_COMM_TYPE_SHARED && !BASE_HAS_HW_GUIDED)
            continue;
        times =
            race(rounds, {by_type(MPI_Comm_split_type, type), by_type(base_split_type(), type)});
        print(type == MPI_COMM_TYPE_SHARED ? "MPI_COMM_TYPE_SHARED" : "unguided", times[0],
              "the base's own", times[1]);
    }
}

} // namespace bench
