package io.basaltmq.remoting.protocol;

/** The bytes are not a frame. There is no request to answer, so the connection is closed. */
public final class MalformedFrameException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public MalformedFrameException(String message) {
    super(message, null, false, false);
  }
}
