package org.partita.tests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.qsub.JobScript;
import org.partita.core.qsub.ScriptDirectives;
import org.partita.core.qsub.SubmissionDraft;
import org.partita.core.qsub.SubmitContext;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;

/** Fuzzes the parsing of a script's directives, and so of qsub's options. */
class ScriptFuzzTest implements SubmitContext {
    @ValueSource(
            strings = {
                "#!/bin/sh\n#PBS -N 'a b' -q workq@head -l select=2:ncpus=4:mem=1.5gb,walltime=1:00:00 # note\ntrue\n",
                "\uFEFF#PBS -J 1-9:2%3 -W depend=afterok:1.head,umask=022 \\\r\n#PBS -v \"A='x,y'\",HOME -V -z\r\n",
                "#PBS -a 202612311200.30 -o ~/out -e host:/err -j oe -k oed -m abe -M a@b -p -5 -r n -S /bin/sh@x -u me\n",
                "#PBS -W stagein=in@host:/in,stageout=o@h:/o,block=true,sandbox=private,group_list=g -A x -P p -c n -R oe -h\n",
                "#PBS -l nodes=2:ppn=4+node1,mem=2gb -J failed:3[] -I\n",
                "#PBS -t 1-4%2 -d run -w ~/w -F \"a 'b c'\" -l preempt_targets=Queue=a,Queue=b,pmem=1gb -c w=5 -W pwd\n"
            })
    @Timeout(FuzzChecks.TIMEOUT_SECONDS)
    @FuzzTest
    void isReadOrRefused(@NotNull String text) {
        ResourceCatalog catalog = new ResourceCatalog(List.of());
        FuzzChecks.tryParse(() -> ScriptDirectives.parse(
                        new JobScript(FuzzChecks.sometimesInflated(text).getBytes(UTF_8)),
                        "#PBS",
                        new SubmissionDraft(this)))
                .ifPresent(draft -> {
                    FuzzChecks.tryParse(draft::variables);
                    FuzzChecks.tryParse(draft::arrayToRetry);
                    FuzzChecks.tryParse(() -> new ResourceRequestBuilder(catalog, Resources.NONE, Resources.NONE)
                            .build(ResourceRequestBuilder.parse(draft.resources(), catalog)));
                });
    }

    @Override
    public Optional<String> variable(String name) {
        return home().filter(home -> name.equals("HOME"));
    }

    @Override
    public Optional<String> home() {
        return Optional.of("/home/me");
    }

    @Override
    public Optional<String> workingDirectory() {
        return home();
    }

    @Override
    public boolean isDirectory(String path) {
        return path.startsWith("/home");
    }

    @Override
    public ZonedDateTime now() {
        return ZonedDateTime.parse("2026-01-31T12:00+01:00[Europe/Paris]");
    }

    @Override
    public String serverName() {
        return "head";
    }
}
