package io.basaltmq.compat.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.basaltmq.compat.support.BrokerApi;
import io.basaltmq.compat.support.Half;
import io.basaltmq.compat.support.Messages;
import io.basaltmq.compat.support.Names;
import io.basaltmq.compat.support.Request;
import io.basaltmq.compat.support.Requests;
import io.basaltmq.compat.support.Timers;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RequestCode;

/** A little of each kind of traffic, and what the metrics must then say. */
final class Scenario {
  private final BrokerApi broker;
  private final String group = Names.unique("group");
  private final MessageQueue plain;
  private final MessageQueue timed;
  private final MessageQueue settled;
  private final long beganAt = System.currentTimeMillis();
  private final List<MessageExt> pulled;

  Scenario(BrokerApi broker) {
    this.broker = broker;
    plain = broker.createQueue();
    timed = broker.createQueue();
    settled = broker.createQueue();
    broker
        .call(
            Request.of(RequestCode.UPDATE_AND_CREATE_SUBSCRIPTIONGROUP)
                .body("{\"groupName\":\"%s\"}".formatted(group)))
        .ok();
    join(broker, group, plain.getTopic());

    broker.sendAll(plain, Messages.numbered("plain", 6));
    broker.call(Requests.sendBatch(plain, Messages.numbered("batch", 3))).ok();
    broker.send(plain, "ordered".repeat(200), Map.of("__SHARDINGKEY", "a"));
    pulled =
        broker
            .call(Requests.pull(plain, 0).with("consumerGroup", group).with("maxMsgNums", 6))
            .ok()
            .messages();
    broker.call(Requests.commit(group, plain, 2)).ok();
    broker.call(Timers.sendBack(group, pulled.get(0), -1)).ok();

    broker.call(Timers.set(timed, "soon", Timers.DELAY_MS, 1200)).ok();
    broker.call(Timers.set(timed, "later", Timers.DELAY_SEC, 2000)).ok();
    broker.call(Timers.set(timed, "much later", Timers.DELAY_SEC, 50_000)).ok();

    broker.call(Half.send(broker, "absent", settled, "committed").commit()).ok();
    broker.call(Half.send(broker, "absent", settled, "rolled back").rollback()).ok();
    Half.send(broker, "absent", settled, "open");
  }

  static void join(BrokerApi broker, String group, String topic) {
    broker
        .call(
            Request.of(RequestCode.HEART_BEAT)
                .body(
                    """
        {"clientID":"c","producerDataSet":[{"groupName":"p"}],"consumerDataSet":[{"groupName":"%s","consumeType":"CONSUME_PASSIVELY",
        "messageModel":"CLUSTERING","subscriptionDataSet":[{"topic":"%s","subString":"*","expressionType":"TAG"}]}]}"""
                        .formatted(group, topic)))
        .ok();
  }

  /** The values on which RocketMQ agrees. */
  void assertShared(Series series) {
    String topic = "topic=" + plain.getTopic();
    String[] pair = {topic, "consumer_group=" + group, "is_system=false"};
    assertThat(
            series.sum(
                "rocketmq_messages_in_total",
                topic,
                "message_type=normal",
                "is_system=false",
                "cluster=DefaultCluster",
                "node_type=broker"))
        .isEqualTo(9);
    assertThat(series.sum("rocketmq_messages_in_total", topic, "message_type=fifo")).isEqualTo(1);
    assertThat(series.sum("rocketmq_messages_in_total", "message_type=delay")).isEqualTo(3);
    assertThat(series.sum("rocketmq_messages_in_total", "message_type=transaction")).isEqualTo(3);
    assertThat(series.sum("rocketmq_message_size_count", topic)).isEqualTo(8);
    assertThat(series.sum("rocketmq_throughput_in_total", topic, "message_type=fifo"))
        .isBetween(1400.0, 1800.0);
    assertThat(series.sum("rocketmq_messages_out_total", pair)).isEqualTo(6);
    assertThat(series.sum("rocketmq_throughput_out_total", pair))
        .isEqualTo(pulled.stream().mapToInt(MessageExt::getStoreSize).sum());
    assertThat(series.sum("rocketmq_consumer_lag_messages", pair)).isEqualTo(8);
    assertThat(series.sum("rocketmq_consumer_inflight_messages", pair)).isEqualTo(4);
    assertThat(series.sum("rocketmq_consumer_ready_messages", pair)).isEqualTo(4);
    assertThat(series.sum("rocketmq_consumer_lag_latency_milliseconds", pair))
        .isBetween(1.0, (double) (System.currentTimeMillis() - beganAt));
    assertThat(series.sum("rocketmq_consumer_queueing_latency_milliseconds", pair)).isPositive();
    assertThat(series.sum("rocketmq_send_to_dlq_messages_total", pair)).isEqualTo(1);
    assertThat(
            series.sum(
                "rocketmq_producer_connections",
                "language=java",
                "version=v5_5_0",
                "protocol_type=remoting"))
        .isEqualTo(1);
    assertThat(
            series.sum(
                "rocketmq_consumer_connections",
                "consumer_group=" + group,
                "consume_mode=push",
                "is_system=false"))
        .isEqualTo(1);
    assertThat(
            series.sum(
                "rocketmq_rpc_latency_milliseconds_count",
                "request_code=send_batch_message",
                "response_code=success",
                "is_long_polling=false",
                "result=success"))
        .isEqualTo(1);
    assertThat(
            series.sum(
                "rocketmq_topic_create_execution_time_milliseconds_count",
                "invocation_status=success"))
        .isEqualTo(3);
    assertThat(
            series.sum(
                "rocketmq_consumer_group_create_execution_time_milliseconds_count",
                "invocation_status=success"))
        .isEqualTo(1);
    assertThat(series.sum("rocketmq_broker_permission")).isEqualTo(6);
    assertPending(series);
  }

  private void assertPending(Series series) {
    String[] timers = {"topic=" + timed.getTopic(), "storage_type=local", "storage_medium=disk"};
    assertThat(series.sum("rocketmq_timer_enqueue_total", timers)).isEqualTo(3);
    assertThat(series.sum("rocketmq_timer_dequeue_total", timers)).isEqualTo(1);
    assertThat(series.sum("rocketmq_timing_messages", timers)).isEqualTo(2);
    assertThat(series.sum("rocketmq_delay_message_latency_seconds_sum"))
        .isBetween(51_997.0, 52_002.0);
    assertThat(series.sum("rocketmq_timer_message_snapshot", "timer_bound_s=3600")).isEqualTo(1);
    assertThat(series.sum("rocketmq_timer_message_snapshot", "timer_bound_s=86400")).isEqualTo(1);
    assertThat(series.sum("rocketmq_timer_message_snapshot")).isEqualTo(2);
    assertThat(series.sum("rocketmq_timer_enqueue_lag")).isZero();
    String topic = "topic=" + settled.getTopic();
    assertThat(series.sum("rocketmq_commit_messages_total", topic)).isEqualTo(1);
    assertThat(series.sum("rocketmq_rollback_messages_total", topic)).isEqualTo(1);
    assertThat(series.sum("rocketmq_finish_message_latency_milliseconds_count", topic))
        .isEqualTo(1);
    assertThat(series.sum("rocketmq_half_messages", topic)).isEqualTo(1);
    assertThat(series.sum("rocketmq_storage_size_bytes")).isPositive();
    assertThat(series.sum("rocketmq_storage_dispatch_behind_bytes")).isZero();
    assertThat(series.sum("rocketmq_storage_message_reserve_time_milliseconds")).isPositive();
    assertThat(series.sum("rocketmq_processor_watermark", "processor=send")).isZero();
  }

  void assertOurs(Series series, String engine) {
    assertThat(
            series.sum(
                "rocketmq_messages_in_total", "topic=" + timed.getTopic(), "message_type=delay"))
        .isEqualTo(3);
    assertThat(series.sum("rocketmq_timer_dequeue_lag")).isZero();
    assertThat(series.sum("rocketmq_timer_dequeue_latency_milliseconds")).isZero();
    assertThat(series.sum("rocketmq_storage_flush_behind_bytes")).isZero();
    assertThat(series.sum("rocketmq_topic_number"))
        .isEqualTo(
            (double)
                broker
                    .call(Request.of(RequestCode.GET_ALL_TOPIC_CONFIG))
                    .ok()
                    .number("totalTopicNum"));
    assertThat(series.sum("rocketmq_consumer_group_number"))
        .isEqualTo(
            (double)
                broker
                    .call(Request.of(RequestCode.GET_ALL_SUBSCRIPTIONGROUP_CONFIG))
                    .ok()
                    .number("totalGroupNum"));
    assertThat(series.sum("basalt_group_dead_letters", "consumer_group=" + group)).isEqualTo(1);
    assertThat(series.sum("basalt_timer_lateness_seconds_count")).isEqualTo(1);
    assertThat(series.sum("basalt_engine_in_use", "engine=" + engine)).isEqualTo(3);
    assertThat(series.sum("basalt_engine_in_use")).isEqualTo(3);
    assertThat(series.of("basalt_view_lag_bytes")).hasSize(5).allMatch(view -> view.value() == 0);
    assertThat(series.sum("basalt_log_sync_duration_seconds_count")).isPositive();
    assertThat(series.sum("basalt_rocksdb_memory_bytes")).isPositive();
    assertThat(series.sum("basalt_rocksdb_memtable_bytes", "database=metadata")).isPositive();
    assertThat(series.sum("basalt_jvm_memory_used_bytes", "area=heap"))
        .isBetween(1e6, series.sum("basalt_jvm_heap_limit_bytes"));
    if (engine.equals("rocksdb")) {
      assertThat(series.sum("rocketmq_rocksdb_bytes_written", "type=consume_queue")).isPositive();
    } else {
      assertThat(series.of("rocketmq_rocksdb_bytes_written")).isEmpty();
    }
  }
}
