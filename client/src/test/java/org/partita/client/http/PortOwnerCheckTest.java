package org.partita.client.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortOwnerCheckTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0100007F:3A99                         | 00000000:0000 | 0A | 1002 | 1002
            00000000000000000000000000000000:3A99 | 00000000:0000 | 0A | 1002 | 1002
            0000000000000000FFFF00000100007F:3A99 | 0100007F:C000 | 01 | 1002 | 1002
            0100007F:3A99                         | 00000000:0000 | 0A | 1001 |
            0100007F:3A99                         | 00000000:0000 | 0A | 0    |
            0200007F:3A99                         | 00000000:0000 | 0A | 1002 |
            0100007F:3A98                         | 00000000:0000 | 0A | 1002 |
            0100007F:3A99                         | 0100007F:C001 | 01 | 1002 |
            """)
    void onlyRootAndTheCallerMayBeAtTheOtherEnd(String local, String remote, String state, String uid, String stranger)
            throws IOException {
        List<String> table =
                List.of("heading", String.join(" ", "  0:", local, remote, state, "0:0 00:0 0", uid, "0 1"));
        assertThat(PortOwnerCheck.findUntrustedUid(
                        table, new InetSocketAddress(InetAddress.getLoopbackAddress(), 15_001), 0xC000, "1001"))
                .isEqualTo(Optional.ofNullable(stranger));
    }
}
