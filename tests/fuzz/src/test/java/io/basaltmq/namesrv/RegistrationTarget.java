package io.basaltmq.namesrv;

import static io.basaltmq.fuzz.Target.same;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.fuzz.Target;
import io.basaltmq.namesrv.protocol.RegisterBrokerBody;
import io.basaltmq.namesrv.protocol.RegisterBrokerHeader;
import io.basaltmq.remoting.protocol.WireJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.DeflaterInputStream;

/**
 * A broker's registration. An input that begins with a zero is compressed first, since no mutation
 * would get past zlib's checksum. What is read survives the other form, JSON.
 */
public final class RegistrationTarget implements Target {
  private static final RegisterBrokerHeader HEADER =
      new RegisterBrokerHeader("c", "b", 0, "h:1", "h:2", false, null, null, null, null);
  private static final String VERSION = "{\"counter\":1,\"stateVersion\":0,\"timestamp\":7}";
  private static final String MAPPING =
      "{\"topic\":\"T\",\"totalQueues\":2,\"bname\":\"b\",\"epoch\":1,\"currIdMap\":{0:1}}";

  @Override
  public List<byte[]> seeds() {
    byte[] packed =
        Bytes.concat(
            text(VERSION),
            Ints.toByteArray(2),
            text("T 4 4 6 SINGLE_TAG {}"),
            text("U 1 1 4 MULTI_TAG"),
            text("[\"f:1\"]"),
            Ints.toByteArray(1),
            text(MAPPING));
    return List.of(packed, WireJson.write(read(packed)));
  }

  private static byte[] text(String text) {
    return Bytes.concat(Ints.toByteArray(text.length()), text.getBytes(UTF_8));
  }

  @Override
  public boolean check(byte[] input) {
    RegisterBrokerBody body;
    try {
      body = read(input);
    } catch (Refusal declared) {
      return false;
    }
    same(read(WireJson.write(body)), body, "written and read again");
    return true;
  }

  private static RegisterBrokerBody read(byte[] input) {
    try (var compressed = new DeflaterInputStream(new ByteArrayInputStream(input))) {
      return RegistrationBodies.read(
          HEADER, input.length > 0 && input[0] == 0 ? compressed.readAllBytes() : input);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
