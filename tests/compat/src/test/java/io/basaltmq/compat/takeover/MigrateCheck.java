package io.basaltmq.compat.takeover;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.Specs;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Product;
import io.basaltmq.harness.Server;
import java.util.List;

/** What {@code bin/basalt migrate check --json} said of a broker's config and store. */
record MigrateCheck(int status, JSONObject report) {
  static MigrateCheck of(Server broker) {
    ProcessBuilder command = Product.script("basalt", Specs.QUICK_START);
    command
        .command()
        .addAll(List.of("migrate", "check", "--json", "-c", broker.configFile().toString()));
    try (ChildProcess process = ChildProcess.start(command, broker.home().resolve("check.txt"))) {
      int status = process.awaitExit();
      assertThat(process.output()).contains("{\"store\"");
      return new MigrateCheck(
          status,
          JSON.parseObject(process.output().substring(process.output().indexOf("{\"store\""))));
    }
  }

  long carried(String what) {
    return report.getJSONObject("carried").getLongValue(what);
  }
}
