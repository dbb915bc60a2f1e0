package io.basaltmq.broker.remoting.admin;

import io.basaltmq.broker.core.admin.GroupAdmin;
import io.basaltmq.broker.core.admin.Ranges;
import io.basaltmq.broker.core.metadata.GroupConfig;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.json.Json;
import io.basaltmq.common.topic.RequestMode;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Serves the requests of {@link GroupAdmin}. */
public final class GroupRequests {
  private record PutGroups(List<Map<String, Object>> groupConfigList) {}

  private record OfGroup(String group) {}

  private record Delete(String groupName, boolean cleanOffset) {}

  /** Without {@code readable}, a request only asks. */
  private record Reading(String group, String topic, @Nullable Boolean readable) {}

  private static final int GROUP_BYTES_MAX = 16 << 10;
  private static final int LIST_BYTES_MAX = 2 << 20;

  private final GroupAdmin admin;
  private final Activity activity;

  public GroupRequests(GroupAdmin admin, Activity activity) {
    this.admin = admin;
    this.activity = activity;
  }

  public void addTo(Routes routes, Executor pool) {
    Timed.Listener timing = (nanos, succeeded) -> activity.listener().groupsPut(nanos, succeeded);
    routes.limitBody(GROUP_BYTES_MAX, RequestCode.PUT_GROUP);
    routes.limitBody(LIST_BYTES_MAX, RequestCode.PUT_GROUPS);
    routes.onBlocking(
        RequestCode.PUT_GROUP,
        pool,
        Timed.handler(activity, timing, (request, peer) -> put(List.of(request.body()))));
    routes.onBlocking(
        RequestCode.PUT_GROUPS,
        pool,
        Timed.handler(
            activity,
            timing,
            (request, peer) ->
                put(
                    request.jsonBody(PutGroups.class).groupConfigList.stream()
                        .map(Json::write)
                        .toList())));
    // RocketMQ's proxy asks for a group before its first use, and counts on that to create it.
    routes.onBlocking(
        RequestCode.GET_GROUP,
        pool,
        (request, peer) ->
            Command.success()
                .withJsonBody(admin.requireOrCreate(request.header(OfGroup.class).group)));
    routes.onBlocking(
        RequestCode.DELETE_GROUP,
        pool,
        (request, peer) -> {
          Delete header = request.header(Delete.class);
          admin.delete(header.groupName, header.cleanOffset);
          return Command.success();
        });
    routes.onBlocking(
        RequestCode.FORBID_READING,
        pool,
        (request, peer) -> setReadable(request.header(Reading.class)));
    routes.onBlocking(
        RequestCode.SET_REQUEST_MODE,
        pool,
        (request, peer) -> {
          admin.setMode(request.jsonBody(RequestMode.class));
          return Command.success();
        });
  }

  private Command put(List<byte[]> settings) {
    settings.forEach(
        json -> Ranges.check("the size of a group's settings", json.length, 0, GROUP_BYTES_MAX));
    admin.put(settings.stream().map(GroupConfig::read).toList());
    return Command.success();
  }

  private Command setReadable(Reading header) {
    if (header.readable != null) {
      admin.setReadable(header.group, header.topic, header.readable);
    }
    return Command.success()
        .withJsonBody(
            new Reading(header.group, header.topic, admin.isReadable(header.group, header.topic)));
  }
}
