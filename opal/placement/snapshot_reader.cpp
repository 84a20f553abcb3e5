#include "opal/placement/snapshot.hpp"

#include "opal/text/json.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

namespace hwsplit::opal {
namespace {

using field = json_field;
using kind = json_document::kind;

[[noreturn]] void refuse(const std::string& cause) {
    throw std::invalid_argument(cause);
}

// Version 1 lacks some lists.
template <class Visit>
void each_if_there(const field& object, const char* name, Visit visit) {
    if (const auto list = object.find(name))
        list->each(visit);
}

entry position_in(const field& value, std::size_t count, entry least) {
    return static_cast<entry>(value.whole(least, static_cast<std::int64_t>(count) - 1));
}

int small_number(const field& value) {
    return static_cast<int>(value.whole(0, cpu_limit));
}

std::vector<field> tuple_in(const field& list, std::size_t size) {
    std::vector<field> parts;
    list.each([&](const field& each) { parts.push_back(each); });
    list.require(parts.size() == size, "a list of the right length");
    return parts;
}

std::vector<int> read_memory_nodes(const field& list) {
    std::vector<int> numbers;
    list.each([&](const field& each) {
        numbers.push_back(small_number(each));
        list.require(numbers.size() == 1 || numbers.back() > numbers.end()[-2], "a rising list");
    });
    return numbers;
}

rank_context read_context(const field& source) {
    rank_context context{source["variables"].texts_by_name(), source["problem"].text()};
    if (const auto gpus = source.find("gpus")) {
        context.gpus.uuids = (*gpus)["uuids"].texts_by_name();
        if (const auto openable = gpus->find("openable")) {
            auto& addresses = context.gpus.openable.emplace();
            openable->each([&](const field& each) { addresses.push_back(each.text()); });
        }
    }
    if (const auto memory = source.find("memory")) {
        const field mode = (*memory)["mode"];
        const auto* const named = std::ranges::find(memory_mode_names, mode.text());
        mode.require(named != memory_mode_names.end(), "local, bind, preferred or interleave");
        context.memory = {static_cast<memory_mode>(named - memory_mode_names.begin()),
                          read_memory_nodes((*memory)["nodes"]),
                          read_memory_nodes((*memory)["allowed"])};
    }
    return context;
}

network_location read_network(const field& source) {
    network_location where;
    for (const auto& [name, path] : source.texts_by_name()) {
        const resource type = parse_resource(name);
        source.require(is_network(type), "a resource above the node");
        where.set_path(type, path);
    }
    return where;
}

class reader {
public:
    placement read(const field& document) {
        job_.started_by = &launcher_named(document["launcher"].text());
        if (const auto threads = document.find("threads"))
            job_.threads = static_cast<int>(threads->whole(1, thread_limit));
        document["topologies"].each([&](const field& each) { read_hardware(each); });
        document["nodes"].each([&](const field& each) {
            job_.nodes.push_back({each["name"].text(),
                                  position_in(each["topology"], job_.machines.size(), unknown),
                                  static_cast<std::uint64_t>(each["memory"].whole())});
        });
        read_ranks(document);
        return std::move(job_);
    }

private:
    // A few characters can stand for a large set, so the size of the file does not bound these.
    void spend(std::size_t bytes) {
        constexpr std::size_t limit = std::size_t{1} << 30;
        if ((spent_ += bytes) > limit)
            refuse("its sets of CPUs need more than the limit of 1 GiB");
    }

    cpu_set read_cpus(const field& list) {
        const std::string& text = list.text();
        const char* const end = text.data() + text.size();
        int previous = -1;
        char before = ',';
        for (const char* next = text.data();; ++next) {
            int cpu = -1;
            next = std::from_chars(next, end, cpu).ptr;
            const char after = next != end ? *next : ',';
            list.require(cpu > previous && cpu < cpu_limit &&
                             (after == ',' || (after == '-' && before == ',')),
                         "a rising list of CPUs, such as 0-3,8");
            previous = cpu;
            before = after;
            if (next == end)
                break;
        }
        spend(static_cast<std::size_t>(previous) / 4 + 128);
        return cpu_set::from_list(text);
    }

    void read_hardware(const field& machine) {
        std::vector<int> efficiencies;
        each_if_there(machine, "efficiencies",
                      [&](const field& each) { efficiencies.push_back(small_number(each)); });
        std::vector<part> parts;
        machine["resources"].each_member([&](const std::string& name, const field& lists) {
            const resource type = parse_resource(name);
            lists.require(!is_network(type), "a resource of a node");
            std::size_t position = 0;
            lists.each([&](const field& list) {
                parts.push_back({type, read_cpus(list), {}});
                if (type == resource::cpu_kind && position < efficiencies.size())
                    parts.back().efficiency = efficiencies[position++];
            });
        });
        hardware& added = job_.machines.emplace_back(hardware{topology(std::move(parts)), {}});
        machine["resources"].require(!added.layout.instances(resource::pu).empty(),
                                     "a machine with PUs");
        spend(static_cast<std::size_t>(added.layout.cpus().last()) * node_resource_count *
              sizeof(int));

        machine["devices"].each([&](const field& each) {
            const std::string& type = each["kind"].text();
            each["kind"].require(type == "gpu" || type == "network", "gpu or network");
            added.devices.push_back({type == "gpu", each["address"].text(), each["model"].text(),
                                     read_cpus(each["cpus"])});
        });
        each_if_there(machine, "memory_nodes", [&](const field& each) {
            added.memory_nodes.push_back({small_number(each["number"]), read_cpus(each["cpus"]),
                                          each["has_memory"].boolean()});
        });
    }

    activity read_activity(const field& source) {
        const auto if_known = [](const field& value) {
            return value.is(kind::null) ? std::nullopt : std::optional(value.real());
        };
        activity observed;
        observed.time = source["time"].real();
        observed.may_start_threads = source["may_start_threads"].boolean();
        source["threads"].each([&](const field& each) {
            const std::vector<field> parts = tuple_in(each, 10);
            observed.threads.push_back({parts[0].text(), read_cpus(parts[1]), parts[2].real(),
                                        if_known(parts[3]), parts[4].whole(), parts[5].whole(),
                                        parts[6].real(), if_known(parts[7]), parts[8].boolean(),
                                        if_known(parts[9])});
        });
        source["threads"].require(!observed.threads.empty(), "a list with the main thread");
        source["memory"].each([&](const field& each) {
            const std::vector<field> parts = tuple_in(each, 2);
            observed.memory[small_number(parts[0])] = static_cast<std::uint64_t>(parts[1].whole());
        });
        return observed;
    }

    void read_ranks(const field& document) {
        // A table may repeat a value, which a placement holds once.
        std::vector<entry> nodes(job_.nodes.size());
        std::ranges::iota(nodes, 0);
        std::vector<entry> sets;
        std::vector<entry> contexts;
        std::vector<entry> networks;
        std::vector<entry> activities;
        document["cpu_sets"].each(
            [&](const field& each) { sets.push_back(job_.add(read_cpus(each))); });
        document["contexts"].each(
            [&](const field& each) { contexts.push_back(job_.add(read_context(each))); });
        each_if_there(document, "networks",
                      [&](const field& each) { networks.push_back(job_.add(read_network(each))); });
        each_if_there(document, "activities", [&](const field& each) {
            activities.push_back(job_.add(read_activity(each)));
        });

        const std::array tables{&nodes, &sets, &sets, &contexts, &networks, &activities};
        for (std::size_t column = 0; column < tables.size(); ++column) {
            const auto [name, member] = rank_columns[column];
            const std::vector<entry>& entries = *tables[column];
            if (column >= 4 && !document["ranks"].find(name))
                continue;
            const field values = document["ranks"][name];
            const entry least = &entries == &nodes || &entries == &contexts ? 0 : unknown;
            std::size_t rank = 0;
            values.each([&, member = member](const field& value) {
                if (column == 0)
                    job_.ranks.emplace_back();
                const entry index = position_in(value, entries.size(), least);
                if (rank < job_.ranks.size())
                    job_.ranks[rank].*member =
                        index != unknown ? entries[static_cast<std::size_t>(index)] : unknown;
                ++rank;
            });
            values.require(rank == job_.ranks.size() && rank > 0, "a list with each rank");
        }
    }

    placement job_;
    std::size_t spent_ = 0;
};

} // namespace

placement read_snapshot(std::string_view text) {
    const json_document document(text);
    const field root(document, "the snapshot");
    const auto format = root.is(kind::object) ? root.find("format") : std::nullopt;
    if (!format || !format->is(kind::text) || format->text() != snapshot_format)
        refuse("it is not a snapshot; make one with hwsplit --save");
    if (const auto version = root["version"].whole(1); version > snapshot_version)
        refuse("it has version " + std::to_string(version) + ", but this hwsplit reads up to " +
               std::to_string(snapshot_version) + "; use a newer hwsplit");
    try {
        return reader().read(root);
    } catch (const unreadable& failure) {
        refuse(failure.what());
    }
}

} // namespace hwsplit::opal
