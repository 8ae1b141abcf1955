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
import org.partita.core.qsub.Words;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.ByteText;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.Launch;
import org.partita.mom.config.MomConfig;
import org.partita.mom.run.CannotStart;

/**
 * The files that describe one run to its shepherd.
 *
 * @param directory where they will be
 * @param cookie 32 random hex digits, which no other user can guess
 * @param bounds what the run is held to on this host
 */
public record RunFiles(Site site, Launch launch, Path directory, String cookie, Fields bounds) {
    public static final String NODES = "nodes";
    private static final String SCRIPT = "script";
    private static final String ENTRY = "entry";
    private static final String BASH_ENV = "partita_bash_env";
    private static final int TMPDIR_DIGITS = 12;

    /** The files that only the job's owner may read, by name. */
    public Map<String, byte[]> owners() {
        Map<String, byte[]> files = new LinkedHashMap<>();
        Fields entry = new Fields().add("path", JobEnvironment.pathPrefix(site, launch));
        JobEnvironment.restored(site, launch).forEach((name, value) -> entry.add("env", name + "=" + value));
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
        files.put(BASH_ENV, ByteText.encode(JobEnvironment.bashRepair(site, launch)));
        return files;
    }

    public byte[] nodes() {
        return NodeFile.text(launch).getBytes(UTF_8);
    }

    /** The shepherd's own instructions, which include giving these files to the owner. */
    public byte[] order(Collection<String> ownersFiles) {
        String tmpdir = tmpdir();
        Fields order = new Fields()
                .add("user", launch.spec().owner().user())
                .add("cookie", cookie)
                .add("tmpdir", tmpdir)
                .add("bash_env", directory.resolve(BASH_ENV))
                .add("requeue_deadline", site.conf().home().requeueDeadline(site.node()))
                .add("mom_lock", site.conf().home().momLock(site.node()))
                .add("kill_delay", launch.killDelaySeconds());
        if (launch.spec().owner().groupList() != null) {
            order.add("group", launch.spec().owner().group());
        }
        ownersFiles.forEach(name -> order.add("give", name));
        order.add("first_task", ParallelEnvironment.firstTask(launch));
        if (launch.isSister()) {
            order.add("sister", true);
        } else if (launch.spec().isInteractive()) {
            order.add("interactive", true);
        }
        launch.spec().request().walltimeSeconds().ifPresent(seconds -> order.add("walltime", seconds));
        launch.spec().request().seconds(BuiltIn.CPUT).ifPresent(seconds -> order.add("cput", seconds));
        MomConfig config = site.config().get();
        config.last(MomConfig.CPUT_FACTOR).ifPresent(factor -> order.add("cputmult", factor));
        config.last(MomConfig.WALLTIME_FACTOR).ifPresent(factor -> order.add("wallmult", factor));
        if (config.rejectsRoot()) {
            if (launch.spec().owner().user().equals("root")) {
                throw new CannotStart(Cause.DECLINED, "$reject_root_scripts keeps root's jobs off this node");
            }
            // Only the shepherd can tell root under another name.
            order.add("reject_root", true);
        }
        RequestedLimits.describe(launch.spec().request().resources(), order);
        bounds.first("mem").ifPresent(bytes -> order.add("mem", bytes));
        launch.spec()
                .options()
                .find(JobAttributes.UMASK)
                .ifPresent(octal -> order.add("umask", Integer.parseInt(octal, 8)));
        chosenProgram().filter(ShellList::isShell).ifPresent(shell -> order.add("shell", shell));
        Staging staging = new Staging(site, launch, cookie.substring(0, TMPDIR_DIGITS));
        staging.describe(order);
        OutputFiles.describe(site, launch, order);
        environment(tmpdir).forEach((name, value) -> order.add("env", name + "=" + value));
        // The shepherd takes this field as proof that the order is whole, so it comes last.
        return order.add("boot", site.boot()).bytes();
    }

    private void addScript(Map<String, byte[]> files, Fields entry) {
        byte[] script = launch.script().bytes();
        files.put(SCRIPT, script);
        List<String> interpreter = chosenProgram()
                .filter(program -> !ShellList.isShell(program))
                .map(List::of)
                .orElseGet(() -> Shebang.command(script));
        interpreter.forEach(word -> entry.add("arg", word));
        entry.add(interpreter.isEmpty() ? "shell_script" : "arg", directory.resolve(SCRIPT));
        Words.arguments(launch.input().variables().getOrDefault(StartVariables.ARGUMENTS, ""))
                .forEach(word -> entry.add("arg", word));
    }

    private Map<String, String> environment(String tmpdir) {
        Map<String, String> variables = JobEnvironment.of(site, launch);
        bounds.first("root_gpus")
                .filter(names -> launch.spec().owner().user().equals("root"))
                .or(() -> bounds.first("gpus"))
                .ifPresent(visible -> {
                    variables.put("CUDA_VISIBLE_DEVICES", visible);
                    // Unasked, CUDA gives the fastest card the number 0.
                    variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
                });
        variables.remove(StartVariables.ARGUMENTS);
        variables.put("PBS_JOBCOOKIE", cookie);
        variables.put("PBS_NODEFILE", directory.resolve(NODES).toString());
        ParallelEnvironment.addLaunchers(variables, site, directory.resolve(NODES));
        ParallelEnvironment.addSharing(variables, site, launch);
        variables.put("TMPDIR", tmpdir);
        variables.put("PARTITA_SHEPHERD", site.shepherdProgram().toString());
        variables.put("PARTITA_ENTRY", directory.resolve(ENTRY).toString());
        return variables;
    }

    /** The random part keeps apart the attempts of a job, and the jobs of clusters that share a host. */
    private String tmpdir() {
        UnaryOperator<String> named =
                secret -> site.scratch() + "/pbs." + launch.jobId() + "." + secret.substring(0, TMPDIR_DIGITS);
        return ParallelEnvironment.commonSecret(site, launch)
                .map(named)
                // Another of the run's hosts may share this directory.
                .filter(path -> Files.notExists(Path.of(path), LinkOption.NOFOLLOW_LINKS))
                .orElseGet(() -> named.apply(cookie));
    }

    private Optional<String> chosenProgram() {
        return Optional.ofNullable(launch.spec().shell()).flatMap(list -> ShellList.choose(list, site.node()));
    }
}
