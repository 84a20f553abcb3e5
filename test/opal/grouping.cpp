#include "opal/grouping/grouping.hpp"
#include "opal/topology/discovery.hpp"
#include "test/opal/view.hpp"
#include "test/support/machines.hpp"
#include "test/support/suite.hpp"

#include <climits>

using namespace hwsplit::opal;
using test::model_rank;

namespace {

std::vector<int> members(const std::vector<claim>& claims, int rank) {
    std::vector<scratch> room(claims.size());
    const auto found = grouping(claims).members(static_cast<std::size_t>(rank), room);
    return {found.begin(), found.end()};
}

claim on_node(std::uint64_t name, std::uint64_t boot) {
    return guided_claim({name, boot}, resource::machine, nullptr);
}

// One machine, as the product and as the model see it.
struct trial {
    explicit trial(const std::string& xml)
        : layout(topology_of(test::view_of(xml, contents::cpus).get())),
          expected(test::load_xml(xml).get()) {}

    static cpu_set binding_of(const model_rank& rank) {
        return rank.binding ? cpu_set::from_list(test::list_of(*rank.binding)) : cpu_set();
    }

    template <class Make>
    static std::vector<claim> claims_of(const std::vector<model_rank>& ranks, Make make) {
        std::vector<claim> claims;
        for (const model_rank& rank : ranks) {
            const node_id node{static_cast<std::uint64_t>(rank.host), 1};
            claims.push_back(rank.undefined ? bare_claim(rule::absent)
                                            : make(node, binding_of(rank)));
            claims.back().key = rank.key;
        }
        return claims;
    }

    std::vector<claim> guided(const std::vector<model_rank>& ranks, resource type) const {
        return claims_of(ranks, [&](node_id node, const cpu_set& binding) {
            return guided_claim(node, type, layout.enclosing(type, binding));
        });
    }

    void check_instances() const {
        for (const resource type : node_resources) {
            cpu_set seen;
            for (const instance& each : layout.instances(type)) {
                EXPECT(!seen.intersects(each.cpus));
                seen |= each.cpus;
                const test::cpus own = test::cpus_of(each.cpus.list());
                EXPECT(expected.enclosing(index_of(type), own) == own);
            }
            EXPECT_EQ(layout.instances(type).size(), expected.instances(index_of(type)).size());
        }
    }

    void check_guided(const std::vector<model_rank>& ranks, resource type) const {
        const auto claims = guided(ranks, type);
        bool all_alone = true;
        for (int rank = 0; const model_rank& own : ranks) {
            const auto group = members(claims, rank);
            all_alone = all_alone && group.size() < 2;
            EXPECT_EQ(group, expected.guided(ranks, rank++, index_of(type)).members);
            // The query's key is true exactly when the split gives a communicator.
            if (own.binding && !own.undefined)
                EXPECT_EQ(layout.enclosing(type, binding_of(own)) != nullptr, !group.empty());
        }
        std::vector<scratch> room(claims.size());
        EXPECT_EQ(grouping(claims).all_alone(room), all_alone);
    }

    // Follows every branch of the walk, which ends since each step is a strict subset.
    void check_walk(const std::vector<model_rank>& ranks) const {
        const auto claims = claims_of(ranks, [&](node_id node, const cpu_set& binding) {
            return unguided_claim(node, layout.path(binding));
        });
        const grouping groups(claims);
        for (int rank = 0; rank < static_cast<int>(ranks.size()); ++rank) {
            const auto group = members(claims, rank);
            const auto wanted = expected.unguided(ranks, rank);
            EXPECT_EQ(group, wanted.members);
            if (group.empty())
                continue;
            EXPECT(group.size() < groups.participants());
            const auto path = layout.path(binding_of(ranks[static_cast<std::size_t>(rank)]));
            const resource used =
                groups.depth() == 0 ? resource::machine : name_in_path(path, groups.depth());
            EXPECT_EQ(uri_of(used), wanted.uri);
            EXPECT_EQ(members(guided(ranks, used), rank), group);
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
    const std::vector claims{on_node(1, 1), on_node(1 | top, 1), on_node(1, 1 | top),
                             on_node(1, 1)};
    EXPECT_EQ(members(claims, 0), std::vector{0, 3});
}

TEST(keys_of_any_sign_and_size_order_a_group_and_ranks_break_ties) {
    std::vector<claim> claims;
    for (const int key : {INT_MAX, -1, 0, INT_MIN, -1, 1, INT_MAX})
        claims.emplace_back(on_node(1, 1)).key = key;
    EXPECT_EQ(members(claims, 0), std::vector{3, 1, 4, 2, 5, 0, 6});
}

TEST(one_rank_without_a_boot_id_leaves_only_the_names) {
    EXPECT_EQ(members({on_node(1, 5), on_node(1, 6), on_node(2, 0)}, 0), std::vector{0, 1});
}

TEST(the_gravest_objection_wins_and_absent_ranks_raise_none) {
    claim other_call = on_node(1, 1);
    other_call.operation = 7;
    std::vector claims{bare_claim(rule::absent), on_node(1, 1)};
    EXPECT_EQ(grouping(claims).objection(), dispute::none);
    for (const auto& [added, cause] :
         {std::pair{bare_claim(rule::nothing), dispute::different_subjects},
          {other_call, dispute::different_operations},
          {bare_claim(rule::failed), dispute::failure},
          {bare_claim(rule::mistaken), dispute::mistake}}) {
        claims.push_back(added);
        EXPECT_EQ(grouping(claims).objection(), cause);
        EXPECT_EQ(grouping(claims).objector(), claims.size() - 1);
        EXPECT(members(claims, 1).empty());
    }
}

TEST(a_million_ranks_never_share_a_group_by_accident) {
    std::mt19937_64 random(3);
    std::vector<claim> claims(1000000);
    for (std::size_t rank = 0; rank < claims.size(); rank += 2)
        claims[rank] = claims[rank + 1] = on_node(random() << 32 | 1, random());
    for (const int rank : {0, 499998, 999998})
        EXPECT_EQ(members(claims, rank), std::vector{rank, rank + 1});
}
