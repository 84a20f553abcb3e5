// Rivals take turns in one job. A figure is the median, over the rounds, of the slowest rank's
// time.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

namespace bench {

template <class Body>
double microseconds_of(Body body) {
    const auto start = std::chrono::steady_clock::now();
    body();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
        .count();
}

template <class Body>
double slowest(Body body) {
    MPI_Barrier(MPI_COMM_WORLD);
    double time = microseconds_of(body);
    MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return time;
}

inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

// Gets a parent that was never split, and may leave a communicator, which is freed untimed.
using rival = std::function<void(MPI_Comm parent, MPI_Comm* result)>;

inline std::vector<double> race(int rounds, const std::vector<rival>& rivals) {
    std::vector<std::vector<double>> times(rivals.size());
    for (int round = -2; round < rounds; ++round)
        for (std::size_t turn = 0; turn < rivals.size(); ++turn) {
            const std::size_t which = (turn + static_cast<std::size_t>(round + 2)) % rivals.size();
            MPI_Comm parent = MPI_COMM_NULL;
            MPI_Comm result = MPI_COMM_NULL;
            MPI_Comm_dup(MPI_COMM_WORLD, &parent);
            const double time = slowest([&] { rivals[which](parent, &result); });
            if (round >= 0)
                times[which].push_back(time);
            if (result != MPI_COMM_NULL)
                MPI_Comm_free(&result);
            MPI_Comm_free(&parent);
        }
    std::vector<double> medians(times.size());
    std::transform(times.begin(), times.end(), medians.begin(), median);
    return medians;
}

inline bool is_rank_0() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank == 0;
}

// The parts of the program.
void first_call(bool ours_first);
void first_split_cpu_time(bool ours_first);
void warm_calls(int rounds);
void every_interface(int rounds, int threads);
void growth();

} // namespace bench
