package io.basaltmq.compat.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import java.util.List;
import java.util.Map;

/** What a run of {@code bin/basalt} gave. */
public record Basalt(int status, String output) {
  public static Basalt run(Server near, Map<String, String> environment, String... arguments) {
    ProcessBuilder command = Product.script("basalt", Specs.QUICK_START);
    command.command().addAll(List.of(arguments));
    command.environment().putAll(environment);
    try (ChildProcess process =
        ChildProcess.start(command, near.home().resolve(Names.unique("basalt")))) {
      return new Basalt(process.awaitExit(), process.output());
    }
  }

  public String ok() {
    assertThat(status).as(output).isZero();
    return output;
  }
}
