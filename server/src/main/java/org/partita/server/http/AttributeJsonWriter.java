package org.partita.server.http;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.Role;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.DecimalValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** Writes the attributes of one JSON object, leaving out those that the reader may not see or has not requested. */
public final class AttributeJsonWriter {
    private final JsonGenerator out;
    private final ResourceCatalog catalog;
    private final Role role;
    private final Predicate<Attribute<?>> asked;
    private @Nullable String openGroup;

    public AttributeJsonWriter(JsonGenerator out, ResourceCatalog catalog, Role role, Predicate<Attribute<?>> asked) {
        this.out = out;
        this.catalog = catalog;
        this.role = role;
        this.asked = asked;
    }

    public boolean shouldWrite(Attribute<?> attribute) {
        return role.isAtLeast(attribute.readBy()) && asked.test(attribute);
    }

    /**
     * Writes an attribute, unless its value is null, an empty list or an empty set of resources.
     *
     * @param value a String, a whole Number, a Value, Resources, or a Map of variables
     */
    public void write(Attribute<?> attribute, @Nullable Object value) throws IOException {
        if (value == null || isEmpty(value) || !shouldWrite(attribute)) {
            return;
        }
        int dot = attribute.name().indexOf('.');
        enterGroup(dot < 0 ? null : attribute.name().substring(0, dot));
        out.writeFieldName(attribute.name().substring(dot + 1));
        if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Number number) {
            out.writeNumber(number.longValue());
        } else if (value instanceof Resources resources) {
            writeResources(resources, attribute.shape() == AttributeShape.RESOURCE_LIMITS);
        } else if (value instanceof Value single) {
            writeValue(single, true);
        } else {
            out.writeStartObject();
            for (Map.Entry<?, ?> variable : ((Map<?, ?>) value).entrySet()) {
                out.writeStringField((String) variable.getKey(), (String) variable.getValue());
            }
            out.writeEndObject();
        }
    }

    /** Call this after the last attribute. */
    public void finish() throws IOException {
        enterGroup(null);
    }

    private static boolean isEmpty(Object value) {
        return value instanceof Resources resources
                ? resources.isEmpty()
                : value instanceof TextList list && list.items().isEmpty();
    }

    private void writeResources(Resources resources, boolean listsAsArrays) throws IOException {
        out.writeStartObject();
        for (Map.Entry<String, Value> entry : resources.values().entrySet()) {
            if (role.isAtLeast(Role.OPERATOR) || !catalog.is(entry.getKey(), ResourceDef::isInvisible)) {
                out.writeFieldName(entry.getKey());
                writeValue(entry.getValue(), listsAsArrays);
            }
        }
        out.writeEndObject();
    }

    private void writeValue(Value value, boolean listAsArray) throws IOException {
        if (listAsArray && value instanceof TextList list) {
            out.writeObject(list.items());
        } else if (value instanceof IntegerValue || value instanceof DecimalValue) {
            out.writeNumber(value.text());
        } else if (value instanceof BooleanValue booleanValue) {
            out.writeBoolean(booleanValue.on());
        } else {
            out.writeString(value.text());
        }
    }

    private void enterGroup(@Nullable String group) throws IOException {
        if (Objects.equals(group, openGroup)) {
            return;
        }
        if (openGroup != null) {
            out.writeEndObject();
        }
        if (group != null) {
            out.writeObjectFieldStart(group);
        }
        openGroup = group;
    }
}
