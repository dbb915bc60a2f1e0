package io.basaltmq.remoting.protocol;

/** The request codes that we serve or send. */
public final class RequestCode {
  public static final int SEND = 10;
  public static final int PULL = 11;
  public static final int LOOKUP_BY_KEY = 12;
  public static final int QUERY_CONSUMER_OFFSET = 14;
  public static final int UPDATE_CONSUMER_OFFSET = 15;
  public static final int PUT_TOPIC = 17;
  public static final int UPDATE_BROKER_CONFIG = 25;
  public static final int GET_BROKER_CONFIG = 26;
  public static final int OFFSET_BY_TIME = 29;
  public static final int MAX_OFFSET = 30;
  public static final int MIN_OFFSET = 31;
  public static final int EARLIEST_STORE_TIME = 32;
  public static final int LOOKUP_BY_LOG_OFFSET = 33;
  public static final int HEARTBEAT = 34;
  public static final int UNREGISTER_CLIENT = 35;
  public static final int SEND_BACK = 36;
  public static final int END_TRANSACTION = 37;
  public static final int GROUP_MEMBERS = 38;
  public static final int CHECK_TRANSACTION = 39;
  public static final int GROUP_CHANGED = 40;
  public static final int LOCK_QUEUES = 41;
  public static final int UNLOCK_QUEUES = 42;
  public static final int CHECK_FILTER = 46;
  public static final int PUT_GROUP = 200;
  public static final int TOPIC_STATS = 202;
  public static final int CONSUME_STATS = 208;
  public static final int DELETE_TOPIC = 215;
  public static final int SEND_COMPACT = 310;
  public static final int SEND_BATCH = 320;
  public static final int RESUME_TRANSACTION = 323;
  public static final int GET_TOPIC = 351;
  public static final int LITE_PULL = 361;
  public static final int RECALL = 370;
  public static final int SWITCH_TIMER_ENGINE = 5001;

  // Our own, far from RocketMQ's and small enough for a binary header.
  public static final int LIST_TIMERS = 20001;
  public static final int SHOW_TIMER = 20002;
  public static final int CANCEL_TIMER = 20003;
  public static final int LIST_TRANSACTIONS = 20011;
  public static final int COMMIT_TRANSACTION = 20012;
  public static final int ROLL_BACK_TRANSACTION = 20013;
  public static final int CHECK_TRANSACTION_NOW = 20014;
  public static final int BROKER_STATUS = 20021;

  // Served by the name server.
  public static final int PUT_KV = 100;
  public static final int GET_KV = 101;
  public static final int DELETE_KV = 102;
  public static final int REGISTER_BROKER = 103;
  public static final int UNREGISTER_BROKER = 104;
  public static final int TOPIC_ROUTE = 105;
  public static final int CLUSTER_INFO = 106;
  public static final int WIPE_WRITE_PERMISSION = 205;
  public static final int ALL_TOPICS = 206;
  public static final int DELETE_TOPIC_ROUTE = 216;
  public static final int REGISTER_TOPIC = 217;
  public static final int KV_LIST = 219;
  public static final int TOPICS_OF_CLUSTER = 224;
  public static final int SYSTEM_TOPICS = 304;
  public static final int UNIT_TOPICS = 311;
  public static final int UNIT_SUBSCRIBED_TOPICS = 312;
  public static final int UNIT_SUBSCRIBED_NON_UNIT_TOPICS = 313;
  public static final int UPDATE_NAME_SERVER_CONFIG = 318;
  public static final int GET_NAME_SERVER_CONFIG = 319;
  public static final int COMPARE_DATA_VERSION = 322;
  public static final int RESTORE_WRITE_PERMISSION = 327;
  public static final int BROKER_MEMBER_GROUP = 901;
  public static final int BROKER_HEARTBEAT = 904;

  private RequestCode() {}
}
