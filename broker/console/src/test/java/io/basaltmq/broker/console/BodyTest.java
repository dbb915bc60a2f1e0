package io.basaltmq.broker.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.common.message.SysFlag;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;

class BodyTest {
  @Test
  void onlyTheBeginningOfAHugeBodyIsInflated() throws IOException {
    var stored = new ByteArrayOutputStream();
    try (var out = new DeflaterOutputStream(stored)) {
      out.write("a".repeat(10 << 20).getBytes(UTF_8));
    }

    Body body = Body.of(stored.toByteArray(), SysFlag.COMPRESSED);

    assertThat(body.text()).isEqualTo("a".repeat(Body.SHOWN_BYTES_MAX));
    assertThat(body.truncated()).isTrue();
    assertThat(body.storedBytes()).isEqualTo(stored.size());
  }

  @Test
  void aCutInsideACharacterLeavesText() {
    assertThat(Body.of("€".repeat(Body.SHOWN_BYTES_MAX).getBytes(UTF_8), 0).text())
        .isEqualTo("€".repeat(Body.SHOWN_BYTES_MAX / 3));
  }

  @Test
  void whatCannotBeInflatedIsShownAsStored() {
    byte[] stored = {-1, -2, -3};
    assertThat(Body.of(stored, SysFlag.COMPRESSED))
        .isEqualTo(new Body(3, "zlib", false, false, "//79", null));
    assertThat(Body.of(stored, SysFlag.COMPRESSED | 0x200))
        .isEqualTo(new Body(3, "zstd", false, false, "//79", null));
  }
}
