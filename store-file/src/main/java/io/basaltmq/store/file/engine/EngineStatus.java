package io.basaltmq.store.file.engine;

import org.jspecify.annotations.Nullable;

/**
 * Which engine a view is on.
 *
 * @param switchingTo null unless a switch is wanted or under way
 * @param lastFailure why the last switch was given up, or null if it was not
 */
public record EngineStatus(
    EngineKind inCharge,
    @Nullable EngineKind switchingTo,
    int switchPercent,
    @Nullable String lastFailure) {}
