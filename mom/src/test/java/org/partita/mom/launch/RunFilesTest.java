package org.partita.mom.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.api.Api;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.wire.LaunchSpec;
import org.partita.mom.LaunchBuilder;
import org.partita.mom.config.MomConfig;
import org.partita.mom.run.CannotStartException;

class RunFilesTest {
    private static final Path ROOT = Path.of("/pbs");
    private static final NodeContext SITE = new NodeContext(
            "n1",
            new PbsConf(ROOT, "srv", new Home(ROOT), ROOT, URI.create("http://127.0.0.1")),
            "boot",
            List.of("here"),
            ROOT,
            () -> MomConfig.EMPTY);

    /** Moms of different versions must agree on it. */
    @Test
    void theSecretThatARunsHostsShareIsAlwaysDerivedAlike() {
        LaunchBuilder job =
                new LaunchBuilder(12).requesting("select=2:ncpus=1", "a", "b").variable(Api.TOKEN_VARIABLE, "token");
        assertThat(ParallelEnvironment.commonSecret(SITE, job.build())).contains("21bcb120a7a6354bac1d5ea5404b126b");
    }

    @Test
    void theNodeFileHasALineForEachMpiProcess() {
        LaunchBuilder job =
                new LaunchBuilder(1).requesting("select=1:ncpus=4+2:ncpus=3:mpiprocs=2+1:ncpus=0", "a", "b", "c", "d");
        assertThat(NodeFile.text(job.build())).isEqualTo("a\nb\nb\nc\nc\n");
    }

    @ParameterizedTest
    @CsvSource({"2:ncpus=4:mpiprocs=2, 4", "1:ncpus=1+2:ncpus=3, 1", "1:ncpus=4:ompthreads=2, 2", "1:ncpus=0, 1"})
    void threadsComeFromTheFirstChunk(String select, String threads) {
        assertThat(JobEnvironment.of(
                        SITE,
                        new LaunchBuilder(1).requesting("select=" + select).build()))
                .contains(entry("NCPUS", threads), entry("OMP_NUM_THREADS", threads));
    }

    @Test
    void aVariableCannotSmuggleInAnother() {
        LaunchSpec launchSpec =
                new LaunchBuilder(1).variable("HOME=/elsewhere", "").build();
        assertThatThrownBy(() -> JobEnvironment.of(SITE, launchSpec)).isInstanceOf(CannotStartException.class);
    }

    @Test
    void anInteractiveJobHasTheServersUrlToo() {
        assertThat(JobEnvironment.of(
                        SITE,
                        new LaunchBuilder(1)
                                .option(JobAttributes.INTERACTIVE, "true")
                                .build()))
                .containsKey(Api.URL_VARIABLE)
                .containsEntry("PBS_ENVIRONMENT", "PBS_INTERACTIVE");
    }

    @ParameterizedTest
    @CsvSource({"n, n, /o, /e", "n, oe, demo.o5, demo.e5", "n, e, /o, demo.e5", "n, doe, /o, /e", "oe, o, demo.o5, "})
    void keptOutputGoesToTheHome(String join, String keep, String stdout, String stderr) {
        ShepherdFields order = new ShepherdFields();
        OutputDestinations.addTo(
                SITE, new LaunchBuilder(5).outputSpec("/o", "/e", join, keep).build(), order);
        assertThat(order.first("stdout")).contains(stdout);
        assertThat(order.first("stderr")).isEqualTo(Optional.ofNullable(stderr));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"/a|/a", "/a,/b@n1|/b", "/b@N1.example, /a|/b", "/b@n2, /a|/a", "/b@n2|"})
    void theShellForThisHostBeatsTheOneForAny(String list, String chosen) {
        assertThat(ShellList.choose(list, "n1")).isEqualTo(Optional.ofNullable(chosen));
    }

    @Test
    void aShebangHasAtMostOneArgument() {
        assertThat(ShebangParser.interpreterCommand("#! /bin/env -S a b \r\nx".getBytes(UTF_8)))
                .containsExactly("/bin/env", "-S a b");
        assertThat(ShebangParser.interpreterCommand("#!/bin/sh\r\n".getBytes(UTF_8)))
                .containsExactly("/bin/sh");
        assertThat(ShebangParser.interpreterCommand("#!\n/bin/sh".getBytes(UTF_8)))
                .isEmpty();
        assertThat(ShebangParser.interpreterCommand("\n#!/bin/sh".getBytes(UTF_8)))
                .isEmpty();
    }

    @Property(seed = "1", tries = 200)
    void fieldsCarryAnyTextWithoutNul(@ForAll List<@CharRange(from = '\u0001', to = '\u0400') String> values) {
        ShepherdFields fields = new ShepherdFields();
        values.forEach(value -> fields.add("arg", value).add("args", "other"));
        assertThat(ShepherdFields.parse(fields.bytes()).all("arg")).isEqualTo(values);
    }

    @Test
    void aSubjobKeepsItsOutputUnderItsIndex() {
        ShepherdFields order = new ShepherdFields();
        OutputDestinations.addTo(
                SITE,
                new LaunchBuilder(JobIds.subjob(5, 2))
                        .outputSpec("/o", "/e", "oe", "o")
                        .build(),
                order);
        assertThat(order.first("stdout")).contains("demo.o5.2");
    }
}
