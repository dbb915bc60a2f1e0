package io.basaltmq.access;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import io.basaltmq.common.refusal.Cause;
import io.basaltmq.common.refusal.Refusal;
import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.transport.Routes;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and changes users and their policies. */
public final class UserRequests {
  private record OfUser(String username) {}

  private record OfSubject(
      String subject, @Nullable String policyType, @Nullable String resource) {}

  /** An absent or blank part of an update stays as it is. */
  private record UserForm(
      @Nullable String username,
      @Nullable String password,
      @Nullable String userType,
      @Nullable String userStatus) {}

  private static final Logger log = LoggerFactory.getLogger(UserRequests.class);

  /** A user is one record in the log, whose segments may be small. */
  private static final int USER_BYTES_MAX = 512 << 10;

  private final Users users;

  public UserRequests(Users users) {
    this.users = users;
  }

  public void addTo(Routes routes, Executor admin) {
    Map<Integer, Function<Command, Command>> handlers =
        Map.of(
            RequestCode.CREATE_USER, this::create,
            RequestCode.UPDATE_USER, this::update,
            RequestCode.DELETE_USER, this::delete,
            RequestCode.GET_USER, this::get,
            RequestCode.LIST_USERS, this::list,
            RequestCode.CREATE_POLICY, this::putRules,
            RequestCode.UPDATE_POLICY, this::putRules,
            RequestCode.DELETE_POLICY, this::deleteRules,
            RequestCode.GET_POLICY, this::getPolicy,
            RequestCode.LIST_POLICIES, this::listPolicies);
    routes.limitBody(USER_BYTES_MAX, RequestCode.CREATE_POLICY, RequestCode.UPDATE_POLICY);
    handlers.forEach(
        (code, handler) ->
            routes.onBlocking(code, admin, (request, peer) -> handler.apply(request)));
  }

  private Command create(Command request) {
    String name = request.header(OfUser.class).username;
    UserForm form = request.jsonBody(UserForm.class);
    User user =
        updated(
            new User(
                name,
                Strings.nullToEmpty(form.password),
                User.Type.NORMAL,
                User.Status.ENABLE,
                Policy.NONE),
            form);
    return change(
        request,
        name,
        "created",
        before -> {
          if (before.isPresent()) {
            throw new Refusal(Cause.FORBIDDEN, "the user %s exists already", name);
          }
          return Optional.of(user);
        });
  }

  private Command update(Command request) {
    UserForm form = request.jsonBody(UserForm.class);
    return edit(
        request, request.header(OfUser.class).username, "updated", user -> updated(user, form));
  }

  private static User updated(User user, UserForm form) {
    return new User(
        user.name(),
        given(form.password).orElse(user.password()),
        given(form.userType)
            .map(word -> WireEnums.parse(User.Type.class, word, "userType"))
            .orElse(user.type()),
        given(form.userStatus)
            .map(word -> WireEnums.parse(User.Status.class, word, "userStatus"))
            .orElse(user.status()),
        user.policy());
  }

  /** It is noted even for an unknown user, whom a slave may have from its days as RocketMQ. */
  private Command delete(Command request) {
    String name = request.header(OfUser.class).username;
    User.checkName(name);
    return change(request, name, "deleted", before -> Optional.empty());
  }

  private Command get(Command request) {
    return users
        .find(request.header(OfUser.class).username)
        .map(formsFor(request))
        .map(Command.success()::withJsonBody)
        .orElse(Command.success());
  }

  private Command list(Command request) {
    String filter = request.fields().getOrDefault("filter", "").strip();
    return Command.success()
        .withJsonBody(
            users.all().stream()
                .filter(user -> user.name().contains(filter))
                .map(formsFor(request))
                .toList());
  }

  /** Only an administrator is told passwords, whether or not authentication is on. */
  private Function<User, UserForm> formsFor(Command request) {
    boolean trusted = Signature.signerOf(request, users).filter(User::isAdministrator).isPresent();
    return user ->
        new UserForm(
            user.name(),
            trusted ? user.password() : null,
            WireEnums.of(user.type()),
            Ascii.toLowerCase(user.status().name()));
  }

  private Command putRules(Command request) {
    PolicyForm form = request.jsonBody(PolicyForm.class);
    form.requireStarsLast();
    Policy rules = form.toPolicy();
    if (rules.rules().isEmpty()) {
      throw Refusal.invalid("the policy has no entry");
    }
    String subject = given(form.subject()).orElseGet(() -> request.header(OfSubject.class).subject);
    return edit(
        request, nameIn(subject), "given rules", user -> user.with(user.policy().with(rules)));
  }

  private Command deleteRules(Command request) {
    OfSubject header = request.header(OfSubject.class);
    Optional<Resource> resource = given(header.resource).map(Resource::parse);
    Rule.Tier tier = PolicyForm.tier(header.policyType);
    return edit(
        request,
        nameIn(header.subject),
        "relieved of rules",
        user -> {
          if (user.policy().rules().isEmpty()) {
            throw new Refusal(Cause.FORBIDDEN, "the user %s has no policy", user);
          }
          return user.with(
              resource.map(one -> user.policy().without(tier, one)).orElse(Policy.NONE));
        });
  }

  private Command getPolicy(Command request) {
    String name = nameIn(request.header(OfSubject.class).subject);
    Policy policy = users.find(name).orElseThrow(() -> missing(name)).policy();
    return policy.rules().isEmpty()
        ? Command.success()
        : Command.success().withJsonBody(PolicyForm.of(name, policy));
  }

  private Command listPolicies(Command request) {
    String subject = request.fields().getOrDefault("subjectFilter", "").strip();
    String resource = request.fields().getOrDefault("resourceFilter", "").strip();
    return Command.success()
        .withJsonBody(
            users.all().stream()
                .filter(user -> (PolicyForm.SUBJECT_PREFIX + user.name()).contains(subject))
                .map(
                    user ->
                        PolicyForm.of(
                            user.name(),
                            user.policy()
                                .keeping(rule -> rule.resource().toString().contains(resource))))
                .filter(form -> !form.policies().isEmpty())
                .toList());
  }

  private Command edit(Command request, String name, String what, UnaryOperator<User> edit) {
    return change(
        request,
        name,
        what,
        before -> {
          User after = edit.apply(before.orElseThrow(() -> missing(name)));
          if (after.encode().length > USER_BYTES_MAX) {
            throw Refusal.invalid(
                "the policy of %s would pass %d bytes: use prefixes", name, USER_BYTES_MAX);
          }
          return Optional.of(after);
        });
  }

  private Command change(
      Command request, String name, String what, UnaryOperator<Optional<User>> change) {
    String by = Signature.signerOf(request, users).map(User::name).orElse("an unsigned request");
    users.change(name, change);
    log.info("The user {} was {} by {}", name, what, by);
    return Command.success();
  }

  private static String nameIn(String subject) {
    String prefix = PolicyForm.SUBJECT_PREFIX;
    if (!subject.regionMatches(true, 0, prefix, 0, prefix.length())) {
      throw Refusal.invalid("subject: expected User:name, found \"%s\"", subject);
    }
    return subject.substring(prefix.length());
  }

  private static Optional<String> given(@Nullable String text) {
    return Optional.ofNullable(text).filter(present -> !present.isBlank());
  }

  private static Refusal missing(String name) {
    return new Refusal(Cause.FORBIDDEN, "the user %s does not exist", name);
  }
}
