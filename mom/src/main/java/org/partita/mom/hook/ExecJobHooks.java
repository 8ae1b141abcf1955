package org.partita.mom.hook;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.home.Home;
import org.partita.core.hook.HookJobDescription;
import org.partita.core.hook.HookResponse;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.ResourceUsage;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.mom.config.MomConfig;
import org.partita.mom.launch.NodeContext;

/**
 * A snapshot of the hooks, prologue and epilogue that run before and after a job. {@link #runBeforeJob} and {@link #runAfterJob}
 * block.
 */
record ExecJobHooks(
        NodeHooks hooks,
        List<Hook> beginHooks,
        Optional<Path> prologue,
        Optional<Path> epilogue,
        List<Hook> endHooks,
        long prologueTimeoutSeconds) {
    private static final long DEFAULT_PROLOGUE_TIMEOUT_SECONDS = 30;
    private static final int ABORT_STATUS = 1;

    /** Whether the job may start. */
    sealed interface StartDecision {}

    /** The job may start, with these environment variables. */
    record Accepted(Map<String, String> variables) implements StartDecision {}

    /** The job may not start. The reason goes into its comment. */
    record Rejected(EndCause cause, String detail) implements StartDecision {}

    /** As in PBS, only the node that runs the script has a prologue and an epilogue. */
    static ExecJobHooks current(NodeContext context, NodeHooks hooks, boolean primary) {
        return new ExecJobHooks(
                hooks,
                hooks.forEvent(HookEvent.EXECJOB_BEGIN),
                primary ? findScript(context, "prologue") : Optional.empty(),
                primary ? findScript(context, "epilogue") : Optional.empty(),
                hooks.forEvent(HookEvent.EXECJOB_END),
                context.config().get().last(MomConfig.PROLOGUE_ALARM).orElse(DEFAULT_PROLOGUE_TIMEOUT_SECONDS));
    }

    boolean isEmpty() {
        return beginHooks.isEmpty() && prologue.isEmpty() && epilogue.isEmpty() && endHooks.isEmpty();
    }

    StartDecision runBeforeJob(HookRunState state) {
        Map<String, String> variables = requireNonNull(state.job().variables());
        for (Hook hook : beginHooks) {
            HookResponse response = hooks.run(
                    hook,
                    HookEvent.EXECJOB_BEGIN,
                    state.run().job(),
                    Map.of("primary", state.primary(), "job", state.job().withVariables(variables)));
            Optional<StartDecision> rejection = rejection("hook " + hook.name(), response);
            if (rejection.isPresent()) {
                return rejection.get();
            }
            variables = response.applyChanges("job.variables", variables, name -> name);
        }
        return prologue.map(file -> hooks.runner().run(file, prologueArguments(state.job()), prologueTimeoutSeconds))
                .filter(result -> result.failure() != null)
                .<StartDecision>map(result -> new Rejected(
                        result.status() == ABORT_STATUS ? EndCause.REFUSED : EndCause.NOT_STARTED,
                        "the prologue " + result.failure()))
                .orElse(new Accepted(variables));
    }

    /** Runs the epilogue and then each end hook, whether or not an earlier one failed. */
    void runAfterJob(HookRunState state) {
        Ended end = requireNonNull(state.end());
        epilogue.ifPresent(file -> hooks.runner().run(file, epilogueArguments(state, end), prologueTimeoutSeconds));
        Map<String, ?> facts = Map.of(
                "primary", state.primary(),
                "job", state.job(),
                "exit_status", end.exitStatus(),
                "used", HookJobDescription.amounts(usedResources(end.usage())));
        endHooks.forEach(
                hook -> hooks.run(hook, HookEvent.EXECJOB_END, state.run().job(), facts));
    }

    /** Anyone may read a job's comment, so the output of a failing hook goes only to the log. */
    private static Optional<StartDecision> rejection(String hook, HookResponse response) {
        if (response.failure() != null) {
            return Optional.of(new Rejected(EndCause.NOT_STARTED, hook + " failed; the mom's log says why"));
        }
        return response.rejectReason()
                .<StartDecision>map(why -> new Rejected(EndCause.ABORTED, hook + ": " + why))
                .or(() -> response.requeueReason()
                        .or(response::offlineReason)
                        .map(why -> new Rejected(EndCause.DECLINED, hook + ": " + why)));
    }

    private static List<String> prologueArguments(HookJobDescription job) {
        HookJobDescription.Identity owner = requireNonNull(job.owner());
        return List.of(requireNonNull(job.id()), owner.user(), owner.groups().get(0));
    }

    private static List<String> epilogueArguments(HookRunState state, Ended end) {
        HookJobDescription job = state.job();
        Function<Attribute<?>, String> attribute = each -> job.attributes().getOrDefault(each.name(), "null");
        List<String> arguments = new ArrayList<>(prologueArguments(job));
        arguments.addAll(List.of(
                attribute.apply(JobAttributes.NAME),
                Long.toString(state.session()),
                formatResources(job.resources()),
                formatResources(
                        HookJobDescription.toTextMap(usedResources(end.usage()).values())),
                attribute.apply(JobAttributes.QUEUE),
                attribute.apply(JobAttributes.ACCOUNT),
                Integer.toString(end.exitStatus())));
        return arguments;
    }

    private static Resources usedResources(ResourceUsage usage) {
        return Resources.NONE
                .with("cput", new DurationValue(usage.cpuMillis() / 1000))
                .with(BuiltInResources.MEM, Size.kilobytesOf(usage.memBytes()))
                .with(BuiltInResources.VMEM, Size.kilobytesOf(usage.vmemBytes()))
                .with(BuiltInResources.WALLTIME, new DurationValue(usage.wallSeconds()));
    }

    private static String formatResources(Map<String, String> resources) {
        return resources.entrySet().stream()
                .map(resource -> resource.getKey() + "=" + resource.getValue())
                .collect(Collectors.joining(","));
    }

    /** A node's own script takes precedence over the host's. */
    private static Optional<Path> findScript(NodeContext context, String name) {
        Home home = context.conf().home();
        return Stream.of(home.momPriv(context.node()), home.momPrivRoot())
                .map(directory -> directory.resolve(name))
                .filter(Files::isRegularFile)
                .findFirst();
    }
}
