package dev.barge.acceptance.support;

import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.cluster.Engine;
import dev.barge.core.remote.Worker;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * Engines with no framework, which start workers on this machine at once and never replace one.
 * They test what all engines share, for a client in the tests' own JVM.
 */
public abstract class LoopbackEngine implements Engine {
  /** Makes a command use an engine of these. */
  public static List<String> options(String engine, int workers) {
    return List.of(
        "--engine=" + engine,
        "--workers=" + workers,
        "--client-address=127.0.0.1",
        "--shared-paths");
  }

  /** Starts a worker, and returns what stops it. */
  public abstract Runnable start(String host, String ticket, Settings settings, Runnable onEnd)
      throws IOException;

  @Override
  public Launcher prepare(ClusterOptions options, Settings settings, Consumer<String> notices) {
    return (name, ticket, events) -> {
      events.submitted("application_1_0001", null);
      AtomicInteger left = new AtomicInteger(options.workers());
      List<Runnable> stops = new ArrayList<>();
      for (int i = 0; i < options.workers(); i++) {
        try {
          stops.add(
              start(
                  "node" + i,
                  ticket,
                  settings,
                  () -> {
                    if (left.decrementAndGet() == 0) {
                      events.ended("no worker is left");
                    }
                  }));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      return new Application() {
        @Override
        public void finish() {
          kill();
        }

        @Override
        public void kill() {
          stops.forEach(Runnable::run);
        }
      };
    };
  }

  /** Workers in this JVM, which is quick. */
  public static final class Threads extends LoopbackEngine {
    @Override
    public String name() {
      return "threads";
    }

    @Override
    public Runnable start(String host, String ticket, Settings settings, Runnable onEnd) {
      Worker worker = new Worker(host, new Secrets());
      new Thread(
              () -> {
                try {
                  worker.run(ticket);
                } catch (StoreException e) {
                  throw new UncheckedIOException(e);
                } finally {
                  onEnd.run();
                }
              })
          .start();
      return worker::stop;
    }
  }

  /** Workers from the packaged launcher, in an empty environment. */
  public static final class Processes extends LoopbackEngine {
    /** Those of the latest job. */
    public static final List<Barge.Started> WORKERS = new CopyOnWriteArrayList<>();

    private static final AtomicReference<Runnable> BEFORE_START = new AtomicReference<>();

    /** Takes a step of the test between the client's opening its stores and its first worker. */
    public static void beforeNextStart(Runnable step) {
      BEFORE_START.set(step);
    }

    @Override
    public String name() {
      return "processes";
    }

    @Override
    public Launcher prepare(ClusterOptions options, Settings settings, Consumer<String> notices) {
      WORKERS.clear();
      return super.prepare(options, settings, notices);
    }

    @Override
    public Runnable start(String host, String ticket, Settings settings, Runnable onEnd)
        throws IOException {
      Optional.ofNullable(BEFORE_START.getAndSet(null)).ifPresent(Runnable::run);
      Path home = Files.createTempDirectory(Path.of(settings.environment("HOME")), host);
      Barge.Started worker =
          new Barge(home)
              .with("BARGE_WORKER_HOST", host)
              .with("BARGE_OPTS", "-Djava.io.tmpdir=" + home)
              .start("worker");
      worker.process().getOutputStream().write((ticket + "\n").getBytes(StandardCharsets.US_ASCII));
      worker.process().getOutputStream().flush();
      WORKERS.add(worker);
      var unused = worker.process().onExit().thenRun(onEnd);
      return worker.process()::destroyForcibly;
    }
  }
}
