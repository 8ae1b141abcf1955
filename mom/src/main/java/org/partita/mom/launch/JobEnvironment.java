package org.partita.mom.launch;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.partita.core.api.Api;
import org.partita.core.home.PbsConf;
import org.partita.core.job.JobIds;
import org.partita.core.link.ServerEndpoint;
import org.partita.core.qsub.ShellWords;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.LaunchSpec;
import org.partita.mom.run.CannotStartException;

/** The variables with which a job's login shell starts. */
final class JobEnvironment {
    private static final String PATH = "PATH";
    private static final String SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

    /** The shepherd sets these, since only it looks up the owner's account. */
    private static final List<String> SET_BY_SHEPHERD =
            List.of("HOME", "USER", "LOGNAME", "SHELL", "PARTITA_SHELL", "PBS_JOBDIR");

    /** When a job submits another with -V, these describe the submitting job and must not be inherited. */
    private static final List<String> NOT_INHERITED =
            List.of("PBS_ARRAYID", "PBS_ARRAY_ID", "PBS_ARRAY_INDEX", "PBS_MOMPORT");

    private JobEnvironment() {}

    static Map<String, String> of(NodeContext context, LaunchSpec launch) {
        Map<String, String> variables =
                new LinkedHashMap<>(context.config().get().variables());
        String systemPath = variables.getOrDefault(PATH, SYSTEM_PATH);
        variables.putAll(launch.input().variables());
        variables.keySet().forEach(JobEnvironment::checkName);
        SET_BY_SHEPHERD.forEach(variables::remove);
        NOT_INHERITED.forEach(variables::remove);
        variables.put(PATH, context.conf().bin() + ":" + systemPath);
        variables.putAll(clusterVariables(context, launch));
        if (!launch.spec().isInteractive()) {
            variables.put("ENVIRONMENT", "BATCH");
        }
        variables.put("PBS_ENVIRONMENT", launch.spec().isInteractive() ? "PBS_INTERACTIVE" : "PBS_BATCH");
        variables.put("PBS_JOBID", launch.jobId());
        if (JobIds.isSubjob(launch.run().job())) {
            variables.put("PBS_ARRAY_ID", launch.jobId().replaceFirst("\\[\\d+]", "[]"));
            String index = Integer.toString(JobIds.indexOf(launch.run().job()));
            variables.put("PBS_ARRAY_INDEX", index);
            // Torque's name for it.
            variables.put("PBS_ARRAYID", index);
        }
        variables.put("PBS_JOBNAME", launch.spec().name());
        variables.put("PBS_QUEUE", launch.queue());
        variables.put("PBS_NODENUM", Integer.toString(ParallelEnvironment.nodeNumber(launch)));
        variables.put("PBS_TASKNUM", "1");
        variables.put("NCPUS", threadCount(launch));
        variables.put("OMP_NUM_THREADS", threadCount(launch));
        return variables;
    }

    /**
     * Returns what is prepended to PATH after the login profile has run: this cluster's commands, then any submitted
     * PATH.
     */
    static String pathPrefix(NodeContext context, LaunchSpec launch) {
        String submitted = launch.input().variables().getOrDefault(PATH, "");
        return context.conf().bin() + (submitted.isEmpty() ? "" : ":" + submitted);
    }

    /**
     * Returns the variables that tie a job to its cluster, which are restored after the login profile. They include the
     * job's token, because with a user's own token qwait would free no resources.
     */
    static Map<String, String> clusterVariables(NodeContext context, LaunchSpec launch) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put(PbsConf.FILE_VARIABLE, context.conf().file().toString());
        variables.put(Api.URL_VARIABLE, context.conf().url().toString());
        if (ServerEndpoint.isSecure(context.conf().url())) {
            variables.put(Api.CA_VARIABLE, context.conf().home().caFile().toString());
        }
        Optional.ofNullable(launch.input().variables().get(Api.TOKEN_VARIABLE))
                .ifPresent(token -> variables.put(Api.TOKEN_VARIABLE, token));
        return variables;
    }

    /**
     * Returns the script for BASH_ENV, which restores PATH and the cluster's variables. Every non-interactive bash
     * reads it, and "bash -l" does so after its profile. It first sources the BASH_ENV file that it replaced. The
     * redirections hide it from the trace of "bash -x".
     */
    static String bashEnvScript(NodeContext context, LaunchSpec launch) {
        StringJoiner exports = new StringJoiner(
                " ",
                """
                { [ ! -r "${PARTITA_BASH_ENV-}" ] || . "$PARTITA_BASH_ENV" 2>&9; shopt -q login_shell || return 0; } 9>&2 2>/dev/null
                { [[ :$PATH: == *:%s:* ]] || PATH=%s:$PATH; export PATH\s""".formatted(
                                ShellWords.quote(context.conf().bin().toString()),
                                ShellWords.quote(pathPrefix(context, launch))),
                "; } 2>/dev/null\n");
        clusterVariables(context, launch).forEach((name, value) -> exports.add(name + "=" + ShellWords.quote(value)));
        return exports.toString();
    }

    private static String threadCount(LaunchSpec launch) {
        Resources chunk = launch.spec().request().select().expanded().get(launch.chunk());
        long threads = chunk.amount(
                chunk.has(BuiltInResources.OMPTHREADS) ? BuiltInResources.OMPTHREADS : BuiltInResources.NCPUS);
        return Long.toString(Math.max(1, threads));
    }

    static void checkName(String name) {
        if (name.isEmpty() || name.contains("=")) {
            throw new CannotStartException(
                    EndCause.DECLINED, "'" + name + "' cannot be the name of an environment variable");
        }
    }
}
