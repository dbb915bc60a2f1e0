package io.basaltmq.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.basaltmq.common.refusal.Refusal;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class UsersTest {
  private final Users users = new Users((name, user) -> {}, 1000);

  private void add(String name, String password) {
    users.change(name, before -> Optional.of(User.administrator(name, password)));
  }

  @Test
  void aFullTableTakesNoNewUserUntilOneIsDeleted() {
    add("large", "p".repeat(850));

    assertThatThrownBy(() -> add("second", "p".repeat(100)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("the limit is 1000 bytes");
    assertThat(users.find("second")).isEmpty();
    add("large", "p".repeat(960));

    users.change("large", before -> Optional.empty());
    add("second", "p".repeat(100));
    assertThat(users.all()).extracting(User::name).containsExactly("second");
  }
}
