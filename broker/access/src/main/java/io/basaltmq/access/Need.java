package io.basaltmq.access;

import java.util.List;
import java.util.stream.Collectors;

/** What a request needs: any one of these actions on the resource. */
public record Need(Resource resource, List<Action> actions) {
  @Override
  public String toString() {
    return actions.stream().map(WireEnums::of).collect(Collectors.joining(" or "))
        + " on "
        + resource;
  }
}
