package org.partita.mom;

import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobSpec;
import org.partita.core.job.OutputSpec;
import org.partita.core.job.Owner;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.job.Script;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.Resources;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.OutputGroup;

/** Builds the launch of one job on node n1, as the server would. */
public final class LaunchBuilder {
    private RunId run;
    private String user = System.getProperty("user.name");
    private String resources = "select=1:ncpus=1";
    private List<String> hosts = List.of();
    private OutputSpec outputSpec = new OutputSpec("/dev/null", "/dev/null", "n", "n");
    private String submitHost = "localhost";
    private String group;
    private Settings options = Settings.NONE;
    private int chunk;
    private OutputGroup outputGroup;
    private long killDelay = 600;
    private final Map<String, String> variables = new LinkedHashMap<>();
    private List<String> command = List.of();
    private Script script = Script.NONE;

    public LaunchBuilder(long job) {
        run = new RunId(job, 1);
    }

    public RunId run() {
        return run;
    }

    public LaunchBuilder attempt(int attempt) {
        run = new RunId(run.job(), attempt);
        return this;
    }

    public LaunchBuilder sister(int firstChunk) {
        chunk = firstChunk;
        return this;
    }

    public LaunchBuilder user(String name) {
        user = name;
        return this;
    }

    public LaunchBuilder group(String name) {
        group = name;
        return this;
    }

    /** Sets the requested resources. The chunks are placed on these hosts, or all on n1 if none are given. */
    public LaunchBuilder requesting(String resourceList, String... chunkHosts) {
        resources = resourceList;
        hosts = List.of(chunkHosts);
        return this;
    }

    public LaunchBuilder outputSpec(Object stdout, Object stderr, String join, String keep) {
        outputSpec = new OutputSpec(stdout.toString(), stderr.toString(), join, keep);
        return this;
    }

    /** Makes this job share its output files with a job that was submitted at the given time. */
    public LaunchBuilder sharingOutputWith(LaunchBuilder first, long since) {
        outputGroup = new OutputGroup(first.run.job(), since, "oe");
        return this;
    }

    public LaunchBuilder shell(String list) {
        return option(JobAttributes.SHELL, list);
    }

    public LaunchBuilder option(Attribute<?> attribute, String value) {
        options = options.with(attribute, value);
        return this;
    }

    public LaunchBuilder submittedOn(String host) {
        submitHost = host;
        return this;
    }

    public LaunchBuilder killDelay(long seconds) {
        killDelay = seconds;
        return this;
    }

    public LaunchBuilder variable(String name, Object value) {
        variables.put(name, value.toString());
        return this;
    }

    public LaunchBuilder command(String... words) {
        command = List.of(words);
        return this;
    }

    public LaunchBuilder script(String text) {
        script = Script.of(text);
        return this;
    }

    public LaunchSpec build() {
        ResourceRequest request = ModelFixtures.request(
                new ResourceCatalog(List.of(new ResourceDef("ngpus", ResourceType.LONG, "hn"))), resources);
        List<Placement.Part> parts = new ArrayList<>();
        for (Resources chunk : request.select().expanded()) {
            String host = hosts.isEmpty() ? "n1" : hosts.get(parts.size());
            parts.add(new Placement.Part(host, host, parts.size(), chunk, Placement.Exclusion.NONE));
        }
        Owner owner = new Owner(user, List.of(group == null ? "users" : group), submitHost, group);
        JobSpec spec = new JobSpec("demo", owner, request, outputSpec, "project", null, 0, true, null, options);
        JobInput input = new JobInput(variables, command, null);
        return new LaunchSpec(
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
