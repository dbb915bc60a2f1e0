package io.basaltmq.cli.text;

import picocli.CommandLine.Option;

/** {@code -h}. */
public final class HelpOption {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help, and exit.")
  boolean help;
}
