package io.basaltmq.compat.console;

import static io.basaltmq.compat.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONArray;
import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.Programs;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.harness.ChildProcess;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Scratch;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Headless Chromium, driven through the W3C WebDriver API. It can reach only 127.0.0.1. */
final class Browser {
  static final String ENTER = "\uE007";

  private static final String ELEMENT_KEY = "element-6066-11e4-a52e-4f735466cecf";
  private static final Duration COMMAND_LIMIT = Duration.ofMinutes(2);
  private static final List<String> FLAGS =
      List.of(
          "--headless",
          "--no-sandbox", // Containers run the tests as root, where it cannot start otherwise.
          "--disable-gpu",
          "--disable-dev-shm-usage",
          "--hide-scrollbars",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-extensions",
          "--no-proxy-server",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE " + Ports.LOOPBACK);

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final String session;

  /** Starts one for the rest of the test, or skips the test. */
  Browser(Rig rig) throws Exception {
    Path chromium = Programs.require("chromium");
    Path chromedriver = Programs.require("chromedriver");
    Path home = rig.own(Scratch.create()).path();
    int port = Ports.reserve();
    var launcher = new ProcessBuilder(chromedriver.toString(), "--port=" + port);
    launcher.environment().putAll(Map.of("HOME", home.toString(), "TMPDIR", home.toString()));
    rig.own(ChildProcess.start(launcher, home.resolve("driver.txt")))
        .awaitOutput("started successfully");

    Map<String, ?> wanted =
        Map.of(
            "goog:chromeOptions", Map.of("binary", chromium.toString(), "args", FLAGS),
            "goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
    String sessions = "http://" + Ports.address(port) + "/session";
    var opened =
        (JSONObject) call("POST", sessions, Map.of("capabilities", Map.of("alwaysMatch", wanted)));
    session = sessions + "/" + opened.getString("sessionId");
    rig.own(() -> call("DELETE", session, Map.of()));
  }

  void open(String url) throws Exception {
    post("/url", Map.of("url", url));
  }

  void reload() throws Exception {
    post("/refresh", Map.of());
  }

  /** The value of a JavaScript expression in the page. */
  Object evaluate(String expression) throws Exception {
    return post("/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
  }

  /** Waits until the page shows all of these. A tab separates the cells of a row. */
  void awaitText(String... parts) {
    eventually(() -> assertThat((String) evaluate("document.body.innerText")).contains(parts));
  }

  /** Presses Enter on the link or button whose text begins so, as a keyboard's user would. */
  void press(String text) throws Exception {
    String control = "//*[self::a or self::button][starts-with(., '%s')]".formatted(text);
    post(element("xpath", control) + "/value", Map.of("text", ENTER));
  }

  void type(String field, String keys) throws Exception {
    post(element("css selector", "[name=" + field + "]") + "/value", Map.of("text", keys));
  }

  void lookLike(int width, int height, String colorScheme) throws Exception {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colorScheme))));
  }

  /** Saves it under {@code target/screenshots}, for people to look at. */
  void screenshot(String name) throws Exception {
    Files.write(
        Files.createDirectories(Path.of("target", "screenshots")).resolve(name + ".png"),
        Base64.getDecoder().decode((String) call("GET", session + "/screenshot", Map.of())));
  }

  /** What has appeared in the developer's console since the last call. */
  List<String> complaints() throws Exception {
    return log("browser");
  }

  /** The addresses that pages have asked for since the last call. */
  List<String> requests() throws Exception {
    return log("performance").stream()
        .map(entry -> JSON.parseObject(entry).getJSONObject("message"))
        .filter(event -> event.getString("method").equals("Network.requestWillBeSent"))
        .map(event -> event.getJSONObject("params").getJSONObject("request").getString("url"))
        .toList();
  }

  private List<String> log(String type) throws Exception {
    return ((JSONArray) post("/se/log", Map.of("type", type)))
        .toJavaList(JSONObject.class).stream().map(entry -> entry.getString("message")).toList();
  }

  private String element(String using, String value) throws Exception {
    var found = (JSONObject) post("/element", Map.of("using", using, "value", value));
    return "/element/" + found.getString(ELEMENT_KEY);
  }

  private void devTools(String command, Map<String, ?> parameters) throws Exception {
    post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  private Object post(String command, Map<String, ?> body) throws Exception {
    return call("POST", session + command, body);
  }

  private Object call(String method, String url, Map<String, ?> body)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(COMMAND_LIMIT)
            .method(method, HttpRequest.BodyPublishers.ofString(JSON.toJSONString(body)))
            .build();
    HttpResponse<String> reply = client.send(request, HttpResponse.BodyHandlers.ofString());
    if (reply.statusCode() != 200) {
      throw new AssertionError(method + " " + url + " " + body + " gave " + reply.body());
    }
    return JSON.parseObject(reply.body()).get("value");
  }
}
