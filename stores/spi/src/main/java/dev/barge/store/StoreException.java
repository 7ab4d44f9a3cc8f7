package dev.barge.store;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** A failure, in words for the user: the place, the cause and, where there is one, the cure. */
public final class StoreException extends IOException {
  private static final long serialVersionUID = 1;

  /** What went wrong, as far as it decides what happens next. */
  public enum Kind {
    NOT_FOUND,
    DENIED,
    /** A file was deleted after it was listed. */
    VANISHED,
    /** A source is no longer the version that was listed, or is still being written. */
    CHANGED,
    /** Something of another kind has the name. */
    CONFLICT,
    /** A name no longer has what a {@link Precondition} asks for, so nothing was put there. */
    PRECONDITION_FAILED,
    /** A bad name, option or setting. */
    INVALID,
    NO_SPACE,
    /** The store knows that it has no sound copy of some of a file's bytes. */
    LOST,
    /** Anything else that a retry would not mend. */
    FAILED,
    CANCELLED,
    THROTTLED,
    UNAVAILABLE,
    STALLED,
    /** Bytes were damaged on the way. */
    CORRUPT
  }

  private final Kind kind;
  private final String subject;
  private final String reason;
  private @Nullable String addition;
  private boolean expiry;
  private boolean forbidden;

  public StoreException(Kind kind, String subject, String reason) {
    this(kind, subject, reason, null);
  }

  public StoreException(Kind kind, String subject, String reason, @Nullable Throwable cause) {
    super(cause);
    this.kind = kind;
    this.subject = subject;
    this.reason = reason;
  }

  public static StoreException invalid(String subject, String reason) {
    return new StoreException(Kind.INVALID, subject, reason);
  }

  public static StoreException invalid(String subject, String reason, Throwable cause) {
    return new StoreException(Kind.INVALID, subject, reason, cause);
  }

  public static StoreException failed(String subject, String reason) {
    return new StoreException(Kind.FAILED, subject, reason);
  }

  public static StoreException failed(String subject, String reason, Throwable cause) {
    return new StoreException(Kind.FAILED, subject, reason, cause);
  }

  public static StoreException conflict(String subject, String reason) {
    return new StoreException(Kind.CONFLICT, subject, reason);
  }

  public static StoreException denied(String subject, String reason) {
    return new StoreException(Kind.DENIED, subject, reason);
  }

  public static StoreException denied(String subject, String reason, Throwable cause) {
    return new StoreException(Kind.DENIED, subject, reason, cause);
  }

  public static StoreException unavailable(String subject, String reason) {
    return new StoreException(Kind.UNAVAILABLE, subject, reason);
  }

  public static StoreException unavailable(String subject, String reason, Throwable cause) {
    return new StoreException(Kind.UNAVAILABLE, subject, reason, cause);
  }

  public static StoreException notFound(String subject, String reason) {
    return new StoreException(Kind.NOT_FOUND, subject, reason);
  }

  public static StoreException changed(String subject, String reason) {
    return new StoreException(Kind.CHANGED, subject, reason);
  }

  public static StoreException vanished(String uri) {
    return new StoreException(Kind.VANISHED, uri, "vanished after it was listed.");
  }

  public static StoreException changed(String uri) {
    return changed(uri, "changed after it was listed. Run again to copy the new version.");
  }

  public static StoreException notReplaced(String uri, String reason) {
    return conflict(
        uri,
        reason
            + " It is not replaced. Rename one of them, or add --backup-dir to keep it, or --replace-conflicts or --overwrite to lose it.");
  }

  public static StoreException beingWritten(String uri) {
    return changed(uri, "is open for writing, so it is not deleted. Run again once it is closed.");
  }

  public static StoreException preconditionFailed(String uri) {
    return new StoreException(
        Kind.PRECONDITION_FAILED,
        uri,
        "was written or deleted by something else after it was listed, and is not replaced. Run again.");
  }

  public static StoreException damaged(String uri, Object expected, Object found) {
    return new StoreException(
        Kind.CORRUPT,
        uri,
        "checksum mismatch: expected %s, found %s. Check the disks and the network."
            .formatted(expected, found));
  }

  /** A login has run out and cannot be renewed, so the job stops without trying each file. */
  public static StoreException expired(String subject, String reason, @Nullable Throwable cause) {
    StoreException expired = new StoreException(Kind.DENIED, subject, reason, cause);
    expired.expiry = true;
    return expired;
  }

  /** The credentials are good, and lack the right to this request. Others may be allowed. */
  public static StoreException forbidden(String subject, String reason, Throwable cause) {
    StoreException denial = new StoreException(Kind.DENIED, subject, reason, cause);
    denial.forbidden = true;
    return denial;
  }

  public static StoreException damagedMetadata(String uri, Attribute attribute) {
    return invalid(
        uri,
        "the value for %s in its metadata is damaged. Correct or remove it, or --exclude the object."
            .formatted(attribute.label()));
  }

  /** For a value that the user gave. */
  public static StoreException mustBe(String subject, String expected, @Nullable String given) {
    return invalid(subject, "must be " + expected + ", not \"" + given + "\".");
  }

  /** The failure itself if a store has explained it. */
  public static StoreException unreadable(String file, IOException error) {
    return error instanceof StoreException known
        ? known
        : invalid(file, "cannot be read: " + summary(error) + ".");
  }

  /** For something that users have stored. */
  public static StoreException tooNew(
      String uri, String what, long version, int known, String cure) {
    return invalid(
        uri,
        "is a %s of version %d, from a newer Barge; this one reads version %d. Upgrade Barge%s."
            .formatted(what, version, known, cure));
  }

  public static StoreException notADirectory(String uri) {
    return conflict(uri, "is a file or link where a directory is needed. Move it away.");
  }

  public static StoreException isADirectory(String uri) {
    return conflict(uri, "is a directory where a file is to go. Move it away.");
  }

  /** The first line of a library's message, which often has a stack trace appended. */
  public static String summary(Throwable error) {
    String message = error.getMessage();
    return message == null || message.isBlank()
        ? error.getClass().getSimpleName()
        : message.strip().lines().findFirst().orElseThrow().replaceFirst("\\.$", "");
  }

  /**
   * {@code what} is as in "cannot sort a large listing here". A store's own failure stays as it is.
   */
  public static StoreException noScratchSpace(String what, IOException error) {
    return error instanceof StoreException known
        ? known
        : new StoreException(
            Kind.NO_SPACE,
            System.getProperty("java.io.tmpdir"),
            "%s: %s. Name another place with BARGE_OPTS=-Djava.io.tmpdir=DIR."
                .formatted(what, summary(error)),
            error);
  }

  /** The failure itself, or words for one that no store foresaw. */
  public static StoreException explaining(String uri, Throwable failure) {
    return failure instanceof StoreException known
        ? known
        : failed(uri, "internal error: " + failure + ". Run with -v and report it.", failure);
  }

  /** The same failure, with one more sentence. */
  public StoreException adding(String sentence) {
    StoreException longer = new StoreException(kind, subject, reason + " " + sentence, this);
    longer.addition = sentence;
    return longer;
  }

  /** The same failure, with the subject by another of its names. */
  public StoreException about(String name) {
    StoreException renamed = new StoreException(kind, name, reason, getCause());
    renamed.addition = addition;
    renamed.expiry = expiry;
    renamed.forbidden = forbidden;
    return renamed;
  }

  /** A file that was listed, and is not found, has vanished. Any other failure stays as it is. */
  public StoreException vanishedIfMissing(String uri) {
    return kind == Kind.NOT_FOUND ? vanished(uri) : this;
  }

  /** The same failure, with the sentence that was last added to another, if any was. */
  public StoreException withAdditionOf(Exception other) {
    return other instanceof StoreException known && known.addition != null
        ? adding(known.addition)
        : this;
  }

  /** The same failure, fit to be shown by a process that does not know these secrets. */
  public StoreException hiding(Secrets secrets) {
    StringWriter trace = new StringWriter();
    printStackTrace(new PrintWriter(trace));
    if (secrets.hideIn(trace.toString()).equals(trace.toString())) {
      return this;
    }
    StoreException hidden =
        new StoreException(kind, secrets.hideIn(subject), secrets.hideIn(reason));
    hidden.expiry = isExpiry();
    hidden.forbidden = lacksRight();
    return hidden;
  }

  public boolean isCancelled() {
    return kind == Kind.CANCELLED;
  }

  /** Throws this, unless it is the store's own no. */
  public void throwUnlessAnswer() throws StoreException {
    if (!isAnswer()) {
      throw this;
    }
  }

  public void throwUnless(Kind expected) throws StoreException {
    if (kind != expected) {
      throw this;
    }
  }

  /** Whether the store did not answer, as opposed to answering no. */
  public boolean isOutage() {
    return kind == Kind.UNAVAILABLE || kind == Kind.STALLED || kind == Kind.THROTTLED;
  }

  /** Whether this is, or came of, a failure made by {@link #expired}. */
  public boolean isExpiry() {
    return expiry || (getCause() instanceof StoreException cause && cause.isExpiry());
  }

  /** Whether this is, or came of, a failure made by {@link #forbidden}. */
  public boolean lacksRight() {
    return forbidden || (getCause() instanceof StoreException cause && cause.lacksRight());
  }

  /** Whether the store said no, and would again. */
  public boolean isAnswer() {
    return !isOutage() && kind != Kind.CANCELLED;
  }

  public Kind kind() {
    return kind;
  }

  /** The URI, file or setting that the failure is about. */
  public String subject() {
    return subject;
  }

  public String reason() {
    return reason;
  }

  @Override
  public String getMessage() {
    return subject + ": " + reason;
  }
}
