package io.basaltmq.common.config;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One {@code name=value} as the operator wrote it.
 *
 * @param origin where, for messages: {@code broker.conf:12} or {@code option -n}
 */
public record Setting(String name, String value, String origin) {
  /** The settings that count: of two with one name, the later. */
  public static Map<String, Setting> byName(Collection<Setting> settings) {
    Map<String, Setting> latest = new LinkedHashMap<>();
    settings.forEach(setting -> latest.put(setting.name(), setting));
    return latest;
  }
}
