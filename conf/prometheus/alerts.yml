# Alert rules for BasaltMQ. Name this file under rule_files, and scrape the brokers as the job
# "basaltmq". The thresholds are a starting point.
groups:
  - name: basaltmq
    rules:
      - alert: BasaltBrokerDown
        expr: up{job="basaltmq"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes."
      - alert: BasaltSendsRefused
        expr: basalt_disk_refusing_sends == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.node_id }} refuses sends, because its disk is full."
      - alert: BasaltDiskFilling
        expr: basalt_disk_used_ratio > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The disk of {{ $labels.node_id }} is {{ $value | humanizePercentage }} full. When it has no room left and its messages are unread, sends are refused."
      - alert: BasaltUnreadHoldsDisk
        expr: basalt_disk_held_by_unread_bytes > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The disk of {{ $labels.node_id }} is filling, and messages of {{ $labels.topic }} that {{ if $labels.consumer_group }}{{ $labels.consumer_group }} has not read{{ else }}no group reads{{ end }} hold {{ $value | humanize1024 }}B of its log."
      - alert: BasaltConsumerBehind
        expr: rocketmq_consumer_lag_latency_milliseconds{is_system="false"} > 5 * 60 * 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.consumer_group }} is over 5 minutes behind in {{ $labels.topic }}. bin/basalt groups {{ $labels.consumer_group }} shows why."
      - alert: BasaltDeadLetters
        # The second half catches a group's first, which has no earlier sample to grow from.
        expr: >-
          increase(rocketmq_send_to_dlq_messages_total[10m]) > 0
          or (rocketmq_send_to_dlq_messages_total unless rocketmq_send_to_dlq_messages_total offset 10m)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.consumer_group }} has given up on messages of {{ $labels.topic }}."
      - alert: BasaltTimersLate
        expr: rocketmq_timer_dequeue_latency_milliseconds > 5000
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Timers on {{ $labels.node_id }} are over 5 s late."
      - alert: BasaltTransactionsPilingUp
        expr: min_over_time(rocketmq_half_messages[10m]) > 1000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.topic }} keeps over 1,000 open transactions. Is their producer group connected?"
      - alert: BasaltSlowDisk
        expr: histogram_quantile(0.99, rate(basalt_log_sync_duration_seconds_bucket[5m])) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Syncs on {{ $labels.node_id }} take over a second."
      - alert: BasaltBackPressure
        expr: basalt_backpressure_ratio > 0.9
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "The buffer for {{ $labels.buffer }} on {{ $labels.node_id }} is full, so clients wait."
      - alert: BasaltViewBehind
        expr: basalt_view_lag_bytes > 2 ^ 30
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.view }} view on {{ $labels.node_id }} is over 1 GiB behind the log."
      - alert: BasaltRocksDbStalls
        expr: rate(basalt_rocksdb_stall_seconds_total[5m]) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.database }} database on {{ $labels.node_id }} stalls its writes."
      - alert: BasaltSlaveWithoutMaster
        expr: basalt_replica_without_master == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The slave {{ $labels.instance }} of {{ $labels.node_id }} does not follow a master. Its log says why."
      - alert: BasaltSlaveLost
        # Quiet on a master that has no slaves. Where you know their number, compare with that.
        expr: basalt_replicas_in_sync < max_over_time(basalt_replicas_in_sync[1d]) and basalt_replica_is_master == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node_id }} has fewer slaves in sync than it had within the last day."
      - alert: BasaltNoController
        expr: basalt_replica_without_controller == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} reaches no leading controller, so {{ $labels.node_id }} cannot fail over."
      - alert: BasaltElectionsRepeat
        expr: changes(basalt_replica_epoch[15m]) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node_id }} keeps changing its master. Do its brokers pause for longer than controllerHeartBeatTimeoutMills?"
      - alert: BasaltSlaveBehind
        expr: basalt_replica_lag_bytes > 64 * 2 ^ 20
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A slave of {{ $labels.node_id }} lacks over 64 MiB of the log."
