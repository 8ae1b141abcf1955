package org.partita.server.http.openapi;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.generator.impl.PropertySortUtils;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.AttributeTextDeserializer;
import org.partita.core.json.Json;
import org.partita.core.json.TypeTags;
import org.partita.core.state.Change;
import org.partita.core.value.Value;
import org.partita.server.http.RequestBodyParser;

/** Generates JSON schemas for records, as {@link Json} reads and writes them. */
final class RecordJsonSchemas {
    private final Map<String, String> descriptions = new HashMap<>();
    private final SchemaBuilder builder;

    RecordJsonSchemas() {
        SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(
                        Json.MAPPER, SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(
                        Option.DEFINITIONS_FOR_ALL_OBJECTS,
                        Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES,
                        Option.EXTRA_OPEN_API_FORMAT_VALUES)
                .without(Option.SCHEMA_VERSION_INDICATOR);
        config.forFields()
                .withPropertyNameOverrideResolver(RecordJsonSchemas::jsonName)
                .withRequiredCheck(field ->
                        RequestBodyParser.isRequired(field.getRawMember().getAnnotatedType()))
                .withCustomDefinitionProvider((field, context) -> settings(field));
        config.forTypesInGeneral()
                .withPropertySorter(PropertySortUtils.SORT_PROPERTIES_FIELDS_BEFORE_METHODS)
                .withDefinitionNamingStrategy(
                        (key, context) -> name(key.getType().getErasedType()))
                .withCustomDefinitionProvider(RecordJsonSchemas::customDefinition)
                .withTypeAttributeOverride((schema, scope, context) ->
                        addTypeTag(schema, scope.getType().getErasedType()));
        builder = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
    }

    /** The returned node is empty until {@link #definitions} fills it in. */
    ObjectNode reference(Class<?> type) {
        return builder.createSchemaReference(type);
    }

    ObjectNode definitions() {
        ObjectNode schemas = builder.collectDefinitions("components/schemas");
        schemas.forEachEntry((name, schema) -> ((ObjectNode) schema).put("description", descriptions.get(name)));
        return schemas;
    }

    private String name(Class<?> type) {
        ApiSchema schema = type.getAnnotation(ApiSchema.class);
        if (schema == null) {
            throw new IllegalStateException(type.getName() + " needs an @ApiSchema");
        }
        descriptions.put(schema.name(), schema.description());
        return schema.name();
    }

    private static BeanDescription describe(Class<?> type) {
        return Json.MAPPER.getSerializationConfig().introspect(Json.MAPPER.constructType(type));
    }

    private static String jsonName(FieldScope field) {
        return describe(field.getDeclaringType().getErasedType()).findProperties().stream()
                .filter(property -> property.getInternalName().equals(field.getDeclaredName()))
                .findFirst()
                .orElseThrow()
                .getName();
    }

    private static @Nullable CustomPropertyDefinition settings(FieldScope field) {
        JsonDeserialize reading = field.getAnnotation(JsonDeserialize.class);
        if (reading == null
                || (reading.using() != AttributeTextDeserializer.class
                        && reading.contentUsing() != AttributeTextDeserializer.class)) {
            return null;
        }
        ObjectNode value = Json.MAPPER.createObjectNode();
        value.putArray("anyOf")
                .add(AttributeJsonSchemas.scalar())
                .add(AttributeJsonSchemas.arrayOf(AttributeJsonSchemas.scalar()));
        return new CustomPropertyDefinition(
                reading.using() == AttributeTextDeserializer.class ? value : AttributeJsonSchemas.mapOf(value));
    }

    private static @Nullable CustomDefinition customDefinition(ResolvedType resolved, SchemaGenerationContext context) {
        Class<?> type = resolved.getErasedType();
        if (type == byte[].class) {
            return inline(AttributeJsonSchemas.of("string").put("contentEncoding", "base64"));
        }
        if (type == Value.class) {
            return inline(Json.MAPPER.createObjectNode().put("description", "A resource's value"));
        }
        if (type == Change.class) {
            return inline(AttributeJsonSchemas.of("object")
                    .put("description", "The server's own form, which may change with any version"));
        }
        if (Map.class.isAssignableFrom(type)) {
            return inline(AttributeJsonSchemas.mapOf(context.createDefinitionReference(
                    resolved.typeParametersFor(Map.class).get(1))));
        }
        if (type.isInterface() && type.isSealed()) {
            ObjectNode schema = Json.MAPPER.createObjectNode();
            ArrayNode cases = schema.putArray("oneOf");
            Stream.of(type.getPermittedSubclasses())
                    .forEach(each -> cases.add(context.createDefinitionReference(
                            context.getTypeContext().resolve(each))));
            return new CustomDefinition(schema);
        }
        AnnotatedMember value =
                type.getPackageName().startsWith("org.partita") ? describe(type).findJsonValueAccessor() : null;
        return value == null
                ? null
                : inline(context.createDefinition(context.getTypeContext()
                        .resolve(value.getRawType() == Map.class ? Object.class : value.getRawType())));
    }

    private static CustomDefinition inline(ObjectNode schema) {
        return new CustomDefinition(
                schema, CustomDefinition.DefinitionType.INLINE, CustomDefinition.AttributeInclusion.NO);
    }

    /** Adds the tag property by which a case of a sealed type is identified. */
    private static void addTypeTag(ObjectNode schema, Class<?> type) {
        JsonTypeInfo info =
                type.isRecord() ? describe(type).getClassAnnotations().get(JsonTypeInfo.class) : null;
        if (info != null && schema.has("type")) {
            schema.withObjectProperty("properties")
                    .set(info.property(), AttributeJsonSchemas.of("string").put("const", TypeTags.of(type)));
            schema.withArrayProperty("required").add(info.property());
        }
    }
}
