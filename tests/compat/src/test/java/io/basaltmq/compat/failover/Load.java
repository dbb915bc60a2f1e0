package io.basaltmq.compat.failover;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.basaltmq.compat.support.Clients;
import io.basaltmq.compat.support.Frame;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Rig;
import io.basaltmq.compat.support.Timers;
import io.basaltmq.compat.support.Wire;
import io.basaltmq.harness.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.exception.MQBrokerException;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.LocalTransactionState;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.client.producer.TransactionListener;
import org.apache.rocketmq.client.producer.TransactionMQProducer;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.remoting.exception.RemotingException;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/**
 * Stock's clients, which send each plain, timer and transactional message once and consume them,
 * and a reader on each broker. Whatever they learn goes into the history.
 */
final class Load {
  static final int QUEUES = 2;

  private interface Step {
    void run(int number)
        throws IOException,
            MQClientException,
            MQBrokerException,
            RemotingException,
            InterruptedException;
  }

  private static final Duration PACE = Duration.ofMillis(10);
  private static final int SEND_MILLIS = 1_500;
  private static final int ROUTE_POLL_MILLIS = 200;

  private final String topic;
  private final History history;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> running = new ArrayList<>();
  private volatile boolean sending = true;

  Load(Rig rig, ReplicaSet set, String topic, History history) throws MQClientException {
    this.topic = topic;
    this.history = history;
    Clients clients = rig.clients(set.nameServer);
    DefaultMQProducer producer = clients.producer(null, Load::hurry);
    TransactionMQProducer transactions =
        clients.transactionProducer(Names.unique("producers"), new Verdicts(), Load::hurry);
    clients.pushConsumer(
        Names.unique("group"),
        consumer -> {
          consumer.setPollNameServerInterval(ROUTE_POLL_MILLIS);
          consumer.subscribe(topic, "*");
          consumer.registerMessageListener(
              (MessageListenerConcurrently)
                  (messages, context) -> {
                    messages.forEach(message -> history.saw("the push consumer", message));
                    return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
                  });
        });
    rig.own(threads::shutdownNow);

    whileSending(number -> sendPlain(producer, "plain-" + number));
    whileSending(number -> sendTimer(producer, "timer-" + number, number * 37L % 4_000));
    whileSending(
        number ->
            transactions.sendMessageInTransaction(
                Messages.message(topic, "transaction-" + number), number));
    for (Server broker : set.brokers) {
      long[] next = new long[QUEUES];
      repeat(() -> true, number -> read(broker, next));
    }
  }

  private static void hurry(DefaultMQProducer producer) {
    producer.setSendMsgTimeout(SEND_MILLIS);
    producer.setMqClientApiTimeout(SEND_MILLIS);
    producer.setPollNameServerInterval(ROUTE_POLL_MILLIS);
  }

  /** Readers and the answers to checks go on. */
  void stopSending() {
    sending = false;
    running.stream().filter(Future::isDone).forEach(Futures::getUnchecked);
  }

  private void sendPlain(DefaultMQProducer producer, String body)
      throws MQClientException, MQBrokerException, RemotingException, InterruptedException {
    // Long enough for the log to span many segments.
    String padded = Messages.padded(body, 1_000);
    SendResult result = producer.send(Messages.message(topic, padded));
    if (result.getSendStatus() == SendStatus.SEND_OK) {
      history.acknowledged(
          padded,
          new History.Place(result.getMessageQueue().getQueueId(), result.getQueueOffset()));
    }
  }

  private void sendTimer(DefaultMQProducer producer, String body, long delayMillis)
      throws MQClientException, MQBrokerException, RemotingException, InterruptedException {
    long dueAt = System.currentTimeMillis() + delayMillis;
    history.timerSent(body, dueAt);
    Message message = Messages.message(topic, body, Map.of(Timers.DELIVER_MS, dueAt));
    if (producer.send(message).getSendStatus() == SendStatus.SEND_OK) {
      history.timerAcknowledged(body);
    }
  }

  private void read(Server broker, long[] next) throws IOException {
    try (Wire wire = ReplicaSet.impatientWire(broker)) {
      while (!Thread.currentThread().isInterrupted()) {
        for (int id = 0; id < QUEUES; id++) {
          Frame reply = wire.call(Requests.pull(Rig.queue(topic, id), next[id]));
          for (MessageExt message :
              reply.code() == ResponseCode.SUCCESS ? reply.messages() : List.<MessageExt>of()) {
            history.saw(broker.address(), message);
            next[id] = message.getQueueOffset() + 1;
          }
        }
        Uninterruptibles.sleepUninterruptibly(PACE);
      }
    }
  }

  private void whileSending(Step step) {
    repeat(() -> sending, step);
  }

  private void repeat(BooleanSupplier goesOn, Step step) {
    running.add(
        threads.submit(
            () -> {
              for (int number = 0; goesOn.getAsBoolean(); number++) {
                try {
                  step.run(number);
                } catch (IOException
                    | UncheckedIOException
                    | MQClientException
                    | MQBrokerException
                    | RemotingException expected) {
                  // A failure promises nothing, so it has no place in the history.
                }
                Thread.sleep(PACE.toMillis());
              }
              return null;
            }));
  }

  /** Of four transactions three commit, and every third leaves it to a check to say so. */
  private final class Verdicts implements TransactionListener {
    @Override
    public LocalTransactionState executeLocalTransaction(Message message, Object argument) {
      int number = (Integer) argument;
      LocalTransactionState verdict = decide(message, number % 4 != 0);
      return number % 3 == 0 ? LocalTransactionState.UNKNOW : verdict;
    }

    @Override
    public LocalTransactionState checkLocalTransaction(MessageExt message) {
      return decide(message, false);
    }

    private LocalTransactionState decide(Message message, boolean commit) {
      return history.decide(Messages.body(message), commit)
          ? LocalTransactionState.COMMIT_MESSAGE
          : LocalTransactionState.ROLLBACK_MESSAGE;
    }
  }
}
