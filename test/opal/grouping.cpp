#include "opal/grouping/grouping.hpp"
#include "opal/topology/discovery.hpp"
#include "test/opal/view.hpp"
#include "test/support/machines.hpp"
#include "test/support/suite.hpp"

#include <climits>

using namespace hwsplit::opal;
using test::model_rank;
using records = std::vector<split_record>;

namespace {

// As a reduction might: single ranks, merged in any order and any tree.
agreement reduced(const records& all) {
    static std::mt19937 random(7);
    std::vector<agreement> parts;
    for (std::size_t rank = 0; rank < all.size(); ++rank)
        parts.emplace_back(std::span(all).subspan(rank, 1), static_cast<int>(rank));
    while (parts.size() > 1) {
        std::swap(parts[random() % parts.size()], parts.back());
        parts[random() % (parts.size() - 1)].merge(parts.back());
        parts.pop_back();
    }
    return parts[0];
}

// Expects a gather and a reduction to give the same.
std::vector<int> members(const records& all, int rank, const std::vector<resource>& list = {}) {
    std::vector<std::vector<int>> found;
    for (const agreement& agreed : {agreement(all), reduced(all)}) {
        std::vector<int> room(all.size());
        const auto ranks = grouping(agreed, list).members(rank, all, room);
        found.emplace_back(ranks.begin(), ranks.end());
    }
    EXPECT_EQ(found[0], found[1]);
    return found[0];
}

split_record on_node(std::uint64_t name, std::uint64_t boot) {
    return record_of(split_rule::guided, location({name, boot}, {}, {}));
}

// One machine, as the product and as the model see it.
struct trial {
    explicit trial(const std::string& xml)
        : layout(topology_of(test::view_of(xml, contents::cpus).get())),
          expected(test::load_xml(xml).get()) {}

    location location_of(const model_rank& rank) const {
        observation seen;
        seen.layout = &layout;
        if (rank.binding)
            seen.binding = cpu_set::from_list(test::list_of(*rank.binding));
        return {{static_cast<std::uint64_t>(rank.host), 1}, {}, seen};
    }

    records records_of(const std::vector<model_rank>& ranks, split_rule rule,
                       resource type = resource::machine) const {
        records all;
        for (const model_rank& rank : ranks) {
            all.push_back(rank.undefined ? blank_record(split_rule::undefined)
                                         : record_of(rule, location_of(rank), type));
            all.back().key = rank.key;
        }
        return all;
    }

    void check_instances() const {
        byte_writer output;
        layout.write(output);
        byte_reader input(output.bytes());
        const topology copy(input);
        for (const resource type : node_resources) {
            cpu_set seen;
            for (const instance& each : layout.instances(type)) {
                EXPECT(!seen.intersects(each.cpus));
                seen |= each.cpus;
                const test::cpus own = test::cpus_of(each.cpus.list());
                EXPECT(expected.enclosing(index_of(type), own) == own);
                const instance* copied = copy.enclosing(type, each.cpus);
                EXPECT(copied != nullptr && copied->cpus == each.cpus && copied->id == each.id &&
                       copied->nests == each.nests && copied->bytes == each.bytes);
            }
            EXPECT_EQ(layout.instances(type).size(), expected.instances(index_of(type)).size());
        }
    }

    void check_guided(const std::vector<model_rank>& ranks, resource type) const {
        const records guided = records_of(ranks, split_rule::guided, type);
        const records listed = records_of(ranks, split_rule::first_fitting);
        const bool fits = std::ranges::all_of(ranks, [&](const model_rank& each) {
            return each.undefined || expected.enclosing(index_of(type), each.binding);
        });
        for (int rank = 0; rank < std::ssize(ranks); ++rank) {
            EXPECT_EQ(members(guided, rank), expected.guided(ranks, rank, index_of(type)).members);
            EXPECT_EQ(members(listed, rank, {type, resource::machine}),
                      expected.guided(ranks, rank, fits ? index_of(type) : 0).members);
        }
    }

    // Follows every branch of the walk, which ends since each step is a strict subset.
    void check_walk(const std::vector<model_rank>& ranks) const {
        const records all = records_of(ranks, split_rule::unguided);
        const agreement agreed(all);
        for (int rank = 0; rank < static_cast<int>(ranks.size()); ++rank) {
            const auto group = members(all, rank);
            const auto wanted = expected.unguided(ranks, rank);
            EXPECT_EQ(group, wanted.members);
            if (group.empty())
                continue;
            EXPECT(std::ssize(group) < agreed.participants());
            const resource used =
                location_of(ranks[static_cast<std::size_t>(rank)]).name_at(agreed.parting_depth());
            EXPECT_EQ(uri_of(used), wanted.uri);
            EXPECT_EQ(members(records_of(ranks, split_rule::guided, used), rank), group);
            if (rank == group[0]) {
                std::vector<model_rank> next(group.size());
                for (std::size_t index = 0; index < group.size(); ++index)
                    next[index] = ranks[static_cast<std::size_t>(group[index])];
                check_walk(next);
            }
        }
    }

    void check(std::mt19937& random, int jobs) const {
        check_instances();
        for (int job = 0; job < jobs; ++job) {
            const auto ranks = expected.random_ranks(random, 1 + test::pick(random, 8));
            check_guided(ranks, node_resources[random() % node_resource_count]);
            check_walk(ranks);
        }
    }

    topology layout;
    test::model expected;
};

} // namespace

TEST(random_machines_follow_the_model) {
    std::mt19937 random(1);
    for (long round = test::setting("HWSPLIT_TEST_STEPS", 150); round > 0; --round)
        trial(test::random_machine(random)).check(random, 10);
}

TEST(recorded_machines_follow_the_model) {
    if (test::recorded_machines().empty())
        return test::skip("HWSPLIT_TEST_MACHINES names no directory of hwloc XML");
    std::mt19937 random(2);
    for (const std::string& path : test::recorded_machines())
        trial(test::read_file(path)).check(random, 60);
}

TEST(nodes_differ_by_name_or_boot_id_in_any_of_64_bits) {
    constexpr std::uint64_t top = std::uint64_t{1} << 63;
    const records all{on_node(1, 1), on_node(1 | top, 1), on_node(1, 1 | top), on_node(1, 1)};
    EXPECT_EQ(members(all, 0), std::vector{0, 3});
}

TEST(keys_of_any_sign_and_size_order_a_group_and_ranks_break_ties) {
    records all;
    for (const int key : {INT_MAX, -1, 0, INT_MIN, -1, 1, INT_MAX})
        all.emplace_back(on_node(1, 1)).key = key;
    EXPECT_EQ(members(all, 0), std::vector{3, 1, 4, 2, 5, 0, 6});
}

TEST(one_rank_without_a_boot_id_leaves_only_the_names) {
    EXPECT_EQ(members({on_node(1, 5), on_node(1, 6), on_node(2, 0)}, 0), std::vector{0, 1});
}

TEST(the_gravest_conflict_wins_with_its_lowest_rank_and_undefined_ranks_cause_none) {
    split_record other_call = on_node(1, 1);
    other_call.operation = 7;
    records all{blank_record(split_rule::undefined), on_node(1, 1)};
    EXPECT_EQ(agreement(all).gravest_conflict(), conflict::none);
    for (const auto& [added, cause] :
         {std::pair{blank_record(split_rule::no_resource), conflict::different_arguments},
          {other_call, conflict::different_operations},
          {blank_record(split_rule::failed), conflict::failure},
          {blank_record(split_rule::bad_argument), conflict::bad_argument}}) {
        all.insert(all.end(), 2, added);
        for (int round = 0; round < 50; ++round) {
            const agreement agreed = round == 0 ? agreement(all) : reduced(all);
            EXPECT_EQ(agreed.gravest_conflict(), cause);
            EXPECT_EQ(agreed.cause().rank, std::ssize(all) - 2);
            EXPECT_EQ(agreed.first().rank, 1);
        }
    }
}

// Release 0.1 has a number up to 8 where the protocol's version now is.
TEST(a_record_of_another_release_is_recognised_wherever_it_stands) {
    for (const int version : {0, 4, 8, protocol_version + 1})
        for (const std::size_t rank : {0U, 2U}) {
            records all(3, on_node(1, 1));
            all[rank].protocol = static_cast<std::uint8_t>(version);
            EXPECT_EQ(agreement(all).gravest_conflict(), conflict::different_releases);
            EXPECT_EQ(reduced(all).gravest_conflict(), conflict::different_releases);
        }
}
