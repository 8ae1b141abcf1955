package org.partita.core.privacy;

import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.access.AclKind;
import org.partita.core.api.Alert;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeFlag;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.Refusal;
import org.partita.core.explain.JobForecast;
import org.partita.core.fairshare.FairshareNode;
import org.partita.core.fairshare.FairshareTree;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Owner;
import org.partita.core.limit.LimitEntity;
import org.partita.core.policy.FairshareEntity;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Text;

/**
 * Decides whose work a reader may see. Every route, report and event is filtered through this class. While
 * query_other_jobs is false, an ordinary user sees their own work, the totals that they are a part of, and that the
 * rest of the machine is in use, but not by whom.
 */
public record JobVisibility(ClusterState state, Owner reader, Role role) {
    /** The visibility of a job's owner, for text that is stored with the job and so read by the owner. */
    public static JobVisibility ofOwner(ClusterState state, Job job) {
        return new JobVisibility(state, job.spec().owner(), Role.USER);
    }

    public static boolean isLimited(Server server, Role role) {
        return !role.isAtLeast(Role.OPERATOR) && !server.settings().get(Server.QUERY_OTHER_JOBS);
    }

    public boolean canSeeAll() {
        return !isLimited(state.server(), role);
    }

    /** The only user whose work the reader sees, or empty if the reader sees everyone's. */
    public Optional<String> onlyUser() {
        return canSeeAll() ? Optional.empty() : Optional.of(reader.user());
    }

    public boolean canSeeWorkOf(String user) {
        return user.equals(reader.user()) || canSeeAll();
    }

    public boolean canSee(Job job) {
        return canSeeWorkOf(job.spec().owner().user());
    }

    /**
     * A reservation is visible to its owner and to whoever may submit to it. A maintenance reservation is visible to
     * everyone.
     */
    public boolean canSee(Reservation reservation) {
        return canSeeWorkOf(reservation.spec().owner().user())
                || reservation.isMaintenance()
                || state.queue(reservation.queue()).filter(this::isAdmittedTo).isPresent();
    }

    /** Names a job for the reader, as in "job 12.head" or "another user's job". */
    public String nameOf(Job job) {
        return canSee(job) ? "job " + JobIds.format(job.id(), state.server().name()) : "another user's job";
    }

    public Predicate<Attribute<?>> visibleAttributes(Reservation reservation) {
        return canSee(reservation) ? attribute -> true : attribute -> attribute.is(AttributeFlag.NEVER_HIDDEN);
    }

    /** Redacts the attributes of a queue, a node or another object, which are given as a manager would see them. */
    public Settings redact(ConfigObject object, Settings all) {
        if (canSeeAll()) {
            return all;
        }
        if (object instanceof Node node) {
            return withoutOfflineReasons(node, withOwnJobs(node, all));
        }
        Settings shown = all;
        if (object instanceof Queue
                && state.reservations()
                        .ofQueue(object.name())
                        .filter(each -> !canSee(each))
                        .isPresent()) {
            for (AclKind aclKind : AclKind.GENERAL) {
                shown = shown.without(aclKind.listAttribute());
            }
        }
        return shown;
    }

    /** An alert's cases name jobs, so only operators see them. Its summary may name jobs too. */
    public Alert redact(Alert all) {
        if (role.isAtLeast(Role.OPERATOR)) {
            return all;
        }
        return all.withoutCases(canSeeAll() ? all.summary() : all.kind().heading() + ": " + all.count() + " in all");
    }

    /** Removes the ids of other users' jobs. */
    public JobForecast redact(JobForecast all) {
        if (canSeeAll()) {
            return all;
        }
        JobForecast.StartEstimate start = all.start();
        return new JobForecast(
                all.reason() instanceof Reason.DelaysTopJob conflict && !canSeeLiveJob(conflict.topJob())
                        ? ReasonCode.RESERVED.reason()
                        : all.reason(),
                all.position(),
                all.waiting(),
                all.isTopJob(),
                all.terms(),
                all.nodes(),
                all.topJobs().stream().filter(this::canSeeLiveJob).toList(),
                all.borrowing(),
                new JobForecast.StartEstimate(
                        start.at(),
                        start.rough(),
                        start.jobsWithoutWalltime().stream()
                                .filter(this::canSeeLiveJob)
                                .toList(),
                        start.whyUnknown()),
                all.advice());
    }

    /** The reader sees the root of a fairshare tree, their own entities, and the groups in between. */
    public Predicate<FairshareNode> visibleFairshareNodes(FairshareTree fairshareTree, FairshareEntity entity) {
        if (canSeeAll()) {
            return fairshareNode -> true;
        }
        Stream<String> own = switch (entity) {
            case USER -> Stream.of(reader.user());
            case GROUP -> reader.groups().stream();
            case GROUP_AND_USER -> reader.groups().stream().map(group -> group + ":" + reader.user());
            case ACCOUNT, PROJECT, QUEUE -> ownJobs().map(entity::of).distinct();
        };
        return Stream.concat(
                        Stream.of(fairshareTree.root()),
                        own.flatMap(name -> fairshareTree.find(name).stream())
                                .filter(fairshareNode -> !fairshareNode.isGroup())
                                .flatMap(fairshareNode -> fairshareNode.path().stream()))
                .collect(Collectors.toSet())::contains;
    }

    /** A project has no list of members, so it is visible while the reader has a job in it. */
    public Predicate<String> visibleProjects() {
        return canSeeAll()
                ? project -> true
                : ownJobs()
                        .map(job -> state.budgets()
                                .payer(new LimitEntity(
                                        LimitEntity.Type.PROJECT, job.spec().project()))
                                .name())
                        .collect(Collectors.toSet())::contains;
    }

    private Settings withOwnJobs(Node node, Settings all) {
        Set<String> own = state.jobsOn(node.name()).stream()
                .filter(this::canSee)
                .map(job -> JobIds.format(job.id(), state.server().name()))
                .collect(Collectors.toSet());
        return all.with(
                Node.JOBS,
                all.list(Node.JOBS).stream()
                        .filter(cpu -> own.contains(cpu.substring(0, cpu.lastIndexOf('/'))))
                        .toList());
    }

    /** The reason that a hook or a failed start gives for taking a node offline may name a job or its owner. */
    private static Settings withoutOfflineReasons(Node node, Settings all) {
        if (!all.has(Node.OFFLINE_BY)) {
            return all;
        }
        Node redacted = node;
        for (String by : OfflineReasons.on(node).reasons().keySet()) {
            redacted = OfflineReasons.set(redacted, by, "operators can see why");
        }
        String comment = all.find(Node.COMMENT)
                .orElse("")
                .replace(
                        OfflineReasons.on(node).text(),
                        OfflineReasons.on(redacted).text());
        return all.with(Node.OFFLINE_BY, redacted.settings().list(Node.OFFLINE_BY))
                .with(Node.COMMENT, new Text(comment));
    }

    private Stream<Job> ownJobs() {
        return state.jobs().stream().filter(job -> job.spec().owner().user().equals(reader.user()));
    }

    private boolean canSeeLiveJob(long job) {
        return state.jobOrSubjob(job).filter(this::canSee).isPresent();
    }

    private boolean isAdmittedTo(Queue queue) {
        try {
            AclKind.requireAdmitted(AclKind.GENERAL, queue.settings(), queue.name(), reader);
            return true;
        } catch (Refusal refusal) {
            return false;
        }
    }
}
