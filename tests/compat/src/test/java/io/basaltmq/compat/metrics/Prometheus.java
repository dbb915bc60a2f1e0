package io.basaltmq.compat.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONArray;
import com.alibaba.fastjson.JSONObject;
import io.basaltmq.harness.Checkout;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Scratch;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A real Prometheus, which scrapes one broker and evaluates the shipped alert rules. */
final class Prometheus implements AutoCloseable {
  static final Path RULES = Checkout.root().resolve("conf/prometheus/alerts.yml");

  private final int port = Ports.reserve();
  private final Scratch home = Scratch.create();
  private final ChildProcess process;

  Prometheus(Path program, int scrapedPort) throws IOException {
    Path config =
        Files.writeString(
            home.path().resolve("prometheus.yml"),
            """
        global: {scrape_interval: 1s, evaluation_interval: 1s}
        rule_files: ['%s']
        scrape_configs:
          - job_name: basaltmq
            static_configs: [{targets: ['%s']}]
        """
                .formatted(RULES, Ports.address(scrapedPort)));
    process =
        ChildProcess.start(
            new ProcessBuilder(
                program.toString(),
                "--config.file=" + config,
                "--storage.tsdb.path=" + home.path().resolve("data"),
                "--web.listen-address=" + Ports.address(port)),
            home.path().resolve("output.txt"));
    process.awaitOutput("ready to receive web requests");
  }

  /** Fails if the expression is not valid. */
  Series query(String expression) {
    JSONArray results =
        JSON.parseObject(
                Series.get(port, "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8)))
            .getJSONObject("data")
            .getJSONArray("result");
    return new Series(
        results.stream()
            .map(JSONObject.class::cast)
            .map(
                result -> {
                  Map<String, String> labels = new HashMap<>();
                  result
                      .getJSONObject("metric")
                      .forEach((name, value) -> labels.put(name, value.toString()));
                  return new Series.Sample(
                      labels.getOrDefault("__name__", ""),
                      labels,
                      Double.parseDouble(result.getJSONArray("value").getString(1)));
                })
            .toList());
  }

  @Override
  public void close() {
    process.close();
    home.close();
  }
}
