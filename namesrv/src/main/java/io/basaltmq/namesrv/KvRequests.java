package io.basaltmq.namesrv;

import io.basaltmq.remoting.protocol.Command;
import io.basaltmq.remoting.protocol.RequestCode;
import io.basaltmq.remoting.protocol.ResponseCode;
import io.basaltmq.remoting.transport.Routes;
import java.io.IOException;
import java.util.concurrent.Executor;

/** Reads and changes the KV config. */
final class KvRequests {
  private record NamespaceHeader(String namespace) {}

  private record KeyHeader(String namespace, String key) {}

  private record EntryHeader(String namespace, String key, String value) {}

  private record ValueHeader(String value) {}

  private final KvConfig kv;

  KvRequests(KvConfig kv) {
    this.kv = kv;
  }

  void addTo(Routes routes, Executor disk) {
    routes.onBlocking(RequestCode.PUT_KV, disk, (request, c) -> put(request));
    routes.onBlocking(RequestCode.DELETE_KV, disk, (request, c) -> delete(request));
    routes.on(RequestCode.GET_KV, (request, c) -> get(request));
    routes.on(RequestCode.KV_LIST, (request, c) -> list(request));
  }

  private Command put(Command request) throws IOException {
    EntryHeader entry = request.header(EntryHeader.class);
    kv.put(entry.namespace(), entry.key(), entry.value());
    return Command.success();
  }

  private Command delete(Command request) throws IOException {
    KeyHeader asked = request.header(KeyHeader.class);
    kv.delete(asked.namespace(), asked.key());
    return Command.success();
  }

  private Command get(Command request) {
    KeyHeader asked = request.header(KeyHeader.class);
    return kv.get(asked.namespace(), asked.key())
        .map(value -> Command.success().withHeader(new ValueHeader(value)))
        .orElseGet(() -> notFound("key " + asked.key() + " in namespace " + asked.namespace()));
  }

  private Command list(Command request) {
    String namespace = request.header(NamespaceHeader.class).namespace();
    return kv.table(namespace)
        .map(Command.success()::withJsonBody)
        .orElseGet(() -> notFound("namespace " + namespace));
  }

  private static Command notFound(String what) {
    return Command.of(ResponseCode.QUERY_NOT_FOUND, "the KV config has no " + what);
  }
}
