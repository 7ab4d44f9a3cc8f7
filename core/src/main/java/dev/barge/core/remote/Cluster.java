package dev.barge.core.remote;

import dev.barge.core.Job;
import dev.barge.core.Listener;
import dev.barge.core.cluster.ClusterOptions;
import dev.barge.core.cluster.Engine;
import dev.barge.core.list.Stores;
import dev.barge.core.list.Tree;
import dev.barge.core.placement.Placement;
import dev.barge.core.runtime.Flow;
import dev.barge.core.runtime.Meter;
import dev.barge.core.runtime.Progress;
import dev.barge.core.runtime.RemoteExecutor;
import dev.barge.core.runtime.Scheduler;
import dev.barge.core.runtime.Task;
import dev.barge.core.runtime.TaskGroup;
import dev.barge.core.runtime.Threads;
import dev.barge.store.Mounts;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's workers, from the first task, which starts them, until they are sent home. */
public final class Cluster implements RemoteExecutor, Engine.Events {
  private static final long TICK_MILLIS = 100;
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long WAIT_NOTICE_NANOS = TimeUnit.SECONDS.toNanos(60);
  private static final int MIN_TASKS_AWAY = 4096;

  /** Asking where a smaller task's bytes are would cost more than fetching them. */
  private static final long MIN_BYTES_TO_LOCATE = 4 << 20;

  private final ClusterOptions options;
  private final Client client;
  private final String name;
  private final Engine.Launcher launcher;
  private final WorkerPort workerPort;
  private final Dispatcher dispatcher;
  private final Delegations delegations;
  private final LaunchFailures launchFailures;
  private final long leaseNanos;
  private final Set<WorkerConnection> connections = ConcurrentHashMap.newKeySet();
  private final ExecutorService background =
      Executors.newCachedThreadPool(Threads.named("cluster"));
  private final AtomicLong ids = new AtomicLong();
  private Engine.@Nullable Application application;
  private volatile @Nullable Thread ticker;
  private volatile boolean ending;
  private volatile String title = "the application";
  private volatile String lastLoss = "";
  private volatile boolean anyConnected;

  /** Why the application ended early. That matters only once there is work for it. */
  private volatile @Nullable StoreException failure;

  // The ticker's own.
  private long stoppedNanos;
  private long lastConnectedNanos;

  /** The job that the workers serve. */
  public record Client(
      Job job,
      Listener listener,
      TaskGroup tasks,
      Progress progress,
      Stores sources,
      Stores targets,
      Consumer<String> notices,
      Consumer<StoreException> giveUp) {}

  private Cluster(
      ClusterOptions options,
      Client client,
      String name,
      Engine.Launcher launcher,
      WorkerPort workerPort) {
    this.options = options;
    this.client = client;
    this.name = name;
    this.launcher = launcher;
    this.workerPort = workerPort;
    Scheduler scheduler = client.tasks().scheduler();
    this.dispatcher = new Dispatcher(options.workers(), System::nanoTime, scheduler::cameBack);
    this.delegations = new Delegations(client.tasks().retrier());
    this.launchFailures = new LaunchFailures(options.workers());
    this.leaseNanos = client.job().tuning().stallTimeout().toNanos() / 3;
    scheduler.allowAway(MIN_TASKS_AWAY);
  }

  /** Refuses a job that cannot run on the cluster. Starts nothing there. */
  public static Cluster prepare(ClusterOptions options, Placement placement, Client client)
      throws StoreException {
    if (!options.sharedPaths()) {
      for (Tree source : placement.sources()) {
        requireRemote(source.store(), source.root().path());
      }
      requireRemote(placement.target(), placement.directory());
    }
    Job job = client.job();
    Engine.Launcher launcher =
        engine(options.engine())
            .prepare(options, job.sourceSettings().ofBothSides(), client.listener()::notice);
    String name =
        job.sourceSettings()
            .secrets()
            .hideIn(
                "barge "
                    + job.kind().name().toLowerCase(Locale.ROOT)
                    + " "
                    + placement.description());
    return new Cluster(options, client, name, launcher, WorkerPort.open(options.clientAddress()));
  }

  private static void requireRemote(Store store, String path) throws StoreException {
    for (Store.Place place : Mounts.realPlaces(store, path)) {
      if (!place.store().traits().isRemote()) {
        throw StoreException.invalid(
            place.store().uri(place.path()),
            "is a local path, and each node of a cluster has its own disks. If every node sees this one, add --shared-paths; otherwise use --engine local.");
      }
    }
  }

  private static Engine engine(String name) throws StoreException {
    Set<String> known = new TreeSet<>(Set.of("local"));
    for (Engine engine : ServiceLoader.load(Engine.class)) {
      if (engine.name().equals(name)) {
        return engine;
      }
      known.add(engine.name());
    }
    throw StoreException.invalid(
        "--engine", "must be one of " + String.join(", ", known) + ", not \"" + name + "\".");
  }

  @Override
  public <R> void run(Task<R> task, Meter meter, Consumer<R> then, Consumer<Exception> onFailure) {
    if (ticker == null) {
      launch();
    }
    client.tasks().scheduler().sentAway();
    dispatcher.submit(
        new RemoteTask<>(ids.incrementAndGet(), task, hosts(task), meter, then, onFailure));
  }

  private List<String> hosts(Task<?> task) {
    try {
      return task.size().bytes() < MIN_BYTES_TO_LOCATE || options.workers() == 1
          ? List.of()
          : client.tasks().retrier().callBriefly(task.uri(), attempt -> task.hosts()).stream()
              .map(host -> host.toLowerCase(Locale.ROOT))
              .toList();
    } catch (StoreException e) {
      // The task itself will meet whatever is wrong.
      return List.of();
    }
  }

  private synchronized void launch() {
    if (ticker != null) {
      return;
    }
    lastConnectedNanos = System.nanoTime();
    try {
      Ticket ticket = workerPort.admit(this::connected);
      client.job().sourceSettings().secrets().add(ticket.secret());
      application = launcher.launch(name, ticket.text(), this);
    } catch (StoreException | RuntimeException e) {
      client.giveUp().accept(StoreException.explaining("--engine " + options.engine(), e));
    }
    ticker = Threads.every(TICK_MILLIS, "cluster", this::tick);
  }

  private void connected(Socket plain, Socket secured) {
    launchFailures.workerConnected();
    anyConnected = true;
    WorkerConnection connection = new WorkerConnection(this, client, dispatcher, plain, secured);
    connections.add(connection);
    connection.start();
  }

  void left(WorkerConnection connection) {
    connections.remove(connection);
  }

  Message.Setup setup() {
    Job job = client.job();
    Settings.Portable source = job.sourceSettings().portable();
    Settings.Portable target = job.targetSettings().portable();
    return new Message.Setup(
        source,
        target,
        job.limits(),
        options.bandwidth(),
        job.sourceSettings()
            .secrets()
            .within(
                Stream.of(source.side(), target.side(), source.shared())
                    .flatMap(given -> given.values().stream())
                    .toList()),
        leaseNanos);
  }

  long grant(Flow flow, long atLeast) throws InterruptedException {
    return client.tasks().traffic().grant(flow, atLeast, Math.max(1, dispatcher.workers()));
  }

  Delegations.Grant delegate(Placeholder.OfStore store) throws StoreException {
    return delegations.delegate(store.ofSource(), side(store.ofSource()).open(store.location()));
  }

  Stores side(boolean ofSource) {
    return ofSource ? client.sources() : client.targets();
  }

  boolean isEnding() {
    return ending || isCancelled();
  }

  private boolean isCancelled() {
    return client.tasks().retrier().isCancelled();
  }

  void inBackground(Runnable work) {
    background.execute(work);
  }

  void report(String loss, int tasks) {
    if (!isEnding()) {
      lastLoss = " " + loss;
      client.notices().accept(loss + (tasks == 0 ? "" : " Its work goes to others."));
    }
  }

  private void tick() {
    long now = System.nanoTime();
    if (isCancelled()) {
      stoppedNanos = stoppedNanos == 0 ? now : stoppedNanos;
      dispatcher.stop();
      if (now - stoppedNanos > GRACE_NANOS && !ending) {
        connections.forEach(connection -> connection.drop("did not stop"));
      }
      return;
    }
    connections.forEach(connection -> connection.dropIfSilentFor(leaseNanos * 3 / 2));
    dispatcher.review();
    connections.forEach(WorkerConnection::dropIfStuck);
    StoreException reason = failure;
    if (reason != null && dispatcher.hasWork()) {
      client.giveUp().accept(reason);
    }
    client.tasks().scheduler().allowAway(MIN_TASKS_AWAY + 2 * dispatcher.capacity());
    if (!connections.isEmpty() || !dispatcher.hasWork()) {
      lastConnectedNanos = now;
    } else if (now - lastConnectedNanos > WAIT_NOTICE_NANOS) {
      lastConnectedNanos = now;
      client
          .notices()
          .accept(
              "Waiting for "
                  + title
                  + " to start a worker. Check that its queue has room for --worker-memory and --worker-cores.");
    }
  }

  @Override
  public void submitted(String id, @Nullable String trackingUrl) {
    title = id;
    client.listener().submitted(id, trackingUrl);
  }

  @Override
  public void falseStart(String diagnosis) {
    switch (launchFailures.add(diagnosis)) {
      case HOPELESS ->
          failure =
              new StoreException(
                  StoreException.Kind.FAILED, title, "cannot start any worker. " + diagnosis);
      case NEWS -> report(diagnosis, 0);
      case KNOWN -> {}
    }
  }

  @Override
  public void ended(String diagnosis) {
    if (!isEnding()) {
      String cause =
          diagnosis.isBlank() ? "." : ": " + diagnosis.strip().replaceFirst("\\.?$", ".");
      failure =
          new StoreException(
              StoreException.Kind.FAILED,
              title,
              "ended before the job did"
                  + cause
                  + lastLoss
                  + (anyConnected ? " Run again to resume." : ""));
    }
  }

  /**
   * The directories, as URIs, of the tasks that were stopped or lost halfway since the last call.
   */
  public Set<String> takeUntidyDirectories() {
    return dispatcher.takeUntidyDirectories();
  }

  /** Sends the workers home, and ends the application. Safe to repeat. */
  public synchronized void dismiss() {
    if (ending) {
      return;
    }
    ending = true;
    List<WorkerConnection> present = List.copyOf(connections);
    present.forEach(WorkerConnection::dismiss);
    try {
      // Their last counts are part of the job's.
      long deadline = System.nanoTime() + GRACE_NANOS;
      for (WorkerConnection connection : present) {
        connection.awaitGone(deadline);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (application != null && isCancelled()) {
      application.kill();
    } else if (application != null) {
      application.finish();
    }
    workerPort.close();
    connections.forEach(connection -> connection.drop("was sent home"));
    background.shutdownNow();
    Thread thread = ticker;
    if (thread != null) {
      thread.interrupt();
    }
  }
}
