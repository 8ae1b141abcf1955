package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.error.FatalException;
import org.partita.core.link.VertxFactory;
import org.partita.server.store.postgres.DatabaseConnector;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SitePostgres;
import org.partita.tests.fixture.TestCertificate;
import org.partita.tests.fixture.TestPostgres;

/** Checks that Partita either works with an externally managed PostgreSQL, or refuses it and names the cause. */
class SiteDatabaseTest {
    private static final Vertx VERTX = VertxFactory.create();

    @AutoClose
    private static final SitePostgres SITE = new SitePostgres();

    @BeforeAll
    static void start() throws Exception {
        TestCertificate authority = TestCertificate.authority("site");
        TestCertificate server = authority.issue("db", "localhost", "*.db.test");
        TestCertificate client = authority.issue("certified");
        String stranger = TestCertificate.authority("stranger").pem();
        Map.of(
                        "ca.pem", authority.pem(),
                        "both.pem", stranger + authority.pem(),
                        "stranger.pem", stranger,
                        "server.pem", server.pem() + server.key(),
                        "client.pem", client.pem(),
                        "client.key", client.key(),
                        "locked.key", client.key("hush"),
                        "server.crl", authority.revocationList(server),
                        "client.crl", authority.revocationList(client),
                        "pgpass", "other:*:*:*:wrong\n*:*:pbs:ann:hush")
                .forEach(SITE::append);
        SITE.append("data/postgresql.conf", """
                ssl = on
                ssl_cert_file = '../server.pem'
                ssl_key_file = '../server.pem'
                ssl_ca_file = '../ca.pem'
                hba_file = '%s'
                password_encryption = 'scram-sha-256'""".formatted(SITE.append("hba", """
                local all postgres trust
                hostssl all certified 127.0.0.1/32 cert
                hostssl all strict 127.0.0.1/32 scram-sha-256
                host all strict 127.0.0.1/32 reject
                host all all 127.0.0.1/32 scram-sha-256""")));
        SITE.start();
        admin("postgres", "CREATE ROLE ann LOGIN PASSWORD 'hush'; CREATE ROLE strict LOGIN PASSWORD 'hush'");
        admin("postgres", "CREATE ROLE certified LOGIN; CREATE ROLE guest LOGIN PASSWORD 'hush'");
        admin("postgres", "CREATE DATABASE pbs OWNER ann");
    }

    @AfterAll
    static void stop() {
        VERTX.close().await();
    }

    private static void admin(String database, String sql) {
        TestPostgres.query(VERTX, SITE.superuserUrl(database), sql);
    }

    private static String url(String user, String database) {
        return "postgresql://" + user + ":hush@127.0.0.1:" + SITE.port + "/" + database;
    }

    private static PostgresDatabase with(String parameters) {
        return PostgresDatabase.at("postgresql://ann@localhost:" + SITE.port + "/pbs?"
                + (parameters.contains("passfile") ? "" : "password=hush&")
                + parameters.replace("~", SITE.directory.toString()));
    }

    /** Checks both drivers: the server uses Vert.x's, and migrations, backups and restores use JDBC. */
    private static void assertBothDriversSee(PostgresDatabase database, String sql, String expected)
            throws SQLException {
        database.ensureRunning();
        try (Connection connection = database.dataSource().getConnection();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            rows.next();
            assertThat(rows.getString(1)).startsWith(expected);
        }
        assertThat(ask(database.connector(), sql)).startsWith(expected);
    }

    private static String ask(DatabaseConnector connector, String sql) {
        Pool pool = connector.pool(VERTX, new PoolOptions());
        return pool.query(sql)
                .execute()
                .eventually(pool::close)
                .await()
                .iterator()
                .next()
                .getString(0);
    }

    private static void assertRefused(Runnable start, String... words) {
        assertThatThrownBy(start::run)
                .isInstanceOf(FatalException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContainingAny("hush", "\n");
    }

    @ParameterizedTest
    @CsvSource({
        "'', TLS",
        "sslmode=disable, plain",
        "sslmode=allow, plain",
        "sslmode=allow&user=strict, TLS",
        "ssl=true&channel_binding=require, TLS",
        "sslmode=verify-ca&sslrootcert=~/both.pem&host=127.0.0.1, TLS",
        "sslmode=verify-full&sslrootcert=~/ca.pem&sslcrl=~/client.crl, TLS",
        "sslmode=verify-full&sslrootcert=~/ca.pem&host=one.db.test&hostaddr=127.0.0.1, TLS",
        "ssl_max_protocol_version=TLSv1.2, TLSv1.2",
        "ssl_min_protocol_version=TLSv1.3, TLSv1.3",
        "user=certified&sslcert=~/client.pem&sslkey=~/client.key, TLS",
        "user=certified&sslcert=~/client.pem&sslkey=~/locked.key&sslpassword=hush, TLS",
        "passfile=~/pgpass, TLS",
        "user=postgres&host=~&sslmode=require, plain"
    })
    void connectsAsLibpqWould(String parameters, String transport) throws SQLException {
        assertBothDriversSee(
                with(parameters),
                "SELECT coalesce(version, 'plain') FROM pg_stat_ssl WHERE pid = pg_backend_pid()",
                transport);
    }

    @ParameterizedTest
    @CsvSource({
        "sslmode=verify-full, not trusted",
        "sslrootcert=system, not trusted",
        "sslmode=require&sslrootcert=~/stranger.pem, not trusted",
        "sslmode=verify-full&sslrootcert=~/ca.pem&host=127.0.0.1, not for 127.0.0.1",
        "sslmode=verify-full&sslrootcert=~/ca.pem&host=db&hostaddr=127.0.0.1, not for db",
        "sslmode=verify-ca&sslrootcert=~/ca.pem&sslcrl=~/server.crl, revoked",
        "sslmode=verify-ca&sslrootcert=~/none.pem, none.pem does not exist",
        "sslmode=verify-ca&sslrootcert=~/hba, cannot use the sslrootcert",
        "user=certified&sslcert=~/client.pem&sslkey=~/locked.key, sslpassword",
        "user=certified&sslcert=~/client.pem&sslkey=~/client.pem, no private key",
        "user=certified&sslmode=require&sslcert=~/client.pem&sslkey=~/client.key&sslcertmode=disable, certificate",
        "sslmode=disable&channel_binding=require, inding",
        "user=strict&sslmode=disable, pg_hba.conf",
        "passfile=~/postgres, cannot use the passfile",
        "passfile=~/pgpass&user=strict, password",
        "dbname=none, createdb"
    })
    void bothDriversRefuseWhatLibpqWould(String parameters, String cause) {
        assertRefused(with(parameters)::ensureRunning, cause);
        assertThatThrownBy(() -> ask(with(parameters).connector(), "SELECT 'in'"));
    }

    @Test
    @DisabledIfSystemProperty(named = SitePostgres.BIN_PROPERTY, matches = ".+", disabledReason = "It needs version 17")
    void tlsMayComeFirst() throws SQLException {
        assertBothDriversSee(with("sslmode=require&sslnegotiation=direct"), "SELECT current_user::text", "ann");
    }

    @Test
    void theUrlsSettingsArriveAndASitesDoNotUpsetTheServers() throws SQLException {
        PostgresDatabase database = with("application_name=pbs%20head&options=-c%20lock_timeout%3D7s%20-c%20"
                + "default_transaction_isolation%3Dserializable");

        assertBothDriversSee(
                database,
                "SELECT current_setting('application_name') || current_setting('lock_timeout')",
                "pbs head7s");
        assertThat(ask(database.connector(), "SHOW transaction_isolation")).isEqualTo("read committed");
    }

    @ParameterizedTest
    @CsvSource({"LATIN1", "SQL_ASCII"})
    void anotherEncodingIsRefusedButCanBeReachedForABackup(String encoding) {
        admin(
                "postgres",
                "CREATE DATABASE \"%s\" OWNER ann ENCODING '%s' TEMPLATE template0".formatted(encoding, encoding));
        PostgresDatabase database = PostgresDatabase.at(url("ann", encoding));

        database.ensureRunning();

        assertRefused(database::migrate, "encoding " + encoding, "UTF8");
        assertRefused(database::requireMigratable, "encoding " + encoding);
        assertRefused(database::requireKnownSchema, "encoding " + encoding);
    }

    @Test
    void eachRightThatIsMissingIsNamed() {
        admin("postgres", "CREATE DATABASE rights");
        PostgresDatabase database = PostgresDatabase.at(url("guest", "rights"));
        assertRefused(database::migrate, "GRANT CREATE ON DATABASE rights TO guest");

        admin("rights", "CREATE SCHEMA partita AUTHORIZATION guest");
        database.migrate();
        assertThat(ask(database.connector(), "SELECT job_name((1::int8 << 62) + (12::int8 << 28) + 3)"))
                .isEqualTo("12[3]");
        PostgresDatabase other = PostgresDatabase.at(url("ann", "rights"));
        assertRefused(other::migrate, "the schema partita belongs to guest");
        admin("rights", "GRANT ALL ON SCHEMA partita TO ann");
        assertRefused(other::migrate, "the table partita.", "belongs to guest");

        database.requireConnections();
        admin("rights", "ALTER ROLE guest SET default_transaction_read_only = on");
        assertRefused(database::migrate, "default_transaction_read_only");
        admin("rights", "ALTER ROLE guest CONNECTION LIMIT 8");
        assertRefused(database::requireConnections, "of the 13 connections", "CONNECTION LIMIT");
    }

    @Test
    void aStandbyIsRefusedAloneAndPassedOverUntilItIsThePrimary() throws SQLException {
        try (SitePostgres standby = new SitePostgres()) {
            standby.append("data/standby.signal", "");
            standby.start();
            assertRefused(PostgresDatabase.at(standby.superuserUrl("postgres"))::migrate, "read-only standby");
            assertRefused(
                    PostgresDatabase.at("postgresql://postgres@127.0.0.1:" + standby.port + "?sslmode=require")
                            ::ensureRunning,
                    "does not support SSL",
                    "sslmode");

            PostgresDatabase both = PostgresDatabase.at("postgresql://postgres@/?host=/none,127.0.0.1,%s&port=1,%d,%d"
                    .formatted(SITE.directory, standby.port, SITE.port));
            DatabaseConnector earlier = both.connector();
            assertBothDriversSee(both, "SHOW port", String.valueOf(SITE.port));
            standby.sh("pg_ctl -D data -w promote");
            both.ensureRunning();
            assertThat(ask(earlier, "SHOW port")).isEqualTo(String.valueOf(standby.port));
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "pgbouncer", matches = ".+")
    void pgBouncerServesInSessionModeAndIsRefusedInTheOthers() {
        admin("postgres", "CREATE DATABASE pooled OWNER ann");
        int port = SitePostgres.freePort();
        Path settings = SITE.append("pgbouncer.ini", """
                [databases]
                session = %1$s pool_mode=session
                small = %1$s pool_mode=session pool_size=5
                transaction = %1$s pool_mode=transaction
                statement = %1$s pool_mode=statement
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %2$d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %3$s
                logfile = pgbouncer.log
                pidfile = pgbouncer.pid""".formatted(
                "host=127.0.0.1 dbname=pooled port=" + SITE.port, port, SITE.append("users", "\"ann\" \"hush\"")));
        SITE.sh("'" + System.getProperty("pgbouncer") + "' -d " + settings);
        String pooled = "postgresql://ann:hush@127.0.0.1:" + port + "/";
        try (RealCluster cluster = new RealCluster()) {
            RealCluster.eventually(PostgresDatabase.at(pooled + "session")::ensureRunning);
            assertRefused(PostgresDatabase.at(pooled + "transaction")::ensureRunning, "pool_mode = session");
            assertRefused(PostgresDatabase.at(pooled + "statement")::ensureRunning, "pool_mode = session");
            assertRefused(
                    PostgresDatabase.at(pooled + "small?connect_timeout=2")::requireConnections,
                    "no more than 5",
                    "pool size");

            cluster.sh("partita up --port 0 --db " + pooled + "session");
            cluster.sh("qsub -W block=true -v WORD=\u65e5\u672c -- /bin/true && partita report jobs --by user"
                    + " && partita backup b.zip && partita restore --force --live b.zip && partita up");
            assertThat(cluster.sh("qselect -x")).hasLineCount(1);
        } finally {
            SITE.sh("kill $(cat pgbouncer.pid)");
        }
    }
}
