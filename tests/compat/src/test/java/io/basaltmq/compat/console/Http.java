package io.basaltmq.compat.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSON;
import com.alibaba.fastjson.JSONObject;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLEncoder;

/** Speaks HTTP to a broker's console over a bare socket, so that a request can be anything. */
record Http(int port) {
  record Reply(String head, String body) {
    int status() {
      return Integer.parseInt(head.substring("HTTP/1.1 ".length(), "HTTP/1.1 200".length()));
    }

    JSONObject json(int status) {
      assertThat(status()).as("the status of %s", this).isEqualTo(status);
      return JSON.parseObject(body);
    }

    String error(int status) {
      return json(status).getString("error");
    }
  }

  static Http of(Server broker) {
    return new Http(broker.port() - 1);
  }

  static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  String origin() {
    return "http://" + Ports.address(port);
  }

  JSONObject json(String target) throws IOException {
    return get(target).json(200);
  }

  Reply get(String target) throws IOException {
    return send("GET " + target + " HTTP/1.1\r\nHost: " + Ports.address(port) + "\r\n\r\n");
  }

  Reply send(String request) throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
      int headEnd = reply.indexOf("\r\n\r\n");
      return new Reply(reply.substring(0, headEnd), reply.substring(headEnd + 4));
    }
  }

  Socket connect() throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(Patience.LIMIT_MILLIS);
    return socket;
  }
}
