package io.basaltmq.remoting.protocol;

import static io.basaltmq.fuzz.Target.holds;
import static io.basaltmq.fuzz.Target.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Utf8;
import io.basaltmq.fuzz.Target;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whatever Jackson reads as a header, our parser reads alike. */
public final class JsonHeaderTarget implements Target {
  private static final ObjectMapper JACKSON =
      new ObjectMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
  private static final List<String> NUMBERS = List.of("code", "opaque", "flag", "version");

  @Override
  public List<byte[]> seeds() {
    return Target.texts(
        "{\"code\":310,\"extFields\":{\"a\":\"g\",\"e\":3,\"i\":\"TAGS\\u0001a\\u0002\",\"m\":false},\"flag\":0,\"language\":\"JAVA\",\"opaque\":-7,\"version\":513}",
        " { \"remark\" : \"\\ud83d\\ude00\\n\\\\é\" , \"x\" : [ {\"y\":\"]\"}, 1 ] , \"flag\":3, \"extFields\" : {\"n\":null} } ");
  }

  @Override
  public boolean check(byte[] input) {
    Frame frame = FrameTarget.withHeader(Header.JSON_CODEC, input);
    Command ours = frame == null ? null : frame.toCommand();
    JsonNode theirs = byJackson(input);
    if (theirs != null
        && theirs.isObject()
        && NUMBERS.stream().allMatch(name -> !theirs.has(name) || theirs.get(name).isInt())) {
      holds(frame != null, "valid JSON is read");
      same(ours.code(), theirs.path("code").asInt(), "code");
      same(ours.version(), theirs.path("version").asInt(), "version");
      same(frame.opaque(), theirs.path("opaque").asInt(), "opaque");
      same(frame.isResponse(), (theirs.path("flag").asInt() & 1) != 0, "flag");
      checkText(ours.remark(), theirs.path("remark"));
      checkFields(ours.fields(), theirs.path("extFields"));
    }
    return frame != null;
  }

  private static void checkFields(Map<String, String> ours, JsonNode theirs) {
    Map<String, JsonNode> expected = new HashMap<>();
    for (Map.Entry<String, JsonNode> field : theirs.properties()) {
      if (field.getValue().isValueNode() && !field.getValue().isNull()) {
        expected.put(inUtf8(field.getKey()), field.getValue());
      }
    }
    same(ours.keySet(), expected.keySet(), "the names");
    expected.forEach((name, value) -> checkText(ours.get(name), value));
  }

  /** Jackson does not keep how a number was spelt. */
  private static void checkText(String ours, JsonNode theirs) {
    if (theirs.isTextual() || theirs.isBoolean()) {
      same(ours, inUtf8(theirs.asText()), "the text");
    } else if (theirs.isInt()) {
      same(Integer.parseInt(ours), theirs.asInt(), "the number");
    }
  }

  /** Half of a surrogate pair becomes a question mark. */
  private static String inUtf8(String text) {
    return new String(text.getBytes(UTF_8), UTF_8);
  }

  private static JsonNode byJackson(byte[] input) {
    try {
      return Utf8.isWellFormed(input) ? JACKSON.readTree(new String(input, UTF_8)) : null;
    } catch (IOException invalid) {
      return null;
    }
  }
}
