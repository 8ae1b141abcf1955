package org.partita.tests.inprocess;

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
import org.partita.core.home.IgnoredPbsConfKeys;
import org.partita.core.home.PbsConf;
import org.partita.core.policy.PolicyFile;
import org.partita.core.wire.ToSched;
import org.partita.mom.MomMain;
import org.partita.mom.config.MomConfig;
import org.partita.sched.SchedMain;
import org.partita.sched.files.PolicyFileParser;
import org.partita.server.StateMachineFixture;
import org.partita.server.config.command.ImportSchedPriv;
import org.partita.tests.fixture.CompatibilityRow;
import picocli.CommandLine;

/**
 * Tests the files and daemon options that OpenPBS's manual offers to admins, by passing each to the code that reads it.
 */
class OpenPbsAdminFilesTest {
    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = CompatibilityRow.ADMINS + "sched-files.csv", delimiter = '|', quoteCharacter = '`')
    void schedulerFile(String input, String verdict, String text) {
        String[] nameAndLines = input.split(": ", 2);
        PolicyFile file = PolicyFile.valueOf(nameAndLines[0].toUpperCase(Locale.ROOT));
        StateMachineFixture server = new StateMachineFixture();
        server.qmgr("create resource lic type=long");

        ToSched.PolicyImported answer = server.run(
                new ImportSchedPriv(Sched.DEFAULT, PolicyFileParser.parse(Map.of(file, lines(nameAndLines[1])))));

        assertThat(answer.fault()).isNull();
        Sched sched = server.view().defaultSched();
        List<String> warnings = new ArrayList<>(sched.lastImport().warnings());
        warnings.addAll(answer.warnings());
        check(
                new CompatibilityRow(input, verdict, text),
                warnings,
                sched.settings().values().entrySet().stream()
                        .map(set -> set.getKey() + " = " + set.getValue().text()));
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = CompatibilityRow.ADMINS + "mom-config.csv", delimiter = '|', quoteCharacter = '`')
    void momConfig(String input, String verdict, String text) {
        MomConfig config = MomConfig.EMPTY.withFile("config", lines(input));
        check(
                new CompatibilityRow(input, verdict, text),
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
    @CsvFileSource(resources = CompatibilityRow.ADMINS + "pbs-conf.csv", delimiter = '|', quoteCharacter = '`')
    void pbsConf(String input, String verdict, String text, @TempDir Path home) throws IOException {
        Path file = Files.writeString(
                home.resolve("pbs.conf"),
                "PBS_SERVER=s\nPBS_HOME=" + home + "\nPBS_EXEC=/x\nPARTITA_URL=http://localhost:1\n" + input);
        check(
                new CompatibilityRow(input, verdict, text),
                IgnoredPbsConfKeys.warningsFor(file),
                Stream.of(PbsConf.read(file).toString()));
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = CompatibilityRow.ADMINS + "daemon-options.csv", delimiter = '|', quoteCharacter = '`')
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
                new CompatibilityRow(input, verdict, text),
                errors.toString().lines().toList(),
                command.getUsageMessage().lines());
    }

    private static void check(CompatibilityRow row, List<String> complaints, Stream<String> outcome) {
        row.check(
                complaints.stream().anyMatch(line -> line.contains(" is refused")),
                !complaints.isEmpty(),
                Stream.concat(complaints.stream(), outcome).collect(Collectors.joining("\n")));
    }

    private static String lines(String input) {
        return input.replace("\\n", "\n");
    }
}
