package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.json.ApiSchema;

/**
 * The request body that creates or changes a configured object. Its edits are atomic: all take effect, or none.
 *
 * @param name the new object's name; absent in a change
 */
@ApiSchema(
        name = "Reconfiguration",
        description = "The body that creates or changes a configured object. All its edits take effect, or none.")
public record ConfigEditRequest(
        @Nullable String name, @Nullable List<AttributeEdit> edits) {}
