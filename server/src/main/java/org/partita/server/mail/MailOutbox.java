package org.partita.server.mail;

import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.partita.core.mail.Mail;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.ReadView;
import org.partita.server.state.writer.WriterObserver;

/**
 * Hands the mail that commits have stored to the {@link MailQueue}, and deletes each row once its mail is sent or given up. It runs one
 * query at a time, so a read never brings back a row that has just been deleted. All of it belongs to the writer's thread.
 */
public final class MailOutbox implements WriterObserver {
    private static final int ROWS_A_READ = 2000;
    private static final long RETRY_MILLIS = 1000;

    private final Context context;
    private final ReadView readView;
    private final PendingMail table;
    private final MailQueue post;

    /** The rows that were handed over and are not yet deleted. A new term reads the whole table again, and skips these. */
    private final Set<Long> handedOver = new HashSet<>();

    private final Set<Long> finished = new HashSet<>();
    private long lastRead;
    private long termStart;
    private boolean hasUnread;
    private boolean working;

    public MailOutbox(Context context, ReadView readView, PendingMail table, MailQueue post) {
        this.context = context;
        this.readView = readView;
        this.table = table;
        this.post = post;
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        if (changes.stream().anyMatch(each -> !each.entry().records(Mail.class).isEmpty())) {
            hasUnread = true;
            catchUp();
        }
    }

    @Override
    public void onReloaded() {
        lastRead = 0;
        termStart = readView.now();
        hasUnread = true;
        catchUp();
    }

    /** The server that takes over sends what is in the table. */
    @Override
    public void onStepDown() {
        post.forgetStored();
        handedOver.clear();
    }

    private void catchUp() {
        if (working || !readView.isWritable() || (!hasUnread && finished.isEmpty())) {
            return;
        }
        working = true;
        Set<Long> ids = Set.copyOf(finished);
        table.remove(ids)
                .compose(removed -> {
                    finished.removeAll(ids);
                    handedOver.removeAll(ids);
                    return hasUnread ? read() : Future.succeededFuture();
                })
                .recover(failure -> {
                    hasUnread = true;
                    return context.owner().timer(RETRY_MILLIS);
                })
                .onComplete(done -> {
                    working = false;
                    catchUp();
                });
    }

    private Future<Void> read() {
        hasUnread = false;
        long epoch = readView.epoch();
        return table.after(lastRead, ROWS_A_READ).compose(rows -> {
            if (readView.isWritable() && readView.epoch() == epoch) {
                hasUnread |= rows.size() == ROWS_A_READ;
                rows.forEach(this::handOver);
            }
            return Future.succeededFuture();
        });
    }

    private void handOver(PendingMail.StoredMail row) {
        lastRead = row.id();
        if (!handedOver.add(row.id())) {
            return;
        }
        Runnable removal = () -> context.runOnContext(onLoop -> {
            finished.add(row.id());
            catchUp();
        });
        if (row.mail().isPresent()) {
            post.acceptStored(row.mail().get(), row.at(), row.at() < termStart, removal);
        } else {
            post.drop("unknown recipients", "its row " + row.id() + " of pending_mail cannot be read");
            removal.run();
        }
    }
}
