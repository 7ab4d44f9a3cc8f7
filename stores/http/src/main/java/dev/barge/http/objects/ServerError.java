package dev.barge.http.objects;

import dev.barge.http.Response;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An error reply. It is the cause of the {@link StoreException} that explains it to the user. */
public final class ServerError extends Exception {
  private static final long serialVersionUID = 1;

  /** Room for Amazon's denials, which name a role, an action, a key and a policy. */
  private static final int MAX_TEXT = 1000;

  private static final List<String> REQUEST_IDS =
      List.of(
          "x-oss-request-id",
          "x-cos-request-id",
          "opc-request-id",
          "x-amz-request-id",
          "x-ms-request-id",
          "x-guploader-uploadid",
          "cf-ray");

  private final int status;
  private final String code;
  private final String text;
  private final ErrorCategory category;

  private String requestId = "";

  private String right = "";

  /** For an error of which there is no reply to quote. */
  public ServerError(int status, String code, String text, ErrorCategory category) {
    super(("HTTP " + status + " " + code).strip());
    this.status = status;
    this.code = code;
    this.text = text;
    this.category = category;
  }

  /** Give only the reply's code and message: the rest can quote the request's secrets. */
  public ServerError(Response reply, String code, String message, ErrorCategory category) {
    this(reply.status(), oneLine(reply, code), oneLine(reply, message), category);
    requestId =
        oneLine(
            reply,
            REQUEST_IDS.stream()
                .map(reply::header)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(""));
  }

  private static String oneLine(Response reply, String text) {
    String line =
        reply
            .withoutSecrets(text)
            .strip()
            .lines()
            .findFirst()
            .orElse("")
            .replaceAll("\\p{Cc}", " ")
            .replaceFirst("\\.$", "");
    return line.length() <= MAX_TEXT ? line : line.substring(0, MAX_TEXT) + "...";
  }

  /** Notes the right that the request takes, for a denial to name. */
  public ServerError needing(String name) {
    right = name;
    return this;
  }

  String right() {
    return right;
  }

  public static @Nullable ServerError causeOf(StoreException failure) {
    return failure.getCause() instanceof StoreException inner
        ? causeOf(inner)
        : failure.getCause() instanceof ServerError error ? error : null;
  }

  /** The status of the reply that caused a failure, or 0 if none did. */
  public static int statusOf(StoreException failure) {
    ServerError error = causeOf(failure);
    return error == null ? 0 : error.status;
  }

  /** The same for its code, which is then empty. */
  public static String codeOf(StoreException failure) {
    ServerError error = causeOf(failure);
    return error == null ? "" : error.code;
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  /** The server's own message. */
  public String text() {
    return text;
  }

  public ErrorCategory category() {
    return category;
  }

  /** Whether the message has this lower-case word. */
  public boolean mentions(String word) {
    return text.toLowerCase(Locale.ROOT).contains(word);
  }

  public StoreException explain(String uri) {
    if (category == ErrorCategory.CHANGED) {
      return StoreException.changed(uri);
    }
    String cure = category == ErrorCategory.OTHER && !text.isEmpty() ? text + "." : category.cure;
    return explain(uri, category.kind, category.cause, cure);
  }

  /** In words that fit one service better than the category's own. */
  public StoreException explain(String uri, StoreException.Kind kind, String cause, String cure) {
    // Other statuses are about the login, or about the account as a whole.
    boolean lacksRight = category == ErrorCategory.DENIED && (status == 403 || status == 404);
    String takes = lacksRight && !right.isEmpty() ? "The request takes " + right + ". " : "";
    String says = cure.contains(text) ? "" : " The server says: " + text + ".";
    String id = requestId.isEmpty() ? "" : " Request id: " + requestId + ".";
    String reason = cause + " (" + getMessage() + "). " + takes + cure + says + id;
    return lacksRight
        ? StoreException.forbidden(uri, reason, this)
        : new StoreException(kind, uri, reason, this);
  }
}
