package dev.barge.history.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.fuzz.Parser;
import java.io.IOException;
import java.util.List;

/** Job records. */
public final class RecordParsers {
  private static final String JOB =
      """
      {"format":1,"command":"cp","description":"d","ledger":null,"startMillis":1,"state":"running",
      "sourceListed":true,"found":1,"bytesFound":1,"bytesDone":1,"outcomes":{"copied":1},
      "bytesCopied":1,"bytesSent":1,"bytesResumed":0,"sourceRequests":1,"targetRequests":1,
      "onlyInTarget":0,"targetFullyListed":true,"verifiedBy":{"read-back":1},
      "samples":[[0,0,0,0],[9,1,1,1]],"sizes":[[1,1,1]]}
      """;

  private RecordParsers() {}

  public static List<Parser> all() {
    return List.of(Parser.ofText("job record", RecordParsers::job, JOB));
  }

  private static void job(String text) throws IOException {
    if (RecordFormat.read("id", text) instanceof JobRecord job) {
      assertThat(RecordFormat.read("id", RecordFormat.write(job))).isEqualTo(job);
    }
  }
}
