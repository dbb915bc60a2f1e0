package io.basaltmq.compat.mqadmin;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.harness.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@OursOnly("It reads our manual.")
class CommandTableIT {
  private static final Pattern ROW =
      Pattern.compile("(?m)^\\| (`.*?) \\| (Served|Refused|Local) \\|");
  private static final Pattern NAME = Pattern.compile("`(\\w+)`");

  @Test
  void theManualListsEveryCommandOnce() throws IOException {
    assertThat(listedAs("Served", "Refused", "Local"))
        .containsExactlyInAnyOrderElementsOf(Mqadmin.commandNames());
  }

  @Test
  void whatItCallsRefusedIsTestedAsRefused() throws IOException {
    Stream<String> tested =
        Stream.of(
                RefusedIT.COMMANDS,
                RefusedIT.TERSE_COMMANDS.keySet(),
                List.of("remappingStaticTopic"))
            .flatMap(each -> each.stream())
            .map(line -> line.replaceAll(" .*", ""));

    assertThat(tested).containsExactlyInAnyOrderElementsOf(listedAs("Refused"));
  }

  /** The commands are spread over the quick tests and the slow ones, so both must have run. */
  @Test
  @EnabledIfSystemProperty(named = "compat.afterAllTests", matches = "true")
  void whatItCallsServedWasRunByATest() throws IOException {
    assertThat(Files.readAllLines(Mqadmin.SUCCEEDED)).containsAll(listedAs("Served"));
  }

  private static List<String> listedAs(String... states) throws IOException {
    return ROW.matcher(Files.readString(Checkout.root().resolve("docs/compatibility.md")))
        .results()
        .filter(row -> List.of(states).contains(row.group(2)))
        .flatMap(row -> NAME.matcher(row.group(1)).results())
        .map(name -> name.group(1))
        .toList();
  }
}
