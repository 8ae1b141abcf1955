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
import org.partita.core.home.Trust;
import org.partita.core.mail.Mail;
import org.partita.server.process.Programs;

/** Runs the site's sendmail. */
record SendmailCarrier(Path program, Duration patience) implements Carrier {
    private static final int MOST_COMPLAINT_BYTES = 300;
    private static final int KILLED = 137;

    @Override
    public Map<String, String> deliver(String from, Mail mail) throws IOException, InterruptedException {
        Trust.require(program);
        // timeout kills the whole process group. With -i, a line of one dot does not end the message.
        List<String> command = new ArrayList<>(List.of(
                "timeout",
                "-s",
                "KILL",
                Double.toString(patience.toMillis() / 1e3),
                program.toString(),
                "-i",
                "-f",
                from));
        command.addAll(mail.to());
        Process process = Programs.clean(command).redirectErrorStream(true).start();
        boolean taken = write(process, text(from, mail));
        int status = process.waitFor();
        // Only what is there is read, since a child that goes on delivering may keep the pipe open.
        try (InputStream output = process.getInputStream()) {
            String complaint =
                    new String(output.readNBytes(Math.min(output.available(), MOST_COMPLAINT_BYTES)), UTF_8).strip();
            if (status == KILLED) {
                throw new IOException("it was killed after at most " + patience.toSeconds() + " s");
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
