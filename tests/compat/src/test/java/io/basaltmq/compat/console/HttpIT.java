package io.basaltmq.compat.console;

import static io.basaltmq.compat.console.Http.encoded;
import static io.basaltmq.compat.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Timers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@OursOnly("RocketMQ's broker serves no HTTP")
class HttpIT {
  @RegisterExtension final Rig rig = new Rig();
  private Http http;

  @BeforeEach
  void findTheConsole() {
    http = Http.of(rig.cluster().broker());
  }

  @Test
  void pagesComeWithAStrictPolicyAndNothingElseInTheJarIsServed() throws IOException {
    Http.Reply page = http.get("/");
    assertThat(page.body()).contains("<title>BasaltMQ</title>");
    assertThat(page.head())
        .contains("text/html", "default-src 'none'", "X-Content-Type-Options: nosniff")
        .doesNotContain("unsafe");
    assertThat(http.send("HEAD / HTTP/1.0\r\n\r\n")).isEqualTo(new Http.Reply(page.head(), ""));

    for (String path : List.of("/none.js", "/../Site.class", "/%2e%2e/Site.class", "/api/none")) {
      assertThat(http.get(path).error(404)).startsWith("there is no such");
    }
  }

  @Test
  void badRequestsAreToldTheCause() throws IOException {
    assertThat(http.send("POST /api/topics HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}").error(405))
        .contains("read-only");
    assertThat(http.send("hello there\r\n\r\n").error(400)).contains("not an HTTP request");
    assertThat(http.get("/" + "x".repeat(100_000)).error(400)).contains("8192");
    assertThat(http.get("/api/topics?contains=%RETRY%").error(400)).contains("%25");
    assertThat(http.get("/api/topics?limit=100000").error(400)).contains("from 1 to 500");
    assertThat(http.get("/api/groups?limit=many").error(400)).contains("whole number");
    assertThat(http.get("/api/groups?system=yes").error(400)).contains("true or false");
    assertThat(http.get("/api/groups/nobody-at-all").error(404)).contains("nobody-at-all");
    assertThat(http.get("/api/timers?page=x").error(400)).contains("not a timer's id");
    assertThat(http.get("/api/messages?key=k").error(400)).contains("needs its topic");
    assertThat(http.get("/api/messages?key=k&topic=absent").error(404)).contains("no topic absent");
  }

  @Test
  void onLoopbackOnlyLoopbackNamesAreAnswered() throws IOException {
    String request = "GET /api/status HTTP/1.1\r\nHost: %s\r\n\r\n";
    for (String host : List.of("localhost", "LOCALHOST:8080", "127.0.0.1:1", "[::1]:8080")) {
      assertThat(http.send(request.formatted(host)).status()).as(host).isEqualTo(200);
    }
    for (String host :
        List.of("other.invalid", "localhost.invalid", "127.0.0.1.invalid", "[", "")) {
      assertThat(http.send(request.formatted(host)).error(403)).as(host).contains("Host header");
    }
  }

  @Test
  void topicsAreFilteredAndPaged() throws IOException {
    String stem = Names.unique("paged") + "-";
    List<String> names = List.of(stem + "a", stem + "b", stem + "c");
    names.forEach(name -> rig.broker().call(Requests.createTopic(name, 1)).ok());

    JSONObject first = http.json("/api/topics?limit=2&contains=" + stem);
    JSONObject last =
        http.json("/api/topics?limit=2&contains=" + stem + "&page=" + first.getString("nextPage"));

    assertThat(column(first, "topics", "name")).isEqualTo(names.subList(0, 2));
    assertThat(column(last, "topics", "name")).isEqualTo(names.subList(2, 3));
    assertThat(last).containsEntry("matching", 3).doesNotContainKey("nextPage");
  }

  @Test
  void aGroupsOldestUnconsumedMessageCanBeLookedUp() throws IOException {
    MessageQueue queue = rig.broker().createQueue();
    String group = Names.unique("lag%ging");
    rig.broker().sendAll(queue, List.of("done", "next", "last"));
    rig.broker().call(Requests.pull(queue, 0).with("consumerGroup", group)).ok();
    rig.broker().call(Requests.commit(group, queue, 1)).ok();

    assertThat(column(http.json("/api/groups?contains=" + encoded(group)), "groups", "lag"))
        .containsExactly("2");
    JSONObject lag = rows(http.json("/api/groups/" + encoded(group)), "queues").get(0);
    assertThat(texts("id=" + lag.getJSONObject("oldest").getString("offsetId")))
        .containsExactly("next");
  }

  @Test
  void aCompressedMessageIsFoundByEitherIdAndByKey() throws Exception {
    String topic = rig.topic(1);
    String body = "long enough to be compressed ".repeat(200);
    SendResult sent =
        rig.clients().producer().send(new Message(topic, "tag", "order-1", body.getBytes(UTF_8)));
    rig.broker().send(Rig.queue(topic, 0), "newer", Map.of("KEYS", "other order-1"));

    assertThat(texts("id=" + sent.getOffsetMsgId())).containsExactly(body);
    assertThat(texts("id=" + sent.getMsgId() + "&topic=" + topic)).containsExactly(body);
    assertThat(texts("key=order-1&topic=" + topic)).containsExactly("newer", body);
    assertThat(texts("id=order-1&topic=" + topic)).isEmpty();
    assertThat(texts("id=00" + sent.getOffsetMsgId().substring(2))).as("another host's").isEmpty();
  }

  @Test
  void pendingMessagesAreListedInPagesAndShown() throws IOException {
    MessageQueue queue = rig.broker().createQueue();
    for (int hours : List.of(2, 1)) {
      long millis = Duration.ofHours(hours).toMillis();
      rig.broker().call(Timers.set(queue, "in " + hours, Timers.DELAY_MS, millis)).ok();
      Half.send(rig.broker(), Names.unique("producers"), queue, "half " + hours);
    }

    eventually(
        () -> {
          assertThat(pendingBodies("timers", queue)).containsExactly("in 1", "in 2");
          assertThat(pendingBodies("transactions", queue)).containsExactly("half 2", "half 1");
        });
    assertThat(http.get("/api/timers/1-1").error(404)).contains("delivered or unknown");
    assertThat(http.get("/api/transactions/1").error(404)).contains("not open");
  }

  /** Reads one to a page. */
  private List<String> pendingBodies(String kind, MessageQueue queue) throws IOException {
    List<String> bodies = new ArrayList<>();
    for (String page = ""; page != null; ) {
      JSONObject listing =
          http.json("/api/%s?limit=1&topic=%s&page=%s".formatted(kind, queue.getTopic(), page));
      for (String id : column(listing, kind, "id")) {
        bodies.add(http.json("/api/" + kind + "/" + id).getJSONObject("body").getString("text"));
      }
      page = listing.getString("nextPage");
    }
    return bodies;
  }

  private List<String> texts(String query) throws IOException {
    return rows(http.json("/api/messages?" + query), "messages").stream()
        .map(message -> message.getJSONObject("body").getString("text"))
        .toList();
  }

  private static List<String> column(JSONObject reply, String list, String field) {
    return rows(reply, list).stream().map(row -> row.getString(field)).toList();
  }

  private static List<JSONObject> rows(JSONObject reply, String list) {
    return reply.getJSONArray(list).toJavaList(JSONObject.class);
  }
}
