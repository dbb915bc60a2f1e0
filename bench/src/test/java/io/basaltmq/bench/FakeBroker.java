package io.basaltmq.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** A broker in memory that answers out of order and in pieces, and misbehaves on request. */
final class FakeBroker implements AutoCloseable {
  enum Fault {
    NONE,
    REFUSE_EVERY_TENTH_SEND,
    STORE_BUT_FAIL_EVERY_TENTH_SEND,
    REFUSE_EVERY_SEND,
    REFUSE_EVERY_OTHER_PULL,
    REFUSE_EVERY_PULL,
    REPEAT_OFFSET,
    STORE_TWICE,
    POP_TWICE,
    SILENCE,
    HANG_UP
  }

  private static final ObjectMapper JSON = new ObjectMapper();

  private final ServerSocket listener = new ServerSocket(0, 16, InetAddress.getLoopbackAddress());
  private final Map<Integer, List<byte[]>> queues = new HashMap<>();
  private final Fault fault;
  private int sends;
  private int pulls;
  private final Map<Integer, Integer> popped = new HashMap<>();
  private final List<String> handles = new ArrayList<>();

  FakeBroker(Fault fault, int connections) throws IOException {
    this.fault = fault;
    for (int i = 0; i < connections; i++) {
      var thread = new Thread(this::serveOneConnection, "fake-broker");
      thread.setDaemon(true);
      thread.start();
    }
  }

  int port() {
    return listener.getLocalPort();
  }

  /** The stored records, for a test to inspect or damage between runs. */
  synchronized List<byte[]> queue(int id) {
    return queues.computeIfAbsent(id, unused -> new ArrayList<>());
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  static byte[] frame(String header, byte[] body) {
    byte[] text = header.getBytes(UTF_8);
    return ByteBuffer.allocate(8 + text.length + body.length)
        .putInt(4 + text.length + body.length)
        .putInt(text.length)
        .put(text)
        .put(body)
        .array();
  }

  private void serveOneConnection() {
    try (Socket socket = listener.accept()) {
      socket.setTcpNoDelay(true);
      var in = new DataInputStream(socket.getInputStream());
      Deque<byte[]> replies = new ArrayDeque<>();
      while (true) {
        int length = in.readInt();
        int headerLength = in.readInt();
        JsonNode header = JSON.readTree(in.readNBytes(headerLength));
        replies.push(answer(header, in.readNBytes(length - 4 - headerLength)));
        if (fault == Fault.HANG_UP) {
          return;
        }
        if (in.available() == 0 && fault != Fault.SILENCE) {
          replies.push(frame("{\"code\":40,\"flag\":2,\"opaque\":17}", new byte[0]));
          writeInPieces(replies, socket.getOutputStream());
        }
      }
    } catch (IOException clientHasGone) {
      // That is how every test ends.
    }
  }

  private static void writeInPieces(Deque<byte[]> replies, OutputStream out) throws IOException {
    while (!replies.isEmpty()) {
      byte[] reply = replies.pop();
      out.write(reply, 0, 2);
      out.write(reply, 2, reply.length - 2);
    }
  }

  private synchronized byte[] answer(JsonNode request, byte[] body) throws IOException {
    JsonNode fields = request.get("extFields");
    return switch (request.get("code").asInt()) {
      case 310 -> send(request, fields, body);
      case 11 -> pull(request, fields);
      case 200_050 -> pop(request);
      case 200_051 -> {
        handles.add(fields.get("extraInfo").asText());
        yield reply(request, 0, Map.of());
      }
      case 30 ->
          reply(request, 0, Map.of("offset", "" + queue(fields.get("queueId").asInt()).size()));
      default -> reply(request, 0, Map.of());
    };
  }

  private byte[] send(JsonNode request, JsonNode fields, byte[] body) throws IOException {
    boolean tenth = ++sends % 10 == 0;
    if (fault == Fault.REFUSE_EVERY_SEND || (tenth && fault == Fault.REFUSE_EVERY_TENTH_SEND)) {
      return reply(request, fault == Fault.REFUSE_EVERY_SEND ? 14 : 2, Map.of());
    }
    int id = fields.get("e").asInt();
    List<byte[]> queue = queue(id);
    for (int copies = tenth && fault == Fault.STORE_TWICE ? 2 : 1; copies > 0; copies--) {
      queue.add(record(id, queue.size(), body, fields));
    }
    int offset = fault == Fault.REPEAT_OFFSET ? 0 : queue.size() - 1;
    int code = tenth && fault == Fault.STORE_BUT_FAIL_EVERY_TENTH_SEND ? 10 : 0;
    return reply(request, code, Map.of("queueId", "" + id, "queueOffset", "" + offset));
  }

  private byte[] pull(JsonNode request, JsonNode fields) throws IOException {
    if (fault == Fault.REFUSE_EVERY_PULL
        || (fault == Fault.REFUSE_EVERY_OTHER_PULL && ++pulls % 2 == 0)) {
      return reply(request, 2, Map.of());
    }
    List<byte[]> queue = queue(fields.get("queueId").asInt());
    int from = fields.get("queueOffset").asInt();
    int to = Math.min(queue.size(), from + fields.get("maxMsgNums").asInt());
    var records = new ByteArrayOutputStream();
    queue.subList(from, to).forEach(records::writeBytes);
    return frame(header(request, 0, Map.of("nextBeginOffset", "" + to)), records.toByteArray());
  }

  /** What the acks so far have carried. */
  synchronized List<String> handles() {
    return List.copyOf(handles);
  }

  private byte[] pop(JsonNode request) throws IOException {
    for (int id = 0; id < Workload.QUEUES; id++) {
      int from = popped.getOrDefault(id, 0);
      List<byte[]> rest = queue(id).subList(from, queue(id).size());
      if (!rest.isEmpty()) {
        popped.put(id, queue(id).size());
        var records = new ByteArrayOutputStream();
        rest.forEach(records::writeBytes);
        if (fault == Fault.POP_TWICE) {
          records.writeBytes(rest.get(0));
        }
        Map<String, String> fields =
            Map.of(
                "popTime",
                "1234",
                "invisibleTime",
                "60000",
                "reviveQid",
                "5",
                "startOffsetInfo",
                "1 " + id + " 99;0 " + id + " " + from);
        return frame(header(request, 0, fields), records.toByteArray());
      }
    }
    return reply(request, 210, Map.of());
  }

  private static byte[] record(int queue, long offset, byte[] body, JsonNode fields) {
    byte[] topic = fields.get("b").asText().getBytes(UTF_8);
    byte[] properties = fields.get("i").asText().getBytes(UTF_8);
    var crc = new CRC32();
    crc.update(body);
    var record = ByteBuffer.allocate(91 + body.length + topic.length + properties.length);
    record.putInt(record.capacity()).putInt(0xDAA320A7).putInt((int) crc.getValue() & 0x7FFFFFFF);
    record.putInt(queue).putInt(0).putLong(offset).position(84).putInt(body.length).put(body);
    record.put((byte) topic.length).put(topic).putShort((short) properties.length).put(properties);
    return record.array();
  }

  private static byte[] reply(JsonNode request, int code, Map<String, String> fields)
      throws IOException {
    return frame(header(request, code, fields), new byte[0]);
  }

  private static String header(JsonNode request, int code, Map<String, String> fields)
      throws IOException {
    return JSON.writeValueAsString(
        Map.of(
            "code",
            code,
            "flag",
            1,
            "opaque",
            request.get("opaque"),
            "remark",
            "why",
            "extFields",
            fields));
  }
}
