package io.basaltmq.compat.support;

import io.basaltmq.harness.Ports;
import io.basaltmq.harness.Server;
import org.apache.rocketmq.client.ClientConfig;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.remoting.RPCHook;

/**
 * RocketMQ's clients, started, and shut down after the test. Each has its own connections, as if it
 * were its own process.
 */
@SuppressWarnings("deprecation") // DefaultMQPullConsumer, which applications still use.
public final class Clients {
  /** Changes a client before it starts. */
  @FunctionalInterface
  public interface Setup<T> {
    void apply(T client) throws MQClientException;
  }

  private final Rig rig;
  private final Server nameServer;

  Clients(Rig rig, Server nameServer) {
    this.rig = rig;
    this.nameServer = nameServer;
  }

  public DefaultMQProducer producer() throws MQClientException {
    return producer(null, producer -> {});
  }

  /** It never retries, so that no failure is hidden. The hook may be null. */
  public DefaultMQProducer producer(RPCHook hook, Setup<DefaultMQProducer> setup)
      throws MQClientException {
    var producer = new DefaultMQProducer(Names.unique("producers"), hook);
    configure(producer);
    producer.setSendMsgTimeout(Patience.LIMIT_MILLIS);
    producer.setRetryTimesWhenSendFailed(0);
    producer.setRetryTimesWhenSendAsyncFailed(0);
    setup.apply(producer);
    rig.own(producer::shutdown);
    producer.start();
    return producer;
  }

  /** Its heartbeats are frequent, since only they make it a target for checks. */
  public TransactionMQProducer transactionProducer(String group, TransactionListener listener)
      throws MQClientException {
    return transactionProducer(group, listener, producer -> {});
  }

  public TransactionMQProducer transactionProducer(
      String group, TransactionListener listener, Setup<TransactionMQProducer> setup)
      throws MQClientException {
    var producer = new TransactionMQProducer(group);
    configure(producer);
    producer.setSendMsgTimeout(Patience.LIMIT_MILLIS);
    producer.setRetryTimesWhenSendFailed(0);
    producer.setHeartbeatBrokerInterval(200);
    producer.setTransactionListener(listener);
    setup.apply(producer);
    rig.own(producer::shutdown);
    producer.start();
    return producer;
  }

  /** The setup subscribes and registers a listener. */
  public DefaultMQPushConsumer pushConsumer(String group, Setup<DefaultMQPushConsumer> setup)
      throws MQClientException {
    return pushConsumer(new DefaultMQPushConsumer(group), setup);
  }

  public DefaultMQPushConsumer pushConsumer(
      DefaultMQPushConsumer consumer, Setup<DefaultMQPushConsumer> setup) throws MQClientException {
    configure(consumer);
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    // It drops a heartbeat while another is in flight, and a test does not wait 30 s for the next.
    consumer.setHeartbeatBrokerInterval(10_000);
    consumer.setConsumeThreadMin(2);
    consumer.setConsumeThreadMax(2);
    consumer.setAwaitTerminationMillisWhenShutdown(Patience.LIMIT_MILLIS);
    setup.apply(consumer);
    rig.own(consumer::shutdown);
    consumer.start();
    return consumer;
  }

  public DefaultMQPushConsumer pushConsumer(String group, String topic, String tags, Inbox inbox)
      throws MQClientException {
    return pushConsumer(group, consumer -> inbox.subscribe(consumer, topic, tags));
  }

  public DefaultMQPullConsumer pullConsumer(String group) throws MQClientException {
    var consumer = new DefaultMQPullConsumer(group);
    configure(consumer);
    rig.own(consumer::shutdown);
    consumer.start();
    return consumer;
  }

  public DefaultLitePullConsumer litePullConsumer(
      String group, Setup<DefaultLitePullConsumer> setup) throws MQClientException {
    var consumer = new DefaultLitePullConsumer(group);
    configure(consumer);
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    setup.apply(consumer);
    rig.own(consumer::shutdown);
    consumer.start();
    return consumer;
  }

  void configure(ClientConfig client) {
    client.setNamesrvAddr(nameServer.address());
    client.setClientIP(Ports.LOOPBACK);
    client.setInstanceName(Names.unique("client"));
    client.setMqClientApiTimeout(Patience.LIMIT_MILLIS);
  }
}
