package io.basaltmq.compat.console;

import static io.basaltmq.compat.support.Messages.numbered;
import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.Server;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One tour, since a browser is dear to start. It leaves pictures in {@code target/screenshots}. */
@OursOnly("RocketMQ's broker has no console")
@Tag("slow")
class BrowserIT {
  private static final String MARKUP = "<img/src=x/onerror=alert(1)><em>&amp;</em>";
  private static final MessageQueue ORDERS = Rig.queue("Orders", 0);

  @RegisterExtension final Rig rig = new Rig();
  private Browser browser;
  private BrokerApi broker;

  @Test
  void anOperatorsTour() throws Exception {
    browser = new Browser(rig);
    Server server = rig.start(Specs.broker());
    broker = rig.broker(server);
    String origin = Http.of(server).origin();
    browser.lookLike(1200, 760, "light");
    browser.open(origin + "/#/timers");
    browser.awaitText("Ready", server.address(), "No timer is pending.", "Nothing is due.");

    fillTheBroker();
    theOverviewPlotsTraffic();
    topicsAreFilteredAndPagedThroughAReload();
    lagLeadsToTheOldestMessage();
    aMessageIsFoundByKey();
    timersAndTransactionsLeadToTheirMessages();
    aNarrowWindowNeedsNoSidewaysScrolling();
    assertThat(browser.complaints()).isEmpty();
    assertThat(browser.requests()).isNotEmpty().allMatch(url -> url.startsWith(origin + "/"));

    server.kill();
    browser.awaitText("The broker cannot be reached.", "Unreachable");
    browser.screenshot("unreachable");
  }

  private void fillTheBroker() {
    broker.call(Requests.createTopic("Orders", 2)).ok();
    broker.send(ORDERS, "consumed");
    broker.send(ORDERS, "body " + MARKUP, Map.of("KEYS", MARKUP, "TAGS", MARKUP, MARKUP, "named"));
    broker.send(ORDERS, "\0\1binary", Map.of("KEYS", "raw"));
    broker.call(new Heartbeat(MARKUP, "billing", "Orders").full()).ok();
    broker.call(Requests.pull(ORDERS, 0).with("consumerGroup", "billing")).ok();
    broker.call(Requests.commit("billing", ORDERS, 1)).ok();
    for (int minutes : List.of(10, 40, 50, 120, 180, 240, 2_000)) {
      Map<String, String> properties = Map.of(Timers.DELAY_SEC, "" + 60 * minutes, "KEYS", MARKUP);
      broker.call(Requests.send(ORDERS, "in " + minutes + " minutes", properties)).ok();
    }
    Half.send(
        broker, "checkout", ORDERS, "undecided", Map.of("KEYS", MARKUP, Half.IMMUNITY, "600"));
    for (int shard = 10; shard < 65; shard++) {
      broker.call(Requests.createTopic("Shard-" + shard, 1)).ok();
    }
  }

  private void theOverviewPlotsTraffic() throws Exception {
    browser.press("Overview");
    browser.awaitText("Pending timers\n7", "Open transactions\n1", "timers\t", "running");
    browser.awaitText("Role: master", "No slave is connected.");
    MessageQueue busy = Rig.queue("Shard-10", 0);
    String rates = "[...document.querySelectorAll('.legend b')].map(b => parseFloat(b.innerText))";
    eventually(
        () -> {
          broker.sendAll(busy, numbered("traffic", 5));
          broker.call(Requests.pull(busy, 0)).ok();
          assertThat(browser.evaluate(rates + ".filter(rate => rate > 0).length")).isEqualTo(4);
        });
    // A plot's baseline is at y = 1.
    String raised = "[...document.querySelectorAll('.trace')].filter(line => line.getBBox().y < 1)";
    assertThat(browser.evaluate("new Set(" + raised + ".map(line => line.parentNode)).size"))
        .as("series that are drawn above zero")
        .isEqualTo(4);
    look("overview");
  }

  private void topicsAreFilteredAndPagedThroughAReload() throws Exception {
    browser.press("Topics");
    browser.awaitText("Orders\tread, write\t2\t3\t");
    look("topics");
    browser.type("contains", "shard" + Browser.ENTER);
    browser.awaitText("55 topics", "Shard-59");
    browser.press("Next page");
    browser.awaitText("Shard-60");
    browser.reload();
    browser.awaitText("55 topics", "Shard-64", "First page");
  }

  private void lagLeadsToTheOldestMessage() throws Exception {
    browser.press("Groups");
    browser.awaitText("billing\t1\t2\t");
    browser.press("billing");
    browser.awaitText("Orders\t0\t2\t2\t1\t3\t" + MARKUP);
    look("group");
    browser.evaluate("document.querySelector('td a').click()");
    browser.awaitText("body " + MARKUP, "TAGS\n" + MARKUP, "KEYS\n" + MARKUP, MARKUP + "\nnamed");
    look("message");
    browser.press("Hex");
    browser.awaitText("62 6f 64 79 20 3c");
  }

  private void aMessageIsFoundByKey() throws Exception {
    browser.press("Messages");
    browser.awaitText("Give a topic");
    browser.type("topic", "Orders");
    browser.type("key", "raw" + Browser.ENTER);
    browser.awaitText("queue 0, offset 2", "00 01 62 69");
  }

  private void timersAndTransactionsLeadToTheirMessages() throws Exception {
    browser.press("Transactions");
    browser.awaitText("Orders\tcheckout\t" + MARKUP);
    look("transactions");
    browser.evaluate("document.querySelector('td a').click()");
    browser.awaitText("undecided");

    browser.lookLike(1200, 760, "dark");
    browser.press("Timers");
    browser.awaitText("Orders\t" + MARKUP, "Falling due");
    assertThat(browser.evaluate("document.querySelector('.bars svg').ariaLabel"))
        .isEqualTo(
            "now: 0, ≤1m: 0, ≤5m: 0, ≤15m: 1, ≤1h: 2, ≤6h: 3, ≤1d: 0, ≤3d: 1, ≤7d: 0, later: 0");
    look("timers");
    browser.evaluate("document.querySelector('td a').click()");
    browser.awaitText("in 10 minutes");
  }

  private void aNarrowWindowNeedsNoSidewaysScrolling() throws Exception {
    browser.lookLike(380, 900, "light");
    browser.press("Timers");
    browser.awaitText("Next to fire", "Falling due");
    assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo(380);
  }

  private void look(String name) throws Exception {
    assertThat(browser.evaluate("document.querySelectorAll('main img, main em').length"))
        .as("elements made of a client's text, in %s", name)
        .isEqualTo(0);
    browser.screenshot(name);
  }
}
