package org.partita.core.limit;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.json.ApiSchema;

/**
 * Whom a limit or a budget applies to: a user, a group, a project, or all jobs together.
 *
 * @param name GENERIC stands for each one that has no limit of its own
 */
@ApiSchema(name = "Holder", description = "The user, group or project that a limit applies to, or everyone together.")
public record LimitEntity(Type type, String name) {
    public static final String GENERIC = "PBS_GENERIC";
    public static final LimitEntity EVERYONE = new LimitEntity(Type.OVERALL, "PBS_ALL");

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

        /** Returns the type that a letter such as u stands for. */
        static Type of(char letter) {
            return Stream.of(values())
                    .filter(type -> type.word().charAt(0) == letter)
                    .findFirst()
                    .orElseThrow();
        }
    }

    /** Every entity that a job counts against. */
    public static List<LimitEntity> allOf(Job job) {
        return allOf(job.spec().owner(), job.spec().project());
    }

    public static List<LimitEntity> allOf(Owner owner, String project) {
        return List.of(
                EVERYONE,
                new LimitEntity(Type.USER, owner.user()),
                new LimitEntity(Type.GROUP, owner.group()),
                new LimitEntity(Type.PROJECT, project));
    }

    /** Parses the form that {@link #text} gives. */
    public static LimitEntity parse(String text) {
        return new LimitEntity(Type.of(text.charAt(0)), text.substring(2));
    }

    public LimitEntity generic() {
        return type == Type.OVERALL ? this : new LimitEntity(type, GENERIC);
    }

    /** Formats the entity, as in u:alice. */
    public String text() {
        return type.word().charAt(0) + ":" + name;
    }
}
