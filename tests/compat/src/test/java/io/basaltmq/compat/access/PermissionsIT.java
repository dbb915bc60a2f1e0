package io.basaltmq.compat.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.rocketmq.remoting.protocol.ResponseCode.NO_PERMISSION;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Heartbeat;
import io.basaltmq.compat.support.Login;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Patience;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.ServerLogs;
import io.basaltmq.compat.support.StoreFiles;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.RPCHook;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.SerializeType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Differs("Stock leaves many requests to any user who signs.")
class PermissionsIT {
  @RegisterExtension final Rig rig = Rig.guarded();

  private Server server;
  private BrokerApi admin;
  private Login ann;
  private BrokerApi user;

  @BeforeEach
  void logIn() {
    server = rig.cluster().broker();
    admin = Login.ROOT.on(rig, server);
    ann = Login.create(admin);
    user = ann.on(rig, server);
  }

  @Test
  void everyRoutedRequestHasAPermission() throws IllegalAccessException {
    Set<Integer> codes = new TreeSet<>();
    IntStream.range(20_000, 20_100).forEach(codes::add);
    for (Field field : RequestCode.class.getFields()) {
      codes.add(field.getInt(null));
    }
    List<Integer> served = new ArrayList<>();

    for (int code : codes) {
      Request request = Request.of(code);
      List.of("topic", "b", "group", "consumerGroup", "groupName", "destGroup")
          .forEach(name -> request.with(name, "x"));
      Frame unsigned = rig.broker().call(request);
      if (!unsigned.remark().equals("request type " + code + " not supported")) {
        assertThat(unsigned.expect(NO_PERMISSION).remark())
            .as("request %d", code)
            .contains("not signed");
        Frame signed = user.call(request);
        // The others fail on a field or a body that says what is to be checked.
        assertThat(signed.code())
            .as("request %d: %s", code, signed)
            .isIn(NO_PERMISSION, ResponseCode.INVALID_PARAMETER);
        served.add(code);
      }
    }

    assertThat(served).hasSizeGreaterThan(100).contains(10, 25, 3001, 20_032, 200_050);
  }

  @Test
  void noPolicyMakesAnAdministratorOrShowsASecret() {
    ann.allow(admin, "*", "All");

    for (int code :
        List.of(
            25, 3001, 3002, 3003, 3006, 3007, 3008, 20_001, 20_021, 20_031, 20_032, 20_033,
            20_035)) {
      assertThat(user.call(Request.of(code)).expect(NO_PERMISSION).remark()).contains("super user");
    }
    for (int code : List.of(26, 28, 3004, 3005, 3010)) {
      assertThat(user.call(Request.of(code).with("username", "root")).ok().text())
          .isNotEmpty()
          .doesNotContain("hush");
    }
    assertThat(server.output() + ServerLogs.ofBroker(server)).doesNotContain("hush");
  }

  @ParameterizedTest
  @EnumSource(SerializeType.class)
  void theTopicThatIsUsedIsTheOneThatIsChecked(SerializeType codec) {
    MessageQueue own = admin.createQueue();
    MessageQueue other = admin.createQueue();
    ann.allow(admin, "Topic:" + own.getTopic(), "Pub");

    user.call(Requests.sendV2(own, "allowed").codec(codec)).ok();
    for (Request mixed :
        List.of(
            Requests.send(other, "long").with("b", own.getTopic()),
            Requests.sendV2(other, "short").with("topic", own.getTopic()),
            Requests.sendBatch(own, List.of("batch")).on(other),
            Requests.send(other, "reply").code(RequestCode.SEND_REPLY_MESSAGE))) {
      assertThat(user.call(mixed.codec(codec)).expect(NO_PERMISSION).remark())
          .contains(other.getTopic());
    }
    // The field is there twice, so that whichever comes last is both signed and used.
    for (boolean swapped : List.of(false, true)) {
      Request twice =
          Requests.send(swapped ? other : own, "twice")
              .with("topiX", (swapped ? own : other).getTopic())
              .codec(codec);
      String frame = new String(twice.encode(-1, signingLastOfTwo()), ISO_8859_1);
      user.wire().write(frame.replace("topiX", "topic").getBytes(ISO_8859_1));
      Frame reply = user.wire().replyTo(-1);
      assertThat(reply.code() == ResponseCode.SUCCESS || reply.remark().contains(other.getTopic()))
          .as("%s", reply)
          .isTrue();
    }
    assertThat(admin.maxOffset(own)).isEqualTo(2);
    assertThat(admin.maxOffset(other)).isZero();
  }

  /** Signs as if {@code topiX} were a second {@code topic}. */
  private RPCHook signingLastOfTwo() {
    return new RPCHook() {
      @Override
      public void doBeforeRequest(String address, RemotingCommand request) {
        RemotingCommand seen = RemotingCommand.createRequestCommand(request.getCode(), null);
        request.addExtField("AccessKey", ann.name());
        request.addExtField("Signature", "");
        request
            .getExtFields()
            .forEach((name, value) -> seen.addExtField(name.replace("topiX", "topic"), value));
        seen.setBody(request.getBody());
        ann.hook().doBeforeRequest(address, seen);
        request.addExtField("Signature", seen.getExtFields().get("Signature"));
      }

      @Override
      public void doAfterResponse(
          String address, RemotingCommand request, RemotingCommand response) {}
    };
  }

  @Test
  void aMessageThatIsNamedByOffsetIsGuardedByItsOwnTopic() {
    MessageQueue own = admin.createQueue();
    MessageQueue other = admin.createQueue();
    String group = Names.unique("group");
    ann.allow(admin, "Topic:" + own.getTopic(), "All");
    ann.allow(admin, "Group:" + group, "Sub");
    long mine = admin.call(Requests.send(own, "mine")).ok().logOffset();
    long theirs = admin.call(Requests.send(other, "theirs")).ok().logOffset();
    long timer = admin.call(Timers.set(other, "later", Timers.DELAY_SEC, 3600)).ok().logOffset();

    user.call(Requests.viewMessage(own.getTopic(), mine)).ok();
    user.call(sendBack(group, mine)).ok();
    user.call(Half.send(user, "producers", own, "half").commit()).ok();
    for (Request refused :
        List.of(
            Requests.viewMessage(own.getTopic(), theirs),
            Requests.viewMessage(own.getTopic(), timer),
            sendBack(group, theirs),
            Half.send(admin, "producers", other, "half").commit().with("topic", own.getTopic()))) {
      assertThat(user.call(refused).expect(NO_PERMISSION).remark()).contains(other.getTopic());
    }
    user.call(Requests.pull(Rig.queue("%RETRY%others", 0), 0).with("consumerGroup", group))
        .expect(NO_PERMISSION);
  }

  @Test
  void notEvenAnAdministratorReadsAMarkerAsAMessage() throws IOException {
    String markers = "rmq_sys_basalt_marker";
    try (InputStream log = Files.newInputStream(StoreFiles.of(server).segments().get(0))) {
      assertThat(new String(log.readNBytes(200), ISO_8859_1))
          .as("the first record")
          .contains(Login.ROOT.password());
    }
    String id = "7F000001%08X%016X".formatted(server.port(), 0);

    for (Request request :
        List.of(
            Requests.viewMessage(markers, 0),
            sendBack("readers", 0),
            Request.of(RequestCode.CONSUME_MESSAGE_DIRECTLY)
                .with("consumerGroup", "readers")
                .with("clientId", "c")
                .with("msgId", id))) {
      assertThat(admin.call(request).remark()).contains("no message begins");
    }
    admin.call(Requests.pull(Rig.queue(markers, 0), 0)).expect(ResponseCode.TOPIC_NOT_EXIST);
    admin.call(Requests.queryByKey(markers, "root")).expect(ResponseCode.QUERY_NOT_FOUND);
    admin.call(Requests.createTopic(markers, 1)).expect(ResponseCode.INVALID_PARAMETER);
    assertThat(http("/api/messages?id=" + id, Login.ROOT))
        .startsWith("HTTP/1.1 200")
        .contains("\"messages\":[]");
  }

  @Test
  void theConsoleNeedsAnAdministratorButTheProbesDoNot() throws IOException {
    for (String path : List.of("/", "/api/topics", "/health/../api/topics")) {
      assertThat(http(path, null)).startsWith("HTTP/1.1 401").contains("WWW-Authenticate: Basic");
    }
    assertThat(http("/api/topics", ann)).startsWith("HTTP/1.1 401");
    assertThat(http("/api/topics", new Login("root", "wrong"))).startsWith("HTTP/1.1 401");
    assertThat(http("/api/topics", Login.ROOT)).startsWith("HTTP/1.1 200");
    assertThat(http("/health", null)).startsWith("HTTP/1.1 200");
    assertThat(http("/ready", null)).startsWith("HTTP/1.1 200");
  }

  @Test
  void aConsumerIsNotShownTheSignatureOfWhoAsksAboutIt() {
    var member = new Heartbeat(Names.unique("client"), Names.unique("group"), admin.createTopic(1));
    ann.allow(admin, "*", "Sub");
    user.call(member.full()).ok();

    admin
        .wire()
        .send(
            Request.of(RequestCode.GET_CONSUMER_RUNNING_INFO)
                .with("consumerGroup", member.group())
                .with("clientId", member.clientId()));

    Frame asked;
    do {
      asked = user.wire().nextRequest();
    } while (asked.code() != RequestCode.GET_CONSUMER_RUNNING_INFO);
    assertThat(asked.command().getExtFields()).containsOnlyKeys("consumerGroup", "clientId");
  }

  private static Request sendBack(String group, long logOffset) {
    return Request.of(RequestCode.CONSUMER_SEND_MSG_BACK)
        .with("group", group)
        .with("offset", logOffset)
        .with("delayLevel", 0);
  }

  private String http(String target, Login login) throws IOException {
    String header =
        login == null
            ? ""
            : "Authorization: Basic "
                + Base64.getEncoder()
                    .encodeToString((login.name() + ":" + login.password()).getBytes(UTF_8))
                + "\r\n";
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.port() - 1)) {
      socket.setSoTimeout(Patience.LIMIT_MILLIS);
      socket
          .getOutputStream()
          .write(
              ("GET " + target + " HTTP/1.1\r\nHost: localhost\r\n" + header + "\r\n")
                  .getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
