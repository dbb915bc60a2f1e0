package io.basaltmq.timer;

import java.time.Duration;
import java.util.List;

/**
 * Which delays are allowed.
 *
 * @param levels the delay of each level, from 1 on
 * @param longest the limit on a delay that is not by level
 * @param timersAllowed whether there may be delays other than by level
 */
public record DelayRules(List<Duration> levels, Duration longest, boolean timersAllowed) {}
