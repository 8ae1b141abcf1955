package org.partita.server.security;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.access.AclKind;
import org.partita.core.api.ReservationRequest;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.error.ErrorCode;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;

/**
 * Settles what an entry in a list of users means, by asking whether there is such an account: "ann lee" may be a forgotten comma, and
 * "ann@corp" may be ann on the host corp. An account is passed on as NAME@*, which has one meaning and is taken without asking, so a
 * stored list replays on any host.
 */
public record UserAclResolver(Function<String, Future<Boolean>> isAccount) {
    /** The number is limited because each look-up runs a program. */
    private static final int MAX_LOOKUPS = 500;

    public Future<List<AttributeEdit>> resolve(List<AttributeEdit> edits) {
        return accounts(edits.stream()
                        .filter(edit -> isUserAclEdit(edit) && edit.op() != AttributeEdit.Op.SUBTRACT)
                        .map(edit -> Objects.requireNonNull(edit.value())))
                .map(accounts -> edits.stream()
                        .map(edit -> isUserAclEdit(edit) ? qualifyAmbiguousNames(edit, accounts) : edit)
                        .toList());
    }

    public Future<ReservationRequest> resolve(ReservationRequest request) {
        Map<String, String> attributes = new HashMap<>(Objects.requireNonNullElse(request.attributes(), Map.of()));
        String name = ReservationAttributes.USERS.name();
        String list = attributes.get(name);
        if (list == null) {
            return Future.succeededFuture(request);
        }
        return accounts(Stream.of(list)).map(accounts -> {
            attributes.put(name, qualifyAmbiguousNames(list, accounts));
            return request.withAttributesAndResources(
                    attributes, Objects.requireNonNullElse(request.resources(), Map.of()));
        });
    }

    private static boolean isUserAclEdit(AttributeEdit edit) {
        return edit.value() != null
                && Stream.of(AclKind.USER, AclKind.RESV_USER)
                        .anyMatch(aclKind -> aclKind.listAttribute().name().equalsIgnoreCase(edit.attribute()));
    }

    /** Those of the entries in doubt that are accounts. */
    private Future<Set<String>> accounts(Stream<String> lists) {
        List<String> names = lists.flatMap(list -> TextList.parse(list).items().stream())
                .filter(entry -> mayLackComma(entry) || mayNameHost(entry))
                .map(UserAclResolver::unsigned)
                .distinct()
                .toList();
        if (names.size() > MAX_LOOKUPS) {
            throw ErrorCode.BAD_VALUE.because(
                    "at most " + MAX_LOOKUPS
                            + " entries with a blank or a host can be given at once; add the others with +=, or write them as NAME@*");
        }
        Map<String, Future<Boolean>> answers = names.stream().collect(Collectors.toMap(name -> name, this::lookUp));
        return Future.all(List.copyOf(answers.values()))
                .map(all -> names.stream()
                        .filter(name ->
                                Objects.requireNonNull(answers.get(name)).result())
                        .collect(Collectors.toSet()));
    }

    private Future<Boolean> lookUp(String name) {
        return isAccount.apply(Text.requireIndexableKey(name)).map(known -> {
            if (!known && mayLackComma(name)) {
                throw ErrorCode.BAD_VALUE.because("the server's host has no user '" + name
                        + "'; separate users by commas, or write one whom only other hosts know as NAME@*");
            }
            return known;
        });
    }

    /** An entry is removed in either of its meanings, since its account may be gone. */
    private static AttributeEdit qualifyAmbiguousNames(AttributeEdit edit, Set<String> accounts) {
        String list = Objects.requireNonNull(edit.value());
        return new AttributeEdit(
                edit.attribute(),
                edit.op(),
                edit.op() == AttributeEdit.Op.SUBTRACT
                        ? rewritten(
                                list,
                                entry -> mayNameHost(entry)
                                        ? Stream.of(entry, entry + "@*")
                                        : Stream.of(mayLackComma(entry) ? entry + "@*" : entry))
                        : qualifyAmbiguousNames(list, accounts));
    }

    private static String qualifyAmbiguousNames(String list, Set<String> accounts) {
        return rewritten(list, entry -> Stream.of(accounts.contains(unsigned(entry)) ? entry + "@*" : entry));
    }

    private static String rewritten(String list, Function<String, Stream<String>> rule) {
        List<String> given = TextList.parse(list).items();
        List<String> meant = given.stream().flatMap(rule).toList();
        return meant.equals(given) ? list : new TextList(meant).text();
    }

    private static String unsigned(String entry) {
        return entry.replaceFirst("^[+-]", "");
    }

    private static boolean mayLackComma(String entry) {
        return entry.contains(" ") && !entry.contains("@");
    }

    /** An entry that denies needs no settling, since it keeps both out. */
    private static boolean mayNameHost(String entry) {
        return !entry.startsWith("-") && unsigned(entry).matches("[^@*]+@[^@*]+");
    }
}
