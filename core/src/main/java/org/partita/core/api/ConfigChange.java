package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * One attribute's change, or the making or deleting of an object.
 *
 * @param id grows with time
 * @param actor user@host, or the daemon that brought it about
 * @param kind as qmgr calls it
 * @param attribute absent where the object itself was made or deleted; its attributes have entries of their own
 * @param oldValue absent if it was unset
 * @param newValue absent if it is unset now
 */
@ApiSchema(name = "ConfigChange", description = "A change to one attribute, or the creation or deletion of an object.")
public record ConfigChange(
        long id,
        long at,
        String actor,
        String action,
        String kind,
        String name,
        @Nullable String attribute,
        @Nullable String oldValue,
        @Nullable String newValue) {
    public static final int MOST_A_PAGE = 10_000;

    /**
     * The latest changes, the oldest of them first.
     *
     * @param more whether there are earlier ones
     */
    @ApiSchema(
            name = "ConfigChangePage",
            description = "A page of the latest changes to the configuration, the oldest of them first.")
    public record Page(List<ConfigChange> changes, boolean more) {}
}
