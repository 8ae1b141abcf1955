package org.partita.server.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.mail.Mail;
import org.partita.server.os.CleanProcessBuilders;

/** Sends mail by running the site's sendmail program. */
record SendmailTransport(Path program, Duration timeout) implements MailTransport {
    private static final int MAX_OUTPUT_BYTES = 300;
    private static final int KILLED_EXIT_STATUS = 137;

    @Override
    public Map<String, String> deliver(String from, Mail mail) throws IOException, InterruptedException {
        FileTrustCheck.requireTrusted(program);
        // The timeout command kills the whole process group. With -i, a line with a single dot does not end the
        // message.
        List<String> command = new ArrayList<>(List.of(
                "timeout",
                "-s",
                "KILL",
                Double.toString(timeout.toMillis() / 1e3),
                program.toString(),
                "-i",
                "-f",
                from));
        command.addAll(mail.to());
        Process process =
                CleanProcessBuilders.of(command).redirectErrorStream(true).start();
        boolean taken = write(process, text(from, mail));
        int status = process.waitFor();
        // Reads only the output that is already available, because a child that continues the delivery may keep the
        // pipe open.
        try (InputStream output = process.getInputStream()) {
            String complaint =
                    new String(output.readNBytes(Math.min(output.available(), MAX_OUTPUT_BYTES)), UTF_8).strip();
            if (status == KILLED_EXIT_STATUS) {
                throw new IOException("it was killed after at most " + timeout.toSeconds() + " s");
            }
            if (status != 0 || !taken) {
                throw new IOException((status == 0 ? "it did not read the message" : "it ended with status " + status)
                        + (complaint.isEmpty() ? "" : ": " + complaint));
            }
        }
        return Map.of();
    }

    private static boolean write(Process process, String text) {
        try (OutputStream input = process.getOutputStream()) {
            input.write(text.getBytes(UTF_8));
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static String text(String from, Mail mail) {
        return String.join(
                "\n",
                "From: " + from,
                "To: " + String.join(",\n ", mail.to()),
                "Subject: " + mail.subject(),
                "Auto-Submitted: auto-generated",
                "MIME-Version: 1.0",
                "Content-Type: text/plain; charset=UTF-8",
                "Content-Transfer-Encoding: 8bit",
                "",
                mail.body());
    }
}
