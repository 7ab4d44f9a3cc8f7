package dev.barge.testkit.objectstore;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Amazon S3 and STS. */
final class AmazonDialect extends Dialect {
  @Override
  S3Request parse(RequestHead head) {
    return S3Request.parse(head);
  }

  @Override
  Reply answer(
      ServerState server,
      HttpConnection connection,
      RequestHead head,
      S3Request request,
      @Nullable Fault fault)
      throws IOException {
    if (server.quirks.contains(Quirk.REWRITES_ACCEPT_ENCODING)) {
      head = Cloudflare.forwarded(head);
    }
    Reply reply =
        request.operation() == Operation.ASSUME_ROLE
            ? TokenService.answer(server.accounts, connection, head, request)
            : Dispatcher.answer(server, connection, head, request, fault);
    if (server.quirks.contains(Quirk.UNPACKS_GZIP) || server.quirks.contains(Quirk.FOLDS_UNICODE)) {
      return reply.with("server", "cloudflare");
    }
    return server.quirks.contains(Quirk.UNNAMED) || server.quirks.contains(Quirk.IGNORES_CONDITIONS)
        ? reply
        : reply.with("server", "AmazonS3");
  }

  @Override
  Reply error(Refusal refusal) {
    return Reply.error(refusal);
  }
}
