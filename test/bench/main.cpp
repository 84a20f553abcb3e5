// One part of the benchmark, which test/bench/run launches.
#include "test/bench/timing.hpp"

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    MPI_Init(&argc, &argv);
    if (words.at(0) == "first")
        bench::first_call(std::stoi(words.at(1)) % 2 == 0);
    else if (words.at(0) == "discovery")
        bench::first_split_cpu_time(std::stoi(words.at(1)) % 2 == 0);
    else if (words.at(0) == "warm")
        bench::warm_calls(std::stoi(words.at(1)));
    else if (words.at(0) == "interfaces")
        bench::every_interface(std::stoi(words.at(1)), std::stoi(words.at(2)));
    else
        bench::growth();
    return MPI_Finalize();
}
