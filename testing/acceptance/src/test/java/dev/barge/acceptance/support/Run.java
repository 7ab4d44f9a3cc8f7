package dev.barge.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** How a command ended, and what it printed. */
public record Run(int exit, String out, String err) {
  public Run exits(int expected) {
    assertThat(exit).as("exit code, after:%n%s", err).isEqualTo(expected);
    return this;
  }

  /** The summary that {@code --json} printed. */
  public JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (IOException e) {
      throw new AssertionError("Not JSON: " + out, e);
    }
  }

  public long count(String field) {
    return json().required(field).longValue();
  }
}
