package org.partita.server.security;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.core.access.Gate;
import org.partita.core.api.ReservationRequest;
import org.partita.core.attribute.Edit;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;

/**
 * Tells a user's name that has a blank from a forgotten comma in an access list, by asking whether there is such an account. The
 * name is passed on as NAME@*, which means the same and is taken without asking, so a stored list replays on any host.
 */
public record UserLists(Function<String, Future<Boolean>> isAccount) {
    /** Each look-up runs a program. */
    private static final int MOST_LOOKUPS = 100;

    public Future<List<Edit>> resolve(List<Edit> edits) {
        List<Edit> lists = edits.stream().filter(UserLists::isOfUsers).toList();
        return requireAccounts(lists.stream()
                        .filter(edit -> edit.op() != Edit.Op.SUBTRACT)
                        .map(edit -> Objects.requireNonNull(edit.value())))
                .map(known -> edits.stream()
                        .map(edit -> isOfUsers(edit)
                                ? new Edit(edit.attribute(), edit.op(), marked(Objects.requireNonNull(edit.value())))
                                : edit)
                        .toList());
    }

    public Future<ReservationRequest> resolve(ReservationRequest request) {
        Map<String, String> attributes = new HashMap<>(Objects.requireNonNullElse(request.attributes(), Map.of()));
        String name = ReservationAttributes.USERS.name();
        String list = attributes.get(name);
        if (list == null || !list.contains(" ")) {
            return Future.succeededFuture(request);
        }
        attributes.put(name, marked(list));
        return requireAccounts(Stream.of(list))
                .map(request.with(attributes, Objects.requireNonNullElse(request.resources(), Map.of())));
    }

    private static boolean isOfUsers(Edit edit) {
        return edit.value() != null
                && Stream.of(Gate.USER, Gate.RESV_USER)
                        .anyMatch(gate -> gate.list().name().equalsIgnoreCase(edit.attribute()));
    }

    private Future<?> requireAccounts(Stream<String> lists) {
        List<String> names = lists.flatMap(list -> TextList.parse(list).items().stream())
                .filter(UserLists::isInDoubt)
                .map(entry -> entry.replaceFirst("^[+-]", ""))
                .distinct()
                .toList();
        if (names.size() > MOST_LOOKUPS) {
            throw ErrorCode.BAD_VALUE.because(
                    "with more than " + MOST_LOOKUPS + " names that have a blank, write each as NAME@*");
        }
        return Future.all(names.stream().map(this::requireAccount).toList());
    }

    private Future<String> requireAccount(String name) {
        return isAccount.apply(Text.requireKey(name)).map(known -> {
            if (!known) {
                throw ErrorCode.BAD_VALUE.because("the server's host has no user '" + name
                        + "'; separate users by commas, or write one whom only other hosts know as NAME@*");
            }
            return name;
        });
    }

    private static String marked(String list) {
        return list.contains(" ")
                ? new TextList(TextList.parse(list).items().stream()
                                .map(entry -> isInDoubt(entry) ? entry + "@*" : entry)
                                .toList())
                        .text()
                : list;
    }

    private static boolean isInDoubt(String entry) {
        return entry.contains(" ") && !entry.contains("@");
    }
}
