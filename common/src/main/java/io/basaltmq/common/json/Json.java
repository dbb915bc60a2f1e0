package io.basaltmq.common.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.LogicalType;
import io.basaltmq.common.refusal.Refusal;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Converts records to and from JSON. Reading is as lenient as RocketMQ's: unknown fields, quoted
 * numbers, booleans as 0 and 1, enums by ordinal or in any case, bare keys. Which components may be
 * absent is said in {@link RequiredComponents}. Writing leaves out nulls and white space.
 */
public final class Json {
  private static final ObjectMapper STANDARD = newMapper().build();

  private Json() {}

  /** What a dialect builds on. */
  public static JsonMapper.Builder newMapper() {
    JsonMapper.Builder builder =
        JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .addHandler(new NumericBooleans())
            .withCoercionConfig(
                LogicalType.Integer,
                numbers -> numbers.setCoercion(CoercionInputShape.EmptyString, CoercionAction.Fail))
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .defaultPropertyInclusion(
                JsonInclude.Value.construct(
                    JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL));
    return builder.addModule(
        new SimpleModule("required components") {
          @Override
          public void setupModule(SetupContext context) {
            context.insertAnnotationIntrospector(new RequiredComponents());
          }
        });
  }

  public static byte[] write(Object value) {
    return write(STANDARD, value);
  }

  public static byte[] write(ObjectMapper mapper, Object value) {
    try {
      return mapper.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("cannot write " + value.getClass(), e);
    }
  }

  /** Throws a {@link Refusal} that says what is wrong. */
  public static <T> T read(byte[] json, Class<T> type) {
    return read(STANDARD, json, type);
  }

  public static <T> T read(ObjectMapper mapper, byte[] json, Class<T> type) {
    T value;
    try {
      value = json.length == 0 ? null : mapper.readValue(json, type);
    } catch (IOException e) {
      throw refusal("body", e);
    }
    if (value == null) {
      throw Refusal.invalid("the body is missing");
    }
    return value;
  }

  /** Says why a part of a request could not be read. */
  public static Refusal refusal(String part, Throwable problem) {
    if (problem.getCause() instanceof Refusal fromConstructor) {
      return fromConstructor;
    }
    if (problem instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
      String field =
          mapping.getPath().stream()
              .map(JsonMappingException.Reference::getFieldName)
              .filter(Objects::nonNull)
              .collect(Collectors.joining("."));
      String detail = mapping.getOriginalMessage();
      return mapping instanceof InvalidNullException || detail.startsWith("Missing required")
          ? Refusal.invalid("the %s field \"%s\" is missing", part, field)
          : Refusal.invalid("the %s field \"%s\" is unreadable: %s", part, field, detail);
    }
    return Refusal.invalid(
        "the %s is unreadable: %s",
        part,
        problem instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : problem.toString());
  }
}
