package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.partita.core.cluster.Sched;
import org.partita.core.home.IdleSettings;
import org.partita.core.home.PbsConf;
import org.partita.core.policy.PolicyFile;
import org.partita.core.wire.ToSched;
import org.partita.mom.MomMain;
import org.partita.mom.config.MomConfig;
import org.partita.sched.SchedMain;
import org.partita.sched.files.PolicyFiles;
import org.partita.server.TestServer;
import org.partita.server.machine.config.ImportFiles;
import org.partita.tests.fixture.TableRow;
import picocli.CommandLine;

/** What OpenPBS's manual offers to admins in files and in daemons' options, given to the code that reads each. */
class OpenPbsAdminFilesTest {
    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = TableRow.ADMINS + "sched-files.csv", delimiter = '|', quoteCharacter = '`')
    void schedulerFile(String input, String verdict, String text) {
        String[] nameAndLines = input.split(": ", 2);
        PolicyFile file = PolicyFile.valueOf(nameAndLines[0].toUpperCase(Locale.ROOT));
        TestServer server = new TestServer();
        server.qmgr("create resource lic type=long");

        ToSched.Imported answer =
                server.run(new ImportFiles(Sched.DEFAULT, PolicyFiles.read(Map.of(file, lines(nameAndLines[1])))));

        assertThat(answer.fault()).isNull();
        Sched sched = server.view().defaultSched();
        List<String> warnings = new ArrayList<>(sched.lastImport().warnings());
        warnings.addAll(answer.warnings());
        check(
                new TableRow(input, verdict, text),
                warnings,
                sched.settings().values().entrySet().stream()
                        .map(set -> set.getKey() + " = " + set.getValue().text()));
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = TableRow.ADMINS + "mom-config.csv", delimiter = '|', quoteCharacter = '`')
    void momConfig(String input, String verdict, String text) {
        MomConfig config = MomConfig.EMPTY.plus("config", lines(input));
        check(
                new TableRow(input, verdict, text),
                config.warnings(),
                Stream.of(
                                MomConfig.USECP,
                                MomConfig.JOBDIR_ROOT,
                                MomConfig.PROLOGUE_ALARM,
                                MomConfig.TMPDIR,
                                MomConfig.CPUT_FACTOR,
                                MomConfig.WALLTIME_FACTOR,
                                MomConfig.MAX_LOAD,
                                MomConfig.IDEAL_LOAD,
                                MomConfig.REJECT_ROOT)
                        .flatMap(directive ->
                                config.last(directive).map(value -> directive.name() + " [" + value + "]").stream()));
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = TableRow.ADMINS + "pbs-conf.csv", delimiter = '|', quoteCharacter = '`')
    void pbsConf(String input, String verdict, String text, @TempDir Path home) throws IOException {
        Path file = Files.writeString(
                home.resolve("pbs.conf"),
                "PBS_SERVER=s\nPBS_HOME=" + home + "\nPBS_EXEC=/x\nPARTITA_URL=http://localhost:1\n" + input);
        check(
                new TableRow(input, verdict, text),
                IdleSettings.in(file),
                Stream.of(PbsConf.read(file).toString()));
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = TableRow.ADMINS + "daemon-options.csv", delimiter = '|', quoteCharacter = '`')
    void daemonOption(String input, String verdict, String text) {
        String[] words = input.split(" ", 2);
        StringWriter errors = new StringWriter();
        CommandLine command = (words[0].equals("pbs_mom") ? MomMain.commandLine() : SchedMain.commandLine())
                .setErr(new PrintWriter(errors, true));
        try {
            command.parseArgs(words[1].split(" ", -1));
        } catch (CommandLine.ParameterException e) {
            errors.append(e.getMessage());
        }
        check(
                new TableRow(input, verdict, text),
                errors.toString().lines().toList(),
                command.getUsageMessage().lines());
    }

    private static void check(TableRow row, List<String> complaints, Stream<String> outcome) {
        row.check(
                complaints.stream().anyMatch(line -> line.contains(" is refused")),
                !complaints.isEmpty(),
                Stream.concat(complaints.stream(), outcome).collect(Collectors.joining("\n")));
    }

    private static String lines(String input) {
        return input.replace("\\n", "\n");
    }
}
