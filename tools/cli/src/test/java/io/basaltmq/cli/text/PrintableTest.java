package io.basaltmq.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;

class PrintableTest {
  @Test
  void controlCharactersAreSpeltOut() {
    assertThat(Printable.line("é\ta\nb\r\033[2J")).isEqualTo("é\ta\\nb\\x0d\\x1b[2J");
  }

  @Test
  void aZlibBodyIsInflatedAndAnotherDescribed() throws IOException {
    var stored = new ByteArrayOutputStream();
    try (var out = new DeflaterOutputStream(stored)) {
      out.write("big\n".getBytes(UTF_8));
    }
    assertThat(Printable.body(stored.toByteArray(), true)).isEqualTo("big\\n");
    assertThat(Printable.body(new byte[] {4, 34, 77, 24}, true)).startsWith("[4 bytes, compressed");
  }
}
