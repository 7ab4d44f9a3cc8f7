package dev.barge.testkit.objectstore;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One service's protocol. Requests are logged, and faults chosen, by the nearest S3 operation. */
public abstract class Dialect {
  abstract S3Request parse(RequestHead head);

  /** Checks the request as the service would, and serves it. */
  abstract Reply answer(
      ServerState server,
      HttpConnection connection,
      RequestHead head,
      S3Request request,
      @Nullable Fault fault)
      throws IOException;

  abstract Reply error(Refusal refusal);

  String requestIdHeader() {
    return "x-amz-request-id";
  }
}
