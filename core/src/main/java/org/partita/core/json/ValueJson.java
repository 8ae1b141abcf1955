package org.partita.core.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.util.stream.Stream;
import org.partita.core.value.Count;
import org.partita.core.value.Flag;
import org.partita.core.value.Real;
import org.partita.core.value.Size;
import org.partita.core.value.Span;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** Values as JSON that needs no resource definition to read: native types, {"bytes", "unit"} and {"seconds"}. */
final class ValueJson {
    private ValueJson() {}

    static final class Writer extends JsonSerializer<Value> {
        @Override
        public void serialize(Value value, JsonGenerator out, SerializerProvider provider) throws IOException {
            if (value instanceof Count count) {
                out.writeNumber(count.amount());
            } else if (value instanceof Real real) {
                out.writeNumber(real.number().toPlainString());
            } else if (value instanceof Flag flag) {
                out.writeBoolean(flag.on());
            } else if (value instanceof Size size) {
                out.writeStartObject();
                out.writeNumberField("bytes", size.bytes());
                out.writeStringField("unit", size.unit().name());
                out.writeEndObject();
            } else if (value instanceof Span span) {
                out.writeStartObject();
                out.writeNumberField("seconds", span.seconds());
                out.writeEndObject();
            } else if (value instanceof TextList list) {
                provider.defaultSerializeValue(list.items(), out);
            } else {
                out.writeString(value.text());
            }
        }
    }

    /** 0.1.0 stored text that is refused now. It is repaired here, so that it can be parsed, stored and shown again. */
    static final class Reader extends JsonDeserializer<Value> {
        @Override
        public Value deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return switch (in.currentToken()) {
                case VALUE_NUMBER_INT -> new Count(in.getLongValue());
                case VALUE_NUMBER_FLOAT -> Real.of(in.getDecimalValue());
                case VALUE_TRUE, VALUE_FALSE -> new Flag(in.getBooleanValue());
                case START_ARRAY ->
                    new TextList(Stream.of(context.readValue(in, String[].class))
                            .map(Text::repaired)
                            .toList());
                case START_OBJECT -> measure(in);
                default -> new Text(Text.repaired(in.getText()));
            };
        }

        private static Value measure(JsonParser in) throws IOException {
            Long amount = null;
            Size.Unit unit = null;
            for (String field = in.nextFieldName(); field != null; field = in.nextFieldName()) {
                in.nextToken();
                switch (field) {
                    case "seconds", "bytes" -> amount = in.getLongValue();
                    case "unit" -> unit = Size.Unit.valueOf(in.getText());
                    default -> throw JsonMappingException.from(in, "a value has no field " + field);
                }
            }
            if (amount == null) {
                throw JsonMappingException.from(in, "a value needs seconds or bytes");
            }
            return unit == null ? new Span(amount) : new Size(amount, unit);
        }
    }
}
