package io.basaltmq.remoting.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Converts records to and from RocketMQ's JSON. Reading is as lenient as RocketMQ's: unknown
 * fields, quoted numbers, booleans as 0 and 1, enums by ordinal or in any case, bare keys. Which
 * components may be absent is said in {@link RequiredComponents}. Writing leaves out nulls and
 * white space.
 */
public final class WireJson {
  private static final TypeReference<Map<String, String>> FIELDS = new TypeReference<>() {};

  private static final ObjectMapper STANDARD = mapper().build();
  private static final ObjectMapper DIALECT =
      mapper()
          .addModule(
              new SimpleModule("bare keys")
                  .addKeySerializer(Integer.class, new BareKeySerializer())
                  .addKeySerializer(Long.class, new BareKeySerializer())
                  .addKeySerializer(MessageQueue.class, new BareKeySerializer())
                  .addKeyDeserializer(MessageQueue.class, new QueueKeyDeserializer()))
          .build();

  private WireJson() {}

  private static JsonMapper.Builder mapper() {
    JsonMapper.Builder builder =
        JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .addHandler(new WireBoolean())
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

  /** Writes RocketMQ's dialect, in which number and queue keys are bare. */
  public static byte[] write(Object value) {
    return MapKeys.unquote(write(DIALECT, value));
  }

  /** Writes valid JSON, in which number keys are quoted. */
  public static byte[] writeStandard(Object value) {
    return write(STANDARD, value);
  }

  private static byte[] write(ObjectMapper mapper, Object value) {
    try {
      return mapper.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("cannot write " + value.getClass(), e);
    }
  }

  /** Reads either form, or throws a {@link Refusal} that says what is wrong. */
  public static <T> T read(byte[] json, Class<T> type) {
    T value;
    try {
      value = json.length == 0 ? null : DIALECT.readValue(MapKeys.quoteObjects(json), type);
    } catch (IOException e) {
      throw refusal("body", e);
    }
    if (value == null) {
      throw Refusal.invalid("the body is missing");
    }
    return value;
  }

  static Map<String, String> toFields(Object header) {
    return STANDARD.convertValue(header, FIELDS);
  }

  static <T> T fromFields(Map<String, String> fields, Class<T> type) {
    try {
      return DIALECT.convertValue(fields, type);
    } catch (IllegalArgumentException e) {
      throw refusal("header", requireNonNullElse(e.getCause(), e));
    }
  }

  private static Refusal refusal(String part, Throwable problem) {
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

  /** Jackson insists on quotes, so the key goes between two marks for {@link MapKeys#unquote}. */
  private static final class BareKeySerializer extends JsonSerializer<Object> {
    @Override
    public void serialize(Object key, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      byte[] mark = {MapKeys.BARE};
      byte[] marked = Bytes.concat(mark, writeStandard(key), mark);
      var name =
          new SerializedString(key.toString()) {
            {
              _quotedUTF8Ref = marked;
            }
          };
      out.writeFieldName(name);
    }
  }

  private static final class QueueKeyDeserializer extends KeyDeserializer {
    @Override
    public Object deserializeKey(String key, DeserializationContext context) {
      return read(key.getBytes(UTF_8), MessageQueue.class);
    }
  }
}
