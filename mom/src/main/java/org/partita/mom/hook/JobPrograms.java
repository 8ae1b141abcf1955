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
import org.partita.core.hook.Answer;
import org.partita.core.hook.Description;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Usage;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Span;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.mom.config.MomConfig;
import org.partita.mom.launch.Site;

/** What the site has run before and after a job, as it stands at one moment. {@link #begin} and {@link #end} block. */
record JobPrograms(
        NodeHooks hooks,
        List<Hook> before,
        Optional<Path> prologue,
        Optional<Path> epilogue,
        List<Hook> after,
        long prologueSeconds) {
    private static final long USUAL_PROLOGUE_SECONDS = 30;
    private static final int ABORT_STATUS = 1;

    /** Whether the job may start. */
    sealed interface Verdict {}

    /** It may, with these variables. */
    record Go(Map<String, String> variables) implements Verdict {}

    /** It may not, for a reason that goes into its comment. */
    record Halt(Cause cause, String detail) implements Verdict {}

    /** As in PBS, only the node that runs the script has a prologue and an epilogue. */
    static JobPrograms on(Site site, NodeHooks hooks, boolean primary) {
        return new JobPrograms(
                hooks,
                hooks.at(HookEvent.EXECJOB_BEGIN),
                primary ? find(site, "prologue") : Optional.empty(),
                primary ? find(site, "epilogue") : Optional.empty(),
                hooks.at(HookEvent.EXECJOB_END),
                site.config().get().last(MomConfig.PROLOGUE_ALARM).orElse(USUAL_PROLOGUE_SECONDS));
    }

    boolean isEmpty() {
        return before.isEmpty() && prologue.isEmpty() && epilogue.isEmpty() && after.isEmpty();
    }

    Verdict begin(Visit visit) {
        Map<String, String> variables = requireNonNull(visit.job().variables());
        for (Hook hook : before) {
            Answer answer = hooks.run(
                    hook,
                    HookEvent.EXECJOB_BEGIN,
                    visit.run().job(),
                    Map.of("primary", visit.primary(), "job", visit.job().with(variables)));
            Optional<Verdict> halt = halt("hook " + hook.name(), answer);
            if (halt.isPresent()) {
                return halt.get();
            }
            variables = answer.apply("job.variables", variables, name -> name);
        }
        return prologue.map(file -> hooks.runner().run(file, whose(visit.job()), prologueSeconds))
                .filter(result -> result.failure() != null)
                .<Verdict>map(result -> new Halt(
                        result.status() == ABORT_STATUS ? Cause.REFUSED : Cause.NOT_STARTED,
                        "the prologue " + result.failure()))
                .orElse(new Go(variables));
    }

    /** Each runs, whatever became of the one before. */
    void end(Visit visit) {
        Ended end = requireNonNull(visit.end());
        epilogue.ifPresent(file -> hooks.runner().run(file, epilogueArguments(visit, end), prologueSeconds));
        Map<String, ?> facts = Map.of(
                "primary", visit.primary(),
                "job", visit.job(),
                "exit_status", end.exitStatus(),
                "used", Description.amounts(used(end.usage())));
        after.forEach(hook -> hooks.run(hook, HookEvent.EXECJOB_END, visit.run().job(), facts));
    }

    /** Anyone may read a job's comment, so what a failing hook printed stays in the log. */
    private static Optional<Verdict> halt(String hook, Answer answer) {
        if (answer.failure() != null) {
            return Optional.of(new Halt(Cause.NOT_STARTED, hook + " failed; the mom's log says why"));
        }
        return answer.reject()
                .<Verdict>map(why -> new Halt(Cause.ABORTED, hook + ": " + why))
                .or(() -> answer.requeue().or(answer::offline).map(why -> new Halt(Cause.DECLINED, hook + ": " + why)));
    }

    private static List<String> whose(Description job) {
        Description.Person owner = requireNonNull(job.owner());
        return List.of(requireNonNull(job.id()), owner.user(), owner.groups().get(0));
    }

    private static List<String> epilogueArguments(Visit visit, Ended end) {
        Description job = visit.job();
        Function<Attribute<?>, String> attribute = each -> job.attributes().getOrDefault(each.name(), "null");
        List<String> arguments = new ArrayList<>(whose(job));
        arguments.addAll(List.of(
                attribute.apply(JobAttributes.NAME),
                Long.toString(visit.session()),
                pairs(job.resources()),
                pairs(Description.texts(used(end.usage()).values())),
                attribute.apply(JobAttributes.QUEUE),
                attribute.apply(JobAttributes.ACCOUNT),
                Integer.toString(end.exitStatus())));
        return arguments;
    }

    private static Resources used(Usage usage) {
        return Resources.NONE
                .with("cput", new Span(usage.cpuMillis() / 1000))
                .with(BuiltIn.MEM, Size.kilobytesOf(usage.memBytes()))
                .with(BuiltIn.VMEM, Size.kilobytesOf(usage.vmemBytes()))
                .with(BuiltIn.WALLTIME, new Span(usage.wallSeconds()));
    }

    private static String pairs(Map<String, String> resources) {
        return resources.entrySet().stream()
                .map(resource -> resource.getKey() + "=" + resource.getValue())
                .collect(Collectors.joining(","));
    }

    /** A node's own file comes before the host's. */
    private static Optional<Path> find(Site site, String name) {
        Home home = site.conf().home();
        return Stream.of(home.momPriv(site.node()), home.moms())
                .map(directory -> directory.resolve(name))
                .filter(Files::isRegularFile)
                .findFirst();
    }
}
