package io.basaltmq.compat.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/** Where we differ from stock on purpose. Skipped on stock, which would fail it. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("differs")
@ExtendWith(SkipOnStock.class)
public @interface Differs {
  /** What stock does instead. */
  String value();
}
