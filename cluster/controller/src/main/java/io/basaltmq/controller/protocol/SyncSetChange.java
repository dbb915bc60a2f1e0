package io.basaltmq.controller.protocol;

import java.util.List;

/** A master's wish for another in-sync set. It counts only if both epochs are still the group's. */
public record SyncSetChange(String name, int epoch, int setEpoch, List<Long> inSync) {}
