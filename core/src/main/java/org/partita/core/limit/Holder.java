package org.partita.core.limit;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.json.ApiSchema;

/**
 * Whom a limit is on.
 *
 * @param name GENERIC for each one that has no limit of its own
 */
@ApiSchema(name = "Holder", description = "The user, group or project that a limit applies to, or everyone together.")
public record Holder(Type type, String name) {
    public static final String GENERIC = "PBS_GENERIC";
    public static final Holder EVERYONE = new Holder(Type.OVERALL, "PBS_ALL");

    @ApiSchema(
            name = "HolderType",
            description = "The kinds of holder of a limit, in the order in which limits are checked.")
    public enum Type {
        OVERALL,
        USER,
        GROUP,
        PROJECT;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Everyone against whom a job counts. */
    public static List<Holder> allOf(Job job) {
        return allOf(job.spec().owner(), job.spec().project());
    }

    public static List<Holder> allOf(Owner owner, String project) {
        return List.of(
                EVERYONE,
                new Holder(Type.USER, owner.user()),
                new Holder(Type.GROUP, owner.group()),
                new Holder(Type.PROJECT, project));
    }

    /** Reads what {@link #text} gave. */
    public static Holder parse(String text) {
        return new Holder(
                Stream.of(Type.values())
                        .filter(type -> type.word().charAt(0) == text.charAt(0))
                        .findFirst()
                        .orElseThrow(),
                text.substring(2));
    }

    public Holder generic() {
        return type == Type.OVERALL ? this : new Holder(type, GENERIC);
    }

    /** As in u:alice. */
    public String text() {
        return type.word().charAt(0) + ":" + name;
    }
}
