package org.partita.commands.qsub;

import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Client;
import org.partita.commands.command.Call;
import org.partita.commands.query.Destination;
import org.partita.commands.syntax.FutureTime;
import org.partita.commands.syntax.Pairs;
import org.partita.core.api.Alteration;
import org.partita.core.api.Submission;
import org.partita.core.attribute.Attribute;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Location;
import org.partita.core.job.Script;

/** What the options of a command line, or of directives, have asked for. A later one replaces an earlier one. */
final class Draft {

    final Map<String, String> attributes = new LinkedHashMap<>();
    boolean exportsAll;
    boolean quiet;

    @Nullable
    Boolean block;

    private final Call call;
    private final Map<String, String> resources = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Optional<String>> variables = new LinkedHashMap<>();

    Draft(Call call) {
        this.call = call;
    }

    void set(Attribute<?> attribute, String text) {
        var unused = attribute.parse(text);
        attributes.put(attribute.name(), text);
    }

    /** The server takes a path as a directory only if it ends in a slash. */
    void setPath(Attribute<String> attribute, String text) {
        if (text.isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("expected a path");
        }
        if (Location.parse(text).host() != null) {
            set(attribute, text);
            return;
        }
        String path = text;
        String home = call.invocation().environment().get("HOME");
        if (home != null && (path.equals("~") || path.startsWith("~/"))) {
            path = home + path.substring(1);
        }
        String slash = !path.endsWith("/") && call.invocation().isDirectory(path) ? "/" : "";
        set(attribute, path + slash);
    }

    void startAfter(String text) {
        ZonedDateTime time =
                FutureTime.parse(text, ZonedDateTime.now(call.invocation().clock()));
        set(JobAttributes.START_AFTER, Long.toString(Math.max(0, time.toEpochSecond())));
    }

    void destination(String text) {
        Destination destination = Destination.parse(text);
        if (!Destination.isServer(call.server(), destination.server())) {
            throw ErrorCode.BAD_HOST.because(
                    "this cluster's server is " + call.server().serverName());
        }
        if (!text.startsWith("@")) {
            set(JobAttributes.QUEUE, destination.name());
        }
    }

    void request(String list) {
        Pairs.parse(list)
                .forEach(pair ->
                        resources.put(pair.name(), pair.value().orElse("").strip()));
    }

    void export(String list) {
        Pairs.parse(list).forEach(pair -> variables.put(pair.name(), pair.value()));
    }

    /** Takes from a weaker draft whatever this one leaves open. */
    Draft over(Draft weaker) {
        weaker.attributes.forEach(attributes::putIfAbsent);
        weaker.resources.forEach(resources::putIfAbsent);
        weaker.variables.forEach(variables::putIfAbsent);
        exportsAll |= weaker.exportsAll;
        quiet |= weaker.quiet;
        block = block == null ? weaker.block : block;
        return this;
    }

    Client server() {
        return call.server();
    }

    boolean isInteractive() {
        return attributes.containsKey(JobAttributes.INTERACTIVE.name());
    }

    Draft blank() {
        return new Draft(call);
    }

    Progress withScript(byte[] script) {
        return finish(new Script(script), null);
    }

    Progress withCommand(List<String> command) {
        command.forEach(word -> JobVariables.requireUtf8(word, "the command"));
        return finish(null, command);
    }

    /** A relative path starts here, unless it names a host. */
    Alteration alteration(List<String> ids) {
        for (Attribute<String> path : List.of(JobAttributes.OUTPUT_PATH, JobAttributes.ERROR_PATH)) {
            attributes.computeIfPresent(
                    path.name(),
                    (name, text) -> text.matches("(?s)(/|[\\w.-]++:).*")
                            ? text
                            : call.invocation().directory() + "/" + text);
        }
        attributes.forEach((name, text) -> JobVariables.requireUtf8(text, name));
        return new Alteration(ids, attributes, resources);
    }

    /** Gives a job that is ready to be sent whatever it leaves open. */
    Progress under(Progress stronger) {
        Submission job = Objects.requireNonNull(stronger.submission());
        attributes.putAll(Objects.requireNonNull(job.attributes()));
        resources.putAll(Objects.requireNonNull(job.resources()));
        Map<String, String> environment = JobVariables.of(call.invocation(), exportsAll, variables);
        environment.putAll(Objects.requireNonNull(job.variables()));
        return new Progress(
                new Submission(job.script(), job.scriptBase64(), job.command(), attributes, resources, environment),
                null,
                quiet || stronger.quiet(),
                stronger.block() || Boolean.TRUE.equals(block),
                stronger.interactive());
    }

    private Progress finish(@Nullable Script script, @Nullable List<String> command) {
        attributes.forEach((name, text) -> JobVariables.requireUtf8(text, name));
        attributes.put(
                JobAttributes.SUBMIT_ARGUMENTS.name(),
                String.join(" ", call.invocation().arguments()));
        if (isInteractive() && call.invocation().environment().containsKey("TERM")) {
            variables.putIfAbsent("TERM", Optional.empty());
        }
        if (isInteractive()
                && attributes.getOrDefault(JobAttributes.RERUNNABLE.name(), "").equalsIgnoreCase("y")) {
            call.error("qsub (Warning): Interactive job will be treated as not rerunnable\n");
        }
        Map<String, String> environment = JobVariables.of(call.invocation(), exportsAll, variables);
        Submission submission = new Submission(null, script, command, attributes, resources, environment);
        return new Progress(submission, null, quiet, Boolean.TRUE.equals(block), isInteractive());
    }
}
