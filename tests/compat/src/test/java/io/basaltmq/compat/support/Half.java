package io.basaltmq.compat.support;

import java.util.HashMap;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.common.sysflag.MessageSysFlag;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/** How a producer names a half message, as its send's reply or a check told it. */
public record Half(String group, String topic, String id, long queueOffset, long logOffset) {
  public static final String IMMUNITY = "CHECK_IMMUNITY_TIME_IN_SECONDS";

  /** The send of a half message with the unique key {@code id}. */
  public static Request request(
      String group, MessageQueue queue, String id, String body, Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.putAll(Map.of("TRAN_MSG", "true", "PGROUP", group, "UNIQ_KEY", id));
    return Requests.send(queue, body, properties)
        .with("producerGroup", group)
        .with("sysFlag", MessageSysFlag.TRANSACTION_PREPARED_TYPE);
  }

  public static Half send(BrokerApi broker, String group, MessageQueue queue, String body) {
    return send(broker, group, queue, body, Map.of());
  }

  public static Half send(
      BrokerApi broker, String group, MessageQueue queue, String body, Map<String, String> more) {
    String id = Names.unique("key");
    Frame reply = broker.call(request(group, queue, id, body, more)).ok();
    return new Half(group, queue.getTopic(), id, reply.number("queueOffset"), reply.logOffset());
  }

  /** The heartbeat that makes a connection one of the group's producers. */
  public static Request heartbeat(String group) {
    return Request.of(RequestCode.HEART_BEAT)
        .body(
            "{\"clientID\":\"%s\",\"producerDataSet\":[{\"groupName\":\"%s\"}]}"
                .formatted(Names.unique("client"), group));
  }

  public static Half askedAboutIn(Frame check) {
    var message = check.expect(RequestCode.CHECK_TRANSACTION_STATE).messages().get(0);
    return new Half(
        message.getProperty("PGROUP"),
        message.getTopic(),
        check.field("msgId"),
        check.number("tranStateTableOffset"),
        check.number("commitLogOffset"));
  }

  public Request commit() {
    return end(MessageSysFlag.TRANSACTION_COMMIT_TYPE);
  }

  public Request rollback() {
    return end(MessageSysFlag.TRANSACTION_ROLLBACK_TYPE);
  }

  /** One-way, since stock never answers it. */
  public Request unknown() {
    return end(MessageSysFlag.TRANSACTION_NOT_TYPE).oneWay();
  }

  private Request end(int verdict) {
    return Request.of(RequestCode.END_TRANSACTION)
        .with("topic", topic)
        .with("producerGroup", group)
        .with("tranStateTableOffset", queueOffset)
        .with("commitLogOffset", logOffset)
        .with("commitOrRollback", verdict)
        .with("fromTransactionCheck", false)
        .with("msgId", id)
        .with("transactionId", id);
  }
}
