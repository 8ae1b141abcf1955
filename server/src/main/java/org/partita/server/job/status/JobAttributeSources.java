package org.partita.server.job.status;

import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.Server;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.http.AttributeJsonWriter;

/**
 * Says where the value of each job attribute comes from. An attribute that is not listed here is read from the job's
 * options.
 */
final class JobAttributeSources {
    private interface Field {
        void write(AttributeJsonWriter out, JobStatusContext shown) throws IOException;
    }

    private final IdentityHashMap<Attribute<?>, Field> fields = new IdentityHashMap<>();

    JobAttributeSources() {
        addIdentity();
        addRequest();
        addProgress();
        addInput();
        addRelations();
    }

    void write(AttributeJsonWriter out, Attribute<?> attribute, JobStatusContext shown) throws IOException {
        Field field = fields.get(attribute);
        if (field == null) {
            out.value(attribute, shown.spec().options().value(attribute));
        } else {
            field.write(out, shown);
        }
    }

    private void addIdentity() {
        text(JobAttributes.NAME, shown -> shown.spec().name());
        text(JobAttributes.OWNER, shown -> shown.spec().owner().text());
        text(JobAttributes.USER, shown -> shown.spec().owner().user());
        text(JobAttributes.GROUP, shown -> shown.spec().owner().group());
        text(JobAttributes.GROUP_LIST, shown -> shown.spec().owner().groupList());
        text(JobAttributes.SUBMIT_HOST, shown -> shown.spec().owner().host());
        text(JobAttributes.ACCOUNT, shown -> shown.spec().account());
        text(JobAttributes.PROJECT, shown -> shown.spec().project());
        text(JobAttributes.QUEUE, shown -> shown.job().queue());
        text(JobAttributes.SERVER, shown -> shown.view().server().name());
        number(JobAttributes.CREATED, shown -> shown.job().submittedAt());
        number(JobAttributes.MODIFIED, shown -> shown.job().modifiedAt());
        number(JobAttributes.QUEUED, shown -> shown.job().queuedAt());
    }

    private void addRequest() {
        text(
                JobAttributes.ERROR_PATH,
                shown -> shown.withHost(shown.spec().output().stderr()));
        text(
                JobAttributes.OUTPUT_PATH,
                shown -> shown.withHost(shown.spec().output().stdout()));
        text(JobAttributes.JOIN, shown -> shown.spec().output().join());
        text(JobAttributes.KEEP, shown -> shown.spec().output().keep());
        number(JobAttributes.START_AFTER, shown -> shown.spec().startAfter());
        text(JobAttributes.HOLDS, shown -> shown.job().allHolds().text());
        number(JobAttributes.PRIORITY, shown -> shown.spec().priority());
        value(JobAttributes.RERUNNABLE, shown -> new BooleanValue(shown.spec().rerunnable()));
        resources(JobAttributes.RESOURCE_LIST, shown -> shown.job().request().resources());
        text(JobAttributes.SCHEDSELECT, shown -> shown.job().request().select().text());
    }

    private void addProgress() {
        text(JobAttributes.STATE, shown -> String.valueOf(shown.view().stateLetterOf(shown.job())));
        number(JobAttributes.SUBSTATE, JobStatusContext::substate);
        text(JobAttributes.COMMENT, shown -> shown.comments().comment(shown.view(), shown.job()));
        resources(JobAttributes.RESOURCES_USED, JobStatusContext::used);
        text(
                JobAttributes.EXEC_HOST,
                shown -> shown.placement().map(Placement::execHost).orElse(null));
        text(
                JobAttributes.EXEC_VNODE,
                shown -> shown.placement().map(Placement::execVnode).orElse(null));
        text(
                JobAttributes.BORROWED_FROM,
                shown -> shown.placement()
                        .map(placement -> String.join(",", placement.lenders()))
                        .filter(text -> !text.isEmpty())
                        .orElse(null));
        number(
                JobAttributes.STARTED,
                shown -> shown.job().lastRun().map(Run::startedAt).orElse(null));
        number(
                JobAttributes.ENDED,
                shown -> shown.job()
                        .lastRun()
                        .flatMap(run -> shown.outcome())
                        .map(JobOutcome::finishedAt)
                        .orElse(null));
        number(
                JobAttributes.SESSION_ID,
                shown -> shown.sample().map(FromMom.UsageSample::sessionId).orElse(null));
        text(
                JobAttributes.JOBDIR,
                shown -> shown.sample().map(FromMom.UsageSample::jobdir).orElse(null));
        number(JobAttributes.ELIGIBLE, shown -> shown.eligibleAt().orElse(null));
        number(
                JobAttributes.RUN_COUNT,
                shown -> shown.job().runCount() == 0 ? null : shown.job().runCount());
        value(
                JobAttributes.ELIGIBLE_TIME,
                shown -> shown.view().server().settings().get(Server.ELIGIBLE_TIME_ENABLE)
                        ? new DurationValue(shown.view().eligibleTimeClocks().eligibleSeconds(shown.job(), shown.now()))
                        : null);
        number(
                JobAttributes.ACCRUE_TYPE,
                shown -> shown.view().server().settings().get(Server.ELIGIBLE_TIME_ENABLE)
                                && shown.outcome().isEmpty()
                        ? shown.view().eligibleTimeClocks().typeOf(shown.job()).number()
                        : null);
        number(
                JobAttributes.STAGEOUT_STATUS,
                shown -> shown.outcome()
                        .map(JobOutcome::stagedOut)
                        .map(delivered -> delivered ? 1 : 0)
                        .orElse(null));
        number(JobAttributes.EXIT_STATUS, shown -> shown.exitStatus().orElse(null));
        text(
                JobAttributes.ESTIMATED_NODES,
                shown -> shown.estimate().map(FromSched.TopJob::execVnode).orElse(null));
        number(
                JobAttributes.ESTIMATED_START,
                shown -> shown.estimate().map(FromSched.TopJob::startsAt).orElse(null));
        number(
                JobAttributes.FINISHED,
                shown -> shown.outcome().map(JobOutcome::finishedAt).orElse(null));
    }

    private void addRelations() {
        text(JobAttributes.DEPEND, shown -> shown.depend().orElse(null));
        text(
                JobAttributes.PARENT,
                shown -> Optional.ofNullable(shown.job().lineage())
                        .map(treePosition -> JobIds.format(
                                treePosition.parent(), shown.view().server().name()))
                        .orElse(null));
        resources(JobAttributes.TREE_USED, JobStatusContext::treeUsed);
        value(JobAttributes.ARRAY, shown -> shown.job().isArray() ? new BooleanValue(true) : null);
        text(
                JobAttributes.ARRAY_ID,
                shown -> shown.job().isSubjob()
                        ? JobIds.formatArray(
                                JobIds.numberOf(shown.job().id()),
                                shown.view().server().name())
                        : null);
        number(
                JobAttributes.ARRAY_INDEX,
                shown -> shown.job().isSubjob() ? JobIds.indexOf(shown.job().id()) : null);
        text(
                JobAttributes.ARRAY_STATE_COUNT,
                shown -> shown.array().map(shown::subjobsByState).orElse(null));
        text(
                JobAttributes.ARRAY_INDICES,
                shown -> shown.array().map(array -> array.submitted().text()).orElse(null));
        text(
                JobAttributes.ARRAY_REMAINING,
                shown -> shown.array()
                        .map(array -> array.remaining().isEmpty()
                                ? "-"
                                : array.remaining().text())
                        .orElse(null));
    }

    private void addInput() {
        fields.put(
                JobAttributes.VARIABLE_LIST,
                (out, shown) -> out.variables(
                        JobAttributes.VARIABLE_LIST,
                        shown.input().map(JobInput::variables).orElse(null)));
        text(
                JobAttributes.SUBMIT_ARGUMENTS,
                shown -> shown.input().map(JobInput::submitArguments).orElse(null));
        text(
                JobAttributes.EXECUTABLE,
                shown -> shown.input()
                        .flatMap(input -> input.command().stream().findFirst())
                        .orElse(null));
        fields.put(
                JobAttributes.ARGUMENT_LIST,
                (out, shown) -> out.texts(
                        JobAttributes.ARGUMENT_LIST,
                        shown.input()
                                .map(input -> input.command().stream().skip(1).toList())
                                .orElse(List.of())));
    }

    private void text(Attribute<?> attribute, Function<JobStatusContext, @Nullable String> text) {
        fields.put(attribute, (out, shown) -> out.text(attribute, text.apply(shown)));
    }

    private void number(Attribute<Long> attribute, Function<JobStatusContext, @Nullable Number> number) {
        fields.put(attribute, (out, shown) -> out.number(attribute, number.apply(shown)));
    }

    private void value(Attribute<?> attribute, Function<JobStatusContext, @Nullable Value> value) {
        fields.put(attribute, (out, shown) -> out.value(attribute, value.apply(shown)));
    }

    private void resources(Attribute<Resources> attribute, Function<JobStatusContext, Resources> resources) {
        fields.put(attribute, (out, shown) -> out.resources(attribute, resources.apply(shown)));
    }
}
