package io.basaltmq.cli.client;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.net.HostAndPort;
import io.basaltmq.common.config.ValueType;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that acts as a client. */
public final class ClientOptions {
  private static final String LOCAL_NAME_SERVER = "127.0.0.1:9876";

  @Option(
      names = {"-n", "--namesrvAddr"},
      paramLabel = "ADDRESSES",
      description = "The name servers. Default: NAMESRV_ADDR, else " + LOCAL_NAME_SERVER + ".")
  String addresses = nullToEmpty(System.getenv("NAMESRV_ADDR"));

  @Mixin HelpOption help = new HelpOption();

  public Session connect() throws IOException {
    return new Session(nameServers());
  }

  List<HostAndPort> nameServers() throws IOException {
    try {
      List<HostAndPort> given = ValueType.ADDRESSES.parser().apply(addresses);
      return given.isEmpty() ? List.of(HostAndPort.fromString(LOCAL_NAME_SERVER)) : given;
    } catch (IllegalArgumentException e) {
      throw new IOException(
          "name servers: expected %s, found \"%s\""
              .formatted(ValueType.ADDRESSES.expected(), addresses),
          e);
    }
  }
}
