package org.partita.server.status;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Shape;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Count;
import org.partita.core.value.Flag;
import org.partita.core.value.Real;
import org.partita.core.value.Resources;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** Writes the attributes of one JSON object that the reader may see and has asked for. */
final class AttributeWriter {
    private final JsonGenerator out;
    private final Catalog catalog;
    private final Role role;
    private final Predicate<Attribute<?>> asked;
    private @Nullable String openGroup;

    AttributeWriter(JsonGenerator out, Catalog catalog, Role role, Predicate<Attribute<?>> asked) {
        this.out = out;
        this.catalog = catalog;
        this.role = role;
        this.asked = asked;
    }

    boolean wants(Attribute<?> attribute) {
        return role.covers(attribute.readBy()) && asked.test(attribute);
    }

    void text(Attribute<?> attribute, @Nullable String text) throws IOException {
        if (text != null && begin(attribute)) {
            out.writeString(text);
        }
    }

    void number(Attribute<Long> attribute, @Nullable Number number) throws IOException {
        if (number != null && begin(attribute)) {
            out.writeNumber(number.longValue());
        }
    }

    void value(Attribute<?> attribute, @Nullable Value value) throws IOException {
        if (value instanceof TextList list) {
            texts(attribute, list.items());
        } else if (value != null && begin(attribute)) {
            scalar(value);
        }
    }

    void texts(Attribute<?> attribute, List<String> texts) throws IOException {
        if (!texts.isEmpty() && begin(attribute)) {
            out.writeObject(texts);
        }
    }

    void variables(Attribute<?> attribute, @Nullable Map<String, String> variables) throws IOException {
        if (variables == null || !begin(attribute)) {
            return;
        }
        out.writeStartObject();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            out.writeStringField(variable.getKey(), variable.getValue());
        }
        out.writeEndObject();
    }

    void resources(Attribute<?> attribute, Resources resources) throws IOException {
        if (resources.isEmpty() || !begin(attribute)) {
            return;
        }
        out.writeStartObject();
        for (Map.Entry<String, Value> entry : resources.values().entrySet()) {
            if (role.covers(Role.OPERATOR) || !catalog.is(entry.getKey(), ResourceDef::isInvisible)) {
                out.writeFieldName(entry.getKey());
                if (attribute.shape() == Shape.RESOURCE_LIMITS && entry.getValue() instanceof TextList limits) {
                    out.writeObject(limits.items());
                } else {
                    scalar(entry.getValue());
                }
            }
        }
        out.writeEndObject();
    }

    /** Call this after the last attribute. */
    void finish() throws IOException {
        enterGroup(null);
    }

    private void scalar(Value value) throws IOException {
        if (value instanceof Count || value instanceof Real) {
            out.writeNumber(value.text());
        } else if (value instanceof Flag flag) {
            out.writeBoolean(flag.on());
        } else {
            out.writeString(value.text());
        }
    }

    private boolean begin(Attribute<?> attribute) throws IOException {
        if (!wants(attribute)) {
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
