package io.basaltmq.access;

/** What a rule allows or denies. {@link #ALL} stands for each of the others. */
public enum Action {
  ALL,
  PUB,
  SUB,
  CREATE,
  UPDATE,
  DELETE,
  GET,
  LIST
}
