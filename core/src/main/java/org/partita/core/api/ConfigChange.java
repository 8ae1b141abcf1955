package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * An entry of the configuration's audit log: a change to one attribute, or the creation or deletion of an object.
 *
 * @param id increases with time
 * @param actor user@host, or the daemon that made the change
 * @param kind the kind of object, as qmgr calls it
 * @param attribute absent if the object itself was created or deleted; its attributes have entries of their own
 * @param oldValue absent if the attribute was unset
 * @param newValue absent if the attribute is now unset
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
    public static final int MAX_PAGE_SIZE = 10_000;

    /**
     * The latest changes, oldest first.
     *
     * @param more whether there are earlier changes
     */
    @ApiSchema(
            name = "ConfigChangePage",
            description = "A page of the latest changes to the configuration, the oldest of them first.")
    public record Page(List<ConfigChange> changes, boolean more) {}
}
