package io.basaltmq.compat.metrics;

import io.basaltmq.harness.Ports;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceResponse;
import io.opentelemetry.proto.collector.metrics.v1.MetricsServiceGrpc;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * An OTLP receiver with gRPC's usual limit of 4 MiB a request. It keeps each series' latest value.
 */
final class Collector extends MetricsServiceGrpc.MetricsServiceImplBase implements AutoCloseable {
  private static final Map<String, String> UNITS =
      Map.of(
          "",
          "",
          "s",
          "_seconds",
          "seconds",
          "_seconds",
          "milliseconds",
          "_milliseconds",
          "bytes",
          "_bytes");

  private final int port = Ports.reserve();
  private final Map<List<?>, Series.Sample> latest = new ConcurrentHashMap<>();
  private final io.grpc.Server server;

  Collector() throws IOException {
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
            .addService(this)
            .build()
            .start();
  }

  String target() {
    return "http://" + Ports.address(port);
  }

  /** Under the names that Prometheus would give them. */
  Series series() {
    return new Series(List.copyOf(latest.values()));
  }

  @Override
  public void export(
      ExportMetricsServiceRequest request, StreamObserver<ExportMetricsServiceResponse> response) {
    request
        .getResourceMetricsList()
        .forEach(
            resource ->
                resource
                    .getScopeMetricsList()
                    .forEach(scope -> scope.getMetricsList().forEach(this::take)));
    response.onNext(ExportMetricsServiceResponse.getDefaultInstance());
    response.onCompleted();
  }

  private void take(Metric metric) {
    String name = metric.getName() + UNITS.get(metric.getUnit());
    for (NumberDataPoint point :
        metric.hasSum()
            ? metric.getSum().getDataPointsList()
            : metric.getGauge().getDataPointsList()) {
      put(
          name,
          point.getAttributesList(),
          point.hasAsInt() ? (double) point.getAsInt() : point.getAsDouble());
    }
    for (HistogramDataPoint point : metric.getHistogram().getDataPointsList()) {
      put(name + "_count", point.getAttributesList(), (double) point.getCount());
      put(name + "_sum", point.getAttributesList(), point.getSum());
    }
  }

  private void put(String name, List<KeyValue> attributes, double value) {
    Map<String, String> labels =
        attributes.stream()
            .collect(
                Collectors.toMap(
                    each -> each.getKey().replace('.', '_'),
                    each ->
                        each.getValue().hasBoolValue()
                            ? String.valueOf(each.getValue().getBoolValue())
                            : each.getValue().getStringValue()));
    latest.put(List.of(name, labels), new Series.Sample(name, labels, value));
  }

  @Override
  public void close() {
    server.shutdownNow();
  }
}
