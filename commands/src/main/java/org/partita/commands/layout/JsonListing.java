package org.partita.commands.layout;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.partita.commands.command.OutputPrinter;
import org.partita.core.home.Version;
import org.partita.core.json.Json;

/** One JSON document with the objects by name under one key, which is left out if there are none. */
public final class JsonListing implements ObjectListing {
    private final JsonGenerator json;
    private final SerializerProvider serializers = Json.MAPPER.getSerializerProviderInstance();
    private final String key;
    private final Instant now;
    private final Set<String> names = new HashSet<>();
    private final Map<String, SerializedString> quoted = new HashMap<>();

    public JsonListing(OutputPrinter out, String key, Instant now) {
        this.key = key;
        this.now = now;
        this.json = Uncheck.get(() -> Json.MAPPER
                .createGenerator(out.stream())
                .setPrettyPrinter(new PbsPrettyPrinter())
                .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
                .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8.mappedFeature()));
    }

    @Override
    public void begin(String server) {
        Uncheck.run(() -> {
            json.writeStartObject();
            json.writeNumberField("timestamp", now.getEpochSecond());
            json.writeStringField("pbs_version", Version.FULL);
            json.writeStringField("pbs_server", server);
        });
    }

    /** An object that was requested twice appears once, since JSON keys must be unique. */
    @Override
    public void add(String name, List<ListingField> fields) {
        Uncheck.run(() -> {
            if (names.isEmpty()) {
                json.writeObjectFieldStart(key);
            }
            if (names.add(name)) {
                json.writeObjectFieldStart(name);
                writeFields(fields);
                json.writeEndObject();
            }
        });
    }

    @Override
    public void end() {
        Uncheck.run(() -> {
            if (!names.isEmpty()) {
                json.writeEndObject();
            }
            json.writeEndObject();
            json.writeRaw('\n');
            json.flush();
        });
    }

    private void writeFields(List<ListingField> fields) throws IOException {
        String group = null;
        for (ListingField field : fields) {
            changeGroup(group, field.group());
            group = field.group();
            json.writeFieldName(quoted.computeIfAbsent(field.member(), SerializedString::new));
            if (field.itemised()) {
                json.writeString(field.text());
            } else {
                field.value().serialize(json, serializers);
            }
        }
        changeGroup(group, null);
    }

    private void changeGroup(@Nullable String from, @Nullable String to) throws IOException {
        if (from != null && !from.equals(to)) {
            json.writeEndObject();
        }
        if (to != null && !to.equals(from)) {
            json.writeObjectFieldStart(to);
        }
    }

    /** Reproduces PBS's white space, on which scripts that grep the JSON depend. */
    private static final class PbsPrettyPrinter extends DefaultPrettyPrinter {
        private static final SerializedString COLON = new SerializedString(":\t");
        private final List<SerializedString> margins = new ArrayList<>();

        PbsPrettyPrinter() {
            super(Separators.createDefaultInstance()
                    .withArrayValueSpacing(Separators.Spacing.AFTER)
                    .withArrayEmptySeparator(""));
            indentObjectsWith(new DefaultIndenter() {
                @Override
                public void writeIndentation(JsonGenerator json, int depth) throws IOException {
                    while (margins.size() <= depth) {
                        margins.add(new SerializedString("\n" + "\t".repeat(margins.size())));
                    }
                    json.writeRaw(margins.get(depth));
                }
            });
            indentArraysWith(NopIndenter.instance);
        }

        @Override
        public void writeObjectFieldValueSeparator(JsonGenerator json) throws IOException {
            json.writeRaw(COLON);
        }
    }
}
