package org.partita.mom.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.partita.core.api.Api;
import org.partita.core.job.Placement;
import org.partita.core.wire.Launch;

/** The variables that make a job's nodes work together. */
final class ParallelEnvironment {
    private static final Pattern OF_ONE_NODE = Pattern.compile(
            "PBS_(?!O_).*|PARTITA_(CA|SHELL|SHEPHERD|ENTRY)|TMPDIR|NCPUS|CUDA_VISIBLE_DEVICES|HOSTNAME|PWD|OLDPWD|"
                    + ".*_default_hostfile");
    private static final long TASK_NUMBERS = 1L << 30;

    private ParallelEnvironment() {}

    /** Has MPI launchers read the node file and use pbs_tmrsh, unless the job was submitted with settings of its own. */
    static void addLaunchers(Map<String, String> variables, Site site, Path nodeFile) {
        String rsh = site.conf().bin().resolve("pbs_tmrsh").toString();
        // Open MPI 4, then 5
        variables.putIfAbsent("OMPI_MCA_plm_rsh_agent", rsh);
        variables.put("OMPI_MCA_orte_default_hostfile", nodeFile.toString());
        variables.putIfAbsent("PRTE_MCA_plm_ssh_agent", rsh);
        variables.put("PRTE_MCA_prte_default_hostfile", nodeFile.toString());
        // A host that the node file names once has one slot, and not one for each core.
        variables.putIfAbsent("OMPI_MCA_orte_set_default_slots", "1");
        variables.putIfAbsent("PRTE_MCA_prte_set_default_slots", "1");
        // MPICH, then Intel MPI
        variables.putIfAbsent("HYDRA_LAUNCHER", "rsh");
        variables.putIfAbsent("HYDRA_LAUNCHER_EXEC", rsh);
        variables.putIfAbsent("I_MPI_HYDRA_BOOTSTRAP", "rsh");
        variables.putIfAbsent("I_MPI_HYDRA_BOOTSTRAP_EXEC", rsh);
    }

    /**
     * Open MPI names its shared memory after the machine, so moms that share one would corrupt each other's. Unasked, it
     * does not use loopback between them either.
     */
    static void addSharing(Map<String, String> variables, Site site, Launch launch) {
        List<String> moms = launch.placement().moms();
        if (moms.size() > 1 && momsHere(site, launch) == moms.size()) {
            variables.putIfAbsent("OMPI_MCA_btl", "self,tcp");
            variables.putIfAbsent("OMPI_MCA_btl_tcp_if_include", "lo");
        }
    }

    /**
     * What all of a run's hosts agree on and no user can guess, so that TMPDIR has one name on them all. Moms that share a
     * machine need a directory each.
     */
    static Optional<String> commonSecret(Site site, Launch launch) {
        if (launch.placement().moms().size() == 1 || momsHere(site, launch) > 1) {
            return Optional.empty();
        }
        String seed = launch.input().variables().get(Api.TOKEN_VARIABLE) + launch.run();
        return Optional.of(
                UUID.nameUUIDFromBytes(seed.getBytes(UTF_8)).toString().replace("-", ""));
    }

    private static long momsHere(Site site, Launch launch) {
        return launch.placement().moms().stream()
                .filter(mom -> Files.exists(site.conf().home().momPriv(mom)))
                .count();
    }

    /** Whether a task may take this variable from the process that starts it, which may be on another node. */
    static boolean travels(String name) {
        return !OF_ONE_NODE.matcher(name).matches();
    }

    static int nodeNumber(Launch launch) {
        Placement placement = launch.placement();
        return placement.moms().indexOf(placement.parts().get(launch.chunk()).mom());
    }

    /** Each node has a range of PBS_TASKNUM, and the script is task 1. */
    static long firstTask(Launch launch) {
        return launch.isSister()
                ? nodeNumber(launch) * (TASK_NUMBERS / launch.placement().moms().size()) + 1
                : 2;
    }
}
