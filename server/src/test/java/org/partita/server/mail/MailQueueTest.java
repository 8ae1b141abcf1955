package org.partita.server.mail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Vertx;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.AlertKind;
import org.partita.core.attribute.Settings;
import org.partita.core.mail.Mail;
import org.partita.core.mail.MailSettings;
import org.partita.core.restore.RestoredCopy;
import org.partita.server.state.ServerIdentity;

class MailQueueTest {
    private static final Mail MAIL =
            new Mail(List.of("alice", "-oQ/tmp", "b@example.org"), "hi\r\nBcc: x", List.of("caf\u00e9", ".", "a\nb"));
    private static final Vertx VERTX = Vertx.vertx();

    private final MeterRegistry metrics = new SimpleMeterRegistry();
    private final AtomicLong now = new AtomicLong(1000);
    private final AtomicInteger storedRows = new AtomicInteger();
    private Settings settings = Settings.NONE;

    @TempDir
    Path directory;

    @AfterAll
    static void stop() {
        VERTX.close().await();
    }

    private MailQueue office(String mailer, Map<String, String> environment) {

        return new MailQueue(
                VERTX,
                new ServerIdentity("root", "head", directory, ZoneOffset.UTC),
                () -> new MailSettings(settings.with(MailSettings.MAILER, mailer)),
                now::get,
                environment,
                metrics);
    }

    private Path sendmail(String script) throws IOException {
        return Files.setAttribute(
                Files.writeString(directory.resolve("sendmail"), "#!/bin/sh\ncd \"${0%/*}\"\n" + script),
                "unix:mode",
                0755);
    }

    private double count(String outcome) {
        return metrics.counter("partita.mails", "outcome", outcome).count();
    }

    @Test
    void textStaysTextWithSendmail() throws IOException {
        settings = settings.with(MailSettings.DOMAIN, "site.example");
        office(
                        "/no/sendmail",
                        Map.of(
                                MailSettings.MAILER_VARIABLE,
                                sendmail("echo \"$*\" >got; cat >>got").toString()))
                .accept(MAIL);
        await().until(() -> count("sent") == 1);
        assertThat(Files.readString(directory.resolve("got")))
                .startsWith("-i -f adm@site.example alice@site.example b@example.org\nFrom: adm@site.example\n")
                .contains("\nSubject: hi??Bcc: x\n")
                .endsWith("\n\ncaf\u00e9\n.\na?b\n");
    }

    @Test
    void aDirectorysNamesAreQuotedAndOneThatCannotBeIsReported() throws IOException {
        settings = settings.with(MailSettings.DOMAIN, "site.example");
        MailQueue office =
                office(sendmail("printf '%s\\n' \"$@\" >got; cat >/dev/null").toString(), Map.of());

        office.accept(Mail.toUncheckedNames(
                List.of("CORP\\ann", "ann lee@corp", "ann@corp", "jos\u00e9"), "job 1", List.of()));
        office.accept(Mail.toUncheckedNames(List.of("-oQ/tmp"), "job 2", List.of()));

        await().until(() -> count("sent") == 1);
        assertThat(Files.readAllLines(directory.resolve("got")))
                .endsWith("\"CORP\\\\ann\"@site.example", "\"ann lee\"@corp", "ann@corp");
        assertThat(office.drainLosses())
                .containsOnlyKeys("jos\u00e9", "-oQ/tmp")
                .containsValue("job 2: no address can be made of that name");
    }

    @Test
    void anAddressThatSmtpDoesNotTakeIsReported() throws IOException {
        Mail mail = new Mail(List.of("CORP\\ann", "ann lee", "gone"), "hi", List.of());

        assertThat(smtpDialogue("", "sent", mail)).contains("RCPT TO:<\"CORP\\\\ann\"@head>");

        assertThat(count("dropped")).isEqualTo(2);
    }

    @Test
    void aStuckSendmailHoldsNobodyUpAndTheQueueIsBounded() throws IOException {
        Path program = sendmail("cat >got; while [ -e \"$0\" ]; do sleep 0.05; done");
        MailQueue office = office(program.toString(), Map.of());
        store(office);
        await().until(() -> Files.exists(directory.resolve("got")));
        IntStream.range(0, MailQueue.MAX_WAITING + 7).forEach(i -> store(office));
        assertThat(count("dropped")).isEqualTo(7);

        Files.delete(program);
        await().atMost(Duration.ofMinutes(1)).until(() -> count("failed") == MailQueue.MAX_WAITING);
        assertThat(office.drainLosses().values()).singleElement().asString().contains("10000 other mails");

        // Failed mails are dropped to make room for a new one.
        sendmail("cat >got");
        store(office);
        await().until(() -> count("sent") == 2);
        assertThat(count("dropped")).isEqualTo(8);
        awaitStored(MailQueue.MAX_WAITING - 1);
    }

    @Test
    void mailThatFailedIsTriedAgainAfterAPauseAndAfterARestart() throws IOException {
        String program = sendmail("exit 75").toString();
        MailQueue office = office(program, Map.of());
        store(office);
        await().until(() -> count("failed") == 1);
        now.addAndGet(5);
        office.tick();
        await().until(() -> count("failed") == 2);
        awaitStored(1);

        sendmail("cat >got");
        office(program, Map.of()).acceptStored(MAIL, 1000, true, storedRows::decrementAndGet);
        await().until(() -> count("sent") == 1);
        assertThat(directory.resolve("got")).content(UTF_8).contains("To: alice", "caf\u00e9");
        awaitStored(0);
    }

    @Test
    void mailIsGivenUpAfterADayAndTheAdminIsToldOnce() throws IOException {
        MailQueue office = office(sendmail("cat >got; echo no route; exit 75").toString(), Map.of());
        store(office);
        office.accept(new Mail(List.of("admin"), AlertKind.MAIL_LOST.heading() + " bob", List.of()));
        await().until(() -> count("failed") == 2);
        now.addAndGet(MailQueue.MAX_AGE_SECONDS);
        await().until(() -> {
            office.tick();
            return count("dropped") == 2;
        });
        assertThat(office.drainLosses())
                .hasSize(1)
                .hasEntrySatisfying(
                        "alice,b@example.org", why -> assertThat(why).contains("a day", "no route"));
        awaitStored(0);
    }

    @Test
    void aRestoredCopyDropsWhatWaited() throws IOException {
        MailQueue office = office(sendmail("exit 75").toString(), Map.of());
        store(office);
        await().until(() -> count("failed") == 1);

        settings = settings.with(RestoredCopy.ATTRIBUTE, "True");
        office.tick();
        store(office);
        awaitStored(0);
        assertThat(count("failed")).isEqualTo(1);
    }

    @Test
    void aServerThatIsReplacedLeavesStoredMailToTheNext() throws IOException {
        MailQueue office = office(sendmail("exit 75").toString(), Map.of());
        store(office);
        office.accept(new Mail(List.of("admin"), "alert", List.of()));
        await().until(() -> count("failed") == 2);

        office.forgetStored();
        sendmail("cat >>got");
        now.addAndGet(5);
        office.tick();
        await().until(() -> count("sent") == 1);
        assertThat(directory.resolve("got"))
                .content(UTF_8)
                .contains("To: admin")
                .doesNotContain("alice");
        assertThat(storedRows).hasValue(1);
    }

    private void store(MailQueue office) {
        store(office, MAIL);
    }

    private void store(MailQueue office, Mail mail) {
        storedRows.incrementAndGet();
        office.acceptStored(mail, now.get(), false, storedRows::decrementAndGet);
    }

    private void awaitStored(int count) {
        await().until(() -> storedRows.get() == count);
    }

    @ParameterizedTest
    @CsvSource({"sleep 600, 100, killed", "cat >got; echo no queue >&2; exit 75, 30000, status 75: no queue"})
    void sendmailsFailureIsNamed(String script, long millis, String cause) throws IOException {
        MailTransport mailTransport = new SendmailTransport(sendmail(script), Duration.ofMillis(millis));
        assertThatThrownBy(() -> mailTransport.deliver("adm", MAIL)).hasMessageContaining(cause);
    }

    @Test
    void sendsThroughSmtp() throws IOException {
        assertThat(smtpDialogue("", "sent"))
                .contains("MAIL FROM:<adm@head>", "RCPT TO:<alice@head>", "RCPT TO:<b@example.org>", "..")
                .noneMatch(line -> line.startsWith("Bcc") || line.contains("-oQ"));
    }

    @Test
    void sendsNoPasswordWithoutTls() throws IOException {
        Files.writeString(
                Files.createDirectory(directory.resolve("server_priv")).resolve("smtp.password"), "secret\n");
        assertThat(smtpDialogue("pbs@", "failed"))
                .contains("EHLO head")
                .noneMatch(line -> line.startsWith("AUTH") || line.startsWith("MAIL"));
        assertThat(Files.getPosixFilePermissions(directory.resolve("server_priv/smtp.password")))
                .doesNotContain(PosixFilePermission.OTHERS_READ);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sendmail", "smtp://u:password@host", "smtp://host:70000", "http://host"})
    void refusesOtherMailers(String text) {
        assertThatThrownBy(() -> MailSettings.MAILER.parse(text)).hasMessageContaining("absolute path");
    }

    private List<String> smtpDialogue(String user, String outcome) throws IOException {
        return smtpDialogue(user, outcome, MAIL);
    }

    private List<String> smtpDialogue(String user, String outcome, Mail mail) throws IOException {
        try (ServerSocket port = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port.setSoTimeout(30_000);
            store(office("smtp://" + user + "127.0.0.1:" + port.getLocalPort(), Map.of()), mail);
            List<String> heard = new ArrayList<>();
            try (Socket client = port.accept()) {
                client.setSoTimeout(30_000);
                BufferedReader lines = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
                PrintStream replies = new PrintStream(client.getOutputStream(), true, UTF_8);
                replies.print("220 mock\r\n");
                boolean inData = false;
                for (String line; (line = lines.readLine()) != null; ) {
                    heard.add(line);
                    inData = line.equals("DATA") || (inData && !line.equals("."));
                    replies.print(
                            line.equals("DATA")
                                    ? "354 go on\r\n"
                                    : inData
                                            ? ""
                                            : line.startsWith("EHLO")
                                                    ? "250-mock\r\n250 AUTH PLAIN\r\n"
                                                    : line.startsWith("RCPT TO:<gone")
                                                            ? "550 no such user\r\n"
                                                            : "250 ok\r\n");
                }
            }
            await().until(() -> count(outcome) == 1);
            awaitStored(outcome.equals("sent") ? 0 : 1);
            return heard;
        }
    }
}
