package io.basaltmq.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * RocketMQ's proxy in cluster mode. It cannot be bound to an address, so it listens on every
 * interface, and is spoken to on loopback.
 */
public final class Proxy implements AutoCloseable {
  private final int port = Ports.reserve();
  private final Scratch home = Scratch.create();
  private final ChildProcess process;

  /** Starts it, and waits until it serves. */
  public Proxy(Server nameServer, List<String> jvmFlags) {
    try {
      Path config =
          Files.writeString(
              home.path().resolve("proxy.json"),
              """
          {"proxyMode": "cluster", "rocketMQClusterName": "DefaultCluster", "namesrvAddr": "%s",
           "grpcServerPort": %d, "remotingListenPort": %d, "useEndpointPortFromRequest": true,
           "localServeAddr": "%s", "remotingAccessAddr": "%4$s", "minInvisibleTimeMillsForRecv": 1000,
           "grpcClientConsumerMinLongPollingTimeoutMillis": 1000}"""
                  .formatted(nameServer.address(), port, port + 1, Ports.LOOPBACK));
      ProcessBuilder launcher =
          Product.stockProxy(
              Stream.concat(home.jvmFlags().stream(), jvmFlags.stream()).toList(), home.path());
      launcher.command().addAll(List.of("-pc", config.toString(), "-n", nameServer.address()));
      process =
          ChildProcess.start(
              launcher.directory(home.path().toFile()), home.path().resolve("output.txt"));
      process.awaitOutput("startup successfully");
    } catch (IOException | RuntimeException e) {
      home.close();
      throw new IllegalStateException("The proxy did not start", e);
    }
  }

  /** Where gRPC clients connect. */
  public String endpoint() {
    return Ports.address(port);
  }

  @Override
  public void close() {
    process.close();
    home.close();
  }
}
