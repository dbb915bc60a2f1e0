package io.basaltmq.testkit;

import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives an {@link EmbeddedBroker} to each parameter of that type. One that a {@code BeforeAll}
 * method or a constructor has asked for serves the whole class. Otherwise each test gets its own.
 *
 * <p>Use it with {@code ExtendWith}, or with {@code RegisterExtension} on a static field to give it
 * settings.
 */
public final class EmbeddedBrokerExtension
    implements ParameterResolver, AfterEachCallback, AfterAllCallback {
  private final ExtensionContext.Namespace namespace = ExtensionContext.Namespace.create(this);
  private final Map<String, ?> settings;

  public EmbeddedBrokerExtension() {
    this(Map.of());
  }

  /** See {@link EmbeddedBroker#start(Map)}. */
  public EmbeddedBrokerExtension(Map<String, ?> settings) {
    this.settings = Map.copyOf(settings);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == EmbeddedBroker.class;
  }

  @Override
  public EmbeddedBroker resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getStore(namespace)
        .getOrComputeIfAbsent(
            EmbeddedBroker.class, key -> EmbeddedBroker.start(settings), EmbeddedBroker.class);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    closeOwn(context);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    closeOwn(context);
  }

  /** Unlike a lookup, a removal does not reach the enclosing context's broker. */
  private void closeOwn(ExtensionContext context) {
    EmbeddedBroker broker =
        context.getStore(namespace).remove(EmbeddedBroker.class, EmbeddedBroker.class);
    if (broker != null) {
      broker.close();
    }
  }
}
