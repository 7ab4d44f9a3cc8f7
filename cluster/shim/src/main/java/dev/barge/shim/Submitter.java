package dev.barge.shim;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A child process of the client that owns one application. It reads an {@link ApplicationSpec}, and
 * then either {@link #FINISH} or the end of its input. The end kills the application, so a client
 * that is killed leaves nothing running.
 */
public abstract class Submitter {
  public static final int FINISH = 'F';

  /** Starts a line of output, whose further words are in Base64: the id, and a URL or nothing. */
  public static final String SUBMITTED = "barge-submitted";

  /** The same, with the diagnostics. */
  public static final String ENDED = "barge-ended";

  /** The same, for each {@link WorkerStartException}. The client decides whether to go on. */
  public static final String START_FAILED = "barge-false-start";

  /** The same, with a sentence for the user. */
  public static final String NOTICE = "barge-notice";

  private static final long STOP_SECONDS = 60;

  private volatile boolean stopping;
  private boolean stopped;

  Submitter() {}

  /** Starts the application, and returns diagnostics once it has ended. */
  abstract String run(ApplicationSpec spec) throws Exception;

  /** Lets the application end as a success. Like {@link #kill}, it may come at any moment. */
  abstract void finish() throws Exception;

  abstract void kill() throws Exception;

  /** Never returns. */
  final void runAsChild() throws IOException, ClassNotFoundException {
    ObjectInputStream in = new ObjectInputStream(System.in);
    ApplicationSpec spec = (ApplicationSpec) in.readObject();
    // Ctrl-C at a terminal reaches this process too.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(false)));
    inBackground("application", () -> follow(spec));
    stop(in.read() == FINISH);
    System.exit(0);
  }

  private void follow(ApplicationSpec spec) {
    String diagnostics;
    try {
      diagnostics = run(spec);
    } catch (Exception | LinkageError e) {
      diagnostics = Diagnostics.of(e);
    }
    if (!stopping) {
      sendEvent(ENDED, diagnostics);
      stop(false);
      System.exit(0);
    }
  }

  private synchronized void stop(boolean success) {
    if (stopped) {
      return;
    }
    stopping = true;
    // A cluster that does not answer must not keep this process.
    inBackground(
        "deadline",
        () -> {
          pause(TimeUnit.SECONDS.toMillis(STOP_SECONDS));
          Runtime.getRuntime().halt(1);
        });
    try {
      if (success) {
        finish();
      } else {
        kill();
      }
    } catch (Exception e) {
      System.err.println("Cannot stop the application: " + Diagnostics.of(e));
    }
    stopped = true;
  }

  final boolean isStopping() {
    return stopping;
  }

  static void submitted(String id, @Nullable String trackingUrl) {
    sendEvent(SUBMITTED, id, trackingUrl == null ? "" : trackingUrl);
  }

  static void notice(String sentence) {
    sendEvent(NOTICE, sentence);
  }

  static void taskFailed(String report) {
    if (Diagnostics.isStartFailure(report)) {
      sendEvent(START_FAILED, Diagnostics.withoutTrace(report));
    }
  }

  private static void sendEvent(String event, String... words) {
    StringBuilder line = new StringBuilder("\n").append(event);
    for (String word : words) {
      line.append(' ')
          .append(Base64.getEncoder().encodeToString(word.getBytes(StandardCharsets.UTF_8)));
    }
    System.out.println(line);
    System.out.flush();
  }

  static Thread inBackground(String name, Runnable work) {
    Thread thread = new Thread(work, "barge-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new IllegalStateException("interrupted", e);
    }
  }
}
