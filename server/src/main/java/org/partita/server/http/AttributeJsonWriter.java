package org.partita.server.http;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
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

    public void text(Attribute<?> attribute, @Nullable String text) throws IOException {
        if (text != null && beginField(attribute)) {
            out.writeString(text);
        }
    }

    public void number(Attribute<Long> attribute, @Nullable Number number) throws IOException {
        if (number != null && beginField(attribute)) {
            out.writeNumber(number.longValue());
        }
    }

    public void value(Attribute<?> attribute, @Nullable Value value) throws IOException {
        if (value instanceof TextList list) {
            texts(attribute, list.items());
        } else if (value != null && beginField(attribute)) {
            writeScalar(value);
        }
    }

    public void texts(Attribute<?> attribute, List<String> texts) throws IOException {
        if (!texts.isEmpty() && beginField(attribute)) {
            out.writeObject(texts);
        }
    }

    public void variables(Attribute<?> attribute, @Nullable Map<String, String> variables) throws IOException {
        if (variables == null || !beginField(attribute)) {
            return;
        }
        out.writeStartObject();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            out.writeStringField(variable.getKey(), variable.getValue());
        }
        out.writeEndObject();
    }

    public void resources(Attribute<?> attribute, Resources resources) throws IOException {
        if (resources.isEmpty() || !beginField(attribute)) {
            return;
        }
        out.writeStartObject();
        for (Map.Entry<String, Value> entry : resources.values().entrySet()) {
            if (role.isAtLeast(Role.OPERATOR) || !catalog.is(entry.getKey(), ResourceDef::isInvisible)) {
                out.writeFieldName(entry.getKey());
                if (attribute.shape() == AttributeShape.RESOURCE_LIMITS
                        && entry.getValue() instanceof TextList limits) {
                    out.writeObject(limits.items());
                } else {
                    writeScalar(entry.getValue());
                }
            }
        }
        out.writeEndObject();
    }

    /** Call this after the last attribute. */
    public void finish() throws IOException {
        enterGroup(null);
    }

    private void writeScalar(Value value) throws IOException {
        if (value instanceof IntegerValue || value instanceof DecimalValue) {
            out.writeNumber(value.text());
        } else if (value instanceof BooleanValue booleanValue) {
            out.writeBoolean(booleanValue.on());
        } else {
            out.writeString(value.text());
        }
    }

    private boolean beginField(Attribute<?> attribute) throws IOException {
        if (!shouldWrite(attribute)) {
            return false;
        }
        int dot = attribute.name().indexOf('.');
        enterGroup(dot < 0 ? null : attribute.name().substring(0, dot));
        out.writeFieldName(attribute.name().substring(dot + 1));
        return true;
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
