package io.basaltmq.compat.metrics;

import static io.basaltmq.compat.support.Patience.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Configs;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Programs;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Checkout;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Scratch;
import io.basaltmq.harness.Server;
import io.basaltmq.harness.ServerSpec;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetricsIT {
  private static final Path DASHBOARD = Checkout.root().resolve("conf/grafana/dashboard.json");
  private static final Pattern METRIC_NAME = Pattern.compile("\\b(rocketmq|basalt)_\\w*[a-z]\\b");

  @RegisterExtension final Rig rig = new Rig();
  private final int port = Ports.reserve();

  @Test
  void aScrapeHasRocketMqsNamesLabelsAndValues() throws IOException {
    var scenario = new Scenario(rig.broker(rig.start(scraped().with("metricsLabel", "zone:east"))));

    eventually(() -> scenario.assertShared(Series.scrape(port)));
    Series series = Series.scrape(port);
    assertThat(
            series.sum(
                "rocketmq_message_size_bucket",
                "le=1024.0",
                "zone=east",
                "otel_scope_name=broker-meter",
                "message_type=normal"))
        .isEqualTo(7);
    if (Specs.UNDER_TEST == Product.BASALT && !Specs.ON_FILE_ENGINES) {
      eventually(() -> scenario.assertOurs(Series.scrape(port), "rocksdb"));
      assertThat(series.names())
          .containsAll(namesIn(DASHBOARD))
          .containsAll(namesIn(Prometheus.RULES));
      Set<String> documented = namesIn(Checkout.root().resolve("docs/metrics.md"));
      assertThat(series.names())
          .filteredOn(name -> name.startsWith("basalt_"))
          .map(name -> name.replaceFirst("_(bucket|count|sum)$", ""))
          .isSubsetOf(documented);
    }
  }

  @Test
  @OursOnly("RocketMQ reads no OTEL_* variable")
  void aCollectorNamedByVariablesGetsTheSameValuesFromTheFileEngines() throws IOException {
    Collector collector = rig.own(new Collector());
    Server server =
        rig.prepare(
            Specs.broker()
                .with(
                    Map.of(
                        "storeType",
                        "default",
                        "timerRocksDBEnable",
                        false,
                        "transRocksDBEnable",
                        false)));
    server.keepConfig();
    ProcessBuilder launcher =
        Product.script(
            "mqbroker",
            Stream.concat(
                    Specs.QUICK_START.stream(), new Scratch(server.home()).jvmFlags().stream())
                .toList());
    launcher
        .command()
        .addAll(
            List.of("-c", server.configFile().toString(), "-n", rig.sideNameServer().address()));
    launcher
        .environment()
        .putAll(
            Map.of(
                "OTEL_METRICS_EXPORTER",
                "otlp",
                "OTEL_EXPORTER_OTLP_ENDPOINT",
                collector.target(),
                "OTEL_METRIC_EXPORT_INTERVAL",
                "500"));
    rig.own(ChildProcess.start(launcher, server.home().resolve("output.txt")))
        .awaitOutput(Server.READY);
    var scenario = new Scenario(new BrokerApi(rig.own(Wire.connect(server.port()))));

    eventually(
        () -> {
          scenario.assertShared(collector.series());
          scenario.assertOurs(collector.series(), "file");
        });
  }

  @Test
  @OursOnly("the dashboard, the rules and basalt_* are ours")
  @Tag("slow")
  void aRealPrometheusScrapesAndRunsTheShippedQueries() throws Exception {
    Path promtool = Programs.require("promtool");
    Prometheus prometheus = rig.own(new Prometheus(Programs.require("prometheus"), port));
    BrokerApi broker =
        rig.broker(
            rig.start(
                scraped()
                    .with("mappedFileSizeCommitLog", Specs.SMALL_SEGMENT_BYTES)
                    .with("cleanResourceInterval", 200)));
    var scenario = new Scenario(broker);

    eventually(() -> scenario.assertShared(prometheus.query("{job='basaltmq'}")));
    for (Object panel : JSON.parseObject(Files.readString(DASHBOARD)).getJSONArray("panels")) {
      for (Object target :
          Objects.requireNonNullElse(((JSONObject) panel).getJSONArray("targets"), List.of())) {
        String query =
            ((JSONObject) target)
                .getString("expr")
                .replace("$__rate_interval", "1m")
                .replace("$cluster", ".*")
                .replace("$broker", ".*");
        eventually(() -> assertThat(prometheus.query(query).samples()).as(query).isNotEmpty());
      }
    }
    eventually(
        () ->
            assertThat(prometheus.query("ALERTS").of("ALERTS", "alertname=BasaltDeadLetters"))
                .isNotEmpty());
    MessageQueue unread = broker.createQueue();
    broker.sendAll(unread, Messages.numbered("unread", 12, Specs.SMALL_SEGMENT_BYTES / 10));
    Configs.ofBroker(broker.wire()).update("diskSpaceWarningLevelRatio=1").ok();
    eventually(
        () ->
            assertThat(
                    prometheus
                        .query("ALERTS")
                        .of(
                            "ALERTS",
                            "alertname=BasaltUnreadHoldsDisk",
                            "topic=" + unread.getTopic()))
                .isNotEmpty());
    String ours =
        Series.get(port, "/metrics")
            .lines()
            .filter(line -> line.matches("(# \\w+ )?basalt_.*"))
            .collect(Collectors.joining("\n", "", "\n"));
    Process check =
        new ProcessBuilder(promtool.toString(), "check", "metrics")
            .redirectErrorStream(true)
            .start();
    try (OutputStream input = check.getOutputStream()) {
      input.write(ours.getBytes(UTF_8));
    }
    assertThat(new String(check.getInputStream().readAllBytes(), UTF_8)).isEmpty();
    assertThat(check.waitFor()).isZero();
  }

  @Test
  @OursOnly("RocketMQ's gauges lose what is past its limit")
  @Tag("slow")
  void aHundredThousandPairsKeepTheirTotalsInASmallHeap() throws IOException {
    Collector collector = rig.own(new Collector());
    Server server =
        rig.start(
            scraped()
                .with("metricsGrpcExporterTarget", collector.target())
                .with("basaltMaxConsumerOffsets", 1_000_000)
                .with("metricGrpcExporterIntervalInMills", 5000)
                .with("metricGrpcExporterTimeOutInMills", Patience.LIMIT_MILLIS)
                .withJvmFlags("-Dotel.metrics.exporter=prometheus,otlp"));
    BrokerApi broker = rig.broker(server);
    List<String> groups = Messages.numbered("group", 1000);
    for (int i = 0; i < 100; i++) {
      MessageQueue queue = broker.createQueue();
      broker.call(Requests.sendBatch(queue, Messages.numbered("message", i == 7 ? 4 : 3))).ok();
      Request pull =
          Requests.pull(queue, 1)
              .with("maxMsgNums", 1)
              .with("sysFlag", Requests.PULL_CARRIES_SUBSCRIPTION | Requests.PULL_COMMITS)
              .with("commitOffset", 1);
      groups.stream()
          .map(group -> broker.wire().send(pull.with("consumerGroup", group)))
          .toList()
          .forEach(opaque -> assertThat(broker.wire().replyTo(opaque).code()).isZero());
    }

    Series scraped = Series.scrape(port);
    assertTotals(scraped);
    assertThat(scraped.of("rocketmq_consumer_lag_messages"))
        .hasSizeLessThanOrEqualTo(5000)
        .filteredOn(sample -> sample.value() == 3)
        .as("the largest keep their names")
        .hasSize(1000);
    assertThat(scraped.of("rocketmq_messages_out_total")).hasSizeLessThanOrEqualTo(5000);
    Patience.eventually(
        Patience.LIMIT.multipliedBy(2),
        () -> {
          Series pushed = collector.series();
          assertThat(pushed.sum("rocketmq_messages_out_total")).isEqualTo(100_000);
          assertThat(pushed.sum("rocketmq_consumer_lag_messages", "otel_metric_overflow=true"))
              .isEqualTo(
                  scraped.sum("rocketmq_consumer_lag_messages", "otel_metric_overflow=true"));
        });
  }

  private static void assertTotals(Series series) {
    assertThat(series.sum("rocketmq_messages_out_total", "node_type=broker")).isEqualTo(100_000);
    assertThat(series.sum("rocketmq_consumer_lag_messages", "node_type=broker")).isEqualTo(201_000);
    assertThat(series.sum("rocketmq_consumer_inflight_messages")).isEqualTo(100_000);
    assertThat(series.sum("rocketmq_consumer_ready_messages")).isEqualTo(101_000);
  }

  @Test
  @OursOnly("it reads our log, and runs two exporters")
  @Tag("slow")
  void aSilentCollectorHoldsUpNeitherSendsNorTheLogNorAStop() throws IOException {
    ServerSocket silent = rig.own(new ServerSocket(port, 50, InetAddress.getLoopbackAddress()));
    silent.setSoTimeout(Patience.LIMIT_MILLIS);
    Server server =
        rig.start(
            Specs.broker()
                .with(
                    Map.of(
                        "metricsExporterType",
                        "LOG",
                        "metricLoggingExporterIntervalInMills",
                        500,
                        "metricsGrpcExporterTarget",
                        "http://" + Ports.address(port),
                        "metricGrpcExporterTimeOutInMills",
                        600_000))
                .withJvmFlags("-Dotel.metrics.exporter=logging-otlp,otlp"));
    rig.own(silent.accept());
    BrokerApi broker = rig.broker(server);
    MessageQueue queue = broker.createQueue();

    broker.sendAll(queue, Messages.numbered("message", 1234));

    eventually(
        () ->
            assertThat(ServerLogs.ofBroker(server))
                .containsPattern("rocketmq_messages_in_total.{0,200}\"asInt\":\"1234\""));
    assertTimeout(Duration.ofSeconds(9), server::stop);
  }

  @Test
  @OursOnly("RocketMQ shows no lag before the first commit")
  void beforeItsFirstCommitAGroupLagsFromWhereItBeganToPull() {
    BrokerApi broker = rig.broker(rig.start(scraped()));
    MessageQueue queue = broker.createQueue();
    broker.sendAll(queue, Messages.numbered("message", 10));

    Scenario.join(broker, "new", queue.getTopic());
    broker.call(Requests.pull(queue, 7).with("consumerGroup", "new")).ok();

    assertThat(Series.scrape(port).sum("rocketmq_consumer_lag_messages", "consumer_group=new"))
        .isEqualTo(3);
  }

  @Test
  @OursOnly("RocketMQ dies with a stack trace")
  void aTakenPortIsNamed() throws IOException {
    rig.own(new ServerSocket(port, 1, InetAddress.getLoopbackAddress()));
    ChildProcess broker = rig.prepare(scraped()).launch();

    assertThat(broker.awaitExit()).isNotZero();
    assertThat(broker.output()).contains("metricsPromExporterPort=" + port).doesNotContain("\tat ");
  }

  private ServerSpec scraped() {
    return Specs.broker().with("metricsExporterType", "PROM").with("metricsPromExporterPort", port);
  }

  private static Set<String> namesIn(Path file) throws IOException {
    Set<String> names =
        METRIC_NAME
            .matcher(Files.readString(file))
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toSet());
    assertThat(names).isNotEmpty();
    return names;
  }
}
