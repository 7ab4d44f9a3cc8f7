package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.core.remote.Worker;
import dev.barge.core.runtime.Task;
import dev.barge.store.StoreException;
import dev.barge.store.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** {@code barge worker}, which engines start on a cluster's nodes. */
record WorkerCommand(CommonOptions options, Console console) {
  private static final int CLIENT_UNREACHABLE = 3;
  private static final long COUNTERS_MILLIS = 1000;

  int run() throws StoreException {
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
    Worker worker = new Worker(host(), options.secrets());
    String ticket = readLine(input);
    Threads.start(
        "input",
        () -> {
          while (readLine(input) != null) {
            // Only its end means anything: whatever started this process is gone.
          }
          worker.stop();
        });
    Thread counters = Threads.every(COUNTERS_MILLIS, "counters", () -> print(worker.totals()));
    Worker.Ending ending = worker.run(ticket == null ? "" : ticket);
    counters.interrupt();
    print(worker.totals());
    StoreException reason = ending.reason();
    if (reason != null) {
      console.error(reason);
    }
    return switch (ending.outcome()) {
      case SHUT_DOWN -> ExitCode.DONE;
      case FAILED -> ExitCode.FAILED;
      case CLIENT_UNREACHABLE -> CLIENT_UNREACHABLE;
    };
  }

  private String host() {
    String given = options.environment().get("BARGE_WORKER_HOST");
    try {
      return given != null && !given.isBlank() ? given : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      return "unnamed";
    }
  }

  private static @Nullable String readLine(BufferedReader input) {
    try {
      return input.readLine();
    } catch (IOException e) {
      return null;
    }
  }

  private void print(Task.Size totals) {
    console.print(
        "counters FILES_COPIED=%s BYTES_COPIED=%s BYTES_CHECKED=%s"
            .formatted(totals.filesCopied(), totals.bytesCopied(), totals.bytesChecked()));
    console.flush();
  }
}
