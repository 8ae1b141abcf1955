package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.choice;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.Locale;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.Text;
import org.partita.core.value.Value;

/** A resource that the site defined. */
@JsonTypeName("CustomResource")
public record CustomResource(String name, Settings settings) implements ConfigObject {
    public static final AttributeTable TABLE = new AttributeTable();

    public static final Attribute<ResourceType> TYPE =
            TABLE.declare(settable("type", choice(ResourceType.class, ResourceType::text), "The type of its values")
                    .withDefault("string"));
    public static final Attribute<String> FLAG = TABLE.declare(settable(
            "flag",
            new AttributeType<>(
                    AttributeShape.TEXT, "some of " + ResourceDef.FLAGS, CustomResource::parseFlags, Value::text),
            "h: on hosts; n: used up on each node; f: on the first node; q: at queue and server; "
                    + "r: users may not ask for it; i: nor see it"));

    static {
        TABLE.declare(UnreadableMark.ATTRIBUTE);
    }

    /** Presents a built-in resource as a custom one, so that both can be listed together. */
    public static CustomResource fromBuiltIn(ResourceDef def) {
        Settings typed = Settings.NONE.with(TYPE, def.type().text());
        return new CustomResource(def.name(), def.flags().isEmpty() ? typed : typed.with(FLAG, def.flags()));
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.RESOURCE;
    }

    @Override
    public CustomResource with(Settings changed) {
        return new CustomResource(name, changed);
    }

    public ResourceDef definition() {
        return new ResourceDef(name, settings.get(TYPE), settings.find(FLAG).orElse(""));
    }

    private static Value parseFlags(String text) {
        String typed = text.strip().toLowerCase(Locale.ROOT);
        if (!typed.matches("[" + ResourceDef.FLAGS + "]+")) {
            throw ErrorCode.BAD_VALUE.because("expected some of the letters " + ResourceDef.FLAGS);
        }
        StringBuilder ordered = new StringBuilder();
        ResourceDef.FLAGS.chars().filter(flag -> typed.indexOf(flag) >= 0).forEach(ordered::appendCodePoint);
        return new Text(ordered.toString());
    }
}
