package io.basaltmq.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class TableTest {
  @Test
  void alignsCellsAfterMakingThemPrintable() {
    var table = new Table("NAME", "COUNT", "NOTE");
    table.add("a\tb\33", 1_234_567L, "");
    table.add("c", 8, "two\nlines");
    var out = new StringWriter();

    table.print(new PrintWriter(out));

    assertThat(out.toString().lines())
        .containsExactly(
            "NAME          COUNT  NOTE",
            "a\\tb\\x1b  1,234,567  -",
            "c                 8  two\\nlines");
  }
}
