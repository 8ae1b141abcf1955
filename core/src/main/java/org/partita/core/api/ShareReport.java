package org.partita.core.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.Share;
import org.partita.core.fairshare.Standings;
import org.partita.core.json.ApiSchema;
import org.partita.core.policy.PolicyAttributes;

/**
 * One scheduler's fairshare tree, with its usage now.
 *
 * @param fairshareEntity what the leaves are
 * @param fairshareUsageRes what usage is counted in
 * @param tree depth first, in the order in which pbsfs lists it
 */
@ApiSchema(name = "ShareReport", description = "One scheduler's fairshare tree, with its usage now.")
public record ShareReport(String scheduler, String fairshareEntity, String fairshareUsageRes, List<Standing> tree) {
    /**
     * One group or entity.
     *
     * @param id -1 for an entity that the tree does not name
     * @param parent absent for the root
     */
    @ApiSchema(
            name = "ShareReportStanding",
            description = "The shares and the usage of one group or entity in a fairshare tree.")
    public record Standing(
            String name,
            int id,
            @Nullable String parent,
            int shares,
            double usage,
            double fairsharePerc,
            double fairshareTreeUsage,
            double fairshareFactor) {}

    /**
     * The answer to a comparison.
     *
     * @param first whose jobs go first; absent in a tie
     */
    @ApiSchema(name = "ShareReportComparison", description = "Which of two fairshare entities goes first.")
    public record Comparison(@Nullable String first) {}

    public static ShareReport of(Sched sched, Standings standings, Predicate<Share> shown) {
        List<Standing> tree = new ArrayList<>();
        list(standings.root(), shown, tree);
        return new ShareReport(
                sched.name(),
                sched.settings().get(PolicyAttributes.FAIRSHARE_ENTITY).text(),
                sched.settings().get(PolicyAttributes.FAIRSHARE_USAGE).text(),
                tree);
    }

    /** As in PBS, the child that was defined last comes first. */
    private static void list(Share share, Predicate<Share> shown, List<Standing> tree) {
        if (!shown.test(share)) {
            return;
        }
        tree.add(new Standing(
                share.name(),
                share.id(),
                share.parent().map(Share::name).orElse(null),
                share.shares(),
                share.usage(),
                share.target(),
                share.treeUsage(),
                share.factor()));
        for (int i = share.children().size() - 1; i >= 0; i--) {
            list(share.children().get(i), shown, tree);
        }
    }
}
