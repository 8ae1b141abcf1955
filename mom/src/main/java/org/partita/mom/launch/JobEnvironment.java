package org.partita.mom.launch;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.partita.core.api.Api;
import org.partita.core.home.PbsConf;
import org.partita.core.job.JobIds;
import org.partita.core.link.Way;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.Launch;
import org.partita.mom.run.CannotStart;

/** The variables with which a job's login shell starts. */
final class JobEnvironment {
    private static final String PATH = "PATH";
    private static final String SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

    /** The shepherd sets these, since it alone looks the owner up. */
    private static final List<String> FROM_SHEPHERD =
            List.of("HOME", "USER", "LOGNAME", "SHELL", "PARTITA_SHELL", "PBS_JOBDIR");

    /** When a job submits with -V, these describe that job and not the new one. */
    private static final List<String> OF_PARENT =
            List.of("PBS_ARRAYID", "PBS_ARRAY_ID", "PBS_ARRAY_INDEX", "PBS_MOMPORT");

    private JobEnvironment() {}

    static Map<String, String> of(Site site, Launch launch) {
        Map<String, String> variables = new LinkedHashMap<>(site.config().get().variables());
        String systemPath = variables.getOrDefault(PATH, SYSTEM_PATH);
        variables.putAll(launch.input().variables());
        variables.keySet().forEach(JobEnvironment::checkName);
        FROM_SHEPHERD.forEach(variables::remove);
        OF_PARENT.forEach(variables::remove);
        variables.put(PATH, site.conf().bin() + ":" + systemPath);
        variables.putAll(restored(site, launch));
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
        variables.put("NCPUS", threads(launch));
        variables.put("OMP_NUM_THREADS", threads(launch));
        return variables;
    }

    /** What goes in front of the PATH that the login profile leaves: this cluster's commands, then a submitted PATH. */
    static String pathPrefix(Site site, Launch launch) {
        String submitted = launch.input().variables().getOrDefault(PATH, "");
        return site.conf().bin() + (submitted.isEmpty() ? "" : ":" + submitted);
    }

    /** What ties a job to its cluster, whatever the login profile sets. With a user's own token, qwait would free nothing. */
    static Map<String, String> restored(Site site, Launch launch) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put(PbsConf.FILE_VARIABLE, site.conf().file().toString());
        variables.put(Api.URL_VARIABLE, site.conf().url().toString());
        if (Way.isSecure(site.conf().url())) {
            variables.put(Api.CA_VARIABLE, site.conf().home().caFile().toString());
        }
        Optional.ofNullable(launch.input().variables().get(Api.TOKEN_VARIABLE))
                .ifPresent(token -> variables.put(Api.TOKEN_VARIABLE, token));
        return variables;
    }

    /**
     * For BASH_ENV, which each bash that is not interactive reads, and "bash -l" after its profile. It first reads the file that it has
     * replaced there. The redirections keep it out of the trace of "bash -x".
     */
    static String bashRepair(Site site, Launch launch) {
        StringJoiner exports = new StringJoiner(
                " ",
                """
                { [ ! -r "${PARTITA_BASH_ENV-}" ] || . "$PARTITA_BASH_ENV" 2>&9; shopt -q login_shell || return 0; } 9>&2 2>/dev/null
                { [[ :$PATH: == *:%s:* ]] || PATH=%s:$PATH; export PATH\s""".formatted(quoted(site.conf().bin().toString()), quoted(pathPrefix(site, launch))),
                "; } 2>/dev/null\n");
        restored(site, launch).forEach((name, value) -> exports.add(name + "=" + quoted(value)));
        return exports.toString();
    }

    private static String threads(Launch launch) {
        Resources chunk = launch.spec().request().select().expanded().get(launch.chunk());
        long threads = chunk.amount(chunk.has(BuiltIn.OMPTHREADS) ? BuiltIn.OMPTHREADS : BuiltIn.NCPUS);
        return Long.toString(Math.max(1, threads));
    }

    static void checkName(String name) {
        if (name.isEmpty() || name.contains("=")) {
            throw new CannotStart(Cause.DECLINED, "'" + name + "' cannot be the name of an environment variable");
        }
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
