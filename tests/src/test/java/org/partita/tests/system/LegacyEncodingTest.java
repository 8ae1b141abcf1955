package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

/** Checks that variables, paths, arguments and script names that are not UTF-8 reach the job byte for byte. */
@ExtendWith(SharedFixtures.class)
class LegacyEncodingTest {
    private static final String LATIN = "e=$(printf '\\351'); ";

    private final RealCluster cluster;

    LegacyEncodingTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void aScriptRunsInALatin1DirectoryUnderItsLatin1Name() {
        cluster.write("latin.sh", """
                #!/bin/sh
                #PBS -j oe -v IN_SCRIPT=@1 -W stagein=$PWD/in@@localhost:$PWD/r@sum@.sh
                cd "$PBS_O_WORKDIR" && test -s in@ && printf %s "$IN_SCRIPT$EXPORTED$(pbsdsh -n 0 -- printenv EXPORTED)"
                """);
        assertThat(cluster.sh(LATIN + """
                        mkdir caf$e && cd caf$e &&
                        LC_ALL=C sed "s/@localhost/%localhost/; s/@/$e/g; s/%localhost/@localhost/; s|[$]PWD|$PWD|g" ../latin.sh >r${e}sum$e.sh &&
                        EXPORTED=${e}2 qsub -z -V -S /bin/sh -W block=true r${e}sum$e.sh &&
                        od -An -tx1 r${e}sum$e.sh.o* && cd .. && rm -r caf$e""")).isEqualTo("e9 31 e9 32 e9 32");
    }

    @Test
    void aCommandGetsItsArgumentsAndListingsStayUtf8() {
        assertThat(cluster.sh(LATIN + """
                        id=$(qsub -W block=true -S /bin/sh -j oe -o out$e -- /usr/bin/printf %s a$e) &&
                        (qstat -xf $id && qstat -xf -F json $id) | iconv -f UTF-8 -t UTF-8 >/dev/null &&
                        od -An -tx1 out$e && rm out$e""")).isEqualTo("61 e9");
    }
}
