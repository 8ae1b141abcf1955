package org.partita.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.pgclient.SslMode;
import java.net.URLEncoder;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.NotEmpty;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.Fatal;

class DatabaseUrlTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://ann:p+w@db.example:6543/pbs",
                "  POSTGRES://ann:p%2Bw@db.example:6543/pbs\r\n",
                "jdbc:postgresql://db.example:6543/pbs?user=ann&password=p+w"
            })
    void readsEachSpelling(String url) {
        assertThat(DatabaseUrl.parse(url))
                .isEqualTo(new Endpoint("db.example", 6543, "pbs", "ann", "p+w", SslMode.PREFER));
    }

    @Test
    void theDatabaseIsNamedAfterTheUserAndThePortIsTheUsualOne() {
        assertThat(DatabaseUrl.parse("postgresql://ann@my_db?sslmode=require"))
                .isEqualTo(new Endpoint("my_db", 5432, "ann", "ann", "", SslMode.REQUIRE));
    }

    @Test
    void aHostThatIsAPathNamesASocket() {
        assertThat(DatabaseUrl.parse("postgresql:///pbs?host=/srv/pg").socket()).hasToString("/srv/pg/.s.PGSQL.5432");
    }

    @Test
    void anAtSignInAPasswordNeedsNoEscape() {
        assertThat(DatabaseUrl.parse("postgresql://ann:a@b:c@db/pbs").password())
                .isEqualTo("a@b:c");
    }

    @ParameterizedTest
    @CsvSource({
        "mysql://ann:hunter2@db/pbs, is malformed",
        "postgresql://ann:hunter2/x@db/pbs, is malformed",
        "postgresql://ann:hunter2%zz@db/pbs, stray % in its password",
        "postgresql://ann:hunter2@db:70000/pbs, port that is not between",
        "postgresql://db/pbs?passwd=hunter2, a parameter other than",
        "postgresql://ann:hunter2@db/pbs?sslmode=maybe, sslmode other than"
    })
    void aRefusalNamesTheFaultAndNotThePassword(String url, String fault) {
        assertThatThrownBy(() -> DatabaseUrl.parse(url))
                .isInstanceOf(Fatal.class)
                .hasMessageContaining(fault)
                .hasMessageNotContaining("hunter2");
    }

    @Property(seed = "1", tries = 200)
    void anyEncodedPasswordArrivesAndIsNeverShown(@ForAll @NotEmpty @CharRange(from = ' ', to = 'ÿ') String password) {
        String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");

        Endpoint endpoint = DatabaseUrl.parse("postgresql://ann:" + encoded + "@db/pbs");

        assertThat(endpoint.password()).isEqualTo(password);
        assertThat(endpoint).hasToString("postgresql://ann@db:5432/pbs");
    }
}
