package io.basaltmq.access;

import io.basaltmq.remoting.protocol.Command;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a caller signs with: a user's name and password, under RocketMQ's names for them. */
public record Credentials(String accessKey, String secretKey) {
  public Command sign(Command request) {
    Map<String, String> fields = new LinkedHashMap<>(request.fields());
    fields.put(Signature.USER_FIELD, accessKey);
    fields.put(Signature.FIELD, Signature.of(request.withHeader(fields), secretKey));
    return request.withHeader(fields);
  }

  @Override
  public String toString() {
    return accessKey;
  }
}
