package io.basaltmq.common.message;

import static io.basaltmq.fuzz.Target.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import io.basaltmq.fuzz.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** The cursor finds the pairs that splitting the text finds. */
public final class PropertiesTarget implements Target {
  @Override
  public List<byte[]> seeds() {
    return Target.texts(
        "TAGS\1é\2KEYS\1a b\2", "DELAY\0013", "\2n\0019223372036854775807\2m\1-5\2\1\2");
  }

  @Override
  public boolean check(byte[] input) {
    List<List<String>> expected = new ArrayList<>();
    for (String pair : Splitter.on('\2').split(new String(input, UTF_8))) {
      List<String> parts = Splitter.on('\1').limit(2).splitToList(pair);
      if (parts.size() == 2 && !parts.contains("")) {
        expected.add(parts);
      }
    }

    // Among other bytes, as in a header.
    byte[] around = "x\1y".getBytes(UTF_8);
    List<List<String>> found = new ArrayList<>();
    for (var pair =
            new PropertyCursor()
                .over(Bytes.concat(around, input, around), around.length, input.length);
        pair.next(); ) {
      found.add(List.of(pair.name(), pair.value()));
      same(pair.valueHash(), pair.value().hashCode(), "the hash");
      same(
          numberOrNull(pair::longValue),
          numberOrNull(() -> Long.parseLong(pair.value())),
          "the number");
      same(pair.property() == Property.TAGS, pair.name().equals("TAGS"), "the property");
    }
    same(found, expected, "the pairs");
    return !found.isEmpty();
  }

  private static Long numberOrNull(LongSupplier parser) {
    try {
      return parser.getAsLong();
    } catch (NumberFormatException declared) {
      return null;
    }
  }
}
