package io.basaltmq.broker.server.config;

import static com.google.common.base.Preconditions.checkArgument;
import static io.basaltmq.common.config.ValueType.integer;

import com.google.common.base.Ascii;
import io.basaltmq.common.config.ValueType;
import io.basaltmq.store.file.engine.EngineKind;
import io.basaltmq.store.file.retention.EarlyDeletion;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;

/** The kinds of value that only the broker's keys have. */
final class BrokerValues {
  static final ValueType<String> NAME =
      ValueType.matching(
          "a name of up to 100 characters, without spaces or quotes",
          "[^\\s\\h\\p{Cntrl}\"'\u2018\u2019\u201C\u201D]{1,100}");
  static final ValueType<Integer> PERCENT = ValueType.percent(1);
  static final ValueType<Set<Integer>> HOURS_OF_DAY =
      new ValueType<>(
          "hours from 00 to 23, separated by ';'",
          text -> ValueType.items(text).map(integer(0, 23).parser()).collect(Collectors.toSet()),
          hours -> hours.stream().sorted().map("%02d"::formatted).collect(Collectors.joining(";")));
  static final ValueType<Path> ONE_DIRECTORY =
      ValueType.of(
          "the path of one directory, with no quotes, variables, ~ or drive letter",
          text -> {
            checkArgument(!text.contains(","));
            return ValueType.PATH.parser().apply(text);
          });

  /** RocketMQ can write both kinds at once, to migrate to RocksDB. */
  static final ValueType<EngineKind> STORE_TYPE =
      new ValueType<>(
          "defaultRocksDB or default",
          text -> {
            Set<String> kinds =
                ValueType.items(Ascii.toLowerCase(text)).collect(Collectors.toSet());
            checkArgument(
                !kinds.isEmpty() && Set.of("default", "defaultrocksdb").containsAll(kinds));
            return kinds.contains("defaultrocksdb") ? EngineKind.ROCKSDB : EngineKind.FILE;
          },
          kind -> kind == EngineKind.ROCKSDB ? "defaultRocksDB" : "default");

  static final ValueType<EarlyDeletion> EARLY_DELETION =
      new ValueType<>(
          "consumed, true or false",
          text -> {
            if (Ascii.equalsIgnoreCase(text, "consumed")) {
              return EarlyDeletion.CONSUMED;
            }
            return ValueType.BOOLEAN.parser().apply(text) ? EarlyDeletion.ANY : EarlyDeletion.NONE;
          },
          early ->
              early == EarlyDeletion.CONSUMED
                  ? "consumed"
                  : String.valueOf(early == EarlyDeletion.ANY));

  private BrokerValues() {}
}
