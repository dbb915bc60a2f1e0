package io.basaltmq.broker.client;

import com.google.common.base.Splitter;
import io.basaltmq.remoting.protocol.Refusal;
import io.basaltmq.remoting.protocol.ResponseCode;
import java.util.Arrays;

/** Which tags a consumer wants, by hash. The client drops the rare message that only collides. */
public final class TagFilter {
  public static final String TYPE = "TAG";
  private static final TagFilter ALL = new TagFilter(new int[0]);
  private static final Splitter TAGS = Splitter.on("||").trimResults().omitEmptyStrings();

  private final int[] sortedHashes;

  private TagFilter(int[] sortedHashes) {
    this.sortedHashes = sortedHashes;
  }

  /** Reads {@code *} or {@code a || b}, or throws a refusal. An empty type means tags. */
  public static TagFilter parse(String type, String expression) {
    if (!type.isEmpty() && !type.equals(TYPE)) {
      throw Refusal.unsupported("filters of type " + type);
    }
    if (expression.isEmpty() || expression.equals("*")) {
      return ALL;
    }
    int[] hashes =
        TAGS.splitToStream(expression).mapToInt(String::hashCode).sorted().distinct().toArray();
    if (hashes.length == 0) {
      throw new Refusal(
          ResponseCode.SUBSCRIPTION_PARSE_FAILED,
          "the subscription \"%s\" names no tag",
          expression);
    }
    return new TagFilter(hashes);
  }

  public boolean matches(int tagHash) {
    return sortedHashes.length == 0 || Arrays.binarySearch(sortedHashes, tagHash) >= 0;
  }

  public int memoryBytes() {
    return sortedHashes.length * Integer.BYTES;
  }
}
