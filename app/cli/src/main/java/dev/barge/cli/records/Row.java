package dev.barge.cli.records;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.store.Checksum;
import dev.barge.store.Secrets;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.io.IOException;
import java.util.Locale;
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
        error == null ? null : error.kind().name().toLowerCase(Locale.ROOT).replace('_', '-'),
        error == null ? null : secrets.hideIn(explain(error, outcome)));
  }

  private static String explain(StoreException error, Outcome outcome) {
    return error.subject().equals(outcome.subject())
        ? error.reason()
        : error.subject() + ": " + error.reason();
  }

  static Row read(JsonFields fields) throws IOException {
    return new Row(
        JsonFields.constant(Action.class, fields.text("action")),
        fields.text("name"),
        fields.text("source"),
        fields.text("target"),
        fields.number("size"),
        fields.optionalText("checksum"),
        fields.optionalText("verified"),
        fields.optionalText("cause"),
        fields.optionalText("error"));
  }

  public void writeTo(JsonGenerator out) throws IOException {
    out.writeStringField("action", action.label());
    out.writeStringField("name", name);
    out.writeStringField("source", source);
    out.writeStringField("target", target);
    out.writeNumberField("size", size);
    out.writeStringField("checksum", checksum);
    out.writeStringField("verified", verified);
    out.writeStringField("cause", cause);
    out.writeStringField("error", error);
  }

  /** The source's URI, or the target's if there is no source. */
  public String subject() {
    return source.isEmpty() ? target : source;
  }
}
