package org.partita.server.mail;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.job.Owner;
import org.partita.core.mail.Mail;
import org.partita.core.mail.MailSettings;
import org.partita.core.state.Actor;
import org.partita.server.state.ChangeEntry;

/**
 * An event that a user may have asked to be mailed about.
 *
 * @param points the Mail_Points letters, any one of which requests this mail
 */
record MailNotice(String points, List<String> lines) {
    static Optional<MailNotice> of(String points, String... lines) {
        return Optional.of(new MailNotice(points, List.of(lines)));
    }

    boolean isRequestedBy(String mailPoints) {
        return points.chars().anyMatch(point -> mailPoints.indexOf(point) >= 0);
    }

    static boolean isByOwner(ChangeEntry entry, Owner owner) {
        return entry.actor() instanceof Actor.ByUser by && by.user().equals(owner.user());
    }

    Mail toMail(List<String> users, Owner owner, String subject, String... heading) {
        return Mail.toUncheckedNames(
                users.isEmpty()
                        ? List.of(owner.user())
                        : users.stream()
                                .map(user -> MailSettings.expandOwnerVariable(user, owner.user()))
                                .toList(),
                subject,
                Stream.concat(Stream.of(heading), lines.stream()).toList());
    }
}
