package org.partita.tests.system;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.CompatibilityRow;
import org.partita.tests.fixture.RealCluster;

/**
 * Tests the commands and attributes that OpenPBS's manual offers to admins. The test has its own cluster, because the
 * table's rows change and stop it.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OpenPbsAdminCommandsTest {
    private static final Pattern CHANGED_OBJECT = Pattern.compile("(?:un)?set (server|\\w+ \\w+) .*");
    private static final Pattern WARNING = Pattern.compile("(?i)warning: ");
    private static RealCluster cluster;

    @BeforeAll
    static void start() {
        cluster = RealCluster.started("--nodes 1 --ncpus 4");
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Order(1)
    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = CompatibilityRow.ADMINS + "commands.csv", delimiter = '|', quoteCharacter = '`')
    void command(String line, String verdict, String text) {
        check(line, verdict, text, "JOB='-S /bin/sh -o /dev/null -e /dev/null -- /bin/sleep 600'; " + line);
    }

    @Order(2)
    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = CompatibilityRow.ADMINS + "attributes.csv", delimiter = '|', quoteCharacter = '`')
    void attribute(String directive, String verdict, String text) {
        Matcher change = CHANGED_OBJECT.matcher(directive);
        check(
                directive,
                verdict,
                text,
                "qmgr -c '" + directive + (change.matches() ? "; list " + change.group(1) : "") + "'");
    }

    @Order(3)
    @ParameterizedTest(name = "{0}")
    @CsvFileSource(resources = CompatibilityRow.ADMINS + "qterm.csv", delimiter = '|', quoteCharacter = '`')
    void stopping(String line, String verdict, String text) {
        check(line, verdict, text, line);
    }

    private static void check(String input, String verdict, String text, String line) {
        ProgramResult result = cluster.attempt(line);
        new CompatibilityRow(input, verdict, text)
                .check(!result.succeeded(), WARNING.matcher(result.output()).find(), result.output());
    }
}
