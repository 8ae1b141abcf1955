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
import org.partita.core.value.BooleanValue;
import org.partita.core.value.DecimalValue;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Size;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/**
 * The JSON form of values, which can be read without a resource definition: native JSON types, {"bytes", "unit"} for a
 * size and {"seconds"} for a duration.
 */
final class ValueJson {
    private ValueJson() {}

    static final class Serializer extends JsonSerializer<Value> {
        @Override
        public void serialize(Value value, JsonGenerator out, SerializerProvider provider) throws IOException {
            if (value instanceof IntegerValue integerValue) {
                out.writeNumber(integerValue.amount());
            } else if (value instanceof DecimalValue decimalValue) {
                out.writeNumber(decimalValue.number().toPlainString());
            } else if (value instanceof BooleanValue booleanValue) {
                out.writeBoolean(booleanValue.on());
            } else if (value instanceof Size size) {
                out.writeStartObject();
                out.writeNumberField("bytes", size.bytes());
                out.writeStringField("unit", size.unit().name());
                out.writeEndObject();
            } else if (value instanceof DurationValue durationValue) {
                out.writeStartObject();
                out.writeNumberField("seconds", durationValue.seconds());
                out.writeEndObject();
            } else if (value instanceof TextList list) {
                provider.defaultSerializeValue(list.items(), out);
            } else {
                out.writeString(value.text());
            }
        }
    }

    /**
     * Release 0.1.0 stored text that is now refused. Reading repairs it, so that it can be parsed, stored and shown
     * again.
     */
    static final class Deserializer extends JsonDeserializer<Value> {
        @Override
        public Value deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return switch (in.currentToken()) {
                case VALUE_NUMBER_INT -> new IntegerValue(in.getLongValue());
                case VALUE_NUMBER_FLOAT -> DecimalValue.of(in.getDecimalValue());
                case VALUE_TRUE, VALUE_FALSE -> new BooleanValue(in.getBooleanValue());
                case START_ARRAY ->
                    new TextList(Stream.of(context.readValue(in, String[].class))
                            .map(Text::replaceUnstorable)
                            .toList());
                case START_OBJECT -> readSizeOrDuration(in);
                default -> new Text(Text.replaceUnstorable(in.getText()));
            };
        }

        private static Value readSizeOrDuration(JsonParser in) throws IOException {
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
            return unit == null ? new DurationValue(amount) : new Size(amount, unit);
        }
    }
}
