#include "opal/placement/snapshot.hpp"

#include "opal/text/text.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace hwsplit::opal {
namespace {

using nlohmann::json;

constexpr const char* format_name = "hwsplit-snapshot";
constexpr int depth_limit = 16;

constexpr std::array<std::pair<const char*, entry placed_rank::*>, 4> rank_columns{{
    {"node", &placed_rank::node},
    {"binding", &placed_rank::binding},
    {"allowed", &placed_rank::allowed},
    {"context", &placed_rank::context},
}};

// Names and variables are bytes, and need not be UTF-8.
std::string text_of(const json& value) {
    return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

json json_of(const hardware& machine) {
    json resources = json::object();
    for (const resource type : node_resources) {
        // By visible CPUs, as a reader will order them, so that equal hardware is equal text.
        std::map<int, std::string> lists;
        for (const instance& each : machine.layout.instances(type))
            lists.emplace(each.cpus.first(), each.cpus.list());
        for (const auto& [first, list] : lists)
            resources[std::string(name_of(type))].push_back(list);
    }
    json devices = json::array();
    for (const peripheral& each : machine.devices)
        devices.push_back({{"kind", each.is_gpu ? "gpu" : "network"},
                           {"address", each.address},
                           {"model", each.model},
                           {"cpus", each.local.list()}});
    return {{"resources", resources}, {"devices", devices}};
}

[[noreturn]] void refuse(const std::string& cause) {
    throw std::invalid_argument(cause);
}

// A part of the document that knows its name, for the message if it is not what it should be.
class field {
public:
    field(const json& value, const char* name) : value_(value), name_(name) {}

    field operator[](const char* key) const {
        const auto found = require(value_.is_object(), "an object").find(key);
        if (found == value_.end())
            refuse(std::string("it lacks \"") + key + "\"");
        return {*found, key};
    }

    template <class Visit>
    void each(Visit visit) const {
        for (const json& element : require(value_.is_array(), "a list"))
            visit(field(element, name_));
    }

    template <class Visit>
    void each_member(Visit visit) const {
        for (const auto& member : require(value_.is_object(), "an object").items())
            visit(member.key(), field(member.value(), name_));
    }

    bool is_null() const { return value_.is_null(); }

    const std::string& text() const {
        return require(value_.is_string(), "text").get_ref<const std::string&>();
    }

    std::int64_t number(std::int64_t least, std::int64_t most) const {
        const auto found =
            require(value_.is_number_integer(), "a whole number").get<std::int64_t>();
        require(found >= least && found <= most, "in range");
        return found;
    }

    entry index(std::size_t count, entry least = 0) const {
        return static_cast<entry>(number(least, static_cast<std::int64_t>(count) - 1));
    }

    const json& require(bool holds, const char* expected) const {
        if (!holds)
            refuse(std::string("a value of \"") + name_ + "\" is not " + expected);
        return value_;
    }

private:
    const json& value_;
    const char* name_;
};

class reader {
public:
    placement read(const field& document) {
        job_.started_by = &launcher_named(document["launcher"].text());
        if (!document["threads"].is_null())
            job_.threads = static_cast<int>(document["threads"].number(1, thread_limit));

        document["topologies"].each([&](const field& each) { read_hardware(each); });
        document["nodes"].each([&](const field& each) {
            job_.nodes.push_back({each["name"].text(),
                                  each["topology"].index(job_.machines.size(), unknown),
                                  static_cast<std::uint64_t>(each["memory"].number(0, INT64_MAX))});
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
        spend(static_cast<std::size_t>(previous) / 4 + 256);
        return cpu_set::from_list(text);
    }

    void read_hardware(const field& machine) {
        std::vector<part> parts;
        machine["resources"].each_member([&](const std::string& name, const field& lists) {
            const resource type = parse_resource(name);
            lists.require(!is_network(type), "a resource of a node");
            lists.each([&](const field& list) { parts.push_back({type, read_cpus(list), {}}); });
        });
        std::vector<peripheral> devices;
        machine["devices"].each([&](const field& each) {
            const std::string& kind = each["kind"].text();
            each["kind"].require(kind == "gpu" || kind == "network", "gpu or network");
            devices.push_back({kind == "gpu", each["address"].text(), each["model"].text(),
                               read_cpus(each["cpus"])});
        });
        job_.machines.push_back({topology(std::move(parts)), std::move(devices)});
        const topology& layout = job_.machines.back().layout;
        machine["resources"].require(!layout.instances(resource::pu).empty(), "a machine with PUs");
        spend(static_cast<std::size_t>(layout.cpus().last()) * node_resource_count * sizeof(int));
    }

    void read_ranks(const field& document) {
        // A table may repeat a value, which a placement holds once.
        std::vector<entry> nodes(job_.nodes.size());
        std::iota(nodes.begin(), nodes.end(), 0);
        std::vector<entry> sets;
        std::vector<entry> contexts;
        document["cpu_sets"].each(
            [&](const field& list) { sets.push_back(job_.add(read_cpus(list))); });
        document["contexts"].each([&](const field& each) {
            rank_context context{{}, each["problem"].text()};
            each["variables"].each_member([&](const std::string& name, const field& value) {
                context.variables[name] = value.text();
            });
            contexts.push_back(job_.add(context));
        });

        const std::array tables{&nodes, &sets, &sets, &contexts};
        for (std::size_t column = 0; column < tables.size(); ++column) {
            const auto [name, member] = rank_columns[column];
            const std::vector<entry>& entries = *tables[column];
            const field values = document["ranks"][name];
            std::size_t rank = 0;
            values.each([&, member = member](const field& value) {
                if (column == 0)
                    job_.ranks.emplace_back();
                const entry index = value.index(entries.size(), &entries == &sets ? unknown : 0);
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

// The parser's own depth callback takes quadratic time on a long list of objects.
void require_shallow(std::string_view text) {
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (in_string && letter == '\\')
            ++at;
        else if (letter == '"')
            in_string = !in_string;
        else if (!in_string && (letter == ']' || letter == '}'))
            --depth;
        else if (!in_string && (letter == '[' || letter == '{') && ++depth > depth_limit)
            refuse("it is nested more than " + std::to_string(depth_limit) + " deep");
    }
}

json parse(std::string_view text) {
    if (trimmed(text).empty())
        refuse("it is empty");
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
        refuse("it is in UTF-16; save it as UTF-8");
    require_shallow(text);
    try {
        return json::parse(text);
    } catch (const json::parse_error& error) {
        refuse(error.byte > text.size() ? "it is truncated"
                                        : "it is not JSON at byte " + std::to_string(error.byte));
    } catch (const json::out_of_range&) {
        refuse("it has a number out of range");
    }
}

} // namespace

std::string describe(const hardware& machine) {
    return text_of(json_of(machine));
}

std::string write_snapshot(const placement& job) {
    json document{{"format", format_name},
                  {"version", snapshot_version},
                  {"launcher", job.started_by->name()},
                  {"threads", job.threads ? json(*job.threads) : json()}};
    for (const char* list : {"topologies", "nodes", "cpu_sets", "contexts"})
        document[list] = json::array();
    for (const hardware& machine : job.machines)
        document["topologies"].push_back(json_of(machine));
    for (const placed_node& node : job.nodes)
        document["nodes"].push_back(
            {{"name", node.name}, {"topology", node.hardware}, {"memory", node.memory}});
    for (const cpu_set& cpus : job.cpu_sets.values())
        document["cpu_sets"].push_back(cpus.list());
    for (const rank_context& context : job.contexts.values())
        document["contexts"].push_back(
            {{"variables", context.variables}, {"problem", context.problem}});
    for (const auto& [name, member] : rank_columns) {
        json& column = document["ranks"][name];
        for (const placed_rank& rank : job.ranks)
            column.push_back(rank.*member);
    }
    return text_of(document) + "\n";
}

placement read_snapshot(std::string_view text) {
    const json document = parse(text);
    if (!document.is_object() || document.value("format", json()) != format_name)
        refuse("it is not a snapshot; make one with hwsplit --save");
    const field root(document, "the snapshot");
    if (const auto version = root["version"].number(1, INT64_MAX); version > snapshot_version)
        refuse("it has version " + std::to_string(version) + ", but this hwsplit reads up to " +
               std::to_string(snapshot_version) + "; use a newer hwsplit");
    try {
        return reader().read(root);
    } catch (const unreadable& failure) {
        refuse(failure.what());
    }
}

} // namespace hwsplit::opal
