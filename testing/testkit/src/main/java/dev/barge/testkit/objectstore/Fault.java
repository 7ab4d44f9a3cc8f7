package dev.barge.testkit.objectstore;

import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Something that goes wrong with one request. See {@link Faults} for choosing the request. */
public sealed interface Fault {
  /** Answers with an error, and does nothing. */
  static Fault error(int status, String code) {
    return error(status, code, request -> "Injected fault");
  }

  /** The same, with a message that may quote the request. */
  static Fault error(int status, String code, Function<S3Request, String> message) {
    return new ErrorReply(status, code, message);
  }

  /** Does the operation, and edits the text of its reply's body. */
  static Fault rewrite(UnaryOperator<String> edit) {
    return new Rewrite(edit);
  }

  static Fault internalError() {
    return error(500, "InternalError");
  }

  static Fault slowDown() {
    return error(503, "SlowDown");
  }

  static Fault tooManyRequests() {
    return error(429, "TooManyRequests");
  }

  static Fault accessDenied() {
    return error(403, "AccessDenied");
  }

  /** Answers 200, blanks and then an error, and does nothing. S3 does so on Complete and copies. */
  static Fault errorAfter200(String code) {
    return new ErrorAfter200(code);
  }

  /** Makes DeleteObjects keep the matching keys, and report an error for each inside its 200. */
  static Fault errorForKeys(Predicate<String> keys, String code) {
    return new ErrorForKeys(keys, code);
  }

  /** Does the operation, then closes the connection without a reply. */
  static Fault dropReply() {
    return new DropReply();
  }

  /**
   * Flips a bit after the payload's signature is checked and before its checksums are, so that only
   * the checksums can catch it, as with an unsigned payload. The offset wraps at the body's length.
   */
  static Fault flipUploadBit(long offset) {
    return new FlipUploadBit(offset);
  }

  /** Flips a bit of the reply's body. The offset wraps at the body's length. */
  static Fault flipDownloadBit(long offset) {
    return new FlipDownloadBit(offset);
  }

  /** Closes the connection after this much of the body, and always before its last byte. */
  static Fault cutDownload(long afterBytes) {
    return new CutDownload(afterBytes, false);
  }

  /** As {@link #cutDownload}, but stays silent with the connection open. */
  static Fault stallDownload(long afterBytes) {
    return new CutDownload(afterBytes, true);
  }

  /** Does nothing and says nothing until the client hangs up. */
  static Fault silence() {
    return new Silence();
  }

  /** Sends the reply's body, or its head if it has no body, at one byte a second. */
  static Fault drip() {
    return new Drip();
  }

  /**
   * Runs the callback on the connection's thread before the request is checked or served. It may
   * block. What it throws is reported when the server is closed.
   */
  static Fault before(Callback callback) {
    return new Before(callback);
  }

  /** A test's own step in the middle of a copy. */
  interface Callback {
    void run(S3Request request) throws Exception;
  }

  record ErrorReply(int status, String code, Function<S3Request, String> message)
      implements Fault {}

  record Rewrite(UnaryOperator<String> edit) implements Fault {}

  record ErrorAfter200(String code) implements Fault {}

  record ErrorForKeys(Predicate<String> keys, String code) implements Fault {}

  record DropReply() implements Fault {}

  record FlipUploadBit(long offset) implements Fault {}

  record FlipDownloadBit(long offset) implements Fault {}

  record CutDownload(long afterBytes, boolean stayOpen) implements Fault {}

  record Silence() implements Fault {}

  record Drip() implements Fault {}

  record Before(Callback callback) implements Fault {}
}
