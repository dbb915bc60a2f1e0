package io.basaltmq.cli.admin;

import io.basaltmq.cli.text.Printable;
import io.basaltmq.cli.text.Terminal;
import io.basaltmq.common.refusal.Refusal;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.ExitCode;

/** Does something on several servers, so that one which fails does not hide the others. */
final class Outcomes {
  @FunctionalInterface
  interface Action<T> {
    void on(T server) throws IOException;
  }

  private Outcomes() {}

  /** Reports each failure, and returns the exit status. */
  static <T> int ofEach(List<T> servers, Terminal terminal, Action<T> action) {
    int status = ExitCode.OK;
    for (T server : servers) {
      try {
        action.on(server);
      } catch (IOException | Refusal e) {
        terminal.err().println(Printable.line(String.valueOf(e.getMessage())));
        status = ExitCode.SOFTWARE;
      }
    }
    return status;
  }
}
