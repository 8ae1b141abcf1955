package org.partita.server.job.status;

import static org.partita.core.job.JobAttributes.*;

import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobAttributeValues;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.Run;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.TextList;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.http.AttributeJsonWriter;

/**
 * Says where the value of each job attribute comes from. An attribute that is not listed here is read from {@link
 * JobAttributeValues}, as for hooks.
 */
final class JobAttributeSources {
    /** Each function returns a value that {@link AttributeJsonWriter} can write, or an Optional of one. */
    private static final IdentityHashMap<Attribute<?>, Function<JobStatusContext, @Nullable Object>> SOURCES =
            new IdentityHashMap<>();

    static {
        SOURCES.put(OWNER, shown -> shown.owner().text());
        SOURCES.put(USER, shown -> shown.owner().user());
        SOURCES.put(GROUP, shown -> shown.owner().group());
        SOURCES.put(GROUP_LIST, shown -> shown.owner().groupList());
        SOURCES.put(SUBMIT_HOST, shown -> shown.owner().host());
        SOURCES.put(SERVER, JobStatusContext::serverName);
        SOURCES.put(CREATED, shown -> shown.job().submittedAt());
        SOURCES.put(MODIFIED, shown -> shown.job().modifiedAt());
        SOURCES.put(QUEUED, shown -> shown.job().queuedAt());

        // What it asks for.
        SOURCES.put(ERROR_PATH, shown -> shown.withHost(shown.output().stderr()));
        SOURCES.put(OUTPUT_PATH, shown -> shown.withHost(shown.output().stdout()));
        SOURCES.put(JOIN, shown -> shown.output().join());
        SOURCES.put(KEEP, shown -> shown.output().keep());
        SOURCES.put(START_AFTER, shown -> shown.job().spec().startAfter());
        SOURCES.put(HOLDS, shown -> shown.job().allHolds().text());
        SOURCES.put(RESOURCE_LIST, shown -> shown.job().request().resources());
        SOURCES.put(SCHEDSELECT, shown -> shown.job().request().select().text());

        // Its input.
        SOURCES.put(VARIABLE_LIST, shown -> shown.input().map(JobInput::variables));
        SOURCES.put(SUBMIT_ARGUMENTS, shown -> shown.input().map(JobInput::submitArguments));
        SOURCES.put(EXECUTABLE, shown -> shown.command().findFirst());
        SOURCES.put(ARGUMENT_LIST, shown -> new TextList(shown.command().skip(1).toList()));

        // Its progress.
        SOURCES.put(STATE, shown -> String.valueOf(shown.view().stateLetterOf(shown.job())));
        SOURCES.put(SUBSTATE, JobStatusContext::substate);
        SOURCES.put(COMMENT, shown -> shown.comments().comment(shown.view(), shown.job()));
        SOURCES.put(RESOURCES_USED, JobStatusContext::used);
        SOURCES.put(BORROWED_FROM, JobStatusContext::lenders);
        SOURCES.put(STARTED, shown -> shown.job().lastRun().map(Run::startedAt));
        SOURCES.put(ENDED, shown -> shown.job().lastRun().flatMap(run -> shown.finishedAt()));
        SOURCES.put(FINISHED, JobStatusContext::finishedAt);
        SOURCES.put(SESSION_ID, shown -> shown.sample().map(FromMom.UsageSample::sessionId));
        SOURCES.put(JOBDIR, shown -> shown.sample().map(FromMom.UsageSample::jobdir));
        SOURCES.put(
                RUN_COUNT,
                shown -> shown.job().runCount() == 0 ? null : shown.job().runCount());
        SOURCES.put(ELIGIBLE, JobStatusContext::eligibleAt);
        SOURCES.put(ELIGIBLE_TIME, JobStatusContext::eligibleTime);
        SOURCES.put(ACCRUE_TYPE, JobStatusContext::accrueType);
        SOURCES.put(
                STAGEOUT_STATUS,
                shown -> shown.outcome().map(JobOutcome::stagedOut).map(done -> done ? 1 : 0));
        SOURCES.put(EXIT_STATUS, JobStatusContext::exitStatus);
        SOURCES.put(ESTIMATED_NODES, shown -> shown.estimate().map(FromSched.TopJob::execVnode));
        SOURCES.put(ESTIMATED_START, shown -> shown.estimate().map(FromSched.TopJob::startsAt));

        // Its relations to other jobs.
        SOURCES.put(DEPEND, JobStatusContext::depend);
        SOURCES.put(PARENT, JobStatusContext::parentId);
        SOURCES.put(TREE_USED, JobStatusContext::treeUsed);
        SOURCES.put(ARRAY, shown -> shown.array().map(array -> new BooleanValue(true)));
        SOURCES.put(
                ARRAY_ID,
                shown -> shown.subjobId().map(id -> JobIds.formatArray(JobIds.numberOf(id), shown.serverName())));
        SOURCES.put(ARRAY_INDEX, shown -> shown.subjobId().map(JobIds::indexOf));
        SOURCES.put(ARRAY_STATE_COUNT, shown -> shown.array().map(shown::subjobsByState));
        SOURCES.put(
                ARRAY_INDICES,
                shown -> shown.array().map(array -> array.submitted().text()));
        SOURCES.put(
                ARRAY_REMAINING,
                shown -> shown.array().map(JobArray::remaining).map(left -> left.isEmpty() ? "-" : left.text()));
    }

    private JobAttributeSources() {}

    static @Nullable Object valueOf(Attribute<?> attribute, JobStatusContext shown) {
        Function<JobStatusContext, @Nullable Object> source = SOURCES.get(attribute);
        Object value = source == null ? shown.values().get(attribute) : source.apply(shown);
        return value instanceof Optional<?> optional ? optional.orElse(null) : value;
    }
}
