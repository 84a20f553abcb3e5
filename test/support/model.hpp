// The rules of hwsplit(7), written as plainly as possible and with none of the product's code.
#pragma once

#include <hwloc.h>

#include <bitset>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace test {

using cpus = std::bitset<2048>;
cpus cpus_of(const std::string& list);
std::string list_of(const cpus& set);

// In the order of the query's keys.
extern const std::vector<std::string> uris;

struct model_rank {
    int host = 0;
    // None if it cannot be read.
    std::optional<cpus> binding;
    bool undefined = false;
    int key = 0;
};

// A rank's group in order, or none; and for an unguided split, the resource that names it.
struct model_group {
    std::vector<int> members;
    std::string uri;
};

class model {
public:
    explicit model(hwloc_topology_t source);

    const std::vector<cpus>& instances(std::size_t type) const { return instances_[type]; }
    std::optional<cpus> enclosing(std::size_t type, const std::optional<cpus>& binding) const;

    model_group guided(const std::vector<model_rank>& ranks, int rank, std::size_t type) const;
    model_group unguided(const std::vector<model_rank>& ranks, int rank) const;

    // Mostly whole instances and parts of one, as launchers bind; sometimes anything.
    cpus random_binding(std::mt19937& random) const;
    std::vector<model_rank> random_ranks(std::mt19937& random, int count) const;

private:
    std::vector<std::vector<cpus>> instances_;
    // Those that take part in an unguided split, with their types.
    std::vector<std::pair<std::size_t, cpus>> nesting_;
};

// From 0 to `count` - 1, and the same with every standard library.
inline int pick(std::mt19937& random, std::size_t count) {
    return static_cast<int>(random() % count);
}

} // namespace test
