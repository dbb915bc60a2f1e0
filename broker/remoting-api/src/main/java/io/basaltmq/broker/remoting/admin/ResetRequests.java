package io.basaltmq.broker.remoting.admin;

import io.basaltmq.broker.core.Role;
import io.basaltmq.broker.core.admin.OffsetAdmin;
import io.basaltmq.broker.core.client.OffsetReset;
import io.basaltmq.broker.remoting.client.OffsetResets;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves the requests of {@link OffsetAdmin}. */
public final class ResetRequests {
  private record Clone(
      String srcGroup, String destGroup, @Nullable String topic, boolean offline) {}

  private final Role role;
  private final OffsetAdmin admin;
  private final String brokerName;
  private final Supplier<Boolean> resetsOnBroker;

  /** A slave says that it is one before it reads the header. */
  public ResetRequests(
      Role role, OffsetAdmin admin, String brokerName, Supplier<Boolean> resetsOnBroker) {
    this.role = role;
    this.admin = admin;
    this.brokerName = brokerName;
    this.resetsOnBroker = resetsOnBroker;
  }

  public void addTo(Routes routes, Executor pool) {
    routes.onBlocking(
        RequestCode.RESET_OFFSETS,
        pool,
        (request, peer) -> {
          role.requireMaster();
          OffsetReset reset = OffsetResets.read(request);
          Map<Integer, Long> moved =
              resetsOnBroker.get() ? admin.reset(reset) : admin.resetInClients(reset);
          return Command.success().withJsonBody(OffsetResets.table(reset, moved, brokerName));
        });
    routes.onBlocking(
        RequestCode.CLONE_OFFSETS,
        pool,
        (request, peer) -> {
          role.requireMaster();
          Clone header = request.header(Clone.class);
          admin.copy(header.srcGroup, header.destGroup, header.topic, header.offline);
          return Command.success();
        });
  }
}
