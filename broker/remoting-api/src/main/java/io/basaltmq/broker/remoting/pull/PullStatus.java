package io.basaltmq.broker.remoting.pull;

import io.basaltmq.remoting.protocol.ResponseCode;

/** What a pull found. Clients read the name, in the reply's remark. */
enum PullStatus {
  FOUND(ResponseCode.SUCCESS),
  NO_MATCHED_MESSAGE(ResponseCode.PULL_RETRY_IMMEDIATELY),
  MESSAGE_WAS_REMOVING(ResponseCode.PULL_RETRY_IMMEDIATELY),
  /** A slave cannot tell a wrong offset from one that only its master has. */
  OFFSET_NOT_IN_THIS_COPY(ResponseCode.PULL_RETRY_IMMEDIATELY),
  NO_MESSAGE_IN_QUEUE(ResponseCode.PULL_NOT_FOUND),
  OFFSET_OVERFLOW_ONE(ResponseCode.PULL_NOT_FOUND),
  OFFSET_OVERFLOW_BADLY(ResponseCode.PULL_OFFSET_MOVED),
  OFFSET_TOO_SMALL(ResponseCode.PULL_OFFSET_MOVED),
  OFFSET_RESET(ResponseCode.PULL_OFFSET_MOVED);

  final int code;

  PullStatus(int code) {
    this.code = code;
  }
}
