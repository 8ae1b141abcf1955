package org.partita.server.machine;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.job.Owner;
import org.partita.core.mail.Mail;
import org.partita.core.mail.Mailing;

/**
 * Something that a person may have asked to hear of.
 *
 * @param points the letters of Mail_Points, any of which asks for it
 */
record Notice(String points, List<String> lines) {
    static Optional<Notice> of(String points, String... lines) {
        return Optional.of(new Notice(points, List.of(lines)));
    }

    boolean isAmong(String mailPoints) {
        return points.chars().anyMatch(point -> mailPoints.indexOf(point) >= 0);
    }

    /** Whether the server, or a person other than the owner, brought a change about. */
    static boolean isImposed(Entry entry, Owner owner) {
        return !Owner.userOf(entry.actor()).equals(owner.user());
    }

    Mail to(List<String> users, Owner owner, String subject, String... heading) {
        return Mail.toNames(
                users.isEmpty()
                        ? List.of(owner.user())
                        : users.stream()
                                .map(user -> Mailing.expanded(user, owner.user()))
                                .toList(),
                subject,
                Stream.concat(Stream.of(heading), lines.stream()).toList());
    }
}
