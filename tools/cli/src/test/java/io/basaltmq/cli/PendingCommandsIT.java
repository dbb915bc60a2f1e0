package io.basaltmq.cli;

import static io.basaltmq.cli.InProcess.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.basaltmq.cli.Shell.Result;
import io.basaltmq.common.message.SysFlag;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The tests share the brokers, and each has its own topic. */
@Tag("slow")
class PendingCommandsIT {
  @AutoClose private static final TwoBrokers BROKERS = new TwoBrokers();

  @Test
  void aTimerIsListedShownAndCancelledOnce() {
    Result sent = basalt("send", "Reminders", "pay\33[2J", "--key", "k1", "--delay", "10m");
    String id = all("timer (\\S+)", sent).get(0);

    assertThat(basalt("timers", "list", "-t", "Reminders", "--to", "+1h").output())
        .containsPattern(id + " .* in 9m\\d+s +Reminders .* k1\n")
        .containsPattern("broker-. +Reminders +1\n");
    assertThat(basalt("timers", "list", "-t", "Reminders", "--from", "+1h").output())
        .startsWith("No pending timer matches.");
    assertThat(basalt("timers", "show", id).output())
        .containsPattern("Topic +Reminders\n")
        .contains("KEYS=k1", "pay\\x1b[2J");

    assertThat(basalt("timers", "cancel", id)).isEqualTo(new Result(0, "Cancelled " + id + ".\n"));
    assertRefused(basalt("timers", "cancel", id), "is not pending");
    assertRefused(basalt("timers", "show", id), "is not pending");
  }

  @Test
  void pagesOfAnySizeCoverEachBrokerOnce() throws IOException {
    for (String key : List.of("a1", "a2", "a3", "b1", "b2")) {
      setTimer(key.startsWith("a") ? BROKERS.a : BROKERS.b, "Paged", key);
    }
    for (int limit = 1; limit <= 6; limit++) {
      List<String> keys = new ArrayList<>();
      List<String> page = List.of("broker-a:");
      for (int pages = 0; pages < 10 && !page.isEmpty(); pages++) {
        Result listed =
            basalt("timers", "list", "-t", "Paged", "--limit=" + limit, "--page=" + page.get(0));
        assertThat(listed.output()).containsPattern("a +Paged +3\n").containsPattern("Paged +2\n");
        assertThat(all(" ([ab]\\d)\n", listed)).hasSizeLessThanOrEqualTo(limit);
        keys.addAll(all(" ([ab]\\d)\n", listed));
        page = all("--page (\\S+)", listed);
      }
      assertThat(keys).containsExactly("a1", "a2", "a3", "b1", "b2");
    }
  }

  @Test
  void aScriptGetsIdsPagesAndCountsAsJson() throws IOException {
    setTimer(BROKERS.b, "Scripted", "s1");
    setTimer(BROKERS.b, "Scripted", "s2");
    JsonNode first = BROKERS.json("timers", "list", "-t", "Scripted", "--limit", "1");
    assertThat(first.at("/counts/broker-b/Scripted").asLong()).isEqualTo(2);
    assertThat(basalt("timers", "show", first.at("/entries/0/id").asText()).output())
        .contains("KEYS=s1");
    JsonNode second =
        BROKERS.json("timers", "list", "-t", "Scripted", "--page", first.get("nextPage").asText());
    assertThat(second.findValuesAsText("keys")).containsExactly("s2");
    assertThat(second.has("nextPage")).isFalse();
    assertThat(BROKERS.json("status").at("/broker-b/logEnd").asLong()).isPositive();
  }

  @Test
  void anIdMustSayWhichBroker() throws IOException {
    setTimer(BROKERS.b, "Bare", "k");
    String id = all("broker-b:(\\S+)", basalt("timers", "list", "-t", "Bare")).get(0);

    assertRefused(basalt("timers", "cancel", id), "could be on any of broker-a, broker-b");
    assertRefused(basalt("timers", "cancel", "broker-c:" + id), "is not among the brokers");
    assertRefused(basalt("timers", "cancel", "broker-b:" + id, "-b", "broker-a"), "--broker");
    assertRefused(basalt("timers", "cancel", "broker-b:x"), "is not a timer's id");
    assertThat(basalt("timers", "cancel", id, "-b", "broker-b").status()).isZero();
  }

  @Test
  void aDoubtfulTimeSendsNothing() {
    assertRefused(basalt("send", "Never", "x", "--delay", "10"), "ambiguous without a unit");
    assertRefused(basalt("send", "Never", "x", "--at", "2020-01-01"), "has passed");
    assertRefused(basalt("send", "Never", "x", "--at", "+1h", "--delay", "1h"), "not both");
    assertRefused(basalt("consume", "Never"), "There is no topic");
  }

  @Test
  void aBrokerThatIsDownFailsTheListButHidesNoOther() throws IOException {
    setTimer(BROKERS.b, "Survivor", "k");

    Result listed = BROKERS.withDeadBroker("broker-0", "timers", "list", "-t", "Survivor");

    assertThat(listed.output()).contains("broker-b:", "broker-0 is not listed in full");
    assertThat(listed.status()).isEqualTo(1);
  }

  @Test
  void anOperatorsVerdictIsFinal() throws IOException {
    String first = "broker-b:" + open("Payments", "k1");
    String second = "broker-b:" + open("Payments", "k2");
    Result listed = basalt("transactions", "list", "-g", "checkout", "--limit", "1");
    assertThat(listed.output())
        .containsPattern(first + " +Payments +checkout +\\d\\w+ +0 +k1 ")
        .containsPattern("broker-b +Payments +2\n")
        .doesNotContain("k2");
    String page = all("--page (\\S+)", listed).get(0);
    assertThat(all(" (k\\d) ", basalt("transactions", "list", "--page", page)))
        .containsExactly("k2");
    assertRefused(basalt("transactions", "check", first), "producer");

    assertThat(basalt("transactions", "rollback", first).status()).isZero();
    assertThat(basalt("transactions", "commit", second).status()).isZero();
    assertRefused(basalt("transactions", "commit", first), "already settled");
    assertRefused(basalt("transactions", "commit", "broker-b:x"), "is not a transaction's id");

    assertThat(basalt("transactions", "list")).isEqualTo(new Result(0, "No open transactions.\n"));
    assertThat(basalt("consume", "-g", "audit", "Payments")).isEqualTo(new Result(0, "x\n"));
  }

  private static long open(String topic, String key) throws IOException {
    String properties = "TRAN_MSG\1true\2PGROUP\1checkout\2UNIQ_KEY\1" + key;
    return TwoBrokers.send(BROKERS.b, topic, SysFlag.UNCOMMITTED, properties);
  }

  private static void setTimer(Server broker, String topic, String key) throws IOException {
    TwoBrokers.send(broker, topic, 0, "TIMER_DELAY_SEC\u00013600\u0002KEYS\u0001" + key);
  }

  private static List<String> all(String pattern, Result result) {
    return Pattern.compile(pattern)
        .matcher(result.output())
        .results()
        .map(m -> m.group(1))
        .toList();
  }

  private static Result basalt(String... arguments) {
    return BROKERS.basalt(arguments);
  }
}
