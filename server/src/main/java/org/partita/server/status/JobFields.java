package org.partita.server.status;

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
import org.partita.core.job.Outcome;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.value.Flag;
import org.partita.core.value.Resources;
import org.partita.core.value.Span;
import org.partita.core.value.Value;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;

/** Where each attribute of a job comes from. One that is not listed here is one of the job's options. */
final class JobFields {
    private interface Field {
        void write(AttributeWriter out, ShownJob shown) throws IOException;
    }

    private final IdentityHashMap<Attribute<?>, Field> fields = new IdentityHashMap<>();

    JobFields() {
        addIdentity();
        addRequest();
        addProgress();
        addInput();
        addRelations();
    }

    void write(AttributeWriter out, Attribute<?> attribute, ShownJob shown) throws IOException {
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
                shown -> shown.located(shown.spec().output().stderr()));
        text(
                JobAttributes.OUTPUT_PATH,
                shown -> shown.located(shown.spec().output().stdout()));
        text(JobAttributes.JOIN, shown -> shown.spec().output().join());
        text(JobAttributes.KEEP, shown -> shown.spec().output().keep());
        number(JobAttributes.START_AFTER, shown -> shown.spec().startAfter());
        text(JobAttributes.HOLDS, shown -> shown.job().allHolds().text());
        number(JobAttributes.PRIORITY, shown -> shown.spec().priority());
        value(JobAttributes.RERUNNABLE, shown -> new Flag(shown.spec().rerunnable()));
        resources(JobAttributes.RESOURCE_LIST, shown -> shown.job().request().resources());
        text(JobAttributes.SCHEDSELECT, shown -> shown.job().request().select().text());
    }

    private void addProgress() {
        text(JobAttributes.STATE, shown -> String.valueOf(shown.view().letterOf(shown.job())));
        number(JobAttributes.SUBSTATE, ShownJob::substate);
        text(JobAttributes.COMMENT, shown -> shown.comments().comment(shown.view(), shown.job()));
        resources(JobAttributes.RESOURCES_USED, ShownJob::used);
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
                        .map(Outcome::finishedAt)
                        .orElse(null));
        number(
                JobAttributes.SESSION_ID,
                shown -> shown.sample().map(FromMom.Sample::sessionId).orElse(null));
        text(
                JobAttributes.JOBDIR,
                shown -> shown.sample().map(FromMom.Sample::jobdir).orElse(null));
        number(JobAttributes.ELIGIBLE, shown -> shown.eligibleAt().orElse(null));
        number(
                JobAttributes.RUN_COUNT,
                shown -> shown.job().runCount() == 0 ? null : shown.job().runCount());
        value(
                JobAttributes.ELIGIBLE_TIME,
                shown -> shown.view().server().settings().get(Server.ELIGIBLE_TIME_ENABLE)
                        ? new Span(shown.view().accruals().eligibleSeconds(shown.job(), shown.now()))
                        : null);
        number(
                JobAttributes.ACCRUE_TYPE,
                shown -> shown.view().server().settings().get(Server.ELIGIBLE_TIME_ENABLE)
                                && shown.outcome().isEmpty()
                        ? shown.view().accruals().typeOf(shown.job()).number()
                        : null);
        number(
                JobAttributes.STAGEOUT_STATUS,
                shown -> shown.outcome()
                        .map(Outcome::stagedOut)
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
                shown -> shown.outcome().map(Outcome::finishedAt).orElse(null));
    }

    private void addRelations() {
        text(JobAttributes.DEPEND, shown -> shown.depend().orElse(null));
        text(
                JobAttributes.PARENT,
                shown -> Optional.ofNullable(shown.job().lineage())
                        .map(lineage -> JobIds.format(
                                lineage.parent(), shown.view().server().name()))
                        .orElse(null));
        resources(JobAttributes.TREE_USED, ShownJob::treeUsed);
        value(JobAttributes.ARRAY, shown -> shown.job().isArray() ? new Flag(true) : null);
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

    private void text(Attribute<?> attribute, Function<ShownJob, @Nullable String> text) {
        fields.put(attribute, (out, shown) -> out.text(attribute, text.apply(shown)));
    }

    private void number(Attribute<Long> attribute, Function<ShownJob, @Nullable Number> number) {
        fields.put(attribute, (out, shown) -> out.number(attribute, number.apply(shown)));
    }

    private void value(Attribute<?> attribute, Function<ShownJob, @Nullable Value> value) {
        fields.put(attribute, (out, shown) -> out.value(attribute, value.apply(shown)));
    }

    private void resources(Attribute<Resources> attribute, Function<ShownJob, Resources> resources) {
        fields.put(attribute, (out, shown) -> out.resources(attribute, resources.apply(shown)));
    }
}
