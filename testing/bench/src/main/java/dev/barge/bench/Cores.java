package dev.barge.bench;

import dev.barge.bench.tool.Command;
import java.io.IOException;

/** Gives the last core to a tool, and the others to the servers in this process. */
final class Cores {
  private static final int LAST = Runtime.getRuntime().availableProcessors() - 1;

  private Cores() {}

  static Command onOne(Command command) {
    return command.under("taskset", "--cpu-list", Integer.toString(LAST));
  }

  static void leaveOne(boolean leave) throws IOException, InterruptedException {
    String cores = "0-" + (leave ? Math.max(0, LAST - 1) : LAST);
    String self = Long.toString(ProcessHandle.current().pid());
    // It stops at a thread that has ended meanwhile.
    String again = "for _ in 1 2 3 4 5; do taskset -apc $0 $1 && exit; done; exit 1";
    Command.of("sh", "-c", again, cores, self).output();
  }
}
