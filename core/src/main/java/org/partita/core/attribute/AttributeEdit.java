package org.partita.core.attribute;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.AttributeTextDeserializer;

/**
 * One change to an attribute, as in qmgr's set and unset.
 *
 * @param attribute a name, or name.resource
 * @param value absent for UNSET
 */
@ApiSchema(name = "Edit", description = "One change to an attribute, as in qmgr's set and unset.")
public record AttributeEdit(
        String attribute,
        Op op,

        @JsonDeserialize(using = AttributeTextDeserializer.class) @Nullable
        String value) {
    public AttributeEdit {
        requireNonNull(attribute);
        requireNonNull(op);
    }

    @ApiSchema(name = "EditOp", description = "The operators =, += and -=, and unset.")
    public enum Op {
        SET,
        ADD,
        SUBTRACT,
        UNSET
    }

    public static AttributeEdit set(String attribute, String value) {
        return new AttributeEdit(attribute, Op.SET, value);
    }

    public static AttributeEdit unset(String attribute) {
        return new AttributeEdit(attribute, Op.UNSET, null);
    }

    /** The attribute's name without its resource. */
    public String name() {
        int dot = attribute.indexOf('.');
        return dot < 0 ? attribute : attribute.substring(0, dot);
    }

    public Optional<String> resource() {
        int dot = attribute.indexOf('.');
        return dot < 0 ? Optional.empty() : Optional.of(attribute.substring(dot + 1));
    }
}
