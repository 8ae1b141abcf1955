package org.partita.server.config.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ConfigCheckReport.Level;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.limit.LimitEntity;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.LimitRules;
import org.partita.core.limit.Quota;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/** Finds resource bounds and limits that contradict each other or the size of the cluster. */
record LimitConfigCheck(ClusterState view, QueueNodeMap queueNodes, Findings found) {
    /** An amount of a resource, and the setting that gives it. */
    private record Bound(String resource, long amount, String setting) {}

    /** Two kinds of limit, of which the first can be reached only if it is no higher than the second. */
    private record LimitPair(LimitKind kind, LimitKind ceiling) {}

    private record CeilingKey(LimitPair pair, @Nullable String resource, LimitEntity entity) {}

    private static final List<LimitPair> PAIRS = List.of(
            new LimitPair(LimitKind.RUN_SOFT, LimitKind.RUN),
            new LimitPair(LimitKind.RUN, LimitKind.RUN),
            new LimitPair(LimitKind.RUN, LimitKind.QUEUED),
            new LimitPair(LimitKind.QUEUED, LimitKind.QUEUED),
            new LimitPair(LimitKind.THRESHOLD, LimitKind.QUEUED));

    void run() {
        List<Quota> ofServer = new LimitRules(null, view.server().settings(), view.catalog()).all();
        checkLimits(view.server(), ofServer, List.of());
        queueNodes.queues().forEach(queue -> {
            List<Quota> own = new LimitRules(queue.name(), queue.settings(), view.catalog()).all();
            checkLimits(queue, own, ofServer);
            checkBounds(queue, Stream.concat(own.stream(), ofServer.stream()).toList());
        });
    }

    private void checkLimits(ConfigObject object, List<Quota> own, List<Quota> outer) {
        Map<CeilingKey, Quota> lowest = new HashMap<>();
        for (Quota quota : Stream.concat(own.stream(), outer.stream()).toList()) {
            for (LimitPair pair : PAIRS) {
                if (pair.ceiling() == quota.family() && appliesWithoutException(quota, own, outer)) {
                    CeilingKey key = new CeilingKey(pair, quota.resource(), quota.holder());
                    lowest.merge(key, quota, BinaryOperator.minBy(Comparator.comparingLong(Quota::maxAmount)));
                }
            }
        }
        for (Quota quota : own) {
            PAIRS.stream()
                    .filter(pair -> pair.kind() == quota.family())
                    .flatMap(pair -> Stream.of(quota.holder(), LimitEntity.EVERYONE)
                            .map(entity -> new CeilingKey(pair, quota.resource(), entity)))
                    .flatMap(key -> Stream.ofNullable(lowest.get(key)))
                    .filter(ceiling -> ceiling.maxAmount() < quota.maxAmount())
                    .findFirst()
                    .ifPresent(ceiling -> found.warn(
                            object,
                            quota.settingText() + " is never reached, because of " + ceiling.settingText(),
                            "lower the first, or raise the second"));
            if (quota.maxAmount() == 0
                    && quota.resource() == null
                    && quota.family() != LimitKind.RUN_SOFT
                    && appliesToEveryJob(quota, own)) {
                found.error(object, quota.settingText() + " lets no job through", "raise it, or unset it");
            }
        }
    }

    private static boolean appliesWithoutException(Quota quota, List<Quota> own, List<Quota> outer) {
        return !quota.generic() || appliesToEveryJob(quota, own.contains(quota) ? own : outer);
    }

    /** A generic limit does not apply to the users, groups or projects that have a higher limit of their own. */
    private static boolean appliesToEveryJob(Quota quota, List<Quota> others) {
        Predicate<Quota> overrides = other -> other.family() == quota.family()
                && Objects.equals(other.queue(), quota.queue())
                && Objects.equals(other.resource(), quota.resource())
                && other.holder().type() == quota.holder().type()
                && other.maxAmount() > quota.maxAmount();
        return quota.holder().equals(LimitEntity.EVERYONE)
                || (quota.generic() && others.stream().noneMatch(overrides));
    }

    private void checkBounds(Queue queue, List<Quota> quotas) {
        List<Bound> minimums = effectiveBounds(queue, Queue.RESOURCES_MIN);
        List<Bound> maximums = effectiveBounds(queue, Queue.RESOURCES_MAX);
        List<Bound> defaults = effectiveBounds(queue, Queue.RESOURCES_DEFAULT);
        reportIfAbove(queue, minimums, maximums, Level.ERROR, "no job can be submitted");
        reportIfAbove(queue, defaults, maximums, Level.WARNING, "a job that does not ask is refused");
        reportIfAbove(
                queue,
                boundsSetOn(queue, Queue.RESOURCES_MIN),
                boundsSetOn(queue, Queue.RESOURCES_DEFAULT),
                Level.WARNING,
                "a job that does not ask is refused");
        if (queue.is(Queue.Type.EXECUTION)) {
            List<Bound> capacities = new ArrayList<>(boundsSetOn(queue, Queue.RESOURCES_AVAILABLE));
            capacities.addAll(boundsSetOn(view.server(), Queue.RESOURCES_AVAILABLE));
            for (Quota quota : quotas) {
                if (quota.family() == LimitKind.RUN && quota.resource() != null && appliesToEveryJob(quota, quotas)) {
                    capacities.add(new Bound(quota.resource(), quota.maxAmount(), quota.settingText()));
                }
            }
            reportIfAbove(queue, minimums, capacities, Level.ERROR, "none of its jobs can run");
            reportIfAbove(queue, minimums, installedTotals(queue, minimums), Level.ERROR, "none of its jobs can run");
            reportIfAbove(queue, maximums, capacities, Level.WARNING, "it takes jobs that can never run");
        }
    }

    private void reportIfAbove(Queue queue, List<Bound> lower, List<Bound> upper, Level level, String effect) {
        lower.forEach(low -> upper.stream()
                .filter(high -> high.resource().equals(low.resource()) && high.amount() < low.amount())
                .findFirst()
                .ifPresent(high -> found.add(
                        level,
                        Findings.subject(queue),
                        effect + ": " + low.setting() + " is above " + high.setting(),
                        "lower the first, or raise the second")));
    }

    private List<Bound> installedTotals(Queue queue, List<Bound> wanted) {
        List<Node> nodes =
                queueNodes.usesOnlyOwnNodes(queue) && !wanted.isEmpty() ? queueNodes.nodesOf(queue) : List.of();
        if (nodes.isEmpty() || nodes.stream().anyMatch(node -> node.hardware() == null)) {
            return List.of();
        }
        return wanted.stream()
                .map(Bound::resource)
                .filter(name -> view.catalog().is(name, ResourceDef::isConsumedOnNodes))
                .map(name -> new Bound(
                        name,
                        (long) nodes.stream()
                                .mapToDouble(node -> (double) node.available().amount(name))
                                .sum(),
                        "what all of its nodes have together"))
                .toList();
    }

    /** Returns the queue's value for each resource, or else the server's. */
    private List<Bound> effectiveBounds(Queue queue, Attribute<Resources> attribute) {
        Resources own = queue.settings().resources(attribute);
        return Stream.concat(
                        boundsSetOn(queue, attribute).stream(),
                        boundsSetOn(view.server(), attribute).stream().filter(bound -> !own.has(bound.resource())))
                .toList();
    }

    private static List<Bound> boundsSetOn(ConfigObject object, Attribute<Resources> attribute) {
        String place = object instanceof Server ? "the server" : Findings.subject(object);
        Resources values = object.settings().resources(attribute);
        return values.values().entrySet().stream()
                .filter(each -> each.getValue() instanceof Quantity)
                .map(each -> new Bound(
                        each.getKey(),
                        values.amount(each.getKey()),
                        attribute.name() + "." + each.getKey() + " = "
                                + each.getValue().text() + " on " + place))
                .toList();
    }
}
