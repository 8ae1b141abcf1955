package org.partita.mom.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.StartVariables;
import org.partita.core.qsub.ShellWords;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.ByteText;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.LaunchSpec;
import org.partita.mom.config.MomConfig;
import org.partita.mom.run.CannotStartException;

/**
 * The files that describe one run to its shepherd.
 *
 * @param directory where they will be written
 * @param cookie 32 random hex digits, which no other user can guess
 * @param bounds the run's limits and cgroup settings on this host
 */
public record RunFiles(NodeContext context, LaunchSpec launch, Path directory, String cookie, ShepherdFields bounds) {
    public static final String NODE_FILE = "nodes";
    private static final String SCRIPT = "script";
    private static final String ENTRY = "entry";
    private static final String BASH_ENV = "partita_bash_env";
    private static final int TMPDIR_DIGITS = 12;

    /** The files that only the job's owner may read, by name. */
    public Map<String, byte[]> ownerFiles() {
        Map<String, byte[]> files = new LinkedHashMap<>();
        ShepherdFields entry = new ShepherdFields().add("path", JobEnvironment.pathPrefix(context, launch));
        JobEnvironment.clusterVariables(context, launch).forEach((name, value) -> entry.add("env", name + "=" + value));
        Optional.ofNullable(launch.input().variables().get(StartVariables.DIRECTORY))
                .ifPresent(start -> entry.add("directory", start));
        entry.add("bash_env", directory.resolve(BASH_ENV));
        launch.input().command().forEach(word -> entry.add("arg", word));
        if (launch.spec().isInteractive()) {
            entry.add("interactive", true);
        } else if (launch.input().command().isEmpty()) {
            addScript(files, entry);
        }
        files.put(ENTRY, entry.bytes());
        files.put(BASH_ENV, ByteText.encode(JobEnvironment.bashEnvScript(context, launch)));
        return files;
    }

    public byte[] nodeFile() {
        return NodeFile.text(launch).getBytes(UTF_8);
    }

    /**
     * Returns the order file, which has the shepherd's instructions. They include handing the named files to the job's
     * owner.
     */
    public byte[] orderFile(Collection<String> ownerFileNames) {
        String tmpdir = tmpdir();
        ShepherdFields order = new ShepherdFields()
                .add("user", launch.spec().owner().user())
                .add("cookie", cookie)
                .add("tmpdir", tmpdir)
                .add("bash_env", directory.resolve(BASH_ENV))
                .add("requeue_deadline", context.conf().home().requeueDeadlineFile(context.node()))
                .add("mom_lock", context.conf().home().momLock(context.node()))
                .add("kill_delay", launch.killDelaySeconds());
        if (launch.spec().owner().groupList() != null) {
            order.add("group", launch.spec().owner().group());
        }
        ownerFileNames.forEach(name -> order.add("give", name));
        order.add("first_task", ParallelEnvironment.firstTaskNumber(launch));
        if (launch.isSister()) {
            order.add("sister", true);
        } else if (launch.spec().isInteractive()) {
            order.add("interactive", true);
        }
        launch.spec().request().walltimeSeconds().ifPresent(seconds -> order.add("walltime", seconds));
        launch.spec().request().seconds(BuiltInResources.CPUT).ifPresent(seconds -> order.add("cput", seconds));
        MomConfig config = context.config().get();
        config.last(MomConfig.CPUT_FACTOR).ifPresent(factor -> order.add("cputmult", factor));
        config.last(MomConfig.WALLTIME_FACTOR).ifPresent(factor -> order.add("wallmult", factor));
        if (config.rejectsRoot()) {
            if (launch.spec().owner().user().equals("root")) {
                throw new CannotStartException(
                        EndCause.DECLINED, "$reject_root_scripts keeps root's jobs off this node");
            }
            // Only the shepherd can tell root under another name.
            order.add("reject_root", true);
        }
        RequestedProcessLimits.addTo(launch.spec().request().resources(), order);
        bounds.first("mem").ifPresent(bytes -> order.add("mem", bytes));
        launch.spec()
                .options()
                .find(JobAttributes.UMASK)
                .ifPresent(octal -> order.add("umask", Integer.parseInt(octal, 8)));
        requestedShell().filter(ShellList::isShell).ifPresent(shell -> order.add("shell", shell));
        StagingSpec stagingSpec = new StagingSpec(context, launch, cookie.substring(0, TMPDIR_DIGITS));
        stagingSpec.addTo(order);
        OutputDestinations.addTo(context, launch, order);
        environment(tmpdir).forEach((name, value) -> order.add("env", name + "=" + value));
        // The shepherd takes this field as proof that the file is complete, so it comes last.
        return order.add("boot", context.bootId()).bytes();
    }

    private void addScript(Map<String, byte[]> files, ShepherdFields entry) {
        byte[] script = launch.script().bytes();
        files.put(SCRIPT, script);
        List<String> interpreter = requestedShell()
                .filter(program -> !ShellList.isShell(program))
                .map(List::of)
                .orElseGet(() -> ShebangParser.interpreterCommand(script));
        interpreter.forEach(word -> entry.add("arg", word));
        entry.add(interpreter.isEmpty() ? "shell_script" : "arg", directory.resolve(SCRIPT));
        ShellWords.splitArguments(launch.input().variables().getOrDefault(StartVariables.ARGUMENTS, ""))
                .forEach(word -> entry.add("arg", word));
    }

    private Map<String, String> environment(String tmpdir) {
        Map<String, String> variables = JobEnvironment.of(context, launch);
        bounds.first("root_gpus")
                .filter(names -> launch.spec().owner().user().equals("root"))
                .or(() -> bounds.first("gpus"))
                .ifPresent(visible -> {
                    variables.put("CUDA_VISIBLE_DEVICES", visible);
                    // By default, CUDA numbers the fastest card 0.
                    variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
                });
        variables.remove(StartVariables.ARGUMENTS);
        variables.put("PBS_JOBCOOKIE", cookie);
        variables.put("PBS_NODEFILE", directory.resolve(NODE_FILE).toString());
        ParallelEnvironment.addMpiLauncherSettings(variables, context, directory.resolve(NODE_FILE));
        ParallelEnvironment.addSharedHostSettings(variables, context, launch);
        variables.put("TMPDIR", tmpdir);
        variables.put("PARTITA_SHEPHERD", context.shepherdProgram().toString());
        variables.put("PARTITA_ENTRY", directory.resolve(ENTRY).toString());
        return variables;
    }

    /** The random suffix avoids name clashes between the attempts of a job, and between clusters that share a host. */
    private String tmpdir() {
        UnaryOperator<String> named =
                secret -> context.tmpdirRoot() + "/pbs." + launch.jobId() + "." + secret.substring(0, TMPDIR_DIGITS);
        return ParallelEnvironment.commonSecret(context, launch)
                .map(named)
                // Another of the run's hosts may share this directory.
                .filter(path -> Files.notExists(Path.of(path), LinkOption.NOFOLLOW_LINKS))
                .orElseGet(() -> named.apply(cookie));
    }

    private Optional<String> requestedShell() {
        return Optional.ofNullable(launch.spec().shell()).flatMap(list -> ShellList.choose(list, context.node()));
    }
}
