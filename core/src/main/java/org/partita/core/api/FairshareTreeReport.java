package org.partita.core.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.FairshareNode;
import org.partita.core.fairshare.FairshareTree;
import org.partita.core.json.ApiSchema;
import org.partita.core.policy.PolicyAttributes;

/**
 * One scheduler's fairshare tree, with its current usage.
 *
 * @param fairshareEntity what the leaves of the tree stand for
 * @param fairshareUsageRes the formula by which usage is counted
 * @param tree the entries depth first, in the order in which pbsfs lists them
 */
@ApiSchema(name = "ShareReport", description = "One scheduler's fairshare tree, with its usage now.")
public record FairshareTreeReport(
        String scheduler, String fairshareEntity, String fairshareUsageRes, List<Entry> tree) {
    /**
     * One group or entity.
     *
     * @param id -1 for an entity that the tree does not name
     * @param parent absent for the root
     */
    @ApiSchema(
            name = "ShareReportStanding",
            description = "The shares and the usage of one group or entity in a fairshare tree.")
    public record Entry(
            String name,
            int id,
            @Nullable String parent,
            int shares,
            double usage,
            double fairsharePerc,
            double fairshareTreeUsage,
            double fairshareFactor) {}

    /**
     * The result of comparing two entities.
     *
     * @param first the entity whose jobs go first; absent in a tie
     */
    @ApiSchema(name = "ShareReportComparison", description = "Which of two fairshare entities goes first.")
    public record Comparison(@Nullable String first) {}

    public static FairshareTreeReport of(Sched sched, FairshareTree fairshare, Predicate<FairshareNode> shown) {
        List<Entry> tree = new ArrayList<>();
        addSubtree(fairshare.root(), shown, tree);
        return new FairshareTreeReport(
                sched.name(),
                sched.settings().get(PolicyAttributes.FAIRSHARE_ENTITY).text(),
                sched.settings().get(PolicyAttributes.FAIRSHARE_USAGE).text(),
                tree);
    }

    /** As in PBS, the child that was defined last comes first. */
    private static void addSubtree(FairshareNode node, Predicate<FairshareNode> shown, List<Entry> tree) {
        if (!shown.test(node)) {
            return;
        }
        tree.add(new Entry(
                node.name(),
                node.id(),
                node.parent().map(FairshareNode::name).orElse(null),
                node.shares(),
                node.usage(),
                node.target(),
                node.treeUsage(),
                node.factor()));
        for (int i = node.children().size() - 1; i >= 0; i--) {
            addSubtree(node.children().get(i), shown, tree);
        }
    }
}
