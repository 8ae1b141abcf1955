package org.partita.core.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.StringJoiner;
import org.partita.core.error.ErrorCode;
import org.partita.core.value.Text;

/**
 * Reads an attribute's value as the text that a command would take. The JSON may be that text, or the typed value that
 * the API shows.
 */
public final class AttributeTextDeserializer extends JsonDeserializer<String> {
    private static final int MAX_EXPONENT = 100;

    @Override
    public String deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        if (!parser.isExpectedStartArrayToken()) {
            return scalar(parser);
        }
        StringJoiner items = new StringJoiner(",");
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            String item = scalar(parser);
            if (item.contains(",")) {
                throw ErrorCode.BAD_VALUE.because("an item of a list cannot hold a comma");
            }
            items.add(item);
        }
        return items.toString();
    }

    private static String scalar(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (!token.isScalarValue() || token == JsonToken.VALUE_NULL) {
            throw ErrorCode.BAD_VALUE.because(
                    "expected text, a number, a boolean or a list of those; resources and variables have fields of their own");
        }
        if (token != JsonToken.VALUE_NUMBER_FLOAT) {
            return Text.requireValidUnicode(parser.getText());
        }
        // R writes 100000 as 1e+05, and Python 3600 as 3600.0.
        BigDecimal number = parser.getDecimalValue().stripTrailingZeros();
        return number.scale() < -MAX_EXPONENT || number.scale() > MAX_EXPONENT
                ? parser.getText()
                : number.toPlainString();
    }
}
