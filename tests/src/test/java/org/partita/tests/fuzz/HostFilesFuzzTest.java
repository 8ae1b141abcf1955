package org.partita.tests.fuzz;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.home.PbsConf;
import org.partita.mom.config.MomConfig;

/** Parses each input as mom_priv/config and as pbs.conf. */
class HostFilesFuzzTest {
    @ValueSource(
            strings = {
                "$usecp *.org:/home /mnt/home # note\n$rcpcmd /bin/scp \"-o x\"\r\n$tmpdir /scratch\n$prologalarm 30\n$clienthost a\n",
                "PBS_SERVER=head\nexport PBS_HOME='/var/a b' # note\nPBS_EXEC = \"/opt\"\nPARTITA_URL=https://head:1\nPARTITA_FAILOVER=https://b:1,https://[::1]:2\n",
                "PBS_SERVER=head\nPBS_HOME=/a\0b\n"
            })
    @Timeout(FuzzChecks.TIMEOUT_SECONDS)
    @FuzzTest
    void isReadOrRefused(@NotNull String input) {
        String text = FuzzChecks.sometimesInflated(input);
        FuzzChecks.tryParse(() -> MomConfig.EMPTY.withFile("config", text).warnings());
        FuzzChecks.assertRoundTrip(text, conf -> PbsConf.parse(Path.of("/etc/pbs.conf"), conf), PbsConf::text);
    }
}
