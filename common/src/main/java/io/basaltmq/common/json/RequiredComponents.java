package io.basaltmq.common.json;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record's nullness annotations true of what Jackson reads into it. A component may be
 * absent if it is {@code @Nullable}, a boolean (false), or a collection or map (empty); any other
 * must be there. No collection holds a null.
 */
final class RequiredComponents extends NopAnnotationIntrospector {
  private static final long serialVersionUID = 1L;

  @Override
  public @Nullable Boolean hasRequiredMarker(AnnotatedMember member) {
    return component(member).map(component -> whenNull(component) == Nulls.FAIL).orElse(null);
  }

  @Override
  public JsonSetter.Value findSetterInfo(Annotated member) {
    return component(member)
        .map(component -> JsonSetter.Value.construct(whenNull(component), Nulls.SKIP))
        .orElse(JsonSetter.Value.empty());
  }

  private static Nulls whenNull(RecordComponent component) {
    Class<?> type = component.getType();
    if (type == boolean.class || component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
      return Nulls.SET;
    }
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)
        ? Nulls.AS_EMPTY
        : Nulls.FAIL;
  }

  private static Optional<RecordComponent> component(Annotated member) {
    if (member instanceof AnnotatedParameter parameter
        && parameter.getDeclaringClass().isRecord()) {
      RecordComponent[] components = parameter.getDeclaringClass().getRecordComponents();
      if (parameter.getOwner().getParameterCount() == components.length) {
        return Optional.of(components[parameter.getIndex()]);
      }
    }
    return Optional.empty();
  }
}
