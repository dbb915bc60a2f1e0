package io.basaltmq.broker.remoting.admin;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import io.basaltmq.broker.core.admin.TopicAdmin;
import io.basaltmq.broker.core.admin.TopicAttributes;
import io.basaltmq.broker.core.metadata.Topics;
import io.basaltmq.broker.core.stats.Activity;
import io.basaltmq.common.topic.TopicConfig;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Serves the requests that read and change topics. */
public final class TopicRequests {
  private record PutTopic(
      String topic,
      int readQueueNums,
      int writeQueueNums,
      int perm,
      TopicConfig.FilterType topicFilterType,
      @Nullable Integer topicSysFlag,
      boolean order,
      @Nullable String attributes) {}

  private record PutTopics(List<TopicConfig> topicConfigList) {}

  private record OfTopic(String topic) {}

  private record TopicList(Set<String> topicList) {}

  private static final int LIST_BYTES_MAX = 4 << 20;

  private final Topics topics;
  private final TopicAdmin admin;
  private final Activity activity;

  public TopicRequests(Topics topics, TopicAdmin admin, Activity activity) {
    this.topics = topics;
    this.admin = admin;
    this.activity = activity;
  }

  public void addTo(Routes routes, Executor pool) {
    Timed.Listener timing = (nanos, succeeded) -> activity.listener().topicsPut(nanos, succeeded);
    routes.limitBody(LIST_BYTES_MAX, RequestCode.PUT_TOPICS);
    routes.on(
        RequestCode.GET_TOPIC,
        (request, peer) ->
            Command.success()
                .withJsonBody(topics.require(request.header(OfTopic.class).topic).config()));
    routes.on(
        RequestCode.BROKER_SYSTEM_TOPICS,
        (request, peer) ->
            Command.success().withJsonBody(new TopicList(new TreeSet<>(topics.systemNames()))));
    routes.onBlocking(
        RequestCode.PUT_TOPIC,
        pool,
        Timed.handler(
            activity,
            timing,
            (request, peer) -> put(List.of(configIn(request.header(PutTopic.class))))));
    routes.onBlocking(
        RequestCode.PUT_TOPICS,
        pool,
        Timed.handler(
            activity,
            timing,
            (request, peer) -> put(request.jsonBody(PutTopics.class).topicConfigList)));
    routes.onBlocking(
        RequestCode.DELETE_TOPIC,
        pool,
        (request, peer) -> {
          admin.delete(request.header(OfTopic.class).topic);
          return Command.success();
        });
  }

  private static TopicConfig configIn(PutTopic header) {
    return new TopicConfig(
        header.topic,
        header.readQueueNums,
        header.writeQueueNums,
        header.perm,
        header.topicFilterType,
        requireNonNullElse(header.topicSysFlag, 0),
        header.order,
        TopicAttributes.changesIn(Strings.nullToEmpty(header.attributes)));
  }

  private Command put(List<TopicConfig> wanted) {
    admin.put(wanted);
    return Command.success();
  }
}
