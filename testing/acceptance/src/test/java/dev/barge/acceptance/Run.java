package dev.barge.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** How a command ended, and what it printed. */
record Run(int exit, String out, String err) {
  Run exits(int expected) {
    assertThat(exit).as("exit code, after:%n%s", err).isEqualTo(expected);
    return this;
  }

  /** The summary that {@code --json} printed. */
  JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (IOException e) {
      throw new AssertionError("Not JSON: " + out, e);
    }
  }

  long count(String field) {
    return json().required(field).longValue();
  }
}
