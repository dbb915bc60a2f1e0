package io.basaltmq.broker.remoting.admin;

import com.google.common.primitives.Ints;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.UnservedCodes;
import io.basaltmq.remoting.transport.Routes;

/** Refuses RocketMQ's requests for the features that we lack, each by the feature's name. */
public final class UnservedRequests {

  private UnservedRequests() {}

  public static void addTo(Routes routes) {
    UnservedCodes.BY_FEATURE
        .asMap()
        .forEach(
            (feature, codes) ->
                routes.inPlace(
                    connection ->
                        (request, peer) -> {
                          throw new Refusal(
                              Cause.UNSUPPORTED,
                              "request type %d not supported by BasaltMQ: %s",
                              request.code(),
                              feature);
                        },
                    Ints.toArray(codes)));
  }
}
