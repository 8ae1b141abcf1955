package org.partita.server.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.NotEmpty;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.FatalException;

class DatabaseUrlTest {
    private static DatabaseEndpoint only(String url) {
        assertThat(DatabaseUrl.parse(url)).hasSize(1);
        return DatabaseUrl.parse(url).get(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgresql://ann:p+w@db.example:6543/pbs",
                "  POSTGRES://ann:p%2Bw@db.example:6543/pbs\r\n",
                "jdbc:postgresql://db.example:6543/pbs?user=ann&password=p+w"
            })
    void readsEachSpelling(String url) {
        assertThat(only(url))
                .hasToString("postgresql://ann@db.example:6543/pbs")
                .returns("p+w", DatabaseEndpoint::password)
                .returns("prefer", endpoint -> endpoint.parameters().sslMode());
    }

    @Test
    void theDatabaseIsNamedAfterTheUserAndThePortIsTheUsualOne() {
        assertThat(only("postgresql://ann@my_db?sslmode=require"))
                .hasToString("postgresql://ann@my_db:5432/ann")
                .returns("require", endpoint -> endpoint.parameters().sslMode());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ann@a:1,b,[::1]:3/pbs?                   | a 1, b 5432, ::1 3
            /pbs?host=a,b&port=7&                    | a 7, b 7
            a:1?host=b                               | b 1
            %2Fsrv%2Fpg:7/pbs                        | /srv/pg 7
            ?host=db&hostaddr=10.0.0.1               | 10.0.0.1 5432
            :1                                       | localhost 1
            a:1,b?user=ann@corp                      | a 1, b 5432
            [::1]:3?user=ann@corp                    | ::1 3
            ann:what?@a/pbs                          | a 5432
            """)
    void findsTheHostsAsLibpqDoes(String rest, String expected) {
        assertThat(DatabaseUrl.parse("postgresql://" + rest))
                .map(endpoint -> endpoint.address() + " " + endpoint.port())
                .containsExactly(expected.split(", ", -1));
    }

    /** Together with the tests against real databases, these cover all the parameters of libpq 18. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "keepalives=1",
                "keepalives_idle=1",
                "keepalives_interval=1",
                "keepalives_count=1",
                "tcp_user_timeout=1",
                "krbsrvname=x",
                "gsslib=x",
                "gssencmode=require",
                "gssdelegation=1",
                "scram_client_key=x",
                "scram_server_key=x",
                "oauth_issuer=x",
                "oauth_client_id=x",
                "oauth_client_secret=x",
                "oauth_scope=x",
                "require_auth=md5",
                "requirepeer=x",
                "service=x",
                "sslcrldir=/x",
                "sslsni=0",
                "sslkeylogfile=/x",
                "sslcompression=1",
                "sslcertmode=require",
                "sslnegotiation=direct",
                "ssl_max_protocol_version=TLSv1",
                "client_encoding=LATIN1",
                "replication=database",
                "target_session_attrs=standby",
                "load_balance_hosts=random",
                "min_protocol_version=3.2",
                "max_protocol_version=3.2",
                "connect_timeout=soon",
                "sslrootcert=system&sslmode=require",
                "ssl=true&sslmode=disable",
                "hostaddr=1.1.1.1,::1",
                "port=1,2",
                "host=@abstract",
                "sslmdoe=require"
            })
    void whatCannotWorkIsRefusedByName(String parameter) {
        assertThatThrownBy(() -> DatabaseUrl.parse("postgresql://ann:hunter2@db/pbs?" + parameter))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining(parameter.substring(0, parameter.indexOf('=')))
                .hasMessageNotContainingAny("hunter2", "malformed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql://ann@db/pbs", "postgresql://db/pbs?user=ann", "postgresql://ann@db/pbs?"})
    void libpqsVariablesSupplyWhatTheUrlLeavesOut(String given) {
        Map<String, String> environment = Map.of(
                "PGHOST",
                "other",
                "PGUSER",
                "other",
                "PGDATABASE",
                "other",
                "PGPORT",
                "5433",
                "PGPASSWORD",
                "a b+&@/?%=",
                "PGSSLMODE",
                "verify-full",
                "PGSSLROOTCERT",
                "ca.pem",
                "PGCONNECT_TIMEOUT",
                "9",
                "PGSSLCERT",
                "",
                "PGDATA",
                "/x");

        DatabaseEndpoint endpoint =
                only(DatabaseUrl.withAbsolutePaths(DatabaseUrl.withVariables(given, environment), Path.of("/d")));

        assertThat(endpoint.host()).isEqualTo("db");
        assertThat(endpoint.port()).isEqualTo(5433);
        assertThat(endpoint.parameters().values())
                .isEqualTo(Map.of(
                        "user",
                        "ann",
                        "dbname",
                        "pbs",
                        "password",
                        "a b+&@/?%=",
                        "sslmode",
                        "verify-full",
                        "sslrootcert",
                        "/d/ca.pem",
                        "connect_timeout",
                        "9"));
    }

    @ParameterizedTest
    @CsvSource({"postgresql://ann:a?b@db, require", "postgresql://db?sslmode=disable, disable"})
    void anSslModeOverridesTheOlderVariable(String given, String mode) {
        assertThat(only(DatabaseUrl.withVariables(given, Map.of("PGREQUIRESSL", "1")))
                        .parameters()
                        .sslMode())
                .isEqualTo(mode);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PGSERVICE", "PGREQUIREAUTH", "PGSSLMODE", "PGPORT"})
    void aVariableThatCannotBeFollowedIsRefusedByName(String variable) {
        assertThatThrownBy(() -> DatabaseUrl.withVariables("postgresql://db", Map.of(variable, "hunter2")))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining(variable)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void relativeFilesStillNameTheSameForTheServer() {
        String url = DatabaseUrl.withAbsolutePaths(
                "postgresql://db?sslrootcert=system&sslcert=a.pem&sslkey=%2Fb.key", Path.of("/my $dir&"));

        assertThat(only(url).parameters().values())
                .containsEntry("sslrootcert", "system")
                .containsEntry("sslcert", "/my $dir&/a.pem")
                .containsEntry("sslkey", "/b.key");
    }

    @Test
    void thePasswordFileIsReadAsByLibpq(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("pgpass"), """
                #db:*:*:*:comment
                db:1:*:*:port
                db:*:\\*:*:star
                db:5432:pbs:CORP\\\\ann:a\\:b\r
                *:*:*:*:later
                """);
        DatabaseEndpoint endpoint = only("postgresql://CORP%5Cann@db/pbs?passfile=" + file);

        Files.setAttribute(file, "unix:mode", 0600);
        assertThat(endpoint.password()).isEqualTo("a:b");
        Files.setAttribute(file, "unix:mode", 0640);
        assertThatThrownBy(endpoint::password).hasMessageContaining("chmod 600");
    }

    @Test
    void aHostThatIsAPathNamesASocket() {
        assertThat(only("postgresql:///pbs?host=/srv/pg").socket()).hasToString("/srv/pg/.s.PGSQL.5432");
    }

    @Test
    void anAtSignInAPasswordNeedsNoEscape() {
        assertThat(only("postgresql://ann:a@b:c@db/pbs").password()).isEqualTo("a@b:c");
    }

    @ParameterizedTest
    @CsvSource({
        "mysql://ann:hunter2@db/pbs, is malformed",
        "postgresql://ann:hunter2/x@db/pbs, is malformed",
        "postgresql://ann:hunter2%zz@db/pbs, stray % in its password",
        "postgresql://ann:hunter2@db:70000/pbs, port that is not between",
        "postgresql://db/pbs?passwd=hunter2, a parameter other than",
        "postgresql://ann:1?hunter2=x@db/pbs, a parameter other than",
        "postgresql://ann:hunter2@db/pbs?sslmode=maybe, sslmode other than"
    })
    void aRefusalNamesTheFaultAndNotThePassword(String url, String fault) {
        assertThatThrownBy(() -> DatabaseUrl.parse(url))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining(fault)
                .hasMessageNotContaining("hunter2");
    }

    @Property(seed = "1", tries = 200)
    void anyEncodedPasswordArrivesAndIsNeverShown(@ForAll @NotEmpty @CharRange(from = ' ', to = 'ÿ') String password) {
        String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");

        DatabaseEndpoint endpoint = only("postgresql://ann:" + encoded + "@db/pbs");

        assertThat(endpoint.password()).isEqualTo(password);
        assertThat(endpoint).hasToString("postgresql://ann@db:5432/pbs");
    }
}
