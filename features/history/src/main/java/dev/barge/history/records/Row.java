package dev.barge.history.records;

import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.history.text.JsonObject;
import dev.barge.store.Checksum;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * An outcome as it is written down, with secrets hidden.
 *
 * @param cause the kind of the error
 */
public record Row(
    Action action,
    String name,
    String source,
    String target,
    long size,
    @Nullable String checksum,
    @Nullable String verified,
    @Nullable String cause,
    @Nullable String error) {
  public static Row of(Outcome outcome, Secrets secrets) {
    Checksum checksum = outcome.checksum();
    StoreException error = outcome.error();
    return new Row(
        outcome.action(),
        secrets.hideIn(outcome.name()),
        secrets.hideIn(outcome.source()),
        secrets.hideIn(outcome.target()),
        outcome.size(),
        checksum == null ? null : checksum.text(),
        outcome.verification() == Verification.NONE ? null : outcome.verification().label(),
        error == null ? null : JsonObject.label(error.kind()),
        error == null ? null : secrets.hideIn(explain(error, outcome)));
  }

  /** The reason, after the error's own subject if that is not the outcome's. */
  public static String explain(StoreException error, Outcome outcome) {
    return error.subject().equals(outcome.subject()) ? error.reason() : error.getMessage();
  }

  static Row read(JsonObject fields) throws IOException {
    return new Row(
        fields.constant("action", Action.class),
        fields.text("name"),
        fields.text("source"),
        fields.text("target"),
        fields.number("size"),
        fields.optionalText("checksum"),
        fields.optionalText("verified"),
        fields.optionalText("cause"),
        fields.optionalText("error"));
  }

  public JsonObject toJson() {
    return new JsonObject()
        .put("action", action.label())
        .put("name", name)
        .put("source", source)
        .put("target", target)
        .put("size", size)
        .put("checksum", checksum)
        .put("verified", verified)
        .put("cause", cause)
        .put("error", error);
  }

  /** The source's URI, or the target's if there is no source. */
  public String subject() {
    return source.isEmpty() ? target : source;
  }
}
