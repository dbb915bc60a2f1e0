package io.basaltmq.broker.server.config;

import static io.basaltmq.common.config.Unserved.unless;
import static io.basaltmq.common.config.Unserved.whenOn;
import static io.basaltmq.common.config.Unserved.whenSet;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.basaltmq.common.config.Schema;
import io.basaltmq.common.config.Unserved;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.List;
import java.util.Set;

/** RocketMQ 5.5's broker keys that are not honoured. */
final class OtherStockKeys {
  static final List<Unserved> UNSERVED =
      List.of(
          whenOn("duplicationEnable", "duplication"),
          whenOn("enableSlaveActingMaster", "acting masters"),
          whenOn("fetchControllerAddrByDnsLookup", "discovery of controllers by DNS"),
          whenOn("enableDLegerCommitLog", "DLedger"),
          whenOn("enableLmq", "light message queues"),
          whenOn("enableMultiDispatch", "light message queues"),
          whenOn("coldDataFlowControlEnable", "cold-read limits"),
          whenOn("fetchNamesrvAddrByAddressServer", "an address server").unlessSet("namesrvAddr"),
          whenOn("fetchNameSrvAddrByDnsLookup", "discovery of name servers by DNS"),
          whenSet("messageStorePlugIn", "store plug-ins"),
          whenSet("readOnlyCommitLogStorePaths", "a commit log in several directories"),
          unless("startAcceptSendRequestTimeStamp", "0", "a delayed start of sends"));

  /** The ignored keys that hold a path, a class or a credential. */
  static final Set<String> LOCAL =
      Set.of(
          "authConfigPath",
          "brokerConfigPath",
          "configName",
          "rocketmqHome",
          "socksProxyConfig",
          "storePathBrokerIdentity",
          "storePathDLedgerCommitLog",
          "storePathEpochFile");

  private OtherStockKeys() {}

  static List<String> ignored() {
    try {
      URL names = Resources.getResource(OtherStockKeys.class, "ignored-keys.txt");
      return Schema.namesIn(Resources.toString(names, UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
