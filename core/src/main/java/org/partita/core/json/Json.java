package org.partita.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.InputLimit;
import org.partita.core.value.Value;

/** Reads and writes records with snake_case names. Absent values are left out, and unknown names are errors. */
public final class Json {
    public static final ObjectMapper MAPPER = mapper();

    /** Reads the responses of the REST API. It ignores unknown fields, which a newer server may have added. */
    public static final ObjectReader RESPONSE_READER =
            MAPPER.reader().without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private Json() {}

    public static byte[] bytes(Object value) {
        return Uncheck.get(() -> MAPPER.writeValueAsBytes(value));
    }

    public static String text(Object value) {
        return new String(bytes(value), UTF_8);
    }

    public static <T> T read(String json, Class<T> type) {
        return read(json.getBytes(UTF_8), type);
    }

    public static <T> T read(byte[] json, Class<T> type) {
        return type.cast(read(json, MAPPER.constructType(type)));
    }

    public static Object read(byte[] json, JavaType type) {
        return Uncheck.get(() -> MAPPER.readValue(json, type));
    }

    public static <T> T readResponse(JsonNode json, Class<T> type) {
        return Uncheck.get(() -> RESPONSE_READER.treeToValue(json, type));
    }

    public static <T> T readResponse(byte[] json, Class<T> type) {
        return Uncheck.get(() -> RESPONSE_READER.readValue(json, type));
    }

    private static ObjectMapper mapper() {
        ObjectMapper mapper = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
                .defaultPropertyInclusion(
                        JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
                .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .annotationIntrospector(new SealedTypes())
                .addModule(new SimpleModule()
                        .addSerializer(Value.class, new ValueJson.Serializer())
                        .addDeserializer(Value.class, new ValueJson.Deserializer()))
                .build();
        mapper.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(InputLimit.REQUEST_BYTES.max())
                        .build());
        return mapper;
    }

    /** Lets a sealed type's own list of cases serve as its list of JSON subtypes, and refuses a case that has no tag. */
    private static final class SealedTypes extends JacksonAnnotationIntrospector {
        @Override
        public @Nullable List<NamedType> findSubtypes(Annotated annotated) {
            Class<?>[] cases = annotated.getRawType().getPermittedSubclasses();
            if (cases == null) {
                return null;
            }
            boolean isTagged = annotated.hasAnnotation(JsonTypeInfo.class);
            return Arrays.stream(cases)
                    .map(each -> new NamedType(each, isTagged && !each.isInterface() ? TypeTags.of(each) : null))
                    .toList();
        }
    }
}
