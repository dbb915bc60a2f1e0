package io.basaltmq.broker.console;

import io.basaltmq.common.json.Json;
import io.basaltmq.common.refusal.Cause;
import java.nio.ByteBuffer;

/** What a request is answered with. */
record Reply(int status, String type, ByteBuffer body) {
  static final int OK = 200;
  static final int BAD_REQUEST = 400;
  static final int UNAUTHORIZED = 401;
  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int METHOD_NOT_ALLOWED = 405;
  static final int TOO_MANY = 429;
  static final int FAILED = 500;
  static final int UNAVAILABLE = 503;

  private record Problem(String error) {}

  static int statusOf(Cause cause) {
    return switch (cause) {
      case NOT_FOUND, NO_SUCH_TOPIC, NO_SUCH_GROUP -> NOT_FOUND;
      default -> BAD_REQUEST;
    };
  }

  static Reply json(int status, Object value) {
    return new Reply(status, "application/json", ByteBuffer.wrap(Json.write(value)));
  }

  static Reply error(int status, String cause) {
    return json(status, new Problem(cause));
  }
}
