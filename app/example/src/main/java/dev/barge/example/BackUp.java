package dev.barge.example;

import dev.barge.core.Execution;
import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.Result;
import dev.barge.core.report.Outcome;
import dev.barge.core.select.Filter;
import dev.barge.store.StoreException;
import java.nio.file.Path;
import java.util.List;

/** Backs up a directory, and checks the copy against its manifest: SRC DST MANIFEST STATE_DIR. */
public final class BackUp {
  private BackUp() {}

  public static void main(String[] arguments) throws StoreException {
    String target = arguments[1];
    String manifest = arguments[2];
    Path state = Path.of(arguments[3]);

    Result copy =
        run(
            Job.copy(List.of(arguments[0]), target)
                .filter(Filter.builder().skipTemporary().build())
                .manifest(manifest)
                .stateDirectory(state)
                .build());
    System.out.println(
        copy.summary().copied() + " copied, " + copy.summary().skipped() + " skipped");

    run(Job.verifyManifest(manifest, target).stateDirectory(state).build());
  }

  private static Result run(Job job) throws StoreException {
    Listener listener =
        new Listener() {
          @Override
          public void finished(Outcome outcome) {
            System.out.println(outcome.action().label() + " " + outcome.name());
          }
        };
    try (Execution execution = new Execution(job, listener)) {
      Result result = execution.run();
      if (!result.succeeded()) {
        throw new IllegalStateException(
            result.summary().problems() + " problems", result.stoppedBy());
      }
      return result;
    }
  }
}
