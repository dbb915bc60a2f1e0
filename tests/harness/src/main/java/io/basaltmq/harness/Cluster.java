package io.basaltmq.harness;

import java.util.Map;

/** One name server and one broker that is registered with it. */
public record Cluster(Server nameServer, Server broker) implements AutoCloseable {

  /** Both servers of one product, on its default JVM flags. */
  public static Cluster start(Product product, Map<String, ?> brokerSettings) {
    return start(ServerSpec.nameServer(product), ServerSpec.broker(product).with(brokerSettings));
  }

  public static Cluster start(ServerSpec nameServerSpec, ServerSpec brokerSpec) {
    Server nameServer = Server.started(nameServerSpec);
    try {
      return new Cluster(nameServer, Server.started(brokerSpec, nameServer));
    } catch (RuntimeException e) {
      nameServer.close();
      throw e;
    }
  }

  /** Kills both servers and deletes their files. */
  @Override
  public void close() {
    try {
      broker.close();
    } finally {
      nameServer.close();
    }
  }
}
