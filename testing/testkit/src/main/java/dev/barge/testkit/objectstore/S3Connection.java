package dev.barge.testkit.objectstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.testkit.net.HttpConnection;
import dev.barge.testkit.net.RequestHead;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes one connection's requests through the log and the faults, and sends their replies. */
final class S3Connection {
  private static final Duration DRIP_INTERVAL = Duration.ofSeconds(1);

  private final ServerState server;
  private final HttpConnection connection;

  S3Connection(ServerState server, Socket socket) throws IOException {
    this.server = server;
    this.connection = new HttpConnection(socket);
  }

  void serve() throws IOException, InterruptedException {
    RequestHead head = connection.nextRequest();
    while (head != null && exchange(head)) {
      head = connection.nextRequest();
    }
  }

  /** Returns whether the connection can go on. */
  private boolean exchange(RequestHead head) throws IOException, InterruptedException {
    S3Request request;
    try {
      request = server.dialect.parse(head);
    } catch (Refusal refusal) {
      send(head, server.dialect.error(refusal), null);
      connection.output().flush();
      return true;
    }
    boolean usable;
    server.log.begin(request);
    try {
      Fault fault = server.faults.prepare(request);
      if (fault instanceof Fault.Silence) {
        connection.awaitHangUp();
        return false;
      }
      usable = send(head, answer(head, request, fault), fault);
    } finally {
      // Before the flush, or the client's next request could count as overlapping this one.
      server.log.end();
    }
    connection.output().flush();
    return usable;
  }

  private Reply answer(RequestHead head, S3Request request, @Nullable Fault fault)
      throws IOException {
    if (fault instanceof Fault.ErrorReply error) {
      return server.dialect.error(
          new Refusal(error.status(), error.code(), error.message().apply(request)));
    }
    if (fault instanceof Fault.ErrorAfter200 error) {
      return Reply.xml(
          200, " ".repeat(64) + "\n" + new Refusal(200, error.code(), "Injected fault").toXml());
    }
    Reply reply = server.dialect.answer(server, connection, head, request, fault);
    if (fault instanceof Fault.Rewrite rewrite) {
      String edited = rewrite.edit().apply(new String(reply.body().toBytes(), UTF_8));
      return new Reply(reply.status(), reply.headers(), Content.of(edited.getBytes(UTF_8)));
    }
    return reply;
  }

  private boolean send(RequestHead head, Reply reply, @Nullable Fault fault)
      throws IOException, InterruptedException {
    if (fault instanceof Fault.DropReply) {
      return false;
    }
    reply.headers().putIfAbsent("date", Reply.HTTP_DATE.format(Instant.now()));
    reply.with(server.dialect.requestIdHeader(), Hashes.hex(Hashes.random(8)));
    Content replyHead =
        Content.of(connection.replyHead(reply.status(), reply.headers(), reply.body().length()));
    Content body = head.method().equals("HEAD") ? Content.EMPTY : reply.body();
    OutputStream output = connection.output();
    if (fault instanceof Fault.Drip && body.length() == 0) {
      drip(replyHead);
      return true;
    }
    replyHead.writeTo(output);
    if (body.length() == 0) {
      return true;
    }
    if (fault instanceof Fault.CutDownload cut) {
      body.slice(0, Math.min(cut.afterBytes(), body.length() - 1)).writeTo(output);
      if (cut.stayOpen()) {
        output.flush();
        connection.awaitHangUp();
      }
      return false;
    }
    if (fault instanceof Fault.Drip) {
      drip(body);
    } else if (fault instanceof Fault.FlipDownloadBit flip) {
      withFlippedBit(body, flip.offset() % body.length()).writeTo(output);
    } else {
      body.writeTo(output);
    }
    return true;
  }

  private void drip(Content content) throws IOException, InterruptedException {
    for (long offset = 0; offset < content.length(); offset++) {
      connection.output().flush();
      Thread.sleep(DRIP_INTERVAL.toMillis());
      content.slice(offset, 1).writeTo(connection.output());
    }
  }

  private static Content withFlippedBit(Content content, long offset) {
    byte[] flipped = content.slice(offset, 1).toBytes();
    flipped[0] ^= 1;
    return Content.join(
        List.of(
            content.slice(0, offset),
            Content.of(flipped),
            content.slice(offset + 1, content.length() - offset - 1)));
  }
}
