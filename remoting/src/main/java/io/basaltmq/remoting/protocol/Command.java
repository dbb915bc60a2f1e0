package io.basaltmq.remoting.protocol;

import io.basaltmq.common.refusal.Refusal;
import java.util.Map;

/**
 * A request or a response, as plain data. Header and body convert to and from records whose
 * components bear RocketMQ's names; see {@link WireJson}.
 *
 * @param version the sender's {@link ProtocolVersion}
 */
@SuppressWarnings("ArrayRecordComponent") // Bodies are large, so they compare by identity.
public record Command(
    int code,
    int version,
    Language language,
    String remark,
    Map<String, String> fields,
    byte[] body) {
  private static final byte[] NO_BODY = new byte[0];

  public static Command of(int code) {
    return of(code, "");
  }

  public static Command of(int code, String remark) {
    return new Command(code, ProtocolVersion.CURRENT, Language.JAVA, remark, Map.of(), NO_BODY);
  }

  public static Command success() {
    return of(ResponseCode.SUCCESS);
  }

  /** This command with the header's fields: a record's components, or a map's entries. */
  public Command withHeader(Object header) {
    return new Command(code, version, language, remark, WireJson.toFields(header), body);
  }

  public Command withBody(byte[] bytes) {
    return new Command(code, version, language, remark, fields, bytes);
  }

  public Command withJsonBody(Object value) {
    return withBody(WireJson.write(value));
  }

  /** The fields as a record, or a {@link Refusal} that names the one at fault. */
  public <T> T header(Class<T> type) {
    return WireJson.fromFields(fields, type);
  }

  /** The body as a record, or a {@link Refusal} that says what is wrong with it. */
  public <T> T jsonBody(Class<T> type) {
    return WireJson.read(body, type);
  }
}
