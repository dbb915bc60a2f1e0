package io.basaltmq.compat.reliability;

import io.basaltmq.compat.metrics.Series;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Popper;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.compat.workload.Actor;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketException;
import org.apache.rocketmq.common.message.MessageQueue;

/** Clients that put load on a broker, and to whom it promises nothing. */
final class Bystanders {
  private Bystanders() {}

  static ServerSpec scrapedOn(int port, ServerSpec broker) {
    return broker.with("metricsExporterType", "PROM").with("metricsPromExporterPort", port);
  }

  /** Each step is a scrape. A broker that is stopping may answer with no series. */
  static Actor scraper(int port) {
    return (broker, random) ->
        () -> {
          try {
            Series.scrape(port);
          } catch (AssertionError e) {
            // How an actor says that the broker has gone.
            if (e.getCause() instanceof IOException gone) {
              throw new UncheckedIOException(gone);
            }
            throw e;
          }
        };
  }

  /**
   * Each step is a new consumer, which joins a group, leaves a pull and a pop waiting, and hangs up
   * or resets.
   */
  static Actor visitor(Server server, MessageQueue empty) {
    return (broker, random) ->
        () -> {
          try (Wire wire = Wire.connect(server.port())) {
            String group = "visitors-" + random.nextInt(8);
            wire.send(Requests.longPoll(empty, 0).with("consumerGroup", group));
            wire.send(
                new Popper(broker, group, empty.getTopic())
                    .request(1_000)
                    .with("pollTime", 20_000));
            wire.call(new Heartbeat(Names.unique("visitor"), group, empty.getTopic()).full()).ok();
            if (random.nextBoolean()) {
              wire.reset();
            }
          } catch (SocketException e) {
            throw new UncheckedIOException(e);
          }
        };
  }
}
