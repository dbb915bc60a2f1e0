package io.basaltmq.cli.client;

import com.google.common.net.HostAndPort;
import java.util.Optional;

/** A broker name that a name server knows. It has no master while only slaves are registered. */
public record Broker(String name, Optional<HostAndPort> master) {}
