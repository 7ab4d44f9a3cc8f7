package dev.barge.shim;

import java.io.IOException;
import java.lang.reflect.Field;

/** Waits for a process, and stops it if this one ends first. */
final class ChildProcess {
  private ChildProcess() {}

  /** Returns its exit code. */
  static int await(Process child) throws IOException, InterruptedException {
    // The signal is sent from outside, so that it comes even if this process is killed.
    Process watchdog =
        new ProcessBuilder("sh", "-c", "trap '' INT HUP; read -r _ || kill \"$0\"", pid(child))
            .start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (child.isAlive()) {
                    child.destroy();
                  }
                  try {
                    child.waitFor();
                    watchdog.destroyForcibly().waitFor();
                  } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                  }
                }));
    return child.waitFor();
  }

  private static String pid(Process process) {
    try {
      try {
        return String.valueOf(Process.class.getMethod("pid").invoke(process));
      } catch (NoSuchMethodException onJava8) {
        Field pid = process.getClass().getDeclaredField("pid");
        pid.setAccessible(true);
        return String.valueOf(pid.get(process));
      }
    } catch (ReflectiveOperationException e) {
      process.destroy();
      throw new IllegalStateException("This Java tells no process id", e);
    }
  }
}
