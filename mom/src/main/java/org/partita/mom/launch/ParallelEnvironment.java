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
import org.partita.core.wire.LaunchSpec;

/** The environment variables for MPI and for jobs on several nodes. */
final class ParallelEnvironment {
    private static final Pattern NODE_SPECIFIC_VARIABLES = Pattern.compile(
            "PBS_(?!O_).*|PARTITA_(CA|SHELL|SHEPHERD|ENTRY)|TMPDIR|NCPUS|CUDA_VISIBLE_DEVICES|HOSTNAME|PWD|OLDPWD|"
                    + ".*_default_hostfile");
    private static final long TASK_NUMBERS = 1L << 30;

    private ParallelEnvironment() {}

    /** Makes MPI launchers read the node file and use pbs_tmrsh, unless the job was submitted with its own settings. */
    static void addMpiLauncherSettings(Map<String, String> variables, NodeContext context, Path nodeFile) {
        String rsh = context.conf().bin().resolve("pbs_tmrsh").toString();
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
     * Makes Open MPI use TCP over loopback between moms on one machine. It names its shared memory after the machine,
     * so they would corrupt each other's, and by default it does not use loopback between them.
     */
    static void addSharedHostSettings(Map<String, String> variables, NodeContext context, LaunchSpec launch) {
        List<String> moms = launch.placement().moms();
        if (moms.size() > 1 && countMomsOnThisHost(context, launch) == moms.size()) {
            variables.putIfAbsent("OMPI_MCA_btl", "self,tcp");
            variables.putIfAbsent("OMPI_MCA_btl_tcp_if_include", "lo");
        }
    }

    /**
     * Returns a value that all of a run's hosts can derive and no other user can guess, so that TMPDIR has the same
     * name on all of them. It is empty for a single mom, and for moms that share a machine, which need a directory
     * each.
     */
    static Optional<String> commonSecret(NodeContext context, LaunchSpec launch) {
        if (launch.placement().moms().size() == 1 || countMomsOnThisHost(context, launch) > 1) {
            return Optional.empty();
        }
        String seed = launch.input().variables().get(Api.TOKEN_VARIABLE) + launch.run();
        return Optional.of(
                UUID.nameUUIDFromBytes(seed.getBytes(UTF_8)).toString().replace("-", ""));
    }

    private static long countMomsOnThisHost(NodeContext context, LaunchSpec launch) {
        return launch.placement().moms().stream()
                .filter(mom -> Files.exists(context.conf().home().momPriv(mom)))
                .count();
    }

    /**
     * Returns whether a task may inherit this variable from the process that starts it, which may be on another node.
     */
    static boolean isForwardable(String name) {
        return !NODE_SPECIFIC_VARIABLES.matcher(name).matches();
    }

    static int nodeNumber(LaunchSpec launch) {
        Placement placement = launch.placement();
        return placement.moms().indexOf(placement.parts().get(launch.chunk()).mom());
    }

    /** Each node has a range of PBS_TASKNUM, and the script is task 1. */
    static long firstTaskNumber(LaunchSpec launch) {
        return launch.isSister()
                ? nodeNumber(launch) * (TASK_NUMBERS / launch.placement().moms().size()) + 1
                : 2;
    }
}
