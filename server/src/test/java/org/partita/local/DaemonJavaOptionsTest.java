package org.partita.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class DaemonJavaOptionsTest {
    @Test
    void whatAnEditorOrAWebPageAddsIsWrittenAway() {
        assertThat(DaemonJavaOptions.lines(
                        "\uFEFFPARTITA_MOM_JAVA_OPTIONS='-Xmx1g\u00A0-ea'\rPBS_SERVER=a\r", Map.of()))
                .isEqualTo("PARTITA_MOM_JAVA_OPTIONS='-Xmx1g -ea'\n");
    }

    @Test
    void anAdminsLinesStayUnlessTheEnvironmentSetsThem() {
        String present =
                "PBS_SERVER=a\r\n export PARTITA_MOM_JAVA_OPTIONS = \"-Xmx1g\" # why\r\nPARTITA_SERVER_JAVA_OPTIONS=-Xmx1g";
        assertThat(DaemonJavaOptions.lines(present, Map.of("PARTITA_SERVER_JAVA_OPTIONS", "-Xmx2g -ea", "HOME", "/"))
                        .lines())
                .containsExactly(
                        " export PARTITA_MOM_JAVA_OPTIONS = \"-Xmx1g\" # why",
                        "PARTITA_SERVER_JAVA_OPTIONS='-Xmx2g -ea'");
        assertThatThrownBy(() -> DaemonJavaOptions.lines("", Map.of("PARTITA_MOM_JAVA_OPTIONS", "a\nb")))
                .hasMessageContaining("one line");
    }
}
