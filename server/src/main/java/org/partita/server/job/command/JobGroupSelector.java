package org.partita.server.job.command;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.access.Acl;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Owner;
import org.partita.core.value.TextList;
import org.partita.server.state.ServerIdentity;

/** Chooses from group_list the group that a job runs in and is counted against. */
final class JobGroupSelector {
    private JobGroupSelector() {}

    /** Of entries NAME[@HOST], the one for the server's host counts, else the one that names no host. A known name may hold an @ itself. */
    static Optional<String> nameFor(String host, List<String> entries, Predicate<String> isKnown) {
        return entries.stream()
                .map(entry -> isKnown.test(entry) ? new String[] {entry} : entry.split("@(?=[^@]*$)", 2))
                .filter(sides -> sides.length == 1 || Acl.matchesHost(sides[1], host))
                .max(Comparator.comparingInt(sides -> sides.length))
                .map(sides -> sides[0]);
    }

    static Owner choose(String list, Owner owner, ServerIdentity serverIdentity) {
        String group = nameFor(serverIdentity.host(), TextList.parse(list).items(), owner.groups()::contains)
                .orElseThrow(
                        () -> ErrorCode.BAD_GROUP.because("group_list names no group for " + serverIdentity.host()));
        if (!owner.groups().contains(group)) {
            throw ErrorCode.BAD_GROUP.because(owner.user() + " is not in group " + group);
        }
        if (!serverIdentity.isRunByRoot() && !group.equals(owner.group())) {
            throw ErrorCode.BAD_GROUP.because("only a cluster that root started can change a job's group");
        }
        List<String> groups = Stream.concat(Stream.of(group), owner.groups().stream())
                .distinct()
                .toList();
        return new Owner(owner.user(), groups, owner.host(), list);
    }
}
