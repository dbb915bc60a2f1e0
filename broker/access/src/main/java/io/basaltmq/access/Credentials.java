package io.basaltmq.access;

/** What a caller signs with: a user's name and password, under RocketMQ's names for them. */
public record Credentials(String accessKey, String secretKey) {

  @Override
  public String toString() {
    return accessKey;
  }
}
