package io.basaltmq.remoting.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.basaltmq.common.json.Json;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.common.topic.MessageQueue;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** RocketMQ's dialect of {@link Json}, in which the keys of a map may be numbers or objects. */
public final class WireJson {
  private static final TypeReference<Map<String, String>> FIELDS = new TypeReference<>() {};

  private static final ObjectMapper DIALECT =
      Json.newMapper()
          .addModule(
              new SimpleModule("bare keys")
                  .addKeySerializer(Integer.class, new BareKeySerializer())
                  .addKeySerializer(Long.class, new BareKeySerializer())
                  .addKeySerializer(MessageQueue.class, new BareKeySerializer())
                  .addKeyDeserializer(MessageQueue.class, new QueueKeyDeserializer()))
          .build();

  private WireJson() {}

  /** Writes RocketMQ's dialect, in which number and queue keys are bare. */
  public static byte[] write(Object value) {
    return Json.write(DIALECT, value);
  }

  /** Reads either form, or throws a {@link Refusal} that says what is wrong. */
  public static <T> T read(byte[] json, Class<T> type) {
    return Json.read(DIALECT, MapKeys.quoteObjects(json), type);
  }

  static Map<String, String> toFields(Object header) {
    return DIALECT.convertValue(header, FIELDS);
  }

  static <T> T fromFields(Map<String, String> fields, Class<T> type) {
    try {
      return DIALECT.convertValue(fields, type);
    } catch (IllegalArgumentException e) {
      throw Json.refusal("header", requireNonNullElse(e.getCause(), e));
    }
  }

  /** Writes the key's own JSON, with neither quotes around it nor escapes in it. */
  private static final class BareKeySerializer extends JsonSerializer<Object> {
    private static final JsonGenerator.Feature QUOTES =
        JsonWriteFeature.QUOTE_FIELD_NAMES.mappedFeature();

    @Override
    public void serialize(Object key, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.disable(QUOTES).setCharacterEscapes(NoEscapes.INSTANCE);
      out.writeFieldName(new String(Json.write(key), UTF_8));
      out.enable(QUOTES).setCharacterEscapes(null);
    }
  }

  private static final class NoEscapes extends CharacterEscapes {
    private static final long serialVersionUID = 1L;
    static final NoEscapes INSTANCE = new NoEscapes();
    private final int[] none = new int[128];

    @Override
    public int[] getEscapeCodesForAscii() {
      return none;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }

  private static final class QueueKeyDeserializer extends KeyDeserializer {
    @Override
    public Object deserializeKey(String key, DeserializationContext context) {
      return read(key.getBytes(UTF_8), MessageQueue.class);
    }
  }
}
