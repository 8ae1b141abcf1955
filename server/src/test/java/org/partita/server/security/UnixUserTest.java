package org.partita.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnixUserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1001  | /bin/bash         | !:90:0:99999:7:::       |
            1001  | /bin/bash         | !!:90:0:99999:7:::      |
            1001  | /bin/bash         | !*:90::::::             |
            1001  | /bin/bash         | *:90:0:99999:7:::       |
            1001  | /bin/bash         | $6$s$h:90:0:5:7::101:   |
            1001  | /bin/bash         | $6$s$h:0:0:5:7:1::      |
            1001  | /bin/bash         |                         |
            0     | /bin/bash         | !$6$s$h:90:0:99999:7::: |
            120   | /usr/sbin/nologin | !:90::::::              |
            1001  | /bin/bash         | !$6$s$h:90:0:99999:7::: | its password is locked
            1001  | /bin/bash         | !!$y$s$h:90::::::       | its password is locked
            1001  | /bin/bash         | !*:90:0:99999:7:::      | its password is locked
            0     | /bin/bash         | !*:90:0:99999:7:::      |
            1001  | /bin/bash         | !:90:0:99999:7::100:    | it has expired
            1001  | /bin/bash         | !:90:0:99999:7::0:      | it has expired
            1001  | /bin/bash         | $6$s$h:90:0:5:7:4::     | its password has been out of date for too long
            1001  | /usr/sbin/nologin |                         | its shell is /usr/sbin/nologin
            """)
    void anAccountThatMerelyHasNoPasswordIsNotLocked(int uid, String shell, String shadow, String lock) {
        assertThat(UnixUser.lockReasonOf(
                        "u:x:" + uid + ":1::/home/u:" + shell, shadow == null ? "" : "u:" + shadow, 100))
                .isEqualTo(lock);
    }

    @Test
    void theHostKnowsItsOwnUsersOnly() {
        assertThat(UnixUser.lookUp("root").orElseThrow().groups()).startsWith("root");
        assertThat(List.of("no-such-user", "--help", "0", "$(id)"))
                .allMatch(name -> UnixUser.lookUp(name).isEmpty());
    }
}
