package io.basaltmq.namesrv.protocol;

/** The header of a broker's request to be unregistered, or to compare its data version. */
public record BrokerIdentity(
    String clusterName, String brokerName, long brokerId, String brokerAddr) {
  public static final long MASTER_ID = 0;
}
