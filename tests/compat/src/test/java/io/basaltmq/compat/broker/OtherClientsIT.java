package io.basaltmq.compat.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.Differs;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.OursOnly;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Wire;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.rocketmq.common.message.MessageDecoder;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Frames in the forms that the sources of the Go and C++ remoting clients give them. The Python
 * client is the C++ one behind a wrapper. Single quotes stand for double ones.
 */
class OtherClientsIT {
  enum Dialect {
    /** Booleans are digits, ints are bare, enums are ordinals, and credentials are always there. */
    CPP(
        "{'code':%d,'extFields':{'AccessKey':'','OnsChannel':'ALIYUN','Signature':''%s},'flag':0,'language':'CPP','opaque':%d,'remark':'','version':333}\n",
        "%d",
        "'0'",
        """
        {'clientID':'c@1','consumerDataSet':[{'consumeFromWhere':4,'consumeType':1,'groupName':'%s',\
        'messageModel':1,'subscriptionDataSet':[{'subString':'*','subVersion':'1','topic':'%s'}]}]}
        """),
    GO(
        "{'code':%d,'extFields':{'bname':'broker-a'%s},'language':'GO','version':317,'opaque':%d,'flag':0,'remark':''}",
        "'%d'",
        "'false'",
        """
        {'clientID':'c@1','producerDataSet':[],'consumerDataSet':[{'groupName':'%s',\
        'consumeType':'CONSUME_PASSIVELY','messageModel':'Clustering',\
        'consumeFromWhere':'CONSUME_FROM_FIRST_OFFSET','unitMode':false,'subscriptionDataSet':[{\
        'classFilterMode':false,'topic':'%s','subString':'*','tagsSet':[],'codeSet':[],\
        'subVersion':1,'expressionType':''}]}]}""");

    final String header;
    final String number;
    final String no;
    final String heartbeat;

    Dialect(String header, String number, String no, String heartbeat) {
      this.header = header;
      this.number = number;
      this.no = no;
      this.heartbeat = heartbeat;
    }

    String of(int value) {
      return number.formatted(value);
    }
  }

  private static final String KEY = "UNIQ_KEY\\u0001AC11000200015E2D0000000000000001\\u0002";

  @RegisterExtension final Rig rig = new Rig();
  private final String group = Names.unique("group");
  private Wire wire;
  private MessageQueue queue;
  private int opaque;

  @BeforeEach
  void connect() {
    wire = rig.connect();
    queue = rig.queue();
  }

  @ParameterizedTest
  @EnumSource
  void aConsumerJoinsLocksPullsCommitsAndLeaves(Dialect client) {
    send(client, queue.getTopic(), KEY, client.no, bytes("one")).ok();
    String ofQueue =
        ",'consumerGroup':'%s','topic':'%s','queueId':%s"
            .formatted(group, queue.getTopic(), client.of(0));
    String lock =
        "{'clientId':'c@1','consumerGroup':'%s','mqSet':[{'brokerName':'broker-a','queueId':0,'topic':'%s'}]}\n"
            .formatted(group, queue.getTopic());
    String pull =
        ",'queueOffset':'0','maxMsgNums':%s,'sysFlag':%s,'commitOffset':'0','subVersion':'1','suspendTimeoutMillis':'15000','subscription':''"
            .formatted(client.of(32), client.of(Requests.PULL_SUSPENDS));

    join(client);
    assertThat(rig.broker().members(group)).containsExactly("c@1");
    assertThat(call(client, RequestCode.LOCK_BATCH_MQ, "", bytes(lock)).ok().text())
        .contains(queue.getTopic());
    assertThat(Messages.bodies(call(client, RequestCode.PULL_MESSAGE, ofQueue + pull).messages()))
        .containsExactly("one");
    call(client, RequestCode.UPDATE_CONSUMER_OFFSET, ofQueue + ",'commitOffset':'1'").ok();
    assertThat(call(client, RequestCode.QUERY_CONSUMER_OFFSET, ofQueue).number("offset")).isOne();
    call(client, RequestCode.UNLOCK_BATCH_MQ, "", bytes(lock)).ok();
    call(
            client,
            RequestCode.UNREGISTER_CLIENT,
            ",'clientID':'c@1','producerGroup':'','consumerGroup':'%s'".formatted(group))
        .ok();
    call(client, RequestCode.GET_CONSUMER_LIST_BY_GROUP, ofQueue).expect(ResponseCode.SYSTEM_ERROR);
  }

  @ParameterizedTest
  @EnumSource
  void aFailedMessageIsRetried(Dialect client) {
    long offset = send(client, queue.getTopic(), KEY, client.no, bytes("again")).ok().logOffset();
    join(client);

    call(
            client,
            RequestCode.CONSUMER_SEND_MSG_BACK,
            ",'group':'%s','offset':'%d','delayLevel':%s,'unitMode':%s,'originMsgId':'','originTopic':'','maxReconsumeTimes':%s"
                .formatted(group, offset, client.of(1), client.no, client.of(16)))
        .ok();

    assertThat(rig.broker().read(Rig.queue("%RETRY%" + group, 0), 1))
        .extracting(MessageExt::getReconsumeTimes)
        .containsExactly(1);
  }

  @ParameterizedTest
  @EnumSource
  void aTraceCreatesItsTopic(Dialect client) {
    String topic = Names.unique("rmq_sys_TRACE_DATA_region");

    send(client, topic, KEY, client.no, bytes("Pub")).ok();

    assertThat(Messages.bodies(rig.broker().read(Rig.queue(topic, 0), 1))).containsExactly("Pub");
    rig.nameServer().awaitRoute(topic);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rmq_sys_wheel_timer",
        "rmq_sys_basalt_marker",
        "rmq_sys_REVIVE_LOG_DefaultCluster"
      })
  @OursOnly("Stock lets a client write among its timers and acknowledgements.")
  void theBrokersOwnTopicsStayClosed(String topic) {
    assertThat(send(Dialect.CPP, topic, KEY, "'0'", bytes("x")).code())
        .isEqualTo(ResponseCode.NO_PERMISSION);
  }

  @ParameterizedTest
  @EnumSource
  void aTransactionIsCommittedWithAnEmptyTransactionId(Dialect client) {
    String half = "TRAN_MSG\\u0001true\\u0002PGROUP\\u0001%s\\u0002".formatted(group);
    Frame sent = send(client, queue.getTopic(), half, client.no, bytes("paid")).ok();

    write(
        client,
        RequestCode.END_TRANSACTION,
        ",'producerGroup':'%s','tranStateTableOffset':'%d','commitLogOffset':'%d','commitOrRollback':'8','fromTransactionCheck':%s,'msgId':'%s','transactionId':''"
            .formatted(
                group,
                sent.number("queueOffset"),
                sent.logOffset(),
                client.no,
                sent.field("msgId")),
        new byte[0]);

    assertThat(Messages.bodies(rig.broker().read(queue, 1))).containsExactly("paid");
  }

  @Test
  @Differs("Stock reads batch=1 as false, and stores the encoded batch as one message.")
  void aBatchOfTheCppClientIsUnpacked() {
    byte[] batch =
        MessageDecoder.encodeMessages(
            List.of(
                Messages.message(queue.getTopic(), "a"), Messages.message(queue.getTopic(), "b")));

    Frame sent = send(Dialect.CPP, queue.getTopic(), "", "'1'", batch).ok();

    assertThat(sent.field("msgId")).contains(",");
    assertThat(Messages.bodies(rig.broker().read(queue, 2))).containsExactly("a", "b");
  }

  private void join(Dialect client) {
    byte[] body = bytes(client.heartbeat.formatted(group, queue.getTopic()));
    call(client, RequestCode.HEART_BEAT, "", body).ok();
  }

  private Frame send(Dialect client, String topic, String properties, String batch, byte[] body) {
    String fields =
        ",'producerGroup':'%s','topic':'%s','defaultTopic':'TBW102','defaultTopicQueueNums':%s,'queueId':%4$s,'sysFlag':%4$s,'flag':%4$s,'bornTimestamp':'%5$d','properties':'%6$s','reconsumeTimes':'0','unitMode':%7$s,'batch':%8$s"
            .formatted(
                group,
                topic,
                client.of(4),
                client.of(0),
                System.currentTimeMillis(),
                properties,
                client.no,
                batch);
    if (properties.contains("TRAN_MSG")) {
      fields = fields.replace("'sysFlag':" + client.of(0), "'sysFlag':" + client.of(4));
    }
    return call(client, RequestCode.SEND_MESSAGE, fields, body);
  }

  private Frame call(Dialect client, int code, String fields) {
    return call(client, code, fields, new byte[0]);
  }

  private Frame call(Dialect client, int code, String fields, byte[] body) {
    write(client, code, fields, body);
    return wire.replyTo(opaque);
  }

  private void write(Dialect client, int code, String fields, byte[] body) {
    byte[] header = bytes(client.header.formatted(code, fields, ++opaque));
    int length = Integer.BYTES + header.length + body.length;
    wire.write(
        ByteBuffer.allocate(Integer.BYTES + length)
            .putInt(length)
            .putInt(header.length)
            .put(header)
            .put(body)
            .array());
  }

  private static byte[] bytes(String text) {
    return text.replace('\'', '"').getBytes(UTF_8);
  }
}
