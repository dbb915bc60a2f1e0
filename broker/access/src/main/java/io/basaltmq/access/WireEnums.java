package io.basaltmq.access;

import com.google.common.base.Ascii;
import io.basaltmq.common.refusal.Refusal;
import java.util.List;

/** Enums as RocketMQ spells them on the wire: {@code Allow} for {@code ALLOW}. */
public final class WireEnums {
  private WireEnums() {}

  public static String of(Enum<?> constant) {
    return constant.name().charAt(0) + Ascii.toLowerCase(constant.name().substring(1));
  }

  /** Takes any letter case, and refuses any other word. */
  public static <E extends Enum<E>> E parse(Class<E> type, String word, String what) {
    List<E> choices = List.of(type.getEnumConstants());
    return choices.stream()
        .filter(choice -> Ascii.equalsIgnoreCase(choice.name(), word.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.invalid(
                    "%s: expected one of %s, found \"%s\"",
                    what, choices.stream().map(WireEnums::of).toList(), word));
  }
}
