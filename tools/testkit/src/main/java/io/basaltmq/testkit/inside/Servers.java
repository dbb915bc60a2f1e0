package io.basaltmq.testkit.inside;

import java.io.IOException;

/** A name server and a broker, in the JDK's types alone. */
public interface Servers {
  String nameServerAddress();

  String brokerAddress();

  void createTopic(String name, int queues) throws IOException;

  /** Deletes the store too. Throws if the broker has failed since its start. */
  void close();
}
