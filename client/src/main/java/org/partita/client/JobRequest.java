package org.partita.client;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.SubmitRequest;
import org.partita.core.job.JobAttributes;
import org.partita.core.qsub.RepeatedOptions;

/** A job to submit. It is immutable: each method returns a changed copy, so one request can be the base of many. */
public final class JobRequest {
    private final @Nullable String script;
    private final @Nullable List<String> command;
    private final Map<String, String> attributes;
    private final Map<String, String> resources;
    private final Map<String, String> variables;

    private JobRequest(
            @Nullable String script,
            @Nullable List<String> command,
            Map<String, String> attributes,
            Map<String, String> resources,
            Map<String, String> variables) {
        this.script = script;
        this.command = command;
        this.attributes = attributes;
        this.resources = resources;
        this.variables = variables;
    }

    /** A job that runs this text as its script. Its {@code #PBS} directives give what the request leaves out. */
    public static JobRequest script(String text) {
        return new JobRequest(text, null, Map.of(), Map.of(), Map.of());
    }

    /** A job that runs a program with arguments, which no shell reads. */
    public static JobRequest command(String... words) {
        return new JobRequest(null, List.of(words), Map.of(), Map.of(), Map.of());
    }

    public JobRequest name(String name) {
        return attribute(JobAttributes.NAME.name(), name);
    }

    /** Sets an attribute by its PBS name, such as {@code queue}, {@code depend} or {@code Output_Path}. Values of {@code depend}, {@code stagein} and {@code stageout} add up. */
    public JobRequest attribute(String name, String value) {
        return new JobRequest(
                script, command, RepeatedOptions.mergeSources(Map.of(name, value), attributes), resources, variables);
    }

    /** Asks for a resource, as {@code qsub -l name=value} does. */
    public JobRequest resource(String name, String value) {
        return new JobRequest(script, command, attributes, with(resources, name, value), variables);
    }

    /** Sets a variable of the job's environment. Relative output paths start from {@code PBS_O_WORKDIR}. */
    public JobRequest variable(String name, String value) {
        return new JobRequest(script, command, attributes, resources, with(variables, name, value));
    }

    SubmitRequest toSubmitRequest() {
        return new SubmitRequest(script, null, command, attributes, resources, variables, null, false);
    }

    private static Map<String, String> with(Map<String, String> values, String name, String value) {
        Map<String, String> more = new LinkedHashMap<>(values);
        more.put(name, value);
        return more;
    }
}
