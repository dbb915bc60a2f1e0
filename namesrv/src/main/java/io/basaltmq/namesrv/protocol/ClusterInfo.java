package io.basaltmq.namesrv.protocol;

import java.util.List;
import java.util.Map;

/**
 * The body in which a name server lists its brokers.
 *
 * @param brokerAddrTable by broker name
 * @param clusterAddrTable the broker names of each cluster
 */
public record ClusterInfo(
    Map<String, TopicRoute.Brokers> brokerAddrTable, Map<String, List<String>> clusterAddrTable) {}
