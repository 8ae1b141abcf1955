package org.partita.core.privacy;

import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.access.Gate;
import org.partita.core.api.Alert;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.OfflineMarks;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.Refusal;
import org.partita.core.explain.Forecast;
import org.partita.core.fairshare.Share;
import org.partita.core.fairshare.Standings;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Owner;
import org.partita.core.limit.Holder;
import org.partita.core.policy.Entity;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;

/**
 * Whose work one reader may see. Every route, report and event asks here. While query_other_jobs is false, an ordinary user
 * sees their own work, the totals that they are a part of, and that the rest of the machine is taken, but not by whom.
 */
public record JobVisibility(ClusterState state, Owner reader, Role role) {
    /** What is left of a reservation that the reader may not use: when it keeps which resources from them. */
    private static final Set<Attribute<?>> OF_ANY_RESERVATION = Set.of(
            ReservationAttributes.STATE,
            ReservationAttributes.SUBSTATE,
            ReservationAttributes.START,
            ReservationAttributes.END,
            ReservationAttributes.SECONDS,
            ReservationAttributes.QUEUE,
            ReservationAttributes.NODES,
            ReservationAttributes.SERVER,
            ReservationAttributes.RULE,
            ReservationAttributes.INDEX,
            ReservationAttributes.COUNT,
            ReservationAttributes.PARTITION);

    /** For text that is stored with a job, and so read by its owner. */
    public static JobVisibility ofOwner(ClusterState state, Job job) {
        return new JobVisibility(state, job.spec().owner(), Role.USER);
    }

    public static boolean isLimited(Server server, Role role) {
        return !role.covers(Role.OPERATOR) && !server.settings().get(Server.QUERY_OTHER_JOBS);
    }

    public boolean seesAll() {
        return !isLimited(state.server(), role);
    }

    /** The one user whose work they see; nothing if they see everyone's. */
    public Optional<String> onlyUser() {
        return seesAll() ? Optional.empty() : Optional.of(reader.user());
    }

    public boolean seesWorkOf(String user) {
        return user.equals(reader.user()) || seesAll();
    }

    public boolean sees(Job job) {
        return seesWorkOf(job.spec().owner().user());
    }

    /** Its owner does, and whoever may submit to it. Maintenance concerns everyone. */
    public boolean sees(Reservation reservation) {
        return seesWorkOf(reservation.spec().owner().user())
                || reservation.isMaintenance()
                || state.queue(reservation.queue()).filter(this::isAdmittedTo).isPresent();
    }

    /** As in "job 12.head". */
    public String nameOf(Job job) {
        return sees(job) ? "job " + JobIds.format(job.id(), state.server().name()) : "another user's job";
    }

    public Predicate<Attribute<?>> attributesOf(Reservation reservation) {
        return sees(reservation) ? attribute -> true : OF_ANY_RESERVATION::contains;
    }

    /** Takes what a queue, a node or another object would show to a manager. */
    public Settings shown(Configured object, Settings all) {
        if (seesAll()) {
            return all;
        }
        if (object instanceof Node node) {
            return withoutCauses(node, withOwnJobs(node, all));
        }
        Settings shown = all;
        if (object instanceof Queue
                && state.reservations()
                        .ofQueue(object.name())
                        .filter(each -> !sees(each))
                        .isPresent()) {
            for (Gate gate : Gate.GENERAL) {
                shown = shown.without(gate.list());
            }
        }
        return shown;
    }

    /** Cases name jobs, and are for operators. So may a summary. */
    public Alert shown(Alert all) {
        if (role.covers(Role.OPERATOR)) {
            return all;
        }
        return all.withoutCases(seesAll() ? all.summary() : all.kind().heading() + ": " + all.count() + " in all");
    }

    /** Leaves out the numbers of others' jobs. */
    public Forecast shown(Forecast all) {
        if (seesAll()) {
            return all;
        }
        Forecast.Estimate start = all.start();
        return new Forecast(
                all.reason() instanceof Reason.DelaysTopJob conflict && !seesLive(conflict.topJob())
                        ? Obstacle.RESERVED.reason()
                        : all.reason(),
                all.position(),
                all.waiting(),
                all.isTopJob(),
                all.terms(),
                all.nodes(),
                all.topJobs().stream().filter(this::seesLive).toList(),
                all.borrowing(),
                new Forecast.Estimate(
                        start.at(),
                        start.rough(),
                        start.jobsWithoutWalltime().stream()
                                .filter(this::seesLive)
                                .toList(),
                        start.whyUnknown()),
                all.advice());
    }

    /** The root of a fairshare tree, the reader's own entities, and the groups between. */
    public Predicate<Share> sharesOf(Standings standings, Entity entity) {
        if (seesAll()) {
            return share -> true;
        }
        Stream<String> own = switch (entity) {
            case USER -> Stream.of(reader.user());
            case GROUP -> reader.groups().stream();
            case GROUP_AND_USER -> reader.groups().stream().map(group -> group + ":" + reader.user());
            case ACCOUNT, PROJECT, QUEUE -> ownJobs().map(entity::of).distinct();
        };
        return Stream.concat(
                        Stream.of(standings.root()),
                        own.flatMap(name -> standings.find(name).stream())
                                .filter(share -> !share.isGroup())
                                .flatMap(share -> share.path().stream()))
                .collect(Collectors.toSet())::contains;
    }

    /** A project has no members, so it is the reader's while they have a job in it. */
    public Predicate<String> projects() {
        return seesAll()
                ? project -> true
                : ownJobs()
                        .map(job -> state.budgets()
                                .payer(new Holder(
                                        Holder.Type.PROJECT, job.spec().project()))
                                .name())
                        .collect(Collectors.toSet())::contains;
    }

    private Settings withOwnJobs(Node node, Settings all) {
        Set<String> own = state.jobsOn(node.name()).stream()
                .filter(this::sees)
                .map(job -> JobIds.format(job.id(), state.server().name()))
                .collect(Collectors.toSet());
        return all.with(
                Node.JOBS,
                new TextList(all.list(Node.JOBS).stream()
                        .filter(cpu -> own.contains(cpu.substring(0, cpu.lastIndexOf('/'))))
                        .toList()));
    }

    /** What a hook or a failed start says of a node may name the job that it saw, or its owner. */
    private static Settings withoutCauses(Node node, Settings all) {
        if (!all.has(Node.OFFLINE_BY)) {
            return all;
        }
        Node vague = node;
        for (String by : OfflineMarks.on(node).reasons().keySet()) {
            vague = OfflineMarks.set(vague, by, "operators can see why");
        }
        String comment = all.find(Node.COMMENT)
                .orElse("")
                .replace(OfflineMarks.on(node).text(), OfflineMarks.on(vague).text());
        return all.with(Node.OFFLINE_BY, new TextList(vague.settings().list(Node.OFFLINE_BY)))
                .with(Node.COMMENT, new Text(comment));
    }

    private Stream<Job> ownJobs() {
        return state.jobs().stream().filter(job -> job.spec().owner().user().equals(reader.user()));
    }

    private boolean seesLive(long job) {
        return state.jobOrSubjob(job).filter(this::sees).isPresent();
    }

    private boolean isAdmittedTo(Queue queue) {
        try {
            Gate.require(Gate.GENERAL, queue.settings(), queue.name(), reader);
            return true;
        } catch (Refusal refusal) {
            return false;
        }
    }
}
