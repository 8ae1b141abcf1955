package org.partita.core.job;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mutable copy of the fields of a {@link Job}, from which its methods build a changed job. */
final class JobDraft {
    long id;
    JobSpec spec;
    String queue;
    List<String> via;
    long rank;
    long queuedAt;
    JobState state;
    Holds holds;
    int runCount;
    int falseStarts;
    FailedStarts failedStarts;
    int evictions;
    final long submittedAt;
    long modifiedAt;
    long waitedSeconds;
    long blockedOffset;

    @Nullable
    String comment;

    List<String> undelivered;
    Dependencies dependencies;

    @Nullable
    JobArray array;

    @Nullable
    TreePosition lineage;

    ChildSummary members;

    JobDraft(Job job) {
        id = job.id();
        spec = job.spec();
        queue = job.queue();
        via = job.via();
        rank = job.rank();
        queuedAt = job.queuedAt();
        state = job.state();
        holds = job.holds();
        runCount = job.runCount();
        falseStarts = job.falseStarts();
        failedStarts = job.failedStarts();
        evictions = job.evictions();
        submittedAt = job.submittedAt();
        modifiedAt = job.modifiedAt();
        waitedSeconds = job.waitedSeconds();
        blockedOffset = job.blockedOffset();
        comment = job.comment();
        undelivered = job.undelivered();
        dependencies = job.dependencies();
        array = job.array();
        lineage = job.lineage();
        members = job.members();
    }

    Job job() {
        return new Job(
                id,
                spec,
                queue,
                via,
                rank,
                queuedAt,
                state,
                holds,
                runCount,
                falseStarts,
                failedStarts,
                evictions,
                submittedAt,
                modifiedAt,
                waitedSeconds,
                blockedOffset,
                comment,
                undelivered,
                dependencies,
                array,
                lineage,
                members);
    }
}
