package io.basaltmq.compat.support;

import static io.basaltmq.compat.support.Patience.eventually;

import java.util.List;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/** A name server's everyday calls. */
public record NameServerApi(Wire wire) {
  public Frame call(Request request) {
    return wire.call(request);
  }

  public static Request routeRequest(String topic) {
    return Request.of(RequestCode.GET_ROUTEINFO_BY_TOPIC).with("topic", topic);
  }

  public Frame route(String topic) {
    return call(routeRequest(topic));
  }

  public Frame awaitRoute(String topic) {
    eventually(() -> route(topic).ok());
    return route(topic).ok();
  }

  public void awaitNoRoute(String topic) {
    eventually(() -> route(topic).expect(ResponseCode.TOPIC_NOT_EXIST));
  }

  /** The topic list that a request is answered with. */
  public List<String> topics(Request request) {
    return call(request).ok().json().getJSONArray("topicList").toJavaList(String.class);
  }
}
