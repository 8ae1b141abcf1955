package org.partita.mom;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.fixture.Build;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Output;
import org.partita.core.job.Owner;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.job.Script;
import org.partita.core.request.Request;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.Resources;
import org.partita.core.wire.Launch;
import org.partita.core.wire.OutputGroup;

/** Builds the launch of one job on node n1, as the server would. */
public final class Launches {
    private RunId run;
    private String user = System.getProperty("user.name");
    private String resources = "select=1:ncpus=1";
    private List<String> hosts = List.of();
    private Output output = new Output("/dev/null", "/dev/null", "n", "n");
    private String submitHost = "localhost";
    private String group;
    private Settings options = Settings.NONE;
    private int chunk;
    private OutputGroup outputGroup;
    private long killDelay = 600;
    private final Map<String, String> variables = new LinkedHashMap<>();
    private List<String> command = List.of();
    private Script script = Script.NONE;

    public Launches(long job) {
        run = new RunId(job, 1);
    }

    public RunId run() {
        return run;
    }

    public Launches attempt(int attempt) {
        run = new RunId(run.job(), attempt);
        return this;
    }

    public Launches sister(int firstChunk) {
        chunk = firstChunk;
        return this;
    }

    public Launches user(String name) {
        user = name;
        return this;
    }

    public Launches group(String name) {
        group = name;
        return this;
    }

    /** Chunks are on these hosts, or all on n1 if none are given. */
    public Launches asking(String resourceList, String... chunkHosts) {
        resources = resourceList;
        hosts = List.of(chunkHosts);
        return this;
    }

    public Launches output(Object stdout, Object stderr, String join, String keep) {
        output = new Output(stdout.toString(), stderr.toString(), join, keep);
        return this;
    }

    /** Its output files are also those of a job that was submitted at this time. */
    public Launches sharingWith(Launches first, long since) {
        outputGroup = new OutputGroup(first.run.job(), since, "oe");
        return this;
    }

    public Launches shell(String list) {
        return option(JobAttributes.SHELL, list);
    }

    public Launches option(Attribute<?> attribute, String value) {
        options = options.with(attribute, value);
        return this;
    }

    public Launches submittedOn(String host) {
        submitHost = host;
        return this;
    }

    public Launches killDelay(long seconds) {
        killDelay = seconds;
        return this;
    }

    public Launches variable(String name, Object value) {
        variables.put(name, value.toString());
        return this;
    }

    public Launches command(String... words) {
        command = List.of(words);
        return this;
    }

    public Launches script(String text) {
        script = Script.of(text);
        return this;
    }

    public Launch build() {
        Request request =
                Build.request(new Catalog(List.of(new ResourceDef("ngpus", ResourceType.LONG, "hn"))), resources);
        List<Placement.Part> parts = new ArrayList<>();
        for (Resources chunk : request.select().expanded()) {
            String host = hosts.isEmpty() ? "n1" : hosts.get(parts.size());
            parts.add(new Placement.Part(host, host, parts.size(), chunk, Placement.Exclusion.NONE));
        }
        Owner owner = new Owner(user, List.of(group == null ? "users" : group), submitHost, group);
        JobSpec spec = new JobSpec("demo", owner, request, output, "project", null, 0, true, null, options);
        JobInput input = new JobInput(variables, command, null);
        return new Launch(
                run,
                run.job() + ".srv",
                "workq",
                spec,
                new Placement(parts),
                chunk,
                killDelay,
                run.attempt() > 1,
                outputGroup == null ? new OutputGroup(run.job(), Instant.now().getEpochSecond(), "") : outputGroup,
                input,
                script);
    }
}
