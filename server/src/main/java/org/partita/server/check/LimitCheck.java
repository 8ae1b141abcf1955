package org.partita.server.check;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.CheckReport.Finding;
import org.partita.core.api.CheckReport.Level;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.limit.Family;
import org.partita.core.limit.Holder;
import org.partita.core.limit.LimitRules;
import org.partita.core.limit.Quota;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/** Finds bounds and limits that contradict each other, or the size of the machine. */
record LimitCheck(ClusterState view, Layout layout, Consumer<Finding> found) {
    /** An amount of a resource, and the setting that gives it. */
    private record Bound(String resource, long amount, String setting) {}

    /** Limits of which the first can only be reached if it is no higher than the second. */
    private record Pair(Family family, Family ceiling) {}

    private record Place(Pair pair, @Nullable String resource, Holder holder) {}

    private static final List<Pair> PAIRS = List.of(
            new Pair(Family.RUN_SOFT, Family.RUN),
            new Pair(Family.RUN, Family.RUN),
            new Pair(Family.RUN, Family.QUEUED),
            new Pair(Family.QUEUED, Family.QUEUED),
            new Pair(Family.THRESHOLD, Family.QUEUED));

    void run() {
        List<Quota> ofServer = new LimitRules(null, view.server().settings(), view.catalog()).all();
        limits(view.server(), ofServer, List.of());
        layout.queues().forEach(queue -> {
            List<Quota> own = new LimitRules(queue.name(), queue.settings(), view.catalog()).all();
            limits(queue, own, ofServer);
            bounds(queue, Stream.concat(own.stream(), ofServer.stream()).toList());
        });
    }

    private void limits(Configured object, List<Quota> own, List<Quota> outer) {
        Map<Place, Quota> lowest = new HashMap<>();
        Stream.concat(own.stream(), outer.stream())
                .forEach(quota -> PAIRS.stream()
                        .filter(pair -> pair.ceiling() == quota.family() && bindsAllItNames(quota, own, outer))
                        .forEach(pair -> lowest.merge(
                                new Place(pair, quota.resource(), quota.holder()),
                                quota,
                                BinaryOperator.minBy(Comparator.comparingLong(Quota::mostAmount)))));
        for (Quota quota : own) {
            PAIRS.stream()
                    .filter(pair -> pair.family() == quota.family())
                    .flatMap(pair -> Stream.of(quota.holder(), Holder.EVERYONE)
                            .map(holder -> new Place(pair, quota.resource(), holder)))
                    .flatMap(place -> Stream.ofNullable(lowest.get(place)))
                    .filter(ceiling -> ceiling.mostAmount() < quota.mostAmount())
                    .findFirst()
                    .ifPresent(ceiling -> found.accept(Level.WARNING.about(
                            Words.subject(object),
                            quota.setting() + " is never reached, because of " + ceiling.setting(),
                            "lower the first, or raise the second")));
            if (quota.mostAmount() == 0
                    && quota.resource() == null
                    && quota.family() != Family.RUN_SOFT
                    && bindsEveryJob(quota, own)) {
                found.accept(Level.ERROR.about(
                        Words.subject(object), quota.setting() + " lets no job through", "raise it, or unset it"));
            }
        }
    }

    private static boolean bindsAllItNames(Quota quota, List<Quota> own, List<Quota> outer) {
        return !quota.generic() || bindsEveryJob(quota, own.contains(quota) ? own : outer);
    }

    /** A generic limit does not bind those who have their own. */
    private static boolean bindsEveryJob(Quota quota, List<Quota> beside) {
        return quota.holder().equals(Holder.EVERYONE)
                || (quota.generic()
                        && beside.stream()
                                .noneMatch(other -> other.family() == quota.family()
                                        && Objects.equals(other.queue(), quota.queue())
                                        && Objects.equals(other.resource(), quota.resource())
                                        && other.holder().type()
                                                == quota.holder().type()
                                        && other.mostAmount() > quota.mostAmount()));
    }

    private void bounds(Queue queue, List<Quota> quotas) {
        List<Bound> least = inForce(queue, Queue.RESOURCES_MIN);
        List<Bound> most = inForce(queue, Queue.RESOURCES_MAX);
        List<Bound> defaults = inForce(queue, Queue.RESOURCES_DEFAULT);
        compare(queue, least, most, Level.ERROR, "no job can be submitted");
        compare(queue, defaults, most, Level.WARNING, "a job that does not ask is refused");
        compare(
                queue,
                set(queue, Queue.RESOURCES_MIN),
                set(queue, Queue.RESOURCES_DEFAULT),
                Level.WARNING,
                "a job that does not ask is refused");
        if (queue.is(Queue.Type.EXECUTION)) {
            List<Bound> room = Stream.concat(
                            Stream.of(queue, view.server())
                                    .flatMap(each -> set(each, Queue.RESOURCES_AVAILABLE).stream()),
                            quotas.stream()
                                    .filter(quota -> quota.family() == Family.RUN && bindsEveryJob(quota, quotas))
                                    .flatMap(quota -> Stream.ofNullable(quota.resource())
                                            .map(name -> new Bound(name, quota.mostAmount(), quota.setting()))))
                    .toList();
            compare(queue, least, room, Level.ERROR, "none of its jobs can run");
            compare(queue, least, installed(queue, least), Level.ERROR, "none of its jobs can run");
            compare(queue, most, room, Level.WARNING, "it takes jobs that can never run");
        }
    }

    private void compare(Queue queue, List<Bound> lower, List<Bound> upper, Level level, String effect) {
        lower.forEach(low -> upper.stream()
                .filter(high -> high.resource().equals(low.resource()) && high.amount() < low.amount())
                .findFirst()
                .ifPresent(high -> found.accept(level.about(
                        Words.subject(queue),
                        effect + ": " + low.setting() + " is above " + high.setting(),
                        "lower the first, or raise the second"))));
    }

    private List<Bound> installed(Queue queue, List<Bound> wanted) {
        List<Node> nodes = layout.isConfined(queue) && !wanted.isEmpty() ? layout.nodesOf(queue) : List.of();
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

    /** The queue's, else the server's. */
    private List<Bound> inForce(Queue queue, Attribute<Resources> attribute) {
        Resources own = queue.settings().resources(attribute);
        return Stream.concat(
                        set(queue, attribute).stream(),
                        set(view.server(), attribute).stream().filter(bound -> !own.has(bound.resource())))
                .toList();
    }

    private static List<Bound> set(Configured object, Attribute<Resources> attribute) {
        String place = object instanceof Server ? "the server" : Words.subject(object);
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
