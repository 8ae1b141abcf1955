package org.partita.server.rest.http;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.error.Spelling;
import org.partita.core.json.Json;
import org.partita.core.value.ByteText;
import org.partita.core.value.Text;

/** Reads the body of a request into a record, or says what is wrong with it. */
public final class Bodies {
    private static final ObjectMapper MAPPER = Json.MAPPER.copy().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    static {
        // Parsed, a tiny value is twenty times its size.
        MAPPER.getFactory()
                .setStreamReadConstraints(MAPPER.getFactory()
                        .streamReadConstraints()
                        .rebuild()
                        .maxTokenCount(Limit.REQUEST_TOKENS.most())
                        .build());
        MAPPER.registerModule(new SimpleModule()
                .addDeserializer(String.class, new WholeText())
                .addKeyDeserializer(String.class, new WholeKey()));
        MAPPER.setConfig(MAPPER.getDeserializationConfig().withAppendedAnnotationIntrospector(new RequiredFields()));
    }

    private Bodies() {}

    /** A boolean that is left out is false. */
    public static boolean isRequired(AnnotatedType field) {
        return field.getType() != boolean.class && !field.isAnnotationPresent(Nullable.class);
    }

    static <T> T read(byte[] bytes, Class<T> type) {
        try {
            return Optional.ofNullable(MAPPER.readValue(bytes, type))
                    .orElseThrow(() -> ErrorCode.INVALID_REQUEST.because("the body must be one JSON object"));
        } catch (UnrecognizedPropertyException e) {
            String hint = Spelling.hint(
                    e.getPropertyName(),
                    e.getKnownPropertyIds().stream().map(String::valueOf).toList());
            throw ErrorCode.INVALID_REQUEST.because(
                    "the body has an unknown field, " + path(e) + (hint == null ? "" : ": " + hint));
        } catch (JsonMappingException e) {
            checkTokens(e);
            String why = e.getCause() instanceof Refusal refusal
                    ? ": " + Objects.requireNonNullElse(refusal.hint(), refusal.line())
                    : e instanceof InvalidFormatException wrong
                                    && wrong.getTargetType().isEnum()
                            ? ": expected one of "
                                    + Arrays.toString(wrong.getTargetType().getEnumConstants())
                            : "";
            throw ErrorCode.INVALID_REQUEST.because(
                    e.getPath().isEmpty()
                            ? "the body must be one JSON object" + why
                            : "the body has a missing or wrong value at " + path(e) + why);
        } catch (IOException e) {
            checkTokens(e);
            throw ErrorCode.INVALID_REQUEST.because("the body is not valid JSON"
                    + (e instanceof JsonProcessingException json && json.getLocation() != null
                            ? " at " + json.getLocation().offsetDescription()
                            : ""));
        }
    }

    private static void checkTokens(Throwable failure) {
        if (String.valueOf(failure.getMessage()).startsWith("Token count")) {
            throw Limit.REQUEST_TOKENS.refusal();
        }
    }

    private static String path(JsonMappingException e) {
        return e.getPath().stream()
                .map(step -> step.getFieldName() == null ? Integer.toString(step.getIndex()) : step.getFieldName())
                .collect(Collectors.joining("."));
    }

    private static final class WholeText extends StringDeserializer {
        @Override
        public @Nullable String deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            String text = super.deserialize(parser, context);
            return text == null ? null : Text.requireWhole(ByteText.fromPython(text));
        }
    }

    private static final class WholeKey extends KeyDeserializer {
        @Override
        public String deserializeKey(String key, DeserializationContext context) {
            return Text.requireWhole(ByteText.fromPython(key));
        }
    }

    private static final class RequiredFields extends NopAnnotationIntrospector {
        @Override
        public JsonSetter.Value findSetterInfo(Annotated annotated) {
            if (annotated instanceof AnnotatedParameter parameter
                    && parameter.getDeclaringClass().isRecord()) {
                RecordComponent[] components = parameter.getDeclaringClass().getRecordComponents();
                if (components.length == parameter.getOwner().getParameterCount()
                        && isRequired(components[parameter.getIndex()].getAnnotatedType())) {
                    return JsonSetter.Value.forValueNulls(Nulls.FAIL);
                }
            }
            return JsonSetter.Value.empty();
        }
    }
}
