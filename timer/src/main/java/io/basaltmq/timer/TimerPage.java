package io.basaltmq.timer;

import java.util.List;
import java.util.Optional;

/**
 * Some pending timers, in firing order.
 *
 * @param next where to go on, if the range has not been read to its end
 */
public record TimerPage(List<Timer> timers, Optional<TimerKey> next) {}
