package io.basaltmq.namesrv.protocol;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which of a static topic's queues one broker holds. */
public record QueueMapping(
    String topic,
    @Nullable String scope,
    int totalQueues,
    String bname,
    long epoch,
    boolean dirty,
    Map<Integer, Integer> currIdMap) {}
