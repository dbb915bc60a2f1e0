package io.basaltmq.replication;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import io.basaltmq.common.topic.Tables;
import io.basaltmq.namesrv.protocol.BrokerAddress;
import io.basaltmq.namesrv.protocol.BrokerIdentity;
import io.basaltmq.namesrv.protocol.ClusterInfo;
import io.basaltmq.namesrv.protocol.TopicRoute;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.RemotingClient;
import java.io.IOException;
import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks a slave's master things, once the name servers or the controllers have named it. Its calls
 * block.
 */
public final class MasterCalls implements AutoCloseable {
  /** Where a master streams its log, and what that holds. */
  record Source(HostAndPort stream, int segmentBytes, long start, long end) {}

  private record Stats(Map<String, String> table) {}

  private static final Logger logger = LoggerFactory.getLogger(MasterCalls.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final List<HostAndPort> nameServers;
  private final BrokerIdentity self;
  private final Function<HostAndPort, RemotingClient> clients;
  private @Nullable RemotingClient master;
  private @Nullable HostAndPort address;
  private boolean closed;

  public MasterCalls(
      List<HostAndPort> nameServers,
      BrokerIdentity self,
      Function<HostAndPort, RemotingClient> clients) {
    this.nameServers = nameServers;
    this.self = self;
    this.clients = clients;
  }

  /** Looks the master up anew. If no name server knows one, the last one stays. */
  Source locate() throws IOException {
    lookUp().ifPresent(this::turnTo);
    var config = new Properties();
    config.load(new StringReader(new String(call(RequestCode.GET_BROKER_CONFIG).body(), UTF_8)));
    // The last one may be back in another role, and its log then says nothing about this one.
    if (!self.brokerName().equals(config.getProperty("brokerName"))
        || "SLAVE".equals(config.getProperty("brokerRole"))) {
      throw noMaster();
    }
    Map<String, String> stats = call(RequestCode.RUNTIME_STATS).jsonBody(Stats.class).table;
    try {
      return new Source(
          HostAndPort.fromParts(
              config.getProperty("brokerIP2", ""),
              Integer.parseInt(config.getProperty("haListenPort", ""))),
          Integer.parseInt(config.getProperty("mappedFileSizeCommitLog", "")),
          Math.max(0, Long.parseLong(stats.getOrDefault("commitLogMinOffset", ""))),
          Long.parseLong(stats.getOrDefault("commitLogMaxOffset", "")));
    } catch (IllegalArgumentException e) {
      throw new IOException("the master's config or status is unreadable: " + e.getMessage(), e);
    }
  }

  /** Under automatic failover: asks the master that the controllers have named. */
  EpochStatus epochsOf(String masterAddress) throws IOException {
    turnTo(BrokerAddress.parse(masterAddress));
    return call(RequestCode.BROKER_EPOCHS).jsonBody(EpochStatus.class);
  }

  /** One of the master's {@link Tickets}, or no bytes if it asks for none. */
  byte[] ticket() throws IOException {
    Command reply = master().call(Command.of(RequestCode.REPLICATION_TICKET), TIMEOUT);
    if (reply.code() == ResponseCode.SUCCESS) {
      return reply.body();
    }
    if (reply.code() == ResponseCode.NO_PERMISSION) {
      throw new IOException("it refuses this slave: " + reply.remark());
    }
    // A master of a release without tickets lets in the hosts that have signed this request.
    var unused = master().call(offsetsRequest(), TIMEOUT);
    return new byte[0];
  }

  /** Asked each time, since a master may be replaced by the other product at the same address. */
  boolean isRocketMq() throws IOException {
    // Only ours knows these. The second costs more, and is for a release without tickets.
    return isUnknown(RequestCode.REPLICATION_TICKET) && isUnknown(RequestCode.BROKER_STATUS);
  }

  private boolean isUnknown(int requestCode) throws IOException {
    return master().call(Command.of(requestCode), TIMEOUT).code() == ResponseCode.NOT_SUPPORTED;
  }

  Tables table(int requestCode) throws IOException {
    return call(requestCode).jsonBody(Tables.class);
  }

  /** The field spares our master the work that only RocketMQ's slaves need. RocketMQ ignores it. */
  Map<String, Map<Integer, Long>> consumerOffsets() throws IOException {
    return succeed(master(), offsetsRequest()).jsonBody(Tables.class).offsetTable();
  }

  private static Command offsetsRequest() {
    return Command.of(RequestCode.ALL_CONSUMER_OFFSETS).withHeader(Map.of("consumersOnly", true));
  }

  /** RocketMQ 4.9 has none, and does not know the request. */
  Tables requestModes() throws IOException {
    Command reply = master().call(Command.of(RequestCode.ALL_REQUEST_MODES), TIMEOUT);
    return reply.code() == ResponseCode.NOT_SUPPORTED ? Tables.EMPTY : reply.jsonBody(Tables.class);
  }

  private Optional<HostAndPort> lookUp() {
    for (HostAndPort nameServer : nameServers) {
      try (RemotingClient client = clients.apply(nameServer)) {
        TopicRoute.Brokers set =
            succeed(client, Command.of(RequestCode.CLUSTER_INFO))
                .jsonBody(ClusterInfo.class)
                .brokerAddrTable()
                .get(self.brokerName());
        String found = set == null ? null : set.brokerAddrs().get(BrokerIdentity.MASTER_ID);
        // A master that has come back as a slave may still find itself.
        if (found != null && !found.equals(self.brokerAddr())) {
          return Optional.of(BrokerAddress.parse(found));
        }
      } catch (IOException | RuntimeException e) {
        logger.debug("The name server {} names no master: {}", nameServer, e.toString());
      }
    }
    return Optional.empty();
  }

  private synchronized void turnTo(HostAndPort found) {
    if (!found.equals(address)) {
      disconnect();
      address = found;
      master = clients.apply(found);
    }
  }

  private synchronized RemotingClient master() throws IOException {
    if (master == null || closed) {
      throw noMaster();
    }
    return master;
  }

  private IOException noMaster() {
    return new IOException("no name server knows a master of " + self.brokerName());
  }

  private Command call(int requestCode) throws IOException {
    return succeed(master(), Command.of(requestCode));
  }

  private static Command succeed(RemotingClient client, Command request) throws IOException {
    Command reply = client.call(request, TIMEOUT);
    if (reply.code() != ResponseCode.SUCCESS) {
      throw new IOException(
          "request %d was answered %d: %s".formatted(request.code(), reply.code(), reply.remark()));
    }
    return reply;
  }

  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }

  private void disconnect() {
    if (master != null) {
      master.close();
    }
  }
}
