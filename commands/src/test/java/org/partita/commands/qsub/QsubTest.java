package org.partita.commands.qsub;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.core.api.SubmitRequest;
import org.partita.core.job.Script;

class QsubTest {
    private static final String SUBMIT = "POST /api/v1/jobs";

    private final FakeApiServer server = new FakeApiServer().answer(SUBMIT, "{\"id\": \"7.pbshost\"}");
    private final FakeInvocation alice = new FakeInvocation().withFile("job.sh", "true\n");

    private CommandResult qsub(String... words) {
        return alice.run(new Qsub(), server, words);
    }

    private SubmitRequest submitted(String... words) {
        assertThat(qsub(words)).isEqualTo(new CommandResult(0, "7.pbshost\n", ""));
        return (SubmitRequest) server.lastRequest().body();
    }

    @Test
    void turnsOptionsIntoAttributes() {
        String line =
                "-N n -A a -P p -p -5 -r n -joe -k oed -S /bin/sh -q fast@pbshost.example -h -m n -a 203001021530.45 job.sh";
        assertThat(submitted(line.split(" ")).attributes())
                .containsExactlyInAnyOrderEntriesOf(Map.ofEntries(
                        Map.entry("Job_Name", "n"),
                        Map.entry("Account_Name", "a"),
                        Map.entry("project", "p"),
                        Map.entry("Priority", "-5"),
                        Map.entry("Rerunable", "n"),
                        Map.entry("Join_Path", "oe"),
                        Map.entry("Keep_Files", "oed"),
                        Map.entry("Shell_Path_List", "/bin/sh"),
                        Map.entry("queue", "fast"),
                        Map.entry("Mail_Points", "n"),
                        Map.entry("Hold_Types", "u"),
                        Map.entry("Execution_Time", "1893598245"),
                        Map.entry("Submit_arguments", line)));
    }

    @ParameterizedTest
    @CsvSource({
        "-J 1-9%2 -J 1-4, -N n, ",
        "-J 1-9%2 -J 1-4%3, -N n, 3",
        "-J 1-4, -J 1-9%2, ",
        "-J 1-4, -W max_run_subjobs=2, 2",
        "-W max_run_subjobs=3, -J 1-4%2, 3"
    })
    void aCapLosesWithItsIndices(String line, String directive, String cap) {
        alice.withFile("job.sh", "#PBS " + directive + "\ntrue\n");
        Map<String, String> attributes =
                submitted((line + " job.sh").split(" ")).attributes();
        assertThat(attributes).containsEntry("array_indices_submitted", "1-4");
        assertThat(attributes.get("max_run_subjobs")).isEqualTo(cap);
    }

    @Test
    void takesDirectivesAsSitesWriteThem() {
        alice.withVariable("A", "1").withVariable("B", "2").withFile("job.sh", """
                #!/bin/bash -l
                #PBS -Pw85
                #PBS -lwalltime=6:00:00
                #PBS -lmem=1470GB,ncpus=48,scratch=400MB
                #PBS -l storage=data/a+scratch/a -l filesystems=home:fast -l gpu-mem=4g
                #PBS -k doe -j n
                #PBS -W umask=0002 -W group_list=g
                #PBS -v A,B
                """);
        SubmitRequest job = submitted("job.sh");
        assertThat(job.resources())
                .isEqualTo(Map.of(
                        "walltime",
                        "6:00:00",
                        "mem",
                        "1470GB",
                        "ncpus",
                        "48",
                        "scratch",
                        "400MB",
                        "storage",
                        "data/a+scratch/a",
                        "filesystems",
                        "home:fast",
                        "gpu-mem",
                        "4g"));
        assertThat(job.attributes())
                .containsAllEntriesOf(Map.of(
                        "project", "w85", "Keep_Files", "doe", "Join_Path", "n", "umask", "0002", "group_list", "g"));
        assertThat(job.variables()).containsEntry("A", "1").containsEntry("B", "2");
    }

    @Test
    void theCommandLineBeatsDirectivesAndTheFirstDirectiveBeatsTheRest() {
        alice.withFile("job.sh", """
                #!/bin/sh
                #PBS -N first -l walltime=10,mem=1gb -q slow
                #PBS -N second -l MEM=2gb,wd
                true
                #PBS -p 77
                """);
        SubmitRequest job = submitted("-lwalltime=5", "job.sh", "-q", "a", "-q", "b");
        assertThat(job.attributes())
                .containsEntry("Job_Name", "first")
                .containsEntry("queue", "b")
                .doesNotContainKey("Priority");
        assertThat(job.resources()).isEqualTo(Map.of("walltime", "5", "mem", "1gb", "wd", ""));
    }

    @Test
    void listsAddUpAndOnlyDependenciesAndStagingDoSoAcrossSources() {
        alice.withFile("job.sh", """
                #PBS -W depend=afterok:1 -m b -M a@x -W stagein=a@h:a -k o
                #PBS -W depend=afterok:2 -m e -M b@x -k n -S /bin/a@n1
                #PBS -S /bin/b@n1,/bin/c
                """);
        assertThat(submitted("job.sh").attributes())
                .containsEntry("depend", "afterok:1,afterok:2")
                .containsEntry("Mail_Points", "eb")
                .containsEntry("Mail_Users", "a@x,b@x")
                .containsEntry("Keep_Files", "o")
                .containsEntry("Shell_Path_List", "/bin/a@n1,/bin/c");
        assertThat(submitted(
                                "-Wdepend=afterany:3,depend=after:4,stagein=b@h:b",
                                "-Wdepend=afterok:5",
                                "-Mc@x",
                                "-Md@x",
                                "-ma",
                                "-mn",
                                "job.sh")
                        .attributes())
                .containsEntry("depend", "afterok:1,afterok:2,afterany:3,after:4,afterok:5")
                .containsEntry("stagein", "a@h:a,b@h:b")
                .containsEntry("Mail_Users", "c@x,d@x")
                .containsEntry("Mail_Points", "n");
    }

    @Test
    void readsDirectivesWithTheChosenPrefix() {
        alice.withFile("job.sh", "#PBS -N pbs\n#X -N x\n#Y -N y\n").withVariable("PBS_DPREFIX", "#Y");
        assertThat(submitted("job.sh").attributes()).containsEntry("Job_Name", "y");
        assertThat(submitted("-C", "#X", "job.sh").attributes()).containsEntry("Job_Name", "x");
        assertThat(submitted("-C", "", "job.sh").attributes()).containsEntry("Job_Name", "job.sh");
    }

    @Test
    void takesAScriptFromStdinOrACommand() {
        alice.withStdin("echo hi\n");
        assertThat(submitted().scriptBase64()).isEqualTo(Script.of("echo hi\n"));
        assertThat(submitted("--", "/bin/echo", "-n", "b  c").command()).containsExactly("/bin/echo", "-n", "b  c");
    }

    @Test
    void makesALegalNameOfTheScriptsName() {
        alice.withFile("a/my job.sh", "true");
        assertThat(submitted("a/my job.sh").attributes()).containsEntry("Job_Name", "my_job.sh");
    }

    @Test
    void aStagingListNeedsNoQuotesOfItsOwn() {
        assertThat(submitted("-W", "stagein=a@h:a,b@h:x=1,sandbox=private", "job.sh")
                        .attributes())
                .containsEntry("stagein", "a@h:a,b@h:x=1")
                .containsEntry("sandbox", "private");
    }

    @Test
    void marksDirectoriesAndExpandsHomeInPaths() {
        alice.withVariable("HOME", "/home/alice").directories.add("logs");
        assertThat(submitted("-o", "~/out", "-e", "login:logs", "job.sh").attributes())
                .containsEntry("Output_Path", "/home/alice/out")
                .containsEntry("Error_Path", "login:logs");
    }

    @Test
    void listedVariablesBeatTheWholeEnvironment() {
        alice.withVariable("A", "env")
                .withVariable("F", "() {\n a,\"b\" \\z\n}")
                .withVariable("TZ", "UTC")
                .withVariable("PBS_O_WORKDIR", "/elsewhere")
                .withVariable("PBS_O_INITDIR", "/elsewhere")
                .withVariable("PARTITA_SCRIPT_ARGUMENTS", "a b")
                .withVariable("PARTITA_TOKEN", "secret");
        assertThat(submitted("-V", "-v", "A=cli", "-v", "B=007", "job.sh").variables())
                .isEqualTo(Map.of(
                        "A",
                        "cli",
                        "B",
                        "007",
                        "F",
                        "() {\n a,\"b\" \\z\n}",
                        "TZ",
                        "UTC",
                        "PBS_O_TZ",
                        "UTC",
                        "PBS_O_WORKDIR",
                        "/home/alice",
                        "PBS_O_SYSTEM",
                        "Linux"));
        assertThat(submitted("-v", "A", "job.sh").variables())
                .containsEntry("A", "env")
                .doesNotContainKey("F");
    }

    @Test
    void aDirectiveCanAskForTheWholeEnvironment() {
        alice.withVariable("A", "env").withFile("job.sh", "#PBS -V\n");
        assertThat(submitted("job.sh").variables()).containsEntry("A", "env");
    }

    @Test
    void printsNothingWhenAskedTo() {
        assertThat(qsub("-z", "job.sh")).isEqualTo(new CommandResult(0, "", ""));
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void refusesEndlessDirectives() {
        Map.of(
                        "#PBS -h\n".repeat(1001),
                        "directives in a script",
                        "#PBS -A " + "a".repeat(1 << 20),
                        "characters in a script's directives",
                        "#PBS -" + "h".repeat(10_001),
                        "options of a command",
                        ("#PBS -" + "h".repeat(5001) + "\n").repeat(2),
                        "options of a command")
                .forEach((script, limit) -> {
                    alice.withFile("job.sh", script);
                    assertThat(qsub("job.sh").err()).startsWith("qsub: Limit exceeded: " + limit);
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -Y job.sh            | 2   | qsub: invalid option -- 'Y'
            job.sh more          | 2   | usage: qsub
            job.sh -- true       | 2   | usage: qsub
            --                   | 2   | usage: qsub
            nosuch.sh            | 1   | qsub: script file:: No such file or directory
            logs                 | 1   | qsub: script not a file
            -N a/b               | 2   | qsub: illegal -N value (expected
            -j xx                | 2   | qsub: illegal -j value
            -p 2000              | 2   | qsub: illegal -p value
            -r maybe             | 2   | qsub: illegal -r value
            -m xyz               | 2   | qsub: illegal -m value
            -a tomorrow          | 2   | qsub: illegal -a value
            -W block=perhaps     | 2   | qsub: illegal -W value
            -v A=x,y job.sh      | 1   | qsub: cannot send environment with the job (y is not set
            -W foo=1             | 154 | qsub: Error (15002) submitting job (-W has no attribute foo)
            -q a@elsewhere       | 160 | qsub: Access from host not allowed
            -J 4-1               | 2   | qsub: illegal -J value
            -m j                 | 2   | qsub: illegal -m value
            -M -oQ/tmp           | 2   | qsub: illegal -M value
            -W stagein=a         | 2   | qsub: illegal -W value
            -W stageout=a@-h:b   | 2   | qsub: illegal -W value
            -W depend=afterok:   | 2   | qsub: illegal -W value
            """)
    void refusesBeforeItSubmits(String line, int status, String start) {
        alice.directories.add("logs");
        CommandResult result = qsub(line.split(" "));
        assertThat(result.err()).startsWith(start);
        assertThat(result.status()).isEqualTo(status);
        assertThat(server.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -Y                   | invalid option -- 'Y'
            -l select=1: ncpus=2 | 'ncpus=2' is neither an option nor an option's value
            -N "open             | a " is not closed
            -C x                 | -C works only on the command line
            """)
    void namesTheLineOfABadDirective(String directive, String cause) {
        alice.withFile("job.sh", "#!/bin/sh\n#PBS " + directive + "\n");
        assertThat(qsub("job.sh"))
                .isEqualTo(
                        new CommandResult(1, "", "qsub: directive error: " + directive + " (line 2: " + cause + ")\n"));
    }
}
